% Applying a goal to lists
:- module(apply,
          [ maplist/2, maplist/3, maplist/4, maplist/5, maplist/6, maplist/7, foldl/4, foldl/5,
            foldl/6, foldl/7, scanl/4, scanl/5, include/3, exclude/3, partition/4, partition/5,
            convlist/3
          ]).

:- meta_predicate
    maplist(1, ?), maplist(2, ?, ?), maplist(3, ?, ?, ?), maplist(4, ?, ?, ?, ?),
    maplist(5, ?, ?, ?, ?, ?), maplist(6, ?, ?, ?, ?, ?, ?),
    foldl(3, ?, +, -), foldl(4, ?, ?, +, -), foldl(5, ?, ?, ?, +, -), foldl(6, ?, ?, ?, ?, +, -),
    scanl(3, ?, +, -), scanl(4, ?, ?, +, -),
    include(1, +, -), exclude(1, +, -), partition(1, +, -, -), partition(2, +, -, -, -),
    convlist(2, +, -).

% A lambda is worth compiling once it will be called a few times.
prepared(Goal, Arity, List, Closure) :-
    (   Goal = _:Plain, nonvar(Plain), Plain = (_>>_),
        nonvar(List), List = [_|Second], nonvar(Second), Second = [_|Third], Third \== [],
        '$compile_lambda'(Goal, Arity, Compiled)
    ->  Closure = Compiled
    ;   Closure = Goal
    ).

%! maplist(:Goal, ?List)
%  Goal holds for each element of List.
maplist(Goal, Xs) :-
    prepared(Goal, 1, Xs, Closure),
    map(Xs, Closure).

map([], _).
map([X|Xs], Goal) :-
    call(Goal, X),
    map(Xs, Goal).

%! maplist(:Goal, ?List1, ?List2)
%  Goal holds for the elements at each position of the two lists.
maplist(Goal, Xs, Ys) :-
    prepared(Goal, 2, Xs, Closure),
    map(Xs, Ys, Closure).

map([], [], _).
map([X|Xs], [Y|Ys], Goal) :-
    call(Goal, X, Y),
    map(Xs, Ys, Goal).

%! maplist(:Goal, ?List1, ?List2, ?List3)
%  Goal holds for the elements at each position of the three lists.
maplist(Goal, Xs, Ys, Zs) :-
    prepared(Goal, 3, Xs, Closure),
    map(Xs, Ys, Zs, Closure).

map([], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], Goal) :-
    call(Goal, X, Y, Z),
    map(Xs, Ys, Zs, Goal).

%! maplist(:Goal, ?List1, ?List2, ?List3, ?List4)
%  Goal holds for the elements at each position of the four lists.
maplist(Goal, Xs, Ys, Zs, Ws) :-
    prepared(Goal, 4, Xs, Closure),
    map(Xs, Ys, Zs, Ws, Closure).

map([], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [W|Ws], Goal) :-
    call(Goal, X, Y, Z, W),
    map(Xs, Ys, Zs, Ws, Goal).

%! maplist(:Goal, ?List1, ?List2, ?List3, ?List4, ?List5)
%  Goal holds for the elements at each position of the five lists.
maplist(Goal, Xs, Ys, Zs, Ws, Vs) :-
    prepared(Goal, 5, Xs, Closure),
    map(Xs, Ys, Zs, Ws, Vs, Closure).

map([], [], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [W|Ws], [V|Vs], Goal) :-
    call(Goal, X, Y, Z, W, V),
    map(Xs, Ys, Zs, Ws, Vs, Goal).

%! maplist(:Goal, ?List1, ?List2, ?List3, ?List4, ?List5, ?List6)
%  Goal holds for the elements at each position of the six lists.
maplist(Goal, Xs, Ys, Zs, Ws, Vs, Us) :-
    prepared(Goal, 6, Xs, Closure),
    map(Xs, Ys, Zs, Ws, Vs, Us, Closure).

map([], [], [], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [W|Ws], [V|Vs], [U|Us], Goal) :-
    call(Goal, X, Y, Z, W, V, U),
    map(Xs, Ys, Zs, Ws, Vs, Us, Goal).

%! foldl(:Goal, ?List, +Start, -End)
%  Threads a state from Start to End through call(Goal, Element, Before, After).
foldl(Goal, Xs, Start, End) :-
    prepared(Goal, 3, Xs, Closure),
    fold(Xs, Closure, Start, End).

fold([], _, End, End).
fold([X|Xs], Goal, Before, End) :-
    call(Goal, X, Before, After),
    fold(Xs, Goal, After, End).

%! foldl(:Goal, ?List1, ?List2, +Start, -End)
%  As foldl/4, over two lists in step.
foldl(Goal, Xs, Ys, Start, End) :-
    prepared(Goal, 4, Xs, Closure),
    fold(Xs, Ys, Closure, Start, End).

fold([], [], _, End, End).
fold([X|Xs], [Y|Ys], Goal, Before, End) :-
    call(Goal, X, Y, Before, After),
    fold(Xs, Ys, Goal, After, End).

%! foldl(:Goal, ?List1, ?List2, ?List3, +Start, -End)
%  As foldl/4, over three lists in step.
foldl(Goal, Xs, Ys, Zs, Start, End) :-
    prepared(Goal, 5, Xs, Closure),
    fold(Xs, Ys, Zs, Closure, Start, End).

fold([], [], [], _, End, End).
fold([X|Xs], [Y|Ys], [Z|Zs], Goal, Before, End) :-
    call(Goal, X, Y, Z, Before, After),
    fold(Xs, Ys, Zs, Goal, After, End).

%! foldl(:Goal, ?List1, ?List2, ?List3, ?List4, +Start, -End)
%  As foldl/4, over four lists in step.
foldl(Goal, Xs, Ys, Zs, Ws, Start, End) :-
    prepared(Goal, 6, Xs, Closure),
    fold(Xs, Ys, Zs, Ws, Closure, Start, End).

fold([], [], [], [], _, End, End).
fold([X|Xs], [Y|Ys], [Z|Zs], [W|Ws], Goal, Before, End) :-
    call(Goal, X, Y, Z, W, Before, After),
    fold(Xs, Ys, Zs, Ws, Goal, After, End).

%! scanl(:Goal, ?List, +Start, -States)
%  As foldl/4, but States holds Start and every later state.
scanl(Goal, Xs, Start, [Start|States]) :-
    prepared(Goal, 3, Xs, Closure),
    scan(Xs, Closure, Start, States).

scan([], _, _, []).
scan([X|Xs], Goal, Before, [After|States]) :-
    call(Goal, X, Before, After),
    scan(Xs, Goal, After, States).

%! scanl(:Goal, ?List1, ?List2, +Start, -States)
%  As scanl/4, over two lists in step.
scanl(Goal, Xs, Ys, Start, [Start|States]) :-
    prepared(Goal, 4, Xs, Closure),
    scan(Xs, Ys, Closure, Start, States).

scan([], [], _, _, []).
scan([X|Xs], [Y|Ys], Goal, Before, [After|States]) :-
    call(Goal, X, Y, Before, After),
    scan(Xs, Ys, Goal, After, States).

%! include(:Test, +List, -Included)
%  Included holds the elements of List that pass Test.
include(Test, List, Included) :-
    partition(Test, List, Included, _).

%! exclude(:Test, +List, -Excluded)
%  Excluded holds the elements of List that fail Test.
exclude(Test, List, Excluded) :-
    partition(Test, List, _, Excluded).

%! partition(:Test, +List, -Included, -Excluded)
%  Splits List into the elements that pass Test and those that fail it.
partition(Test, List, Included, Excluded) :-
    prepared(Test, 1, List, Closure),
    split(List, Closure, Included, Excluded).

split([], _, [], []).
split([X|Xs], Test, Included, Excluded) :-
    (   call(Test, X)
    ->  Included = [X|Passed],
        split(Xs, Test, Passed, Excluded)
    ;   Excluded = [X|Failed],
        split(Xs, Test, Included, Failed)
    ).

%! partition(:Compare, +List, -Less, -Equal, -Greater)
%  Splits List by whether call(Compare, Element, Order) gives <, = or >.
partition(Compare, List, Less, Equal, Greater) :-
    prepared(Compare, 2, List, Closure),
    split(List, Closure, Less, Equal, Greater).

split([], _, [], [], []).
split([X|Xs], Compare, Less, Equal, Greater) :-
    call(Compare, X, Order),
    (   Order == (<)
    ->  Less = [X|Rest],
        split(Xs, Compare, Rest, Equal, Greater)
    ;   Order == (=)
    ->  Equal = [X|Rest],
        split(Xs, Compare, Less, Rest, Greater)
    ;   Order == (>)
    ->  Greater = [X|Rest],
        split(Xs, Compare, Less, Equal, Rest)
    ;   must_be(oneof([<, =, >]), Order)
    ).

%! convlist(:Goal, +List, -Converted)
%  As maplist/3, but leaves out the elements for which Goal fails.
convlist(Goal, List, Converted) :-
    prepared(Goal, 2, List, Closure),
    convert(List, Closure, Converted).

convert([], _, []).
convert([X|Xs], Goal, Converted) :-
    (   call(Goal, X, Y)
    ->  Converted = [Y|Rest]
    ;   Converted = Rest
    ),
    convert(Xs, Goal, Rest).
