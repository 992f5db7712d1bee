% Plans moves in the blocks world, shortest plan first.
%
%   hornbook ebl 'plan([[c, a], [b], []], [[], [a, b], [c]], Moves)' programs/blocks.pl
%
% A state is three piles, each with its top block first. From one plan, found by search, comes a
% macro-operator for any blocks and piles of any height: move the top block aside, then the next.

operational(block(_)).

plan(Start, Goal, Moves) :-
    steps(Moves),
    leads(Moves, Start, Goal).

steps([]).
steps([_|Moves]) :-
    steps(Moves).

leads([], State, State).
leads([Move|Moves], State, Goal) :-
    act(Move, State, Next),
    leads(Moves, Next, Goal).

act(move(Block, From, To), State, Next) :-
    pile(From, State, [Block|Below], Lifted, Below),
    block(Block),
    apart(From, To),
    pile(To, Lifted, Pile, Next, [Block|Pile]).

% pile(Place, State, Old, NewState, New): NewState has the pile New at Place, where State has Old.
pile(left, [Old, Middle, Right], Old, [New, Middle, Right], New).
pile(middle, [Left, Old, Right], Old, [Left, New, Right], New).
pile(right, [Left, Middle, Old], Old, [Left, Middle, New], New).

apart(left, middle).
apart(left, right).
apart(middle, left).
apart(middle, right).
apart(right, left).
apart(right, middle).

block(a).
block(b).
block(c).
block(d).
