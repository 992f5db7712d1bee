% Sets that survive backtracking
% A hash set that survives backtracking: nb_set(Size, Buckets), each bucket a list of keys.
:- module(nb_set,
          [ empty_nb_set/1, add_nb_set/2, add_nb_set/3, gen_nb_set/2, size_nb_set/2,
            nb_set_to_list/2
          ]).

%! empty_nb_set(?Set)
%  Set is a new, empty set whose additions are not undone on backtracking.
empty_nb_set(Set) :-
    (   var(Set)
    ->  empty_buckets(8, Buckets),
        Set = nb_set(0, Buckets)
    ;   size_nb_set(Set, 0)
    ).

empty_buckets(Count, Buckets) :-
    findall([], between(1, Count, _), Empties),
    Buckets =.. [buckets|Empties].

%! add_nb_set(+Key, +Set)
%  Adds a copy of Key to Set, unless it holds a variant.
add_nb_set(Key, Set) :-
    add_nb_set(Key, Set, _).

%! add_nb_set(+Key, +Set, ?New)
%  As add_nb_set/2, and New says whether Key was absent. With New `false`, only tests.
add_nb_set(Key, Set, New) :-
    Set = nb_set(Size, Buckets),
    bucket(Key, Buckets, Index, Keys),
    (   member(Held, Keys), Held =@= Key
    ->  New = false
    ;   New = true,
        nb_setarg(Index, Buckets, [Key|Keys]),
        Larger is Size + 1,
        nb_setarg(1, Set, Larger),
        (   functor(Buckets, _, Count), Larger > Count
        ->  grow(Set, Count)
        ;   true
        )
    ).

bucket(Key, Buckets, Index, Keys) :-
    (   ground(Key)
    ->  term_hash(Key, Hash)
    ;   copy_term_nat(Key, Copy),
        numbervars(Copy, 0, _),
        term_hash(Copy, Hash)
    ),
    functor(Buckets, _, Count),
    Index is Hash mod Count + 1,
    arg(Index, Buckets, Keys).

grow(Set, Count) :-
    keys(Set, Keys),
    Larger is Count * 4,
    empty_buckets(Larger, Buckets),
    maplist(rehash(Buckets), Keys),
    nb_setarg(2, Set, Buckets).

rehash(Buckets, Key) :-
    bucket(Key, Buckets, Index, Keys),
    setarg(Index, Buckets, [Key|Keys]).

keys(nb_set(_, Buckets), Keys) :-
    Buckets =.. [_|Lists],
    append(Lists, Keys).

%! size_nb_set(+Set, -Size)
%  Set holds Size keys.
size_nb_set(nb_set(Size, _), Size).

%! nb_set_to_list(+Set, -Keys)
%  Keys holds the keys of Set in standard order.
nb_set_to_list(Set, Sorted) :-
    keys(Set, Keys),
    sort(Keys, Sorted).

%! gen_nb_set(+Set, ?Key)
%  Enumerates the keys of Set in standard order.
gen_nb_set(Set, Key) :-
    nb_set_to_list(Set, Keys),
    member(Key, Keys).
