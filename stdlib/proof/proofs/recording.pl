% Each predicate has a twin, with the reason and the steps of its proof as two more arguments. The
% twin is compiled as any predicate is, so cuts and side effects happen as in a plain call.
%
% A traced twin has a third: the frame under which its calls and failures are logged.

% The clauses of the twin of a predicate. Frame is `none`, or a variable for a traced twin.
'$twin_clauses'(Module:Head, Frame, Clauses) :-
    '$goal_kind'(Module:Head, _, Kind),
    twin(Module:Head, Reason, Steps, Frame, Twin),
    (   Kind == (tabled)
    ->  Clauses = [(Twin :- proof_steps:record_tabled(Module:Head, Reason, Steps))]
    ;   Kind \== (dynamic), '$clause_places'(Module:Head, Places)
    ->  maplist(twin_clause(Module:Head, Frame), Places, Own),
        (   Own = [(_ => _)|_]
        ->  append(Own, [(Twin => '$no_matching_rule'(Head))], Clauses)
        ;   Own == []
        ->  Clauses = [(Twin :- fail)]
        ;   Clauses = Own
        )
    ;   Clauses = [(Twin :- proof_steps:record_scan(Module:Head, Frame, Reason, Steps))]
    ).

twin(Goal, Reason, Steps, Frame, Twin) :-
    (   Frame == none
    ->  '$twin'(Goal, [Reason, Steps], Twin)
    ;   '$twin'(Goal, [Reason, Steps, Frame], Twin)
    ).

% The predicate may have been imported, and under another name.
twin_clause(Caller:Call, Frame, Place, Clause) :-
    '$proof_clause'(Place, clause(Module, Own, Body, Neck, _)),
    functor(Call, Name, _),
    Own =.. [_|Arguments],
    Head =.. [Name|Arguments],
    twin(Caller:Head, Reason, Steps, Frame, Twin),
    body_items(Body, Module, Items),
    new_scope(!, Frame, Place, Scope),
    Start = pending((Reason = Place, Steps = List), List),
    (   Neck == (=>)
    ->  Body = (Guard, !, _),
        body_items(Guard, Module, Tests),
        append(Tests, [_|Others], Items),
        code(Tests, Scope, Start, Middle, Test),
        closed_code(Others, Scope, Middle, Code),
        Clause = (Twin, Test => Code)
    ;   closed_code(Items, Scope, Start, Code),
        Clause = (Twin :- Code)
    ).

% For a dynamic or large predicate, whose clauses are found by the database's own indexes.
record_scan(Goal, Frame, Reason, Steps) :-
    prolog_current_choice(Choice),
    '$scan_clauses'(Goal, Body, Reference),
    '$clause_reason'(Reference, Goal, Body, Reason),
    (   Body == true
    ->  Steps = []
    ;   '$proof_clause'(Reason, clause(Module, Head, Fresh, _, _)),
        body_items(Fresh, Module, Items),
        '$qualified'(Goal, Head),
        run_items(Items, prolog_cut_to(Choice), Frame, Reason, Steps)
    ).

record_call(Module, Goal, Frame, Reason, Steps) :-
    (   called_items(Module, Goal, Items)
    ->  Reason = call,
        run_items(Items, !, Frame, call, Steps)
    ;   Reason = unsettled,
        Steps = [],
        call(Module:Goal)
    ).

run_items(Items, Cut, Frame, Place, Steps) :-
    (   Frame == none,
        Items = [item(Module, Goal, goal)],
        '$goal_kind'(Module:Goal, Owner, Kind),
        has_twin(Kind)
    ->  Steps = [proof(Goal, Reason, Within)],
        '$qualified'(Module:Goal, Call),
        twin(Owner:Call, Reason, Within, none, Code)
    ;   new_scope(Cut, Frame, Place, Scope),
        closed_code(Items, Scope, pending(Steps = List, List), Code)
    ),
    call(Code).

has_twin(static).
has_twin(dynamic).
has_twin(tabled).
has_twin(helper).

% A scope says what a cut becomes, and where goals are logged.
new_scope(Cut, Frame, Place, scope(Cut, Log)) :-
    (   Frame == none
    ->  Log = none
    ;   Log = log(Frame, Place, position(0))
    ).

% Steps are built as late as can be, so that a failing guard builds nothing and the last call stays
% last. In pending(Build, Tail), Build is the goal that will build the steps so far, up to Tail.
code(Items, Scope, Pending0, Pending, Code) :-
    items(Items, Scope, Pending0, Pending, Goals, []),
    conjunction(Goals, Code).

closed_code(Items, Scope, Pending, Code) :-
    items(Items, Scope, Pending, pending(Build, []), Goals, Last),
    ( Build == true -> Last = [] ; Last = [Build] ),
    conjunction(Goals, Code).

add_step(Step, pending(Build0, Tail0), pending(Build, Tail)) :-
    (   Build0 == true
    ->  Build = (Tail0 = [Step|Tail])
    ;   Build = Build0,
        Tail0 = [Step|Tail]
    ).

build_step(Step, Pending, pending(true, Tail)) -->
    { add_step(Step, Pending, pending(Build, Tail)) },
    [Build].

items([], _, Pending, Pending) --> [].
items([item(Module, Goal, Form)|Items], Scope, Pending0, Pending) -->
    item(Form, Module, Goal, Scope, Pending0, Pending1),
    items(Items, Scope, Pending1, Pending).

item(cut, _, _, scope(Cut, _), Pending, Pending) -->
    [Cut].
item(failed, _, Goal, _, Pending0, Pending) -->
    snapshot(Goal, Reason),
    { add_step(proof(Goal, Reason, []), Pending0, Pending) }.
item(or(Lefts, Rights), _, _, Scope, Pending0, Pending) -->
    build_step(Step, Pending0, Pending),
    { branch(left, Lefts, Scope, Step, Left),
      branch(right, Rights, Scope, Step, Right)
    },
    [(Left ; Right)].
item(if(Arrow, Ifs, Thens, Elses), _, _, Scope, Pending0, Pending) -->
    build_step(Step, Pending0, Pending),
    { Scope = scope(_, Log),
      code(Ifs, scope(!, Log), pending(Step = branch(then, List), List), Middle, If),
      closed_code(Thens, Scope, Middle, Then),
      branch(else, Elses, Scope, Step, Else),
      Taken =.. [Arrow, If, Then]
    },
    [(Taken ; Else)].
item(goal, Module, Goal, scope(_, Log), Pending0, Pending) -->
    { '$goal_kind'(Module:Goal, Owner, Kind),
      Step = proof(Goal, Reason, Steps),
      ( Log == none -> Frame = none ; true )
    },
    (   { recorder(Kind, Owner, Module, Goal, Frame, Reason, Steps, Code) }
    ->  build_step(Step, Pending0, Pending),
        logged(Log, Frame, Module:Goal, Code)
    ;   { Steps = [], add_step(Step, Pending0, Pending) },
        (   { Kind == effect }
        ->  { Reason = builtin },
            logged(Log, Frame, Module:Goal, Module:Goal)
        ;   { binds_nothing(Goal) }
        ->  logged(Log, Frame, Module:Goal, Module:Goal),
            snapshot(Goal, Reason)
        ;   snapshot(Goal, Reason),
            logged(Log, Frame, Module:Goal, Module:Goal)
        )
    ).

branch(Which, Items, Scope, Step, Code) :-
    closed_code(Items, Scope, pending(Step = branch(Which, List), List), Code).

% Code runs a goal that has steps of its own.
recorder(Kind, Owner, Module, Goal, Frame, Reason, Steps, Code) :-
    (   has_twin(Kind)
    ->  functor(Goal, Name, Arity),
        functor(Skeleton, Name, Arity),
        (   '$qualified'(Module:Skeleton, Qualified), Qualified \== Skeleton
        ->  functor(Qualified, Own, Arity),
            functor(Call, Own, Arity),
            twin(Owner:Call, Reason, Steps, Frame, Twin),
            Code = ('$qualified'(Module:Goal, Call), Twin)
        ;   twin(Module:Goal, Reason, Steps, Frame, Code)
        )
    ;   Kind == undefined
    ->  Code = proof_steps:record_late(Module, Goal, Frame, Reason, Steps)
    ;   is_meta_call(Module, Goal)
    ->  Code = proof_steps:record_call(Module, Goal, Frame, Reason, Steps)
    ;   Goal = catch(Risky, Catcher, Recovery),
        Code = catch(proof_steps:record_call(Module, call(Risky), Frame, Reason, Steps), Catcher,
                     proof_steps:record_recovery(Module, Recovery, Frame, Reason, Steps))
    ).

% For a predicate that was not defined when its caller's twin was made.
record_late(Module, Goal, Frame, Reason, Steps) :-
    (   '$goal_kind'(Module:Goal, _, undefined)
    ->  Reason = unsettled,
        Steps = [],
        call(Module:Goal)
    ;   run_items([item(Module, Goal, goal)], !, Frame, call, [proof(_, Reason, Steps)])
    ).

record_recovery(Module, Goal, Frame, recovered, [proof(call(Goal), Reason, Steps)]) :-
    record_call(Module, call(Goal), Frame, Reason, Steps).

logged(none, _, _, Code) -->
    [Code].
logged(log(Parent, Place, Counter), Frame, Goal, Code) -->
    { arg(1, Counter, Last),
      Position is Last + 1,
      setarg(1, Counter, Position)
    },
    [ '$log_call'(Parent, Frame),
      ( Code *-> true ; '$log_failure'(Parent, Frame, Place, Position, Goal), fail )
    ].

% Later bindings can make a goal false, so one that they could is kept as it was called.
snapshot(Goal, Reason) -->
    (   { stays_true(Goal) }
    ->  { Reason = builtin }
    ;   ['$as_called'(Goal, Reason)]
    ).

stays_true(Goal) :-
    (   Goal = (\+ Test)
    ->  nonvar(Test),
        functor(Test, Name, Arity),
        memberchk(Name/Arity, [(<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2, (=)/2, (\==)/2, var/1])
    ;   functor(Goal, Name, _),
        memberchk(Name, [ is, <, >, =<, >=, =:=, =\=, =, ==, \=, =.., fail, var, nonvar, atom, number,
                          atomic, compound, callable, integer, float, is_list, ground, functor, arg,
                          succ, length, between, atom_length, atom_codes, atom_chars
                        ])
    ).

binds_nothing(Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [\+, \==, @<, @>, @=<, @>=]).
