% Which chess positions with a white king, a white rook and a black king are illegal when White is
% to move? The task is from Muggleton, Bain, Hayes-Michie and Michie (1989). Each piece has a file
% and a rank. A white king that shields the black one from the rook is a rare exception.
%
%   hornbook induce programs/ilp/illegal.pl --folds 5

:- modeh(1, illegal(+file, +rank, +file, +rank, +file, +rank)).
:- modeb(1, +file = +file).
:- modeb(1, +rank = +rank).
:- modeb(1, near(+file, +file)).
:- modeb(1, near(+rank, +rank)).
:- modeb(1, +file < +file).
:- modeb(1, +rank < +rank).

near(A, B) :- abs(A - B) =< 1.

pos(Position) :- position(Position), breaks_rules(Position).
neg(Position) :- position(Position), \+ breaks_rules(Position).

% A thousand positions, scattered over all 8^6.
position(illegal(A, B, C, D, E, F)) :-
    between(1, 1000, N),
    Code is N ^ 3 * 7919 mod 262139,
    findall(Digit, (between(0, 5, Place), Digit is Code >> (3 * Place) /\ 7), [A, B, C, D, E, F]).

breaks_rules(illegal(KingFile, KingRank, RookFile, RookRank, File, Rank)) :-
    (   near(KingFile, File), near(KingRank, Rank)
    ;   KingFile = RookFile, KingRank = RookRank
    ;   RookFile = File, \+ (KingFile = File, strictly_between(RookRank, KingRank, Rank))
    ;   RookRank = Rank, \+ (KingRank = Rank, strictly_between(RookFile, KingFile, File))
    ),
    !.

strictly_between(A, Middle, B) :- min(A, B) < Middle, Middle < max(A, B).
