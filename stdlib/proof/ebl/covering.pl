% Learns a set of rules from many examples. Learned has learned(Rule, Names, Covered), where Covered
% counts the examples that the rule covers, and Skipped counts those that needed no proof.

'$ebl_cover'(Module, Positives, Negatives, Learned, Skipped, Problems) :-
    must_be(list, Positives),
    must_be(list, Negatives),
    foldl(cover_example(Module), Positives, state([], 0, Problems), state(Reversed, Skipped, Wrong)),
    reverse(Reversed, Rules),
    maplist(count_covered(Module, Positives), Rules, Learned),
    findall(wrongly_proved(Goal), ( member(Goal, Negatives), \+ \+ Module:Goal ), Wrong).

cover_example(Module, Example, state(Rules0, Skipped0, Problems0), state(Rules, Skipped, Problems)) :-
    (   member(kept(Rule, _, _), Rules0), covers(Module, Rule, Example)
    ->  Skipped is Skipped0 + 1,
        Rules = Rules0,
        Problems0 = Problems
    ;   Skipped = Skipped0,
        copy_term(Example, Goal),
        ( prove(Module:Goal, Proof) -> '$generalise'(Proof, Outcome) ; Outcome = unexplained ),
        (   Outcome = learned(Rule, Names, _)
        ->  exclude(is_subsumed(Module, Rule), Rules0, Others),
            Rules = [kept(Rule, Names, Example)|Others],
            Problems0 = Problems
        ;   Rules = Rules0,
            (   Outcome = declined(Why)
            ->  Problems0 = [declined(Example, Why)|Problems]
            ;   Problems0 = [unexplained(Example)|Problems]
            )
        )
    ).

% An example that a rule cannot evaluate is left to the program, which may well have a clause for it.
covers(Module, Rule, Example) :-
    \+ \+ ( copy_term(Rule, (Example :- Body)), catch(Module:Body, error(_, _), fail) ).

count_covered(Module, Positives, kept(Rule, Names, _), learned(Rule, Names, Covered)) :-
    include(covers(Module, Rule), Positives, Examples),
    length(Examples, Covered).

% Subsumption takes no account of the order of goals, so the old rule's example is tried as well.
is_subsumed(Module, General, kept(Specific, _, Example)) :-
    \+ \+ ( numbervars(Specific, 0, _),
            General = (Head :- Body),
            Specific = (Head :- Longer),
            body_goals(Body, Goals),
            body_goals(Longer, Others),
            call_with_inference_limit(maplist(among(Others), Goals), 100000, Result),
            Result \== inference_limit_exceeded
          ),
    covers(Module, General, Example).

among(Goals, Goal) :-
    member(Goal, Goals).

body_goals(Body, Goals) :-
    ( Body == true -> Goals = [] ; comma_list(Body, Goals) ).
