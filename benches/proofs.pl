% What a proof costs. Load it after a program that defines top/0:
%
%   hornbook run PROGRAM benches/proofs.pl -g proof_cost
%   hornbook run benches/proofs.pl -g million_steps

proof_cost :-
    best_seconds(top, Plain),
    best_seconds(prove(top, _), Proved),
    Ratio is Proved / Plain,
    format("prove/2 takes ~2f times a call~n", [Ratio]).

best_seconds(Goal, Best) :-
    seconds_each(Goal, 3, _),
    seconds_each(Goal, 3, Rough),
    Times is max(1, integer(0.1 / max(Rough, 1.0e-6))),
    aggregate_all(min(Seconds), ( between(1, 3, _), seconds_each(Goal, Times, Seconds) ), Best).

seconds_each(Goal, Times, Seconds) :-
    statistics(cputime, Start),
    forall(between(1, Times, _), Goal),
    statistics(cputime, End),
    Seconds is (End - Start) / Times.

million_steps :-
    length(List, 1000000),
    time(prove(walk_list(List), Proof)),
    time(check_proof(Proof)),
    time(generalise(Proof, _)).

walk_list([]).
walk_list([_|Rest]) :-
    walk_list(Rest).
