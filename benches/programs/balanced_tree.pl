% Inserts pseudo-random keys into an AVL tree, then looks each one up.
:- use_module(library(assoc)).

top :-
    keys(2000, 1, Keys),
    empty_assoc(Empty),
    foldl(insert, Keys, Empty, Tree),
    forall(member(Key, Keys), get_assoc(Key, Tree, _)).

keys(0, _, []) :- !.
keys(Count, Seed, [Key|Keys]) :-
    Key is Seed * 48271 mod 2147483647,
    Left is Count - 1,
    keys(Left, Key, Keys).

insert(Key, Tree0, Tree) :-
    put_assoc(Key, Tree0, value(Key), Tree).
