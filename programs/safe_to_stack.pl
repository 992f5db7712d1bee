% When is it safe to stack one object on another? After Mitchell, Keller and Kedar-Cabelli (1986).
%
%   hornbook ebl 'safe_to_stack(box1, table1)' programs/safe_to_stack.pl
%   hornbook explain 'safe_to_stack(anvil, table2)' programs/safe_to_stack.pl
%   hornbook ebl --cover programs/safe_to_stack.pl

safe_to_stack(Top, Base) :-
    lighter(Top, Base).

lighter(Top, Base) :-
    weight(Top, TopWeight),
    weight(Base, BaseWeight),
    TopWeight < BaseWeight.

weight(Object, Weight) :-
    volume(Object, Volume),
    density(Object, Density),
    Weight is Volume * Density.
% An endtable weighs 5, unless it has been measured.
weight(Object, 5) :-
    isa(Object, endtable),
    \+ volume(Object, _).

% The example is box1 on table1. The other objects are for trying the rule.
on(box1, table1).

isa(box1, box).
isa(table1, endtable).
isa(box2, box).
isa(anvil, tool).
isa(table2, endtable).

volume(box1, 2).
volume(box2, 4).
volume(anvil, 3).

density(box1, 1).
density(box2, 1).
density(anvil, 8).

colour(box1, red).
colour(table1, blue).
colour(box2, green).

owner(box1, ann).
owner(table1, bob).

pos(safe_to_stack(box1, table1)).
pos(safe_to_stack(box2, table2)).
pos(safe_to_stack(box1, anvil)).
pos(safe_to_stack(table1, anvil)).
pos(safe_to_stack(box2, anvil)).
neg(safe_to_stack(anvil, table2)).
