% What makes a thing a cup? After Winston, Binford, Katz and Lowry (1983).
%
%   hornbook ebl 'cup(mug)' programs/cup.pl
%   hornbook explain 'cup(sieve)' programs/cup.pl
%
% The theory speaks of what a cup is for. The rule speaks only of what can be seen.

cup(Thing) :-
    liftable(Thing),
    stable(Thing),
    holds_liquid(Thing).

liftable(Thing) :-
    light(Thing),
    graspable(Thing).

graspable(Thing) :-
    part(Thing, Handle),
    shape(Handle, handle).
graspable(Thing) :-
    narrow(Thing),
    material(Thing, Material),
    insulator(Material).

stable(Thing) :-
    part(Thing, Bottom),
    shape(Bottom, flat).

holds_liquid(Thing) :-
    part(Thing, Bowl),
    shape(Bowl, concave),
    faces(Bowl, up),
    \+ leaks(Bowl).

leaks(Part) :-
    shape(Part, perforated).

insulator(paper).
insulator(wood).

light(mug).
light(beaker).
light(sieve).

narrow(beaker).

material(mug, china).
material(beaker, paper).
material(sieve, steel).

colour(mug, red).
colour(beaker, white).

part(mug, mug_handle).
part(mug, mug_base).
part(mug, mug_bowl).
part(beaker, beaker_base).
part(beaker, beaker_bowl).
part(sieve, sieve_handle).
part(sieve, sieve_base).
part(sieve, sieve_bowl).

shape(mug_handle, handle).
shape(mug_base, flat).
shape(mug_bowl, concave).
shape(beaker_base, flat).
shape(beaker_bowl, concave).
shape(sieve_handle, handle).
shape(sieve_base, flat).
shape(sieve_bowl, concave).
shape(sieve_bowl, perforated).

faces(mug_bowl, up).
faces(beaker_bowl, up).
faces(sieve_bowl, up).
