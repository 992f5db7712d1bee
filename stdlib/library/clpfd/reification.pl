% Constraints as truth values, 0 or 1, and the connectives between them.

%! #\ +P
%  The constraint P does not hold.
#\ P :- post_formula(#\ P).

%! +P #/\ +Q
%  Both constraints hold.
P #/\ Q :- post_formula(P #/\ Q).

%! +P #\/ +Q
%  At least one of the constraints holds.
P #\/ Q :- post_formula(P #\/ Q).

%! +P #\ +Q
%  Exactly one of the constraints holds.
P #\ Q :- post_formula(P #\ Q).

%! +P #==> +Q
%  If the constraint P holds, so does Q.
P #==> Q :- post_formula(P #==> Q).

%! +P #<== +Q
%  If the constraint Q holds, so does P.
P #<== Q :- post_formula(P #<== Q).

%! ?P #<==> ?Q
%  The constraints are both true or both false. Either may be a variable, 0 or 1.
P #<==> Q :- post_formula(P #<==> Q).

post_formula(Formula) :-
    reify(Formula, 1, Queue, End),
    settle(Queue, End).

reify(Formula, Truth) -->
    within(Truth, 0, 1),
    (   { var(Formula) ; Formula == 0 ; Formula == 1 }
    ->  unify(Formula, Truth)
    ;   { compound(Formula), Formula =.. [Relation, X, Y], comparison(Relation, _, _, _, _) }
    ->  reify_comparison(Relation, X, Y, Truth)
    ;   { Formula = (X in Written) }
    ->  { parse_domain(Written, Domain) },
        reify_membership(X, Domain, Truth)
    ;   { Formula = (P #<==> Q), Truth == 1 }
    ->  truth(Q, Shared),
        reify(P, Shared)
    ;   { Formula = (_ #\/ _), term_variables(Formula, [X]), satisfying(Formula, X, Domain) }
    ->  reify_membership(X, Domain, Truth)
    ;   { Formula = (#\ P) }
    ->  (   { integer(Truth) }
        ->  { Opposite is 1 - Truth },
            reify(P, Opposite)
        ;   reify(P #\ 1, Truth)
        )
    ;   { connective(Formula, P, Q, Joined, A, B, Rows) }
    ->  truth(P, A),
        truth(Q, B),
        install(connects(Joined, Rows, A, B, Truth), value, [A, B, Truth])
    ;   { Formula = #(X) ; Formula = ?(X) }
    ->  unify(X, Truth)
    ;   { Formula = tuples_in(Tuples, Rows) }
    ->  { tuples_formula(Tuples, Rows, Expanded) },
        reify(Expanded, Truth)
    ;   { domain_error(clpfd_reifiable_expression, Formula) }
    ).

% The values of X that satisfy a formula which is linear, and has no other variable.
satisfying(Formula, X, Domain) :-
    nonvar(Formula),
    (   Formula = (P #\/ Q)
    ->  satisfying(P, X, Left),
        satisfying(Q, X, Right),
        append(Left, Right, Intervals),
        intervals_domain(Intervals, Domain)
    ;   Formula = (P #/\ Q)
    ->  satisfying(P, X, Left),
        satisfying(Q, X, Right),
        domain_intersection(Left, Right, Domain)
    ;   Formula = (Y in Written)
    ->  Y == X,
        parse_domain(Written, Domain)
    ;   Formula =.. [Relation, A, B],
        Defined = may([]),
        linear_form(Relation, A, B, Defined, Kind, [C*Y], K, Queue, End),
        Defined == may([]),
        Queue == End,
        Y == X,
        solutions(Kind, C, K, Domain)
    ).

truth(Formula, Truth) -->
    (   { var(Formula) }
    ->  { Truth = Formula },
        within(Truth, 0, 1)
    ;   reify(Formula, Truth)
    ).

% The last argument is the truth table, for the operands 00, 01, 10 and 11.
connective(P #/\ Q,   P, Q, A #/\ B,   A, B, [0, 0, 0, 1]).
connective(P #\/ Q,   P, Q, A #\/ B,   A, B, [0, 1, 1, 1]).
connective(P #\ Q,    P, Q, A #\ B,    A, B, [0, 1, 1, 0]).
connective(P #==> Q,  P, Q, A #==> B,  A, B, [1, 1, 0, 1]).
connective(P #<== Q,  P, Q, A #<== B,  A, B, [1, 0, 1, 1]).
connective(P #<==> Q, P, Q, A #<==> B, A, B, [1, 0, 0, 1]).

% A comparison is false where one of its sides has no value.
reify_comparison(Relation, X, Y, Truth) -->
    { Truth == 1 -> Defined = must ; Defined = may([]) },
    linear_form(Relation, X, Y, Defined, Kind, Terms, K),
    (   { Defined = may(Flags), Flags \== [] }
    ->  within(Holds, 0, 1),
        reify_linear(Kind, Terms, K, Holds),
        { foldl(conjoined, Flags, Holds, Formula) },
        reify(Formula, Truth)
    ;   reify_linear(Kind, Terms, K, Truth)
    ).

conjoined(Q, P, P #/\ Q).

disjoined(Q, P, P #\/ Q).

reify_linear(Kind, Found, Sum, Truth) -->
    { collected(Found, Sum, Terms, K) },
    (   { Truth == 1 }
    ->  post_linear(Kind, Terms, K)
    ;   { Truth == 0 }
    ->  post_negation(Kind, Terms, K)
    ;   { Terms == [] }
    ->  ( { holds(Kind, K) } -> fix(Truth, 1) ; fix(Truth, 0) )
    ;   { Terms = [C*X] }
    ->  { solutions(Kind, C, K, Domain) },
        reify_membership(X, Domain, Truth)
    ;   { term_variables(Truth-Terms, Xs) },
        install(reified(Kind, Terms, K, Truth), bounds, Xs)
    ).

post_negation(eq, Terms, K) --> post_linear(ne, Terms, K).
post_negation(ne, Terms, K) --> post_linear(eq, Terms, K).
post_negation(le, Terms, K) -->
    { maplist(divided_term(-1), Terms, Negated), Constant is 1 - K },
    post_linear(le, Negated, Constant).

reify_membership(X, Domain, Truth) -->
    install(belongs(X, Domain, Truth), holes, [X, Truth]).

residual(belongs(X, Domain, Truth), Membership #<==> Truth) :-
    written_domain(Domain, Written),
    (   integer(Written)
    ->  Membership = (X #= Written)
    ;   Membership = (X in Written)
    ).
residual(connects(Formula, _, _, _, Truth), Goal) :-
    ( Truth == 1 -> Goal = Formula ; Goal = (Formula #<==> Truth) ).

propagate(reified(Kind, Terms, K, Truth), Propagator) -->
    { extent(Terms, K, 0, K, 0, Ranges, Extent) },
    (   { var(Truth), Ranges = [_, _|_] }
    ->  (   { decided(Kind, Extent, Value) }
        ->  { retire(Propagator) },
            fix(Truth, Value)
        ;   []
        )
    ;   { retire(Propagator) },
        reify_linear(Kind, Terms, K, Truth)
    ).
propagate(belongs(X, Domain, Truth), Propagator) -->
    (   { Truth == 1 }
    ->  { retire(Propagator) },
        restrict(X, Domain)
    ;   { Truth == 0 }
    ->  { retire(Propagator), domain_complement(Domain, Complement) },
        restrict(X, Complement)
    ;   { domain(X, Own),
          domain_intersection(Own, Domain, Common),
          ( Common == [] -> Value = 0 ; Common == Own, Value = 1 )
        }
    ->  { retire(Propagator) },
        fix(Truth, Value)
    ;   []
    ).
propagate(connects(_, Table, A, B, Truth), Propagator) -->
    { possible_rows(Table, 0, A, B, Truth, 7, 0, 0, Always, Ever, Count),
      Count > 0,
      ( Count =:= 1 << popcount(Ever - Always) -> retire(Propagator) ; true )
    },
    bound_bit(A, 2, Always, Ever),
    bound_bit(B, 1, Always, Ever),
    bound_bit(Truth, 0, Always, Ever).
propagate(orders(Order, X, Y), Propagator) -->
    (   { nonvar(Order) }
    ->  { retire(Propagator) }
    ;   { known_order(X, Y, Known) }
    ->  { retire(Propagator), Order = Known }
    ;   []
    ).

decided(Kind, Extent, Truth) :-
    (   Kind == le
    ->  ( always_positive(Extent) -> Truth = 0 ; always_at_most_zero(Extent), Truth = 1 )
    ;   ( always_positive(Extent) ; always_negative(Extent) )
    ->  ( Kind == eq -> Truth = 0 ; Truth = 1 )
    ).

% A row is three bits: the operands and the result. Of the Count rows that fit what is known,
% Always has the bits set in all, and Ever those set in any.
possible_rows([], _, _, _, _, Always, Ever, Count, Always, Ever, Count).
possible_rows([Result|Table], Operands, A, B, Truth, Always0, Ever0, Count0,
              Always, Ever, Count) :-
    First is Operands >> 1,
    Second is Operands /\ 1,
    (   ( var(A) ; A == First ), ( var(B) ; B == Second ), ( var(Truth) ; Truth == Result )
    ->  Row is Operands << 1 \/ Result,
        Always1 is Always0 /\ Row, Ever1 is Ever0 \/ Row, Count1 is Count0 + 1
    ;   Always1 = Always0, Ever1 = Ever0, Count1 = Count0
    ),
    Next is Operands + 1,
    possible_rows(Table, Next, A, B, Truth, Always1, Ever1, Count1, Always, Ever, Count).

bound_bit(X, Bit, Always, Ever) -->
    { Low is Always >> Bit /\ 1, High is Ever >> Bit /\ 1 },
    within(X, Low, High).

%! zcompare(?Order, ?X, ?Y)
%  As compare/3 on integers, but X and Y may be unknown.
zcompare(Order, X, Y) :-
    (   nonvar(Order)
    ->  must_be(oneof([<, =, >]), Order),
        declare_all([X, Y]),
        order_relation(Order, Relation),
        post(Relation, X, Y)
    ;   known_order(X, Y, Known)
    ->  Order = Known
    ;   freeze(Order, zcompare(Order, X, Y)),
        install(orders(Order, X, Y), bounds, [X, Y], Queue, End),
        settle(Queue, End)
    ).

order_relation(<, #<).
order_relation(=, #=).
order_relation(>, #>).

known_order(X, Y, Order) :-
    bounds(X, XMin, XMax),
    bounds(Y, YMin, YMax),
    (   XMax < YMin
    ->  Order = (<)
    ;   XMin > YMax
    ->  Order = (>)
    ;   X == Y,
        Order = (=)
    ).
