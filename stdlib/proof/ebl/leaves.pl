% The goals that stay in a rule: what each tells of its variables, and which can be dropped.

leaf(Module, Goal0, Context, [proof(Goal, operational, [])|Trees], Trees) -->
    { Goal0 = (\+ _) -> apart(Goal0, Goal) ; Goal = Goal0 },
    (   { Goal = (Result is Expression), ground(Expression), evaluates(Expression, Value) }
    ->  equate(Result, Value, Context)
    ;   { decided(Module, Goal, true) }
    ->  []
    ;   { note_goal(Module, Goal, Context),
          note_identity(Goal),
          home(Context, Home),
          item_goal(Home, item(Module, Goal, goal), Written)
        },
        [Written]
    ).

% Terms that have been found identical need no equation.
note_identity(Goal) :-
    (   Goal = (Left0 == Right0),
        resolved(Left0, Left),
        resolved(Right0, Right),
        ( var(Left) -> Variable-Value = Left-Right ; Variable-Value = Right-Left ),
        get_attr(Variable, ebl, seen(Since, Ground, _)),
        ( atomic(Value) ; var(Value), Value \== Variable ),
        Ground == false
    ->  put_attr(Variable, ebl, seen(Since, Ground, is(Value)))
    ;   true
    ).

evaluates(Expression, Value) :-
    '$goal_effects'(system:(_ is Expression), []),
    catch(Value is Expression, error(_, _), fail).

note_goal(Module, Goal, Context) :-
    '$goal_kind'(Module:Goal, _, Kind),
    '$goal_effects'(Module:Goal, Effects),
    term_variables(Goal, Variables),
    ( Goal = (\+ _) -> include(attvar, Variables, Inputs) ; Inputs = Variables ),
    ( maplist(is_known_ground, Inputs) -> Settled = true ; Settled = false ),
    (   ( has_one_answer(Kind, Goal) ; Settled == true, \+ is_updating(Context) )
    ->  true
    ;   choices(Context, Before),
        Now is Before + 1,
        set_choices(Context, Now)
    ),
    see(Variables, Context),
    ( grounds(Kind, Module, Goal, Ground) -> mark(Ground, true, Context) ; true ),
    (   ( Effects == [] ; Settled == true, subtract(Effects, [sensitive, reads], []) )
    ->  true
    ;   raise_barrier(Context)
    ).

% The part of a goal that is ground once it has succeeded.
grounds(pure, _, functor(_, Name, Arity), Name/Arity).
grounds(pure, _, Goal, Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [is, <, >, =<, >=, =:=, =\=, atom, atomic, number, integer, float, ground]).
grounds(static, Module, Goal, Goal) :-
    '$ground_facts'(Module:Goal).

has_one_answer(pure, _).
has_one_answer(effect, _).
has_one_answer(search, memberchk(_, _)).
has_one_answer(search, arg(Index, _, _)) :-
    ( nonvar(Index) ; is_known_ground(Index) ).
has_one_answer(control, Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [\+, not, once, ignore, findall, forall]).

% A built-in test whose outcome no binding can change.
decided(Module, Goal, Truth) :-
    (   Goal = (\+ Test)
    ->  callable(Test),
        decided(Module, Test, Opposite),
        ( Opposite == true -> Truth = false ; Truth = true )
    ;   '$goal_kind'(Module:Goal, _, pure),
        Goal =.. [Name|Arguments0],
        maplist(resolved, Arguments0, Arguments),
        Test =.. [Name|Arguments],
        is_decidable(Test, Name, Arguments),
        catch(( \+ Module:Test -> Truth0 = false ; Truth0 = true ), error(_, _), fail)
    ->  Truth = Truth0
    ).

is_decidable(_, Name, [Term]) :-
    nonvar(Term),
    memberchk(Name, [var, nonvar, atom, number, atomic, compound, callable, integer, float]).
is_decidable(_, Name, [Left, Right]) :-
    memberchk(Name, [==, \==, \=]),
    ( Left == Right ; \+ match(Left, Right, _, []), \+ unifiable(Left, Right, _) ).
is_decidable(Test, _, _) :-
    ground(Test),
    '$goal_effects'(system:Test, Effects),
    subtract(Effects, [sensitive], []).

% Drops the goals that later bindings have made always true. Where any answer will do, it drops laws
% and the repeats of pure goals too.
tidy(Goals0, Context, Goals) :-
    home(Context, Home),
    convlist(tidy_goal(Home), Goals0, Goals1),
    (   is_updating(Context)
    ->  Goals = Goals1
    ;   exclude(is_universal(Home), Goals1, Goals2),
        without_repeats(Goals2, Home, Goals)
    ).

tidy_goal(Home, Goal0, Goal) :-
    (   Goal0 = '$once'(Inner0)
    ->  convlist(tidy_goal(Home), Inner0, Inner),
        Inner \== [],
        proof_steps:conjunction(Inner, Body),
        Goal = once(Body)
    ;   strip_module(Home:Goal0, Module, Plain),
        \+ decided(Module, Plain, true),
        Goal = Goal0
    ).

% An instance of a fact with variables, such as `rewrite(1*U, U)`, which is a law and not data.
is_universal(Module, Goal) :-
    '$goal_kind'(Module:Goal, _, static),
    \+ '$ground_facts'(Module:Goal),
    '$goal_effects'(Module:Goal, []),
    '$clause_places'(Module:Goal, Places),
    member(Place, Places),
    '$proof_clause'(Place, clause(_, Head, true, (:-), _)),
    \+ ground(Head),
    subsumes_term(Head, Goal).

without_repeats(Goals0, Home, Goals) :-
    maplist(repeat_key(Home), Goals0, Keyed0),
    list_to_set(Keyed0, Keyed),
    pairs_values(Keyed, Goals).

repeat_key(Home, Goal, Key-Goal) :-
    (   ( '$goal_effects'(Home:Goal, []) ; Goal = nonvar(_) ; Goal = number(_) ; Goal = atom(_) )
    ->  Key = pure
    ;   true
    ).
