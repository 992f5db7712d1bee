% Maps and folds with named closures only, so that every peer can run it.

top :-
    count_down(1000, Numbers),
    maplist(add(7), Numbers, Shifted),
    maplist(pair, Numbers, Shifted, Pairs),
    fold(Pairs, add_product, 0, _).

count_down(0, []) :- !.
count_down(N, [N|Rest]) :- M is N - 1, count_down(M, Rest).
add(A, B, Sum) :- Sum is A + B.
pair(A, B, A-B).
add_product(A-B, Sum0, Sum) :- Sum is Sum0 + A * B.
fold([], _, Value, Value).
fold([Item|Items], Step, Value0, Value) :- call(Step, Item, Value0, Value1), fold(Items, Step, Value1, Value).
