% Keeps counters and a work queue with assert and retract.
:- dynamic(stock/2).
:- dynamic(order/2).

top :-
    retractall(stock(_, _)),
    ( between(0, 49, Item), assertz(stock(Item, 1000)), fail ; true ),
    ( between(1, 1000, N), Item is N * 31 mod 50, assertz(order(N, Item)), fail ; true ),
    serve.

serve :-
    retract(order(_, Item)),
    !,
    retract(stock(Item, Count)),
    Left is Count - 1,
    assertz(stock(Item, Left)),
    serve.
serve.
