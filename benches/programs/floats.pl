% Counts the points of a grid that stay in the Mandelbrot set, and integrates a sine.

top :-
    findall(x, ( between(0, 29, I), between(0, 29, J), inside(I, J) ), _),
    integrate(1000, 0.0, _).

inside(I, J) :-
    X is I / 10.0 - 2.0,
    Y is J / 15.0 - 1.0,
    stays(50, 0.0, 0.0, X, Y).

stays(0, _, _, _, _) :- !.
stays(Steps, Re, Im, X, Y) :-
    Re * Re + Im * Im < 4.0,
    NextRe is Re * Re - Im * Im + X,
    NextIm is 2.0 * Re * Im + Y,
    Left is Steps - 1,
    stays(Left, NextRe, NextIm, X, Y).

integrate(0, Area, Area) :- !.
integrate(N, Area0, Area) :-
    Area1 is Area0 + sin(N * 0.001) * 0.001,
    M is N - 1,
    integrate(M, Area1, Area).
