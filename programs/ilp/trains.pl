% Which trains go east? The puzzle is Michalski's; these ten trains were made up for it.
%
%   hornbook induce programs/ilp/trains.pl

:- modeh(1, eastbound(+train)).
:- modeb(*, has_car(+train, -car)).
:- modeb(1, short(+car)).
:- modeb(1, long(+car)).
:- modeb(1, closed(+car)).
:- modeb(1, not(closed(+car))).
:- modeb(1, wheels(+car, #count)).
:- modeb(1, load(+car, #shape)).

has_car(Train, Car) :- train(Train, Cars), member(Car, Cars).
short(car(short, _, _, _)).
long(car(long, _, _, _)).
closed(car(_, Roof, _, _)) :- Roof \== none.
wheels(car(_, _, Wheels, _), Wheels).
load(car(_, _, _, Shape), Shape).

train(t1, [car(long, none, 2, square), car(short, peaked, 2, triangle), car(short, none, 2, circle)]).
train(t2, [car(short, none, 2, triangle), car(short, flat, 2, circle)]).
train(t3, [car(long, flat, 3, triangle), car(short, flat, 2, square)]).
train(t4, [car(short, arched, 2, square), car(long, none, 3, circle), car(short, none, 2, square)]).
train(t5, [car(short, flat, 3, circle), car(long, peaked, 2, square)]).
train(t6, [car(long, flat, 2, circle), car(short, none, 2, triangle)]).
train(t7, [car(short, none, 2, circle), car(short, none, 3, square), car(long, peaked, 2, triangle)]).
train(t8, [car(long, arched, 3, square), car(short, none, 2, circle)]).
train(t9, [car(short, none, 2, square), car(long, none, 2, triangle), car(long, flat, 2, square)]).
train(t10, [car(long, none, 3, circle), car(short, none, 2, triangle)]).

pos(eastbound(t1)).
pos(eastbound(t2)).
pos(eastbound(t3)).
pos(eastbound(t4)).
pos(eastbound(t5)).

neg(eastbound(t6)).
neg(eastbound(t7)).
neg(eastbound(t8)).
neg(eastbound(t9)).
neg(eastbound(t10)).
