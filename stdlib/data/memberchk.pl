% Membership under constraints
%
% memberchk/2 goes on here once a unification wakes goals, which must run before it commits.

:- module(memberchk, ['$memberchk'/2]).

'$memberchk'([First|Rest], Item) :-
    (   Item = First
    ->  true
    ;   '$memberchk'(Rest, Item)
    ).
