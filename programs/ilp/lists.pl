% Three list functions, each learned from a handful of examples.
%
%   hornbook induce programs/ilp/lists.pl

:- modeh(1, final(+list, -item)).
:- modeh(1, size(+list, -count)).
:- modeh(1, reversed(+list, -list)).

:- modeb(1, head(+list, -item)).
:- modeb(1, tail(+list, -list)).
:- modeb(1, empty(-list)).
:- modeb(1, zero(-count)).
:- modeb(1, succ(+count, -count)).
:- modeb(1, add_last(+list, +item, -list)).
:- modeb(1, final(+list, -item)).
:- modeb(1, size(+list, -count)).
:- modeb(1, reversed(+list, -list)).

:- forall(member(Called, [head/2, tail/2, empty/1, final/2]), determination(final/2, Called)).
:- forall(member(Called, [tail/2, empty/1, zero/1, succ/2, size/2]), determination(size/2, Called)).
:- forall(member(Called, [head/2, tail/2, empty/1, add_last/3, reversed/2]),
          determination(reversed/2, Called)).

head([Head|_], Head).
tail([_|Tail], Tail).
empty([]).
zero(0).
add_last(List, Item, Longer) :- append(List, [Item], Longer).

pos(final([a], a)).
pos(final([c, b], b)).
pos(final([d, e, f, g], g)).
pos(final([b, a, d, c, e, h], h)).
neg(final([c, b], c)).
neg(final([d, e, f, g], e)).
neg(final([d, e, f, g], f)).
neg(final([a, b, c], d)).

pos(size([], 0)).
pos(size([a, b], 2)).
pos(size([c, c, d], 3)).
pos(size([e, d, c, b, a], 5)).
neg(size([a], 0)).
neg(size([a], 2)).
neg(size([a, b, c], 2)).
neg(size([a, b, c], 4)).

pos(reversed([a, b], [b, a])).
pos(reversed([c, d, e], [e, d, c])).
pos(reversed([a, b, c, d, e], [e, d, c, b, a])).
neg(reversed([a, b], [a, b])).
neg(reversed([a, b, c], [b, c, a])).
neg(reversed([a, b, c], [c, b])).
neg(reversed([a, b, c], [c, a, b])).
neg(reversed([a], [])).
