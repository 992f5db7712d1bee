% Replays a proof on fresh copies of its clauses, and gathers the goals that are left, in order
% (Mitchell, Keller and Kedar-Cabelli, 1986). To follow one clause is to leave out the others, and
% the mode says when that is sound:
%   free                any answer will do
%   first(Start, Rest)  a cut follows the goals in Rest, so only the first answer will do
%   exact               every answer counts, so a goal is unfolded only if one clause matches it
%   updating            exact up to the last goal that changes state, and then free

% Outcome is learned(Rule, Names, GeneralProof) or declined(Why).
'$generalise'(Proof, Outcome) :-
    must_be(nonvar, Proof),
    (   \+ acyclic_term(Proof)
    ->  Outcome = declined('the proof holds a cyclic term')
    ;   catch(replay(Proof, user, Learned), '$declined'(Why), true)
    ->  ( var(Why) -> Outcome = Learned ; Outcome = declined(Why) )
    ;   type_error(proof, Proof)
    ).

decline(Format, Goal) :-
    functor(Goal, Name, Arity),
    format(atom(Why), Format, [Name/Arity]),
    throw('$declined'(Why)).

replay(proof(Goal, Reason, Steps), Module, Learned) :-
    (   Reason == call, Goal \= catch(_, _, _)
    ->  (   proof_steps:called_items(Module, Goal, [item(Inner, _, goal)])
        ->  Steps = [Step],
            replay(Step, Inner, Learned)
        ;   throw('$declined'('the goal must be a call of one predicate, to be the head of a rule'))
        )
    ;   '$proof_clause'(Reason, Clause)
    ->  replay_root(Module, Goal, Reason, Clause, Steps, Learned)
    ;   decline("~q was not proved by a clause, so there is nothing to unfold", Goal)
    ).

replay_root(Module, Goal, Reason, Clause, Steps0, learned((Head :- Body), Names, Tree)) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    new_context(Module, Goal, Context),
    see(Head, Context),
    '$qualified'(Module:Head, Call),
    clause_items(Clause, Own, Items0, Steps0, Steps1),
    (   nested_cut(Items0)
    ->  items_goal(Items0, Module, Whole),
        Items = [item(Module, call(Whole), goal)],
        Steps = [proof(true, unsettled, [])]
    ;   Items = Items0,
        Steps = Steps1
    ),
    ( is_updating(Context) -> Mode = updating, refuse_earlier_updates(Reason, Goal) ; Mode = free ),
    refuse_aggregation(Module, Goal),
    guards(free, Call, Own, Reason, Context, Guards),
    Tree = proof(Head, Reason, Trees),
    enter(Call, Own, Clause, Guards, Items, Steps, Mode, Context, Trees, Goals0, []),
    forget_marks(Tree-Goals0),
    tidy(Goals0, Context, Goals),
    proof_steps:conjunction(Goals, Body),
    source_names(Context, Names).

% An earlier clause that changes state and then lets this one be tried cannot be left out.
refuse_earlier_updates(Reason, Goal) :-
    '$rival_clauses'(Reason, earlier, Rivals),
    (   member(Rival, Rivals),
        clause_items(Rival, _, Items, [], _),
        ( split_at_cut(Items, Tried, _) -> true ; Tried = Items ),
        may_update(Tried)
    ->  decline("an earlier clause of ~q has a side effect that its answers may depend on", Goal)
    ;   true
    ).

% A table with modes keeps only the best answers, and one proof does not show that it is the best.
refuse_aggregation(Module, Goal) :-
    (   '$aggregates_answers'(Module:Goal)
    ->  decline("the table of ~q keeps only some of the answers of its clauses", Goal)
    ;   true
    ).

% A rule makes its variables in another order than the program does.
refuse_variable_order(Step) :-
    (   Step = proof(_, Reason, _), Reason = called(_), proof_steps:orders_variables(Reason)
    ->  throw('$declined'('the proof depends on the standard order of two unbound variables'))
    ;   true
    ).

% A `=>` rule is read as a clause that first tests its head.
clause_items(clause(Module, Pattern, Body, Neck, _), Head, Items, Steps0, Steps) :-
    proof_steps:body_items(Body, Module, Own),
    (   Neck == (=>), \+ is_most_general(Pattern)
    ->  functor(Pattern, Name, Arity),
        functor(Head, Name, Arity),
        Items = [item(Module, subsumes_term(Pattern, Head), goal), item(Module, Pattern = Head, goal)|Own],
        Steps = [proof(true, builtin, []), proof(true, builtin, [])|Steps0]
    ;   Head = Pattern,
        Items = Own,
        Steps = Steps0
    ).

is_most_general(Term) :-
    functor(Term, Name, Arity),
    functor(General, Name, Arity),
    Term =@= General.

enter(Call, Head, clause(_, _, _, _, Names), Guards, Items, Steps, Mode, Context, Trees0) -->
    { add_names(Names, Context) },
    add_guards(Guards, Context, Trees0, Trees),
    equate(Call, Head, Context),
    body(Items, Steps, [], Mode, Context, Trees, []).

body(Items, Steps0, Steps, Mode, Context, Trees0, Trees) -->
    (   { split_at_cut(Items, Before, After) }
    ->  committed(Before, Steps0, Steps1, Mode, Context, Trees0, Trees1),
        body(After, Steps1, Steps, Mode, Context, Trees1, Trees)
    ;   sequence(Items, Steps0, Steps, Mode, Context, Trees0, Trees)
    ).

% Goals of which only the first answer counts. If they leave a choice, `once/1` takes the cut's place.
committed(Items, Steps0, Steps, Outer, Context, Trees0, Trees, Goals0, Goals) :-
    choices(Context, Start),
    mode_for(Outer, Items, Context, Now),
    ( Now == exact -> Mode = exact ; Mode = first(Start, []) ),
    body(Items, Steps0, Steps, Mode, Context, Trees0, Trees, Inner, Tail),
    (   choices(Context, Start)
    ->  Goals0 = Inner,
        Tail = Goals
    ;   Tail = [],
        Goals0 = ['$once'(Inner)|Goals],
        set_choices(Context, Start),
        raise_barrier(Context)
    ).

% The mode of the first of some items.
mode_for(free, _, _, free).
mode_for(exact, _, _, exact).
mode_for(updating, Items, _, Mode) :-
    ( may_update(Items) -> Mode = exact ; Mode = free ).
mode_for(first(Start, Rest), _, Context, Mode) :-
    ( choices(Context, Start) -> Mode = first(Start, Rest) ; Mode = exact ).

followed_by(Mode0, Items, Mode) :-
    (   Mode0 = first(Start, Rest), Items \== []
    ->  Mode = first(Start, [Items|Rest])
    ;   Mode = Mode0
    ).

sequence([], Steps, Steps, _, _, Trees, Trees) --> [].
sequence([Item|Items], [Step|Steps0], Steps, Outer, Context, Trees0, Trees) -->
    { mode_for(Outer, [Item|Items], Context, Now),
      followed_by(Now, Items, Mode),
      Item = item(Module, Goal, Form),
      refuse_variable_order(Step)
    },
    step(Form, Module, Goal, Step, Mode, Context, Trees0, Trees1),
    sequence(Items, Steps0, Steps, Outer, Context, Trees1, Trees).

step(failed, Module, \+ If, _, _, Context, Trees0, Trees) -->
    { apart(If, Copy),
      proof_steps:body_items(Copy, Module, Items),
      negation([], Items, Context, Guards, [])
    },
    add_guards(Guards, Context, Trees0, Trees).
step(or(Lefts, Rights), Module, Goal, branch(Which, Steps), Mode, Context, Trees0, Trees) -->
    (   { Mode \== exact, Which == left }
    ->  sequence(Lefts, Steps, [], Mode, Context, Trees0, Trees)
    ;   { branch_guards(Mode, Lefts, Context, Guards) }
    ->  add_guards(Guards, Context, Trees0, Trees1),
        sequence(Rights, Steps, [], Mode, Context, Trees1, Trees)
    ;   leaf(Module, Goal, Context, Trees0, Trees)
    ).
step(if(Arrow, Ifs, Thens, Elses), Module, Goal, branch(Which, Steps0), Mode, Context, Trees0, Trees) -->
    (   { Mode == exact ; nested_cut(Ifs) }
    ->  leaf(Module, Goal, Context, Trees0, Trees)
    ;   { Which == else }
    ->  sequence(Elses, Steps0, [], Mode, Context, Trees0, Trees)
    ;   (   { Arrow == (->) }
        ->  committed(Ifs, Steps0, Steps, Mode, Context, Trees0, Trees1)
        ;   { followed_by(Mode, Thens, Inner) },
            body(Ifs, Steps0, Steps, Inner, Context, Trees0, Trees1)
        ),
        sequence(Thens, Steps, [], Mode, Context, Trees1, Trees)
    ).
step(goal, Module, Goal, proof(Example, Reason, Steps0), Mode, Context, Trees0, Trees) -->
    (   { Goal = (Left = Right) }
    ->  { Trees0 = Trees },
        equate(Left, Right, Context)
    ;   { Reason == call, Mode \== exact, Goal \= catch(_, _, _) }
    ->  meta_call(Module, Goal, Example, Steps0, Mode, Context, Trees0, Trees)
    ;   { \+ is_operational(Module, Example, Reason, Context),
          '$proof_clause'(Reason, Clause),
          clause_items(Clause, Head, Items, Steps0, Steps),
          \+ nested_cut(Items),
          '$qualified'(Module:Goal, Call),
          guards(Mode, Call, Head, Reason, Context, Guards)
        }
    ->  { Trees0 = [proof(Goal, Reason, Within)|Trees] },
        enter(Call, Head, Clause, Guards, Items, Steps, Mode, Context, Within)
    ;   leaf(Module, Goal, Context, Trees0, Trees)
    ).

% The rule holds only for the predicate that the example called.
meta_call(Module, Goal, Example, Steps, Mode, Context, Trees0, Trees) -->
    { Goal =.. [Name, Closure|Arguments],
      arg(1, Example, Used),
      Fixed =.. [Name, Shape|Arguments]
    },
    closure_shape(Closure, Used, Shape, Context),
    (   { proof_steps:called_items(Module, Fixed, Items), \+ nested_cut(Items) }
    ->  body(Items, Steps, [], Mode, Context, Trees0, Trees)
    ;   leaf(Module, Goal, Context, Trees0, Trees)
    ).

closure_shape(Closure0, Used, Shape, Context) -->
    { resolved(Closure0, Closure) },
    (   { nonvar(Closure), Closure = Module:Inner, atom(Module) }
    ->  { Shape = Module:Rest, strip_module(Used, _, Plain) },
        closure_shape(Inner, Plain, Rest, Context)
    ;   { nonvar(Closure) }
    ->  { Shape = Closure }
    ;   { Used = Module:Plain }
    ->  { Shape = Module:Rest },
        equate(Closure, Module:Inner, Context),
        closure_shape(Inner, Plain, Rest, Context)
    ;   { functor(Used, Name, Arity), functor(Shape, Name, Arity) },
        equate(Closure, Shape, Context)
    ).

is_operational(Module, Example, Reason, Context) :-
    (   Reason == builtin
    ->  true
    ;   \+ '$goal_kind'(Module:Example, _, static)
    ->  true
    ;   criterion(Context, Criterion),
        (   Criterion = defined(Home)
        ->  \+ \+ Home:operational(Example)
        ;   '$ground_facts'(Module:Example)
        )
    ).

may_update(Items) :-
    member(item(Module, Goal, _), Items),
    '$goal_effects'(Module:Goal, Effects),
    ( memberchk(writes, Effects) ; memberchk(calls, Effects) ),
    !.

split_at_cut([Item|Items], Before, After) :-
    (   Item = item(_, _, cut)
    ->  Before = [],
        After = Items
    ;   Before = [Item|More],
        split_at_cut(Items, More, After)
    ).

% A cut within a branch, which may prune the goals before it on ways that the proof did not take.
nested_cut(Items) :-
    member(item(_, _, Form), Items),
    ( Form = or(First, Second) ; Form = if(_, _, First, Second) ),
    ( has_cut(First) ; has_cut(Second) ),
    !.

has_cut(Items) :-
    ( memberchk(item(_, _, cut), Items) -> true ; nested_cut(Items) ).
