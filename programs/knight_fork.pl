% A knight's fork in chess: a move that gives check and attacks the queen too.
%
%   hornbook ebl 'fork(game1, white, From, To)' programs/knight_fork.pl
%   hornbook query 'fork(game2, black, From, To)' programs/knight_fork.pl
%
% The rule ignores the colours of the squares and the other pieces, and finds black's fork in game2.

operational(at(_, _, _, _)).
operational(opponent(_, _)).
operational(knight_move(_, _)).

fork(Game, Side, From, To) :-
    move(Game, Side, Piece, From, To),
    gives_check(Game, Side, Piece, To),
    wins_material(Game, Side, Piece, To).

move(Game, Side, Piece, From, To) :-
    at(Game, Side, Piece, From),
    reaches(Piece, From, To),
    \+ at(Game, Side, _, To).

gives_check(Game, Side, Piece, Square) :-
    attacks(Game, Side, Piece, Square, king).

wins_material(Game, Side, Piece, Square) :-
    worth_more(Victim, Piece),
    attacks(Game, Side, Piece, Square, Victim).

attacks(Game, Side, Piece, Square, Victim) :-
    opponent(Side, Enemy),
    at(Game, Enemy, Victim, Target),
    reaches(Piece, Square, Target).

reaches(knight, From, To) :-
    knight_move(From, To).

worth_more(Victim, Piece) :-
    value(Victim, High),
    value(Piece, Low),
    High > Low.

value(queen, 9).
value(rook, 5).
value(bishop, 3).
value(knight, 3).
value(pawn, 1).

opponent(white, black).
opponent(black, white).

% A square is File/Rank, so that c7 is 3/7.
knight_move(File/Rank, NewFile/NewRank) :-
    member(Across-Up, [1-2, 2-1, 2-(-1), 1-(-2), (-1)-(-2), (-2)-(-1), (-2)-1, (-1)-2]),
    NewFile is File + Across,
    NewRank is Rank + Up,
    between(1, 8, NewFile),
    between(1, 8, NewRank).

at(game1, white, king, 7/1).
at(game1, white, pawn, 7/2).
at(game1, white, knight, 4/5).
at(game1, black, king, 7/8).
at(game1, black, queen, 3/8).
at(game1, black, pawn, 7/7).
at(game1, black, bishop, 1/6).

at(game2, black, king, 2/8).
at(game2, black, knight, 4/4).
at(game2, white, king, 5/1).
at(game2, white, queen, 1/1).
at(game2, white, rook, 8/1).

square_colour(game1, 4/5, light).
square_colour(game1, 5/7, dark).
square_colour(game2, 3/2, light).
