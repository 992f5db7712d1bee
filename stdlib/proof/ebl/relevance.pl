% Sorts the facts about an example: those that its proof used, those that a negation, a guard or an
% all-solutions goal may have looked at, and the rest. A fact is about the example if it names an atom
% of the goal, or a thing that a used fact is about. Facts that were unfolded belong to the theory.

'$relevance'(Proof, learned((_ :- Body), _, General), Used, Consulted, Unused) :-
    findall(Law, unfolded(General, Law), Laws0),
    sort(Laws0, Laws),
    used_facts(Proof, Facts0, [], Opaque, Guards),
    exclude(is_of(Laws), Facts0, Facts),
    list_to_set(Facts, Used),
    body_goals(Body, Goals),
    include(is_guard, Goals, Guards),
    findall(Head, ( member(Goal, Opaque), '$reached_predicates'(user:Goal, Heads), member(Head, Heads) ), Reached),
    arg(1, Proof, Example),
    findall(Atom, subject(Example, Used, Atom), Atoms0),
    sort(Atoms0, Atoms),
    findall(Fact, fact_about(Atoms, Laws, Fact), About),
    sort(Used, Sorted),
    exclude(is_among(Sorted), About, Others),
    partition(is_reached(Reached), Others, Consulted, Unused).

unfolded(proof(Goal, Reason, Steps), Predicate) :-
    Reason \== operational,
    (   functor(Goal, Name, Arity),
        Predicate = Name/Arity
    ;   member(Step, Steps),
        unfolded(Step, Predicate)
    ).

is_of(Predicates, Fact) :-
    functor(Fact, Name, Arity),
    ord_memberchk(Name/Arity, Predicates).

is_guard(Goal) :-
    ( Goal = (\+ _) ; Goal = once(_) ),
    !.

is_among(Sorted, Fact) :-
    ord_memberchk(Fact, Sorted).

is_reached(Heads, Fact) :-
    \+ \+ memberchk(Fact, Heads).

% The ground facts of a proof, and the goals whose workings it does not show.
used_facts(branch(_, Steps), Facts0, Facts, Opaque0, Opaque) :-
    used_facts_of(Steps, Facts0, Facts, Opaque0, Opaque).
used_facts(proof(Goal, Reason, Steps), Facts0, Facts, Opaque0, Opaque) :-
    (   Steps \== [], \+ '$goal_kind'(user:Goal, _, (tabled))
    ->  used_facts_of(Steps, Facts0, Facts, Opaque0, Opaque)
    ;   Steps == [], '$proof_clause'(Reason, clause(_, Head, Body, _, _))
    ->  Opaque0 = Opaque,
        ( Body == true, ground(Head) -> Facts0 = [Head|Facts] ; Facts0 = Facts )
    ;   Facts0 = Facts,
        ( '$goal_kind'(user:Goal, _, pure) -> Opaque0 = Opaque ; Opaque0 = [Goal|Opaque] )
    ).

used_facts_of([], Facts, Facts, Opaque, Opaque).
used_facts_of([Step|Steps], Facts0, Facts, Opaque0, Opaque) :-
    used_facts(Step, Facts0, Facts1, Opaque0, Opaque1),
    used_facts_of(Steps, Facts1, Facts, Opaque1, Opaque).

subject(Example, Used, Atom) :-
    (   sub_term(Atom, Example)
    ;   member(Fact, Used), compound(Fact), arg(1, Fact, Atom)
    ),
    atom(Atom),
    Atom \== [].

fact_about(Atoms, Laws, Fact) :-
    current_predicate(user:Name/Arity),
    Arity > 0,
    \+ ord_memberchk(Name/Arity, Laws),
    functor(Fact, Name, Arity),
    '$goal_kind'(user:Fact, user, Kind),
    memberchk(Kind, [static, (dynamic)]),
    '$scan_clauses'(user:Fact, true, _),
    ground(Fact),
    once(( arg(_, Fact, Atom), ord_memberchk(Atom, Atoms) )).
