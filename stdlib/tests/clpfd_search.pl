% Random constraint problems, solved by library(clpfd) and by trying every assignment.
% For a longer run, give the number of seeds: hornbook test stdlib/tests/clpfd_search.pl -- 100
:- use_module(library(clpfd)).

:- begin_tests(clpfd_against_brute_force).

seed(Seed) :-
    ( current_prolog_flag(argv, [Given]), atom_number(Given, Count) -> true ; Count = 1 ),
    between(1, Count, Seed).

test(formulas, forall(seed(Seed))) :-
    set_random(seed(Seed)),
    forall(between(1, 16, _),
           ( length(Xs, 3),
             random_formula(2, Xs, First),
             random_formula(0, Xs, Second),
             agree(Xs, [First #<==> 1, Second])
           )).

test(operations, forall(( seed(Seed), binary(Name) ))) :-
    set_random(seed(Seed-Name)),
    forall(between(1, 2, _),
           ( Xs = [X, Y, Z],
             Operation =.. [Name, X, Y],
             agree(Xs, [Operation #= Z])
           )).

test(globals, forall(seed(Seed))) :-
    set_random(seed(Seed)),
    forall(between(1, 12, _),
           ( length(Xs, 4),
             random_global(Xs, Global),
             agree(Xs, [Global])
           )).

test(all_distinct_leaves_only_supported_values, forall(between(1, 12, Seed))) :-
    set_random(seed(Seed)),
    length(Xs, 5),
    maplist(random_subset([-7, 1, 2, 3, 5, 100000000000]), Xs, Sets),
    findall(Xs, ( maplist(member, Xs, Sets), is_set(Xs) ), Solutions),
    (   maplist(in_values, Xs, Sets), all_distinct(Xs)
    ->  transpose(Solutions, Columns),
        maplist(sort, Columns, Supported),
        maplist(values, Xs, Supported)
    ;   Solutions == []
    ).

test(optimisation_orders_every_answer, forall(between(-3, 3, C))) :-
    Xs = [X, Y],
    findall(Cost-Xs, ( between(-2, 2, X), between(-2, 2, Y), Cost is C*X + X*Y ), All),
    keysort(All, Sorted),
    pairs_values(Sorted, Expected),
    findall(Xs, ( Xs ins -2..2, labeling([min(C*X + X*Y)], Xs) ), Expected).

% Domains, constraints and sometimes a unification are posted in random order, so constraints
% also meet infinite domains and aliased variables. Their residual goals must agree too.
agree(Xs, Constraints) :-
    numlist(-4, 5, Range),
    maplist(random_subset(Range), Xs, Sets),
    (   maybe(1, 4)
    ->  random_member(A, Xs), random_member(B, Xs), All = [A = B|Constraints]
    ;   All = Constraints
    ),
    findall(Xs, ( maplist(member, Xs, Sets), maplist(true_of, All) ), Expected),
    maplist(domain_goal, Xs, Sets, Domains),
    append(Domains, All, Goals),
    random_permutation(Goals, Shuffled),
    maplist(random_member, Options,
            [[leftmost, ff, ffc, min, max], [up, down], [step, enum, bisect]]),
    findall(Xs, ( maplist(without_choice, Shuffled), labeling(Options, Xs) ), Found),
    findall(Ys,
            ( maplist(call, Shuffled), copy_term(Xs, Ys, Left), maplist(call, Left), label(Ys) ),
            Reposted),
    findall(Xs, ( maplist(call, All), pick(Sets, Xs) ), Bound),
    (   msort(Found, Expected), Reposted == Expected, Bound == Expected
    ->  true
    ;   throw(disagree(Shuffled, Options, Expected, Found, Reposted, Bound))
    ).

without_choice(Goal) :-
    call_cleanup(Goal, Done = true),
    assertion(Done == true).

% Binds all the variables in one unification.
pick(Sets, Xs) :-
    maplist(member, Values, Sets),
    Xs = Values.

random_subset(Range, _, Set) :-
    random_subseq(Range, Chosen, _),
    ( Chosen == [] -> Set = Range ; Set = Chosen ).

domain_goal(X, Values, in_values(X, Values)).

in_values(X, [First|Values]) :-
    foldl([Value, Left, Left \/ Value]>>true, Values, First, Domain),
    X in Domain.

values(X, Values) :-
    fd_dom(X, Domain),
    findall(Y, ( Y in Domain, indomain(Y) ), Values).

binary(Name) :-
    member(Name, [+, -, *, //, div, mod, rem, ^, min, max, /\, \/, xor, <<, >>]).

random_expression(Depth, Xs, E) :-
    Less is Depth - 1,
    (   ( Depth =:= 0 ; maybe(1, 4) )
    ->  ( maybe(2, 3) -> random_member(E, Xs) ; random_between(-3, 4, E) )
    ;   maybe(1, 6)
    ->  random_expression(Less, Xs, A),
        random_member(E, [-A, abs(A), sign(A), msb(A)])
    ;   findall(Name, binary(Name), Names),
        random_member(Name, [+, -, *|Names]),
        random_expression(Less, Xs, A),
        ( memberchk(Name, [^, <<, >>]) -> Right = 0 ; Right = Less ),
        random_expression(Right, Xs, B),
        E =.. [Name, A, B]
    ).

random_formula(Depth, Xs, Formula) :-
    (   ( Depth =:= 0 ; maybe(1, 3) )
    ->  random_member(Relation, [#=, #\=, #<, #>, #=<, #>=]),
        random_expression(2, Xs, A),
        random_expression(1, Xs, B),
        Formula =.. [Relation, A, B]
    ;   Less is Depth - 1,
        random_formula(Less, Xs, P),
        random_formula(Less, Xs, Q),
        random_member(X, Xs),
        random_member(Formula, [ #\ P, P #/\ Q, P #\/ Q, P #\ Q, P #==> Q, P #<== Q, P #<==> Q,
                                 X in -1..1 \/ 3 #<==> P
                               ])
    ).

random_global(Xs, Global) :-
    Xs = [A, B, C, D],
    findall(Row, ( between(1, 60, _), length(Row, 3), maplist(random(-2, 4), Row) ), Rows),
    length(Coefficients, 3),
    maplist(random(-4, 5), Coefficients),
    random_member(Relation, [#=, #\=, #<, #>=]),
    random_member(Global,
                  [ all_different(Xs), all_distinct(Xs), element(A, [B, 2, C], D), circuit(Xs),
                    tuples_in([[A, B, C], [B, C, D]], Rows), lex_chain([[A, B], [C, D]]),
                    scalar_product(Coefficients, [A, B, C], Relation, D), chain(Xs, #=<),
                    global_cardinality([A, B, C], [0-D, 1-_, 2-1]), serialized([A, B], [2, 3]),
                    cumulative([task(A, 2, _, 1, _), task(B, 3, _, 2, _), task(C, 1, _, 1, _)],
                               [limit(2)])
                  ]).

true_of(X = X).
true_of(A #= B) :- compared(=:=, A, B).
true_of(A #\= B) :- compared(=\=, A, B).
true_of(A #< B) :- compared(<, A, B).
true_of(A #> B) :- compared(>, A, B).
true_of(A #=< B) :- compared(=<, A, B).
true_of(A #>= B) :- compared(>=, A, B).
true_of(1).
true_of(X in _) :- memberchk(X, [-1, 0, 1, 3]).
true_of(#\ P) :- \+ true_of(P).
true_of(P #/\ Q) :- true_of(P), true_of(Q).
true_of(P #\/ Q) :- ( true_of(P) -> true ; true_of(Q) ).
true_of(P #\ Q) :- \+ true_of(P #<==> Q).
true_of(P #==> Q) :- true_of(#\ P #\/ Q).
true_of(P #<== Q) :- true_of(Q #==> P).
true_of(P #<==> Q) :- ( true_of(P) -> true_of(Q) ; \+ true_of(Q) ).
true_of(all_different(Xs)) :- is_set(Xs).
true_of(all_distinct(Xs)) :- is_set(Xs).
true_of(element(I, Xs, X)) :- I > 0, nth1(I, Xs, X).
true_of(tuples_in(Tuples, Rows)) :- subset(Tuples, Rows).
true_of(lex_chain([Xs, Ys])) :- Xs @=< Ys.
true_of(chain(Xs, #=<)) :- msort(Xs, Xs).
true_of(serialized([A, B], [2, 3])) :- ( A + 2 =< B -> true ; B + 3 =< A ).
true_of(scalar_product([P, Q, R], [A, B, C], Relation, D)) :-
    Comparison =.. [Relation, P*A + Q*B + R*C, D],
    true_of(Comparison).
true_of(circuit(Xs)) :-
    msort(Xs, [1, 2, 3, 4]),
    scanl([_, From, To]>>nth1(From, Xs, To), [a, b, c], 1, Visited),
    is_set(Visited).
true_of(global_cardinality(Xs, Counts)) :-
    subset(Xs, [0, 1, 2]),
    forall(member(Value-Count, Counts), aggregate_all(count, member(Value, Xs), Count)).
true_of(cumulative(Tasks, [limit(Limit)])) :-
    forall(between(-4, 8, Time),
           ( aggregate_all(sum(Use),
                           ( member(task(S, D, _, Use, _), Tasks), S =< Time, Time < S + D ),
                           Load),
             Load =< Limit
           )).

compared(Test, A, B) :-
    value_of(A, X),
    value_of(B, Y),
    call(Test, X, Y).

% Fails where the expression has no integer value.
value_of(E, Value) :-
    (   integer(E)
    ->  Value = E
    ;   mapargs(value_of, E, Flat),
        \+ undefined(Flat),
        Value is Flat
    ).

undefined(E) :- E =.. [Name, _, 0], memberchk(Name, [//, div, mod, rem]).
undefined(X ^ Y) :- Y < 0, abs(X) =\= 1.
undefined(msb(X)) :- X =< 0.

:- end_tests(clpfd_against_brute_force).
