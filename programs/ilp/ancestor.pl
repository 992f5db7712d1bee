% A recursive definition. A body mode for the head's own predicate allows recursion.
%
%   hornbook induce programs/ilp/ancestor.pl

:- modeh(*, ancestor(+person, -person)).
:- modeb(*, parent(+person, -person)).
:- modeb(*, ancestor(+person, -person)).

parent(gaia, cronus).
parent(cronus, zeus).
parent(cronus, poseidon).
parent(zeus, tantalus).
parent(tantalus, pelops).
parent(tantalus, niobe).
parent(pelops, atreus).
parent(atreus, agamemnon).
parent(atreus, menelaus).
parent(agamemnon, electra).
parent(poseidon, triton).

pos(ancestor(gaia, cronus)).
pos(ancestor(atreus, menelaus)).
pos(ancestor(cronus, triton)).
pos(ancestor(zeus, atreus)).
pos(ancestor(tantalus, electra)).
pos(ancestor(gaia, agamemnon)).

neg(ancestor(cronus, gaia)).
neg(ancestor(zeus, zeus)).
neg(ancestor(zeus, triton)).
neg(ancestor(poseidon, pelops)).
neg(ancestor(niobe, atreus)).
neg(ancestor(menelaus, electra)).
neg(ancestor(agamemnon, menelaus)).
