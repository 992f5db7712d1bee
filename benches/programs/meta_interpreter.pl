% Runs a small program through a meta-interpreter over clause/2.
:- dynamic(hanoi/5).
:- dynamic(join/3).

top :- solve(hanoi(s(s(s(s(s(s(s(s(0)))))))), a, b, c, _)).

solve(true) :- !.
solve((First, Second)) :- !, solve(First), solve(Second).
solve(Goal) :- clause(Goal, Body), solve(Body).

hanoi(0, _, _, _, []).
hanoi(s(N), From, To, Via, Moves) :-
    hanoi(N, From, Via, To, Before),
    hanoi(N, Via, To, From, After),
    join(Before, [From-To|After], Moves).

join([], List, List).
join([Item|Items], List, [Item|Rest]) :- join(Items, List, Rest).
