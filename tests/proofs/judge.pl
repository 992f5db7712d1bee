% Holds a program to what proofs and rules promise. The program names its goals with train/1, probe/1
% and must_cover/1. It may define start/0, which resets its state, and after_learning/1.

% Fault is a way in which the program's proofs or rules are wrong.
fault(Fault) :-
    findall(Goal, given(train(Goal)), Goals),
    (   member(Goal, Goals),
        proof_fault(Goal, Fault)
    ;   findall(Goal-Rule, ( member(Goal, Goals), learned(Goal, Rule) ), Lessons),
        length(Lessons, Count),
        flag(rules, Before, Before + Count),
        forall(given(after_learning(Change)), Change),
        rule_fault(Lessons, Fault)
    ).

given(Fact) :-
    current_predicate(_, Fact),
    call(Fact).

restart :-
    forall(given(start), true).

answers(Template, Goal, Answers) :-
    restart,
    catch(findall(Template, Goal, Answers), _, fail).

proof_fault(Goal, Fault) :-
    answers(Goal, Goal, Plain),
    (   \+ ( answers(Goal, prove(Goal, _), Proved), Proved =@= Plain ),
        Fault = other_answers(Goal)
    ;   answers(Proof, prove(Goal, Proof), Proofs),
        member(Proof, Proofs),
        acyclic_term(Proof),
        \+ check_proof(Proof, _),
        Fault = rejected(Proof)
    ).

learned(Goal, Rule) :-
    answers(Proof, limit(3, prove(Goal, Proof)), Proofs),
    member(Proof, Proofs),
    generalise(Proof, Rule).

rule_fault(Lessons, Fault) :-
    (   findall(Rule, member(_-Rule, Lessons), All),
        distinct(Rule, member(Rule, All)),
        ( given(probe(Goal)) ; given(must_cover(Goal)) ),
        answers(Goal, Goal, Truths),
        (   answers(Goal, applies(Rule, Goal), Answers)
        ->  member(Answer, Answers),
            \+ ( member(Truth, Truths), Truth =@= Answer ),
            Fault = wrong_answer(Rule, Goal, Answer)
        ;   Fault = throws(Rule, Goal)
        )
    ;   member(Goal-Rule, Lessons),
        \+ answers(Goal, applies(Rule, Goal), [_|_]),
        Fault = misses_its_example(Rule, Goal)
    ;   given(must_cover(Goal)),
        \+ ( member(_-Rule, Lessons), answers(Goal, applies(Rule, Goal), [_|_]) ),
        Fault = too_narrow(Goal)
    ).

applies(Rule, Goal) :-
    copy_term(Rule, (Goal :- Body)),
    call(Body).
