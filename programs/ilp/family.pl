% Who is whose grandparent?
%
%   hornbook induce programs/ilp/family.pl

:- modeh(1, grandparent(+person, +person)).
:- modeb(*, parent(+person, -person)).
:- modeb(1, female(+person)).
:- modeb(1, male(+person)).

parent(Parent, Child) :- mother(Parent, Child).
parent(Parent, Child) :- father(Parent, Child).

mother(gaia, cronus).
mother(gaia, rhea).
mother(rhea, zeus).
mother(rhea, hera).
mother(rhea, demeter).
mother(hera, ares).
mother(demeter, persephone).
mother(leto, artemis).

father(uranus, cronus).
father(uranus, rhea).
father(cronus, zeus).
father(cronus, hera).
father(cronus, demeter).
father(zeus, ares).
father(zeus, persephone).
father(zeus, artemis).

female(gaia).
female(rhea).
female(hera).
female(demeter).
female(leto).
female(persephone).
female(artemis).

male(uranus).
male(cronus).
male(zeus).
male(ares).

pos(grandparent(gaia, zeus)).
pos(grandparent(uranus, hera)).
pos(grandparent(uranus, demeter)).
pos(grandparent(rhea, ares)).
pos(grandparent(cronus, artemis)).
pos(grandparent(cronus, persephone)).

neg(grandparent(gaia, rhea)).
neg(grandparent(gaia, ares)).
neg(grandparent(uranus, artemis)).
neg(grandparent(cronus, zeus)).
neg(grandparent(rhea, hera)).
neg(grandparent(zeus, gaia)).
neg(grandparent(zeus, ares)).
neg(grandparent(leto, persephone)).
