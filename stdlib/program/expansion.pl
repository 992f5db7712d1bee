% Expansion
% A program rewrites the clauses that are loaded after it by defining `term_expansion/2` or
% `goal_expansion/2`, in its own module or in `user`.
:- module(prolog_expansion, [expand_term/2, expand_goal/2, '$expand'/3]).

:- meta_predicate expand_goal(:, -).

%! expand_term(+Term, -Expanded)
%  Expanded is what loading would make of Term: a clause, a directive or a list of them.
expand_term(Term, Expanded) :-
    prolog_load_context(module, Module),
    '$expand'(Module, Term, Expanded).

'$expand'(Module, Term, Expanded) :-
    '$expanders'(Module, term_expansion, TermHooks),
    '$expanders'(Module, goal_expansion, GoalHooks),
    term(TermHooks, Module-GoalHooks, Term, Expanded).

% Each module's hook is given what the one before it made.
term(_, _, Term, Term) :-
    var(Term),
    !.
term([], Module-GoalHooks, Term, Expanded) :-
    (   Term = (_ --> _)
    ->  dcg_translate_rule(Term, Clause)
    ;   Clause = Term
    ),
    (   GoalHooks == []
    ->  Expanded = Clause
    ;   clause_goals(Clause, scope(Module, GoalHooks, []), Expanded)
    ).
term([Hook|Hooks], Rest, Term, Expanded) :-
    (   rewritten(Hook, term_expansion, Term, New)
    ->  true
    ;   New = Term
    ),
    (   is_list(New)
    ->  terms(New, Hooks, Rest, Expanded)
    ;   term(Hooks, Rest, New, Expanded)
    ).

terms([], _, _, []).
terms([Term|Terms], Hooks, Rest, Expanded) :-
    term(Hooks, Rest, Term, First),
    (   is_list(First)
    ->  joined(First, Later, Expanded)
    ;   Expanded = [First|Later]
    ),
    terms(Terms, Hooks, Rest, Later).

joined([], Back, Back).
joined([Item|Front], Back, [Item|List]) :-
    joined(Front, Back, List).

rewritten(library(Module), Name, Old, New) :-
    call(Module:Name, Old, New).
rewritten(Module:2, Name, Old, New) :-
    call(Module:Name, Old, New).
rewritten(Module:4, Name, Old, New) :-
    call(Module:Name, Old, _, New, _).

clause_goals(Clause, _, Clause) :-
    var(Clause),
    !.
clause_goals((Head :- Old), Scope, (Head :- New)) :-
    !,
    goal(Old, Scope, New).
clause_goals((Head => Old), Scope, (Head => New)) :-
    !,
    goal(Old, Scope, New).
clause_goals((:- Old), Scope, (:- New)) :-
    !,
    goal(Old, Scope, New).
clause_goals((?- Old), Scope, (?- New)) :-
    !,
    goal(Old, Scope, New).
clause_goals(Clause, _, Clause).

%! expand_goal(:Goal, -Expanded)
%  Expanded is Goal after `goal_expansion/2` has rewritten each goal in it, as often as it applies.
expand_goal(Qualified, Expanded) :-
    strip_module(Qualified, Module, Goal),
    '$expanders'(Module, goal_expansion, Hooks),
    goal(Goal, scope(Module, Hooks, []), Expanded).

% Seen holds the goals whose expansion is being expanded, so that a hook may wrap its own goal.
goal(Goal, _, Goal) :-
    \+ callable(Goal),
    !.
goal(Module:Old, scope(_, _, Seen), Module:New) :-
    atom(Module),
    !,
    '$expanders'(Module, goal_expansion, Hooks),
    goal(Old, scope(Module, Hooks, Seen), New).
goal(Old, scope(Module, Hooks, Seen), New) :-
    \+ ( item(Earlier, Seen), Earlier =@= Old ),
    item(Hook, Hooks),
    rewritten(Hook, goal_expansion, Old, Next),
    \+ overridden(Hook, Module:Old),
    !,
    (   Hook = library(_)
    ->  New = Next
    ;   goal(Next, scope(Module, Hooks, [Old|Seen]), New)
    ).
goal(Old, Scope, New) :-
    compound(Old),
    arg(1, Scope, Module),
    goal_arguments(Old, Module, Kinds),
    !,
    Old =.. [Name|OldArguments],
    arguments(Kinds, OldArguments, Scope, NewArguments),
    New =.. [Name|NewArguments].
goal(Goal, _, Goal).

% A library does not rewrite a call to a predicate that the program defines.
overridden(library(_), Goal) :-
    predicate_property(Goal, implementation_module(Home)),
    module_property(Home, class(user)),
    predicate_property(Goal, defined).

goal_arguments((_, _), _, [0, 0]).
goal_arguments((_ ; _), _, [0, 0]).
goal_arguments((_ -> _), _, [0, 0]).
goal_arguments((_ *-> _), _, [0, 0]).
goal_arguments(\+ _, _, [0]).
goal_arguments(Goal, Module, Kinds) :-
    predicate_property(Module:Goal, meta_predicate(Spec)),
    Spec =.. [_|Kinds].

arguments([], [], _, []).
arguments([Kind|Kinds], [Old|Olds], Scope, [New|News]) :-
    (   Kind == 0
    ->  goal(Old, Scope, New)
    ;   New = Old
    ),
    arguments(Kinds, Olds, Scope, News).

item(Item, [Item|_]).
item(Item, [_|Items]) :-
    item(Item, Items).
