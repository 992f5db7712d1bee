% Finds every magic square of order 3, and solves an alphametic, with clpfd.
:- use_module(library(clpfd)).

top :-
    findall(Square, magic(Square), Squares),
    length(Squares, 8),
    once(alphametic(_)).

magic([A, B, C, D, E, F, G, H, I]) :-
    Cells = [A, B, C, D, E, F, G, H, I],
    Cells ins 1..9,
    all_different(Cells),
    maplist(sums_to(_), [[A, B, C], [D, E, F], [G, H, I], [A, D, G], [B, E, H], [C, F, I], [A, E, I], [C, E, G]]),
    label(Cells).

sums_to(Total, Line) :- sum(Line, #=, Total).

alphametic(Letters) :-
    Letters = [B, A, S, E, L, G, M],
    Letters ins 0..9,
    all_different(Letters),
    1000 * B + 100 * A + 10 * S + E + 1000 * B + 100 * A + 11 * L #= 10000 * G + 1000 * A + 100 * M + 10 * E + S,
    B #\= 0,
    G #\= 0,
    labeling([ff], Letters).
