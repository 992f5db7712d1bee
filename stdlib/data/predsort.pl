% Sorting by a predicate

:- module(predsort, [predsort/3]).

:- meta_predicate predsort(3, +, -).

%! predsort(:Compare, +List, -Sorted)
%  Sorts List by `call(Compare, Order, A, B)`, where Order is `<`, `>` or `=`. Of items that
%  compare `=`, only the first is kept.
predsort(Compare, List, Sorted) :-
    must_be(list, List),
    length(List, Length),
    sort_prefix(Length, Compare, List, _, Result),
    !,
    Sorted = Result.

sort_prefix(Length, Compare, List, Rest, Sorted) :-
    (   Length > 1
    ->  Half is Length >> 1,
        Remainder is Length - Half,
        sort_prefix(Half, Compare, List, Middle, Left),
        sort_prefix(Remainder, Compare, Middle, Rest, Right),
        merge_runs(Left, Right, Compare, Sorted)
    ;   Length =:= 1
    ->  List = [Item|Rest],
        Sorted = [Item]
    ;   Sorted = []
    ).

merge_runs(Left, Right, Compare, Merged) :-
    (   Left = [A|As],
        Right = [B|Bs]
    ->  call(Compare, Order, A, B),
        (   Order == (<)
        ->  Merged = [A|More],
            merge_runs(As, Right, Compare, More)
        ;   Order == (>)
        ->  Merged = [B|More],
            merge_runs(Left, Bs, Compare, More)
        ;   Order == (=)
        ->  merge_runs(Left, Bs, Compare, Merged)
        )
    ;   Left == []
    ->  Merged = Right
    ;   Merged = Left
    ).
