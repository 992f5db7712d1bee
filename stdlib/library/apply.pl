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

% Each loop takes its goal as its second argument, and uses it only in call/N. The lambda
% compiler relies on that to make copies of the loops.
lambda(_:Goal) :-
    nonvar(Goal),
    Goal = (_>>_).

%! maplist(:Goal, ?List)
%  Goal holds for each element of List.
maplist(Goal, Xs) :-
    (   lambda(Goal)
    ->  '$lambda_loop'(map(Xs, Goal))
    ;   map(Xs, Goal)
    ).

map([], _).
map([X|Xs], Goal) :-
    call(Goal, X),
    map(Xs, Goal).

%! maplist(:Goal, ?List1, ?List2)
%  Goal holds for the elements at each position of the two lists.
maplist(Goal, Xs, Ys) :-
    (   lambda(Goal)
    ->  '$lambda_loop'(map(Xs, Goal, Ys))
    ;   map(Xs, Goal, Ys)
    ).

map([], _, []).
map([X|Xs], Goal, [Y|Ys]) :-
    call(Goal, X, Y),
    map(Xs, Goal, Ys).

%! maplist(:Goal, ?List1, ?List2, ?List3)
%  Goal holds for the elements at each position of the three lists.
maplist(Goal, Xs, Ys, Zs) :-
    (   lambda(Goal)
    ->  '$lambda_loop'(map(Xs, Goal, Ys, Zs))
    ;   map(Xs, Goal, Ys, Zs)
    ).

map([], _, [], []).
map([X|Xs], Goal, [Y|Ys], [Z|Zs]) :-
    call(Goal, X, Y, Z),
    map(Xs, Goal, Ys, Zs).

%! maplist(:Goal, ?List1, ?List2, ?List3, ?List4)
%  Goal holds for the elements at each position of the four lists.
maplist(Goal, Xs, Ys, Zs, Ws) :-
    (   lambda(Goal)
    ->  '$lambda_loop'(map(Xs, Goal, Ys, Zs, Ws))
    ;   map(Xs, Goal, Ys, Zs, Ws)
    ).

map([], _, [], [], []).
map([X|Xs], Goal, [Y|Ys], [Z|Zs], [W|Ws]) :-
    call(Goal, X, Y, Z, W),
    map(Xs, Goal, Ys, Zs, Ws).

%! maplist(:Goal, ?List1, ?List2, ?List3, ?List4, ?List5)
%  Goal holds for the elements at each position of the five lists.
maplist(Goal, Xs, Ys, Zs, Ws, Vs) :-
    (   lambda(Goal)
    ->  '$lambda_loop'(map(Xs, Goal, Ys, Zs, Ws, Vs))
    ;   map(Xs, Goal, Ys, Zs, Ws, Vs)
    ).

map([], _, [], [], [], []).
map([X|Xs], Goal, [Y|Ys], [Z|Zs], [W|Ws], [V|Vs]) :-
    call(Goal, X, Y, Z, W, V),
    map(Xs, Goal, Ys, Zs, Ws, Vs).

%! maplist(:Goal, ?List1, ?List2, ?List3, ?List4, ?List5, ?List6)
%  Goal holds for the elements at each position of the six lists.
maplist(Goal, Xs, Ys, Zs, Ws, Vs, Us) :-
    (   lambda(Goal)
    ->  '$lambda_loop'(map(Xs, Goal, Ys, Zs, Ws, Vs, Us))
    ;   map(Xs, Goal, Ys, Zs, Ws, Vs, Us)
    ).

map([], _, [], [], [], [], []).
map([X|Xs], Goal, [Y|Ys], [Z|Zs], [W|Ws], [V|Vs], [U|Us]) :-
    call(Goal, X, Y, Z, W, V, U),
    map(Xs, Goal, Ys, Zs, Ws, Vs, Us).

%! foldl(:Goal, ?List, +Start, -End)
%  Threads a state from Start to End through call(Goal, Element, Before, After).
foldl(Goal, Xs, Start, End) :-
    (   lambda(Goal)
    ->  '$lambda_loop'(fold(Xs, Goal, Start, End))
    ;   fold(Xs, Goal, Start, End)
    ).

fold([], _, End, End).
fold([X|Xs], Goal, Before, End) :-
    call(Goal, X, Before, After),
    fold(Xs, Goal, After, End).

%! foldl(:Goal, ?List1, ?List2, +Start, -End)
%  As foldl/4, over two lists in step.
foldl(Goal, Xs, Ys, Start, End) :-
    (   lambda(Goal)
    ->  '$lambda_loop'(fold(Xs, Goal, Ys, Start, End))
    ;   fold(Xs, Goal, Ys, Start, End)
    ).

fold([], _, [], End, End).
fold([X|Xs], Goal, [Y|Ys], Before, End) :-
    call(Goal, X, Y, Before, After),
    fold(Xs, Goal, Ys, After, End).

%! foldl(:Goal, ?List1, ?List2, ?List3, +Start, -End)
%  As foldl/4, over three lists in step.
foldl(Goal, Xs, Ys, Zs, Start, End) :-
    (   lambda(Goal)
    ->  '$lambda_loop'(fold(Xs, Goal, Ys, Zs, Start, End))
    ;   fold(Xs, Goal, Ys, Zs, Start, End)
    ).

fold([], _, [], [], End, End).
fold([X|Xs], Goal, [Y|Ys], [Z|Zs], Before, End) :-
    call(Goal, X, Y, Z, Before, After),
    fold(Xs, Goal, Ys, Zs, After, End).

%! foldl(:Goal, ?List1, ?List2, ?List3, ?List4, +Start, -End)
%  As foldl/4, over four lists in step.
foldl(Goal, Xs, Ys, Zs, Ws, Start, End) :-
    (   lambda(Goal)
    ->  '$lambda_loop'(fold(Xs, Goal, Ys, Zs, Ws, Start, End))
    ;   fold(Xs, Goal, Ys, Zs, Ws, Start, End)
    ).

fold([], _, [], [], [], End, End).
fold([X|Xs], Goal, [Y|Ys], [Z|Zs], [W|Ws], Before, End) :-
    call(Goal, X, Y, Z, W, Before, After),
    fold(Xs, Goal, Ys, Zs, Ws, After, End).

%! scanl(:Goal, ?List, +Start, -States)
%  As foldl/4, but States holds Start and every later state.
scanl(Goal, Xs, Start, [Start|States]) :-
    (   lambda(Goal)
    ->  '$lambda_loop'(scan(Xs, Goal, Start, States))
    ;   scan(Xs, Goal, Start, States)
    ).

scan([], _, _, []).
scan([X|Xs], Goal, Before, [After|States]) :-
    call(Goal, X, Before, After),
    scan(Xs, Goal, After, States).

%! scanl(:Goal, ?List1, ?List2, +Start, -States)
%  As scanl/4, over two lists in step.
scanl(Goal, Xs, Ys, Start, [Start|States]) :-
    (   lambda(Goal)
    ->  '$lambda_loop'(scan(Xs, Goal, Ys, Start, States))
    ;   scan(Xs, Goal, Ys, Start, States)
    ).

scan([], _, [], _, []).
scan([X|Xs], Goal, [Y|Ys], Before, [After|States]) :-
    call(Goal, X, Y, Before, After),
    scan(Xs, Goal, Ys, After, States).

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
    (   lambda(Test)
    ->  '$lambda_loop'(split(List, Test, Included, Excluded))
    ;   split(List, Test, Included, Excluded)
    ).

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
    (   lambda(Compare)
    ->  '$lambda_loop'(split(List, Compare, Less, Equal, Greater))
    ;   split(List, Compare, Less, Equal, Greater)
    ).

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
    (   lambda(Goal)
    ->  '$lambda_loop'(convert(List, Goal, Converted))
    ;   convert(List, Goal, Converted)
    ).

convert([], _, []).
convert([X|Xs], Goal, Converted) :-
    (   call(Goal, X, Y)
    ->  Converted = [Y|Rest]
    ;   Converted = Rest
    ),
    convert(Xs, Goal, Rest).
