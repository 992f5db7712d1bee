% Runs a call on symbols, as the machine would run it, dead ends included, and gives up before any
% side effect. Work and costs are in tenths of an inference.

:- dynamic
    known_predicate/6,  % Name, Arity, Module, Tree, Owner, Kind
    first_answer/4.     % Bindings, Tests, Work, the dynamic predicate that was read or `none`

% Outcome is declined(Reason) or traced(Steps, Leaf, Work). Leaf is `none`, one(Bindings) or
% more(Bindings), by how many answers there may be. With Fit `exact`, every argument is pinned.
trace_call(Tree, Goal, Fit, Budget, Outcome) :-
    clear_log,
    retractall(first_answer(_, _, _, _)),
    findall(Found, bounded_trace(Tree, Goal, Fit, Budget, Found), [Outcome]),
    clear_log.

bounded_trace(Tree, Module:Goal, Fit, Budget, Outcome) :-
    copy_term_nat(Goal, Copy),
    term_variables(Goal, Variables),
    term_variables(Copy, Copies),
    Goal =.. [Name|Values],
    Copy =.. [_|Parts],
    open_symbols(Values, Parts, 1, Symbols),
    length(Symbols, Arity),
    b_setval('$macro_trace', trace(Tree, Variables-Copies, 0, 0, Arity, none, none, 0)),
    Call =.. [Name|Symbols],
    (   catch(call_with_inference_limit(two_answers(Module, Call, Fit), Budget, Result), Ball, true)
    ->  stop_reason(Result, Ball, Reason),
        cut_short(Reason, Outcome)
    ;   exhausted(Outcome)
    ),
    !.

% Fails if the call turns out to have at most one answer. The search for a second is kept short,
% since each of its tests narrows the macro.
two_answers(Module, Call, Fit) :-
    ( Fit == exact -> pin(Call, Goal) ; Goal = Call ),
    predicate_kind(Module, Goal, _, Kind),
    ( Kind == (dynamic) -> unfold_dynamic(Module, Goal) ; unfold(Module, Goal) ),
    (   first_answer(_, _, _, _)
    ->  !
    ;   answer_bindings(Bindings),
        traced(tests, Tests),
        traced(work, Work),
        traced(dynamic, Read),
        assertz(first_answer(Bindings, Tests, Work, Read)),
        Deadline is Work + Work // 4 + 300,
        set_traced(deadline, Deadline),
        fail
    ).

stop_reason(Result, Ball, Reason) :-
    (   var(Ball)
    ->  ( Result == inference_limit_exceeded -> Reason = too_long ; Reason = more_answers )
    ;   Ball = '$declined'(Reason)
    ->  true
    ;   Ball = error(_, _)
    ->  Reason = exception
    ;   throw(Ball)
    ).

cut_short(Reason, Outcome) :-
    (   first_answer(Bindings, Tests, Work, Read)
    ->  (   Read == none
        ->  logged_steps(Tests, Steps),
            Outcome = traced(Steps, more(Bindings), Work)
        ;   Outcome = declined(reads_dynamic(Read))
        )
    ;   Outcome = declined(Reason)
    ).

exhausted(traced(Steps, Leaf, Work)) :-
    traced(tests, Tests),
    logged_steps(Tests, Steps),
    (   first_answer(Bindings, _, Work, _)
    ->  Leaf = one(Bindings)
    ;   Leaf = none,
        traced(work, Work)
    ).

logged_steps(Count, Steps) :-
    findall(Step, ( step(Number, Step), Number =< Count ), Steps).

spend(Cost) :-
    b_getval('$macro_trace', Trace),
    Trace = trace(_, _, Work0, _, _, Deadline, _, Compounds),
    Work is Work0 + Cost,
    nb_setarg(3, Trace, Work),
    ( Compounds > 100 -> set_traced(compounds, 0) ; true ),
    (   Deadline \== none, Work > Deadline
    ->  decline(too_long)
    ;   true
    ).

solve(true, _, _) :-
    !.
solve(!, _, Choice) :-
    !,
    prolog_cut_to(Choice).
solve((First, Second), Module, Choice) :-
    !,
    solve(First, Module, Choice),
    solve(Second, Module, Choice).
solve((Either ; Or), Module, Choice) :-
    !,
    (   Either = (If -> Then)
    ->  ( solve_opaque(If, Module) -> solve(Then, Module, Choice) ; solve(Or, Module, Choice) )
    ;   Either = (If *-> Then)
    ->  ( solve_opaque(If, Module) *-> solve(Then, Module, Choice) ; solve(Or, Module, Choice) )
    ;   ( solve(Either, Module, Choice) ; solve(Or, Module, Choice) )
    ).
solve('|'(Either, Or), Module, Choice) :-
    !,
    solve((Either ; Or), Module, Choice).
solve((If -> Then), Module, Choice) :-
    !,
    solve((If -> Then ; fail), Module, Choice).
solve((If *-> Then), Module, Choice) :-
    !,
    solve((If *-> Then ; fail), Module, Choice).
solve(Qualifier:Goal, _, _) :-
    !,
    module_name(Qualifier, Module),
    as_body(Goal, Body),
    % How far such a cut reaches depends on whether it was there when the clause was compiled.
    (   sub_goal(Body, !)
    ->  decline(unsupported((:)/2))
    ;   solve_opaque(Body, Module)
    ).
solve(Goal, Module, _) :-
    predicate_kind(Module, Goal, Owner, Kind),
    solve_predicate(Kind, Goal, Module, Owner).

solve_opaque(Body, Module) :-
    prolog_current_choice(Choice),
    solve(Body, Module, Choice).

solve_call(Goal, Module) :-
    as_body(Goal, Body),
    solve_opaque(Body, Module).

module_name(Qualifier, Module) :-
    pin(Qualifier, Module),
    ( atom(Module) -> true ; decline(exception) ).

connective((A, B), A, B).
connective((A ; B), A, B).
connective('|'(A, B), A, B).
connective((A -> B), A, B).
connective((A *-> B), A, B).

sub_goal(Goal, Goal).
sub_goal(Body, Goal) :-
    connective(Body, A, B),
    ( sub_goal(A, Goal) ; sub_goal(B, Goal) ).

as_body(Term, Body) :-
    functor_view(Term, View),
    (   var(View)
    ->  Body = call(View)
    ;   connective(View, A0, B0)
    ->  as_body(A0, A),
        as_body(B0, B),
        functor(View, Name, _),
        Body =.. [Name, A, B]
    ;   callable(View)
    ->  Body = View
    ;   decline(exception)
    ).

% As view/2, with a constant pinned.
functor_view(Term, View) :-
    view(Term, Seen),
    ( is_symbol(Seen) -> pin(Seen, View) ; View = Seen ).

predicate_kind(Module, Goal, Owner, Kind) :-
    functor(Goal, Name, Arity),
    traced(tree, Tree),
    (   known_predicate(Name, Arity, Module, Tree, Owner, Kind)
    ->  true
    ;   functor(Head, Name, Arity),
        '$macro_kind'(Module:Head, Owner, Declared),
        '$macro_depends'(Tree, Module:Head, declaration),
        refined_kind(Declared, Module:Head, Kind),
        assertz(known_predicate(Name, Arity, Module, Tree, Owner, Kind))
    ).

refined_kind(Declared, Head, Kind) :-
    (   memberchk(Declared, [static, dynamic]), predicate_property(Head, meta_predicate(_))
    ->  ( Declared == static -> Kind = meta ; Kind = unsupported )
    ;   Declared == static, '$ground_facts'(Head)
    ->  Kind = facts
    ;   Kind = Declared
    ).

solve_predicate(static, Goal, _, Owner) :-
    !,
    unfold(Owner, Goal).
solve_predicate(facts, Goal, _, Owner) :-
    !,
    skeleton(Goal, Head),
    % A lone fact that is asked about one symbol is a plain comparison.
    (   (   has_two_solutions('$macro_clause'(Owner:Head, _))
        ;   compound(Goal), has_two_solutions(symbol_argument(Goal))
        )
    ->  look_up_static(Owner, Goal)
    ;   unfold(Owner, Goal)
    ).
solve_predicate(meta, Goal, Module, Owner) :-
    !,
    map_compound(qualifier_view, Goal, Viewed),
    '$qualified'(Module:Viewed, Received),
    unfold(Owner, Received).
solve_predicate(dynamic, Goal, _, Owner) :-
    !,
    look_up_dynamic(Owner, Goal).
solve_predicate(Kind, Goal, Module, _) :-
    ( Kind == pure ; Kind == search ),
    !,
    spend(2),
    builtin(Goal, Kind, Module).
solve_predicate(impure, Goal, Module, _) :-
    !,
    spend(2),
    control(Goal, Module).
solve_predicate(Kind, Goal, _, _) :-
    functor(Goal, Name, Arity),
    Reason =.. [Kind, Name/Arity],
    decline(Reason).

qualifier_view(Term, Viewed) :-
    view(Term, View),
    ( nonvar(View), View = _:_ -> Viewed = View ; chase(Term, Viewed) ).

symbol_argument(Goal) :-
    arg(_, Goal, Argument),
    is_symbol(Argument).

has_two_solutions(Goal) :-
    \+ \+ later_solution(Goal).

later_solution(Goal) :-
    Seen = seen(0),
    call(Goal),
    (   arg(1, Seen, 1)
    ->  true
    ;   nb_setarg(1, Seen, 1),
        fail
    ).

unfold(Module, Goal) :-
    spend(8),
    skeleton(Goal, Head),
    functor(Goal, _, Arity),
    prolog_current_choice(Choice),
    '$macro_clause'(Module:Head, Body),
    spend(2),
    match_arguments(1, Arity, bind, Head, Goal),
    solve(Body, Module, Choice).

unfold_dynamic(Module, Goal) :-
    note_dynamic(Goal),
    traced(tree, Tree),
    '$macro_depends'(Tree, Module:Goal, clauses),
    unfold(Module, Goal).

% What is read after the first answer may have changed by the time that the caller asks for more.
note_dynamic(Goal) :-
    functor(Goal, Name, Arity),
    (   traced(deadline, none)
    ->  set_traced(dynamic, Name/Arity)
    ;   decline(reads_dynamic(Name/Arity))
    ).

% Head has the constants that Goal's arguments are already known to be, to pick clauses by.
skeleton(Goal, Head) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    skeleton_arguments(Arity, Goal, Head).

skeleton_arguments(0, _, _) :-
    !.
skeleton_arguments(Index, Goal, Head) :-
    arg(Index, Goal, Argument),
    (   nonvar(Argument), known_constant(Argument, Constant)
    ->  arg(Index, Head, Constant)
    ;   true
    ),
    Next is Index - 1,
    skeleton_arguments(Next, Goal, Head).

known_constant(Term, Constant) :-
    (   Term = '$symbol'(Id, Constant, _)
    ->  atomic(Constant),
        pinned(Id)
    ;   atomic(Term),
        Constant = Term
    ),
    Constant \== !.

% The built-ins that call goals. Any other that is not pure has a side effect.
control(\+ Goal, Module) :-
    !,
    \+ solve_call(Goal, Module).
control(not(Goal), Module) :-
    !,
    \+ solve_call(Goal, Module).
control(once(Goal), Module) :-
    !,
    once(solve_call(Goal, Module)).
control(ignore(Goal), Module) :-
    !,
    ignore(solve_call(Goal, Module)).
control(forall(Condition, Action), Module) :-
    !,
    forall(solve_call(Condition, Module), solve_call(Action, Module)).
control(catch(Goal, _, _), Module) :-
    !,
    solve_call(Goal, Module).
control(throw(_), _) :-
    !,
    decline(exception).
control(findall(Template, Goal, List), Module) :-
    !,
    control(findall(Template, Goal, List, []), Module).
control(findall(Template, Goal, List, Tail), Module) :-
    !,
    require_list(List),
    require_list(Tail),
    findall(Item, ( solve_call(Goal, Module), settle(Template, Item) ), Items),
    append(Items, Tail, Found),
    unify(List, Found).
control(phrase(Body, List), Module) :-
    !,
    control(phrase(Body, List, []), Module).
control(phrase(Body, List, Rest), Module) :-
    !,
    require_list_cell(List),
    require_list_cell(Rest),
    grammar_body(Body, Grammar),
    dcg_translate_rule((start --> Grammar), (start(List, Rest) :- Goal)),
    solve_call(Goal, Module).
control(Goal, Module) :-
    Goal =.. [call, Closure|Extra],
    !,
    spend(10),
    call_closure(Closure, Extra, Module).
control(Goal, _) :-
    functor(Goal, Name, Arity),
    decline(side_effect(Name/Arity)).

call_closure(Closure, Extra, Module) :-
    functor_view(Closure, View),
    (   \+ callable(View)
    ->  decline(exception)
    ;   View = Qualifier:Inner
    ->  module_name(Qualifier, Context),
        call_closure(Inner, Extra, Context)
    ;   View =.. Parts0,
        append(Parts0, Extra, Parts),
        Goal =.. Parts,
        solve_call(Goal, Module)
    ).

require_list_cell(Term) :-
    functor_view(Term, View),
    (   ( var(View) ; View == [] ; View = [_|_] )
    ->  true
    ;   decline(exception)
    ).

require_list(Term) :-
    require_list_cell(Term),
    view(Term, View),
    ( nonvar(View), View = [_|Tail] -> require_list(Tail) ; true ).

% A nonterminal keeps the symbols in its arguments; a larger body is pinned.
grammar_body(Body, Grammar) :-
    functor_view(Body, View),
    (   var(View)
    ->  decline(exception)
    ;   ( connective(View, _, _) ; memberchk(View, [[_|_], {_}, \+ _, _:_]) )
    ->  pin(View, Grammar)
    ;   Grammar = View
    ).
