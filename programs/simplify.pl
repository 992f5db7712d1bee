% Simplifies arithmetic by rewriting. After Russell and Norvig, "Artificial Intelligence: A Modern
% Approach", on explanation-based learning.
%
%   hornbook ebl 'simplify(1*(0+x), W)' programs/simplify.pl
%
% The rule holds for any unknown. Add `operational(primitive(_)).` to get one for numbers too.

simplify(X, Z) :-
    rewrite(X, Y),
    simplify(Y, Z).
simplify(Z, Z) :-
    primitive(Z).

primitive(Z) :-
    arithmetic_unknown(Z).
primitive(Z) :-
    number(Z).

rewrite(1*Z, Z).
rewrite(0+Z, Z).

arithmetic_unknown(x).
arithmetic_unknown(y).
arithmetic_unknown(z).
