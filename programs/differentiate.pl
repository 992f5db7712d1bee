% Differentiates by generic rewrite rules, none of which knows about squares.
%
%   hornbook explain 'derivative(x^2, x, D)' programs/differentiate.pl
%   hornbook ebl 'derivative(x^2, x, D)' programs/differentiate.pl
%
% Most of the search is dead ends. The rule gives 2*U for any unknown U in one step.

operational(unknown(_)).

derivative(Expression, U, Derivative) :-
    simplify(d(Expression, U), Derivative).

simplify(Expression, Expression) :-
    simple(Expression).
simplify(Expression, Simple) :-
    step(Expression, Next),
    simplify(Next, Simple).

simple(Expression) :-
    constant(Expression).
simple(Expression) :-
    unknown(Expression).
simple(K*Expression) :-
    coefficient(K),
    unknown(Expression).
simple(K*U^N) :-
    coefficient(K),
    unknown(U),
    coefficient(N).
simple(A+B) :-
    simple(A),
    simple(B).

% One rewrite, anywhere in the expression.
step(Expression, Next) :-
    rewrite(Expression, Next).
step(Expression, Next) :-
    operation(Expression, Operator, Left, Right),
    step(Left, NewLeft),
    operation(Next, Operator, NewLeft, Right).
step(Expression, Next) :-
    operation(Expression, Operator, Left, Right),
    step(Right, NewRight),
    operation(Next, Operator, Left, NewRight).

rewrite(d(U, U), 1) :-
    unknown(U).
rewrite(d(K, _), 0) :-
    constant(K).
rewrite(d(A+B, U), d(A, U) + d(B, U)).
rewrite(d(A*B, U), d(A, U)*B + A*d(B, U)).
rewrite(d(A^N, U), N*A^(N-1) * d(A, U)) :-
    constant(N).
rewrite(Expression, Right) :-
    operation(Expression, Operator, Left, Right),
    left_identity(Operator, Left).
rewrite(Expression, Left) :-
    operation(Expression, Operator, Left, Right),
    right_identity(Operator, Right).
rewrite(0*_, 0).
rewrite(_*0, 0).
rewrite(N-1, M) :-
    successor(M, N).

operation(A+B, plus, A, B).
operation(A-B, minus, A, B).
operation(A*B, times, A, B).
operation(A^B, power, A, B).

left_identity(plus, 0).
left_identity(times, 1).

right_identity(plus, 0).
right_identity(minus, 0).
right_identity(times, 1).
right_identity(power, 1).

constant(0).
constant(1).
constant(K) :-
    coefficient(K).

coefficient(K) :-
    successor(J, K),
    successor(_, J).

successor(0, 1).
successor(1, 2).
successor(2, 3).
successor(3, 4).
successor(4, 5).

unknown(x).
unknown(y).
unknown(z).
