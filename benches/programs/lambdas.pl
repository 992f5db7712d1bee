% Maps, filters and folds a list, with lambdas and with named predicates.
:- use_module(library(apply)).
:- use_module(library(yall)).

top :-
    numlist(1, 1000, Numbers),
    maplist([X, Y]>>(Y is X * X), Numbers, Squares),
    include(is_odd, Squares, Odd),
    maplist(scaled(3), Odd, Scaled),
    foldl([X, Sum0, Sum]>>(Sum is Sum0 + X), Scaled, 0, _).

is_odd(Number) :- Number mod 2 =:= 1.
scaled(Factor, X, Y) :- Y is Factor * X.
