% The transitive closure of a cyclic graph, by a left-recursive tabled predicate.
:- table path/2.

top :-
    abolish_all_tables,
    aggregate_all(count, path(_, _), 10000).

path(From, To) :- path(From, Via), edge(Via, To).
path(From, To) :- edge(From, To).

edge(From, To) :- between(0, 99, From), ( To is (From + 1) mod 100 ; To is From * 7 mod 100 ).
