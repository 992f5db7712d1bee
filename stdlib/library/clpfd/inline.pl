% When a program is loaded, each comparison gets a short cut to plain arithmetic, taken
% whenever its variables are integers.

goal_expansion(Goal, Code) :-
    compound(Goal),
    Goal =.. [Relation, X, Y],
    comparison(Relation, _, _, _, Test),
    evaluable(X, XGuards, []),
    evaluable(Y, YGuards, []),
    append(XGuards, YGuards, Guards),
    Plain =.. [Test, X, Y],
    guarded_goal(Guards, Plain, clpfd:Goal, Compare),
    (   Relation == (#=)
    ->  assignment(Y, X, XGuards, Compare, AssignRight),
        assignment(X, Y, YGuards, AssignRight, Code)
    ;   Code = Compare
    ).

assignment(X, Expression, Guards, Otherwise, Code) :-
    (   var(X)
    ->  guarded_goal([var(X)|Guards], X is Expression, Otherwise, Code)
    ;   Code = Otherwise
    ).

guarded_goal([], Goal, _, Goal).
guarded_goal([First|Guards], Goal, Otherwise, (Condition -> Goal ; Otherwise)) :-
    list_to_set([First|Guards], Unique),
    comma_list(Condition, Unique).

% The tests under which is/2 gives the expression the same value, and raises no error.
evaluable(E) -->
    (   { var(E) }
    ->  [integer(E)]
    ;   { integer(E) }
    ->  []
    ;   { E = A + B ; E = A - B }
    ->  evaluable(A),
        evaluable(B)
    ;   { E = -A }
    ->  evaluable(A)
    ;   { operation(E, Operands, _, _) },
        foldl(evaluable, Operands),
        (   { requirement(E, Condition, _, _) }
        ->  { sufficient_test(Condition, Test) },
            [Test]
        ;   []
        )
    ).

sufficient_test(Condition, Test) :-
    (   Condition = (First #\/ _)
    ->  sufficient_test(First, Test)
    ;   Condition =.. [Relation, X, Y],
        comparison(Relation, _, _, _, Name),
        Test =.. [Name, X, Y]
    ).
