% Constraints on whole lists of variables.

post_global(Constraint, Event, Xs) :-
    install(Constraint, Event, Xs, Queue, End),
    settle(Queue, End).

%! element(?Index, +Xs, ?X)
%  X is at Index in Xs, counting from 1.
element(Index, Xs, X) :-
    declare_all(Xs),
    post_global(element(Index, Xs, X), holes, [Index, X|Xs]).

residual(element(Index, Xs, X), element(Index, Xs, X)).

propagate(element(Index, Xs, X), Propagator) -->
    (   { integer(Index) }
    ->  { retire(Propagator), Index > 0, nth1(Index, Xs, Chosen) },
        unify(X, Chosen)
    ;   { domain(Index, Indices),
          domain(X, Wanted),
          candidates(Xs, 1, Indices, Wanted, Positions, Intervals),
          joined(Positions, Possible),
          intervals_domain(Intervals, Values)
        },
        restrict(Index, Possible),
        restrict(X, Values)
    ).

candidates([], _, _, _, [], []).
candidates([X|Xs], Here, Indices, Wanted, Positions, Intervals) :-
    domain_from(Indices, Here, Ahead),
    (   Ahead = [Here-_|_],
        domain(X, Domain),
        domain_intersection(Domain, Wanted, Common),
        Common \== []
    ->  Positions = [Here-Here|Later],
        append(Common, More, Intervals)
    ;   Positions = Later,
        Intervals = More
    ),
    Next is Here + 1,
    candidates(Xs, Next, Ahead, Wanted, Later, More).

%! tuples_in(+Tuples, +Rows)
%  Each of Tuples, a list of variables, equals one of Rows, which are lists of integers.
tuples_in(Tuples, Rows) :-
    must_be_table(Tuples, Rows),
    maplist(tuple_in(Rows), Tuples).

must_be_table(Tuples, Rows) :-
    must_be(list(list(integer)), Rows),
    must_be(list, Tuples),
    maplist(declare_all, Tuples).

tuple_in(Rows, Tuple) :-
    post_global(tuple(Tuple, Rows), holes, Tuple).

tuples_formula(Tuples, Rows, Formula) :-
    must_be_table(Tuples, Rows),
    maplist(tuple_formula(Rows), Tuples, Each),
    foldl(conjoined, Each, 1, Formula).

tuple_formula(Rows, Tuple, Formula) :-
    convlist(row_formula(Tuple), Rows, Alternatives),
    foldl(disjoined, Alternatives, 0, Formula).

row_formula(Tuple, Row, Formula) :-
    foldl(and_equal, Tuple, Row, 1, Formula).

and_equal(X, Y, Formula, Formula #/\ X #= Y).

residual(tuple(Tuple, Rows), tuples_in([Tuple], Rows)).

% Rows that can no longer match are dropped, so each run has less to do.
propagate(tuple(Tuple, Rows), Propagator) -->
    { maplist(domain, Tuple, Domains),
      fitting_rows(Rows, Domains, Fitting),
      Fitting \== [],
      (   include(var, Tuple, [_, _|_])
      ->  setarg(2, Propagator, tuple(Tuple, Fitting))
      ;   retire(Propagator)
      )
    },
    restrict_columns(Tuple, Fitting).

fitting_rows([], _, []).
fitting_rows([Row|Rows], Domains, Fitting) :-
    ( row_fits(Domains, Row) -> Fitting = [Row|More] ; Fitting = More ),
    fitting_rows(Rows, Domains, More).

row_fits([], []).
row_fits([Domain|Domains], [Value|Values]) :-
    domain_contains(Domain, Value),
    row_fits(Domains, Values).

restrict_columns([], _) --> [].
restrict_columns([X|Xs], Rows) -->
    { first_column(Rows, Column, Rests), values_domain(Column, Domain) },
    restrict(X, Domain),
    restrict_columns(Xs, Rests).

first_column([], [], []).
first_column([[First|Rest]|Rows], [First|Column], [Rest|Rests]) :-
    first_column(Rows, Column, Rests).

%! transpose(+Rows, -Columns)
%  Columns holds the columns of Rows, a list of equally long lists.
transpose(Rows, Columns) :-
    must_be(list(list), Rows),
    (   Rows = [First|Others]
    ->  maplist(same_length(First), Others),
        foldl(next_column, First, Columns, Rows, _)
    ;   Columns = []
    ).

next_column(_, Column, Rows, Rests) :-
    first_column(Rows, Column, Rests).

%! global_cardinality(+Xs, +Counts)
%  Counts holds Value-Count for each value that Xs may take, and Count of them take it.
global_cardinality(Xs, Pairs) :-
    declare_all(Xs),
    must_be(list(pair), Pairs),
    pairs_keys_values(Pairs, Values, Counts),
    must_be(list(integer), Values),
    ( is_set(Values) -> true ; domain_error(gcc_unique_key_pairs, Pairs) ),
    values_domain(Values, Domain),
    written_domain(Domain, Written),
    Xs ins Written,
    maplist(post_count(Xs, origin(Pairs, _)), Values, Counts),
    length(Xs, Length),
    sum(Counts, #=, Length).

%! global_cardinality(+Xs, +Counts, +Options)
%  With cost(Cost, Matrix), Cost sums the entries of Matrix that Xs pick: one row for each
%  variable, one column for each of Counts.
global_cardinality(Xs, Pairs, Options) :-
    global_cardinality(Xs, Pairs),
    (   option(cost(Cost, Matrix), Options)
    ->  pairs_keys(Pairs, Values),
        maplist(cost_of(Values), Xs, Matrix, Costs),
        sum(Costs, #=, Cost)
    ;   true
    ).

cost_of(Values, X, Prices, Cost) :-
    transpose([Values, Prices], Rows),
    tuples_in([[X, Cost]], Rows).

post_count(Xs, Origin, Value, Count) :-
    post_global(occurs(Value, Xs, Count, Origin), holes, [Count|Xs]).

% The counts share their origin, so that only the first of them shows it.
residual(occurs(_, Xs, _, origin(Pairs, Shown)), global_cardinality(Xs, Pairs)) :-
    var(Shown),
    Shown = true.

propagate(occurs(Value, Xs, Count, _), Propagator) -->
    { tally(Xs, Value, 0, Sure, Undecided),
      length(Undecided, Open),
      Most is Sure + Open
    },
    within(Count, Sure, Most),
    (   { Count == Sure }
    ->  { retire(Propagator) },
        remove_from_all(Undecided, Value)
    ;   { Count == Most }
    ->  { retire(Propagator) },
        restrict_all(Undecided, [Value-Value])
    ;   []
    ).

tally([], _, Sure, Sure, []).
tally([X|Xs], Value, Sure0, Sure, Undecided) :-
    (   X == Value
    ->  Sure1 is Sure0 + 1,
        tally(Xs, Value, Sure1, Sure, Undecided)
    ;   var(X), domain(X, Domain), domain_contains(Domain, Value)
    ->  Undecided = [X|More],
        tally(Xs, Value, Sure0, Sure, More)
    ;   tally(Xs, Value, Sure0, Sure, Undecided)
    ).

%! circuit(+Successors)
%  Going from each position to the one that Successors gives there makes a single round trip.
circuit(Xs) :-
    declare_all(Xs),
    length(Xs, Length),
    Xs ins 1..Length,
    all_distinct(Xs),
    Successors =.. [successors|Xs],
    post_global(tour(Successors, Length), bounds, Xs).

residual(tour(Successors, _), circuit(Xs)) :-
    Successors =.. [_|Xs].

propagate(tour(Successors, Length), _) -->
    forbid_short_cycles(Length, Successors, Length).

forbid_short_cycles(Start, Successors, Length) -->
    (   { Start > 0 }
    ->  follow_path(Start, 1, Start, Successors, Length),
        { Previous is Start - 1 },
        forbid_short_cycles(Previous, Successors, Length)
    ;   []
    ).

follow_path(Node, Visited, Start, Successors, Length) -->
    (   { Visited < Length }
    ->  { arg(Node, Successors, Next) },
        remove(Next, Start),
        (   { integer(Next) }
        ->  { Next > 0, More is Visited + 1 },
            follow_path(Next, More, Start, Successors, Length)
        ;   []
        )
    ;   []
    ).

%! chain(+Xs, +Relation)
%  Each of Xs stands in Relation (#=, #<, #=<, #> or #>=) to the next.
chain(Xs, Relation) :-
    declare_all(Xs),
    must_be(oneof([#=, #<, #=<, #>, #>=]), Relation),
    neighbours(Xs, post(Relation)).

neighbours([], _).
neighbours([X|Xs], Goal) :-
    (   Xs = [Y|_]
    ->  call(Goal, X, Y),
        neighbours(Xs, Goal)
    ;   true
    ).

%! lex_chain(+Lists)
%  The equally long Lists are in lexicographic order, and may repeat.
lex_chain(Lists) :-
    must_be(list, Lists),
    maplist(declare_all, Lists),
    neighbours(Lists, lex_ordered).

lex_ordered(Xs, Ys) :-
    foldl(lex_step, Xs, Ys, 1, _).

lex_step(X, Y, Tied, StillTied) :-
    Tied #==> X #=< Y,
    Tied #/\ X #= Y #<==> StillTied.

%! automaton(+Xs, +Nodes, +Arcs)
%  A finite automaton accepts Xs. Nodes holds source(Node) and sink(Node), and Arcs holds
%  arc(From, Integer, To).
automaton(Xs, Nodes, Arcs) :-
    declare_all(Xs),
    must_be(list(ground), Nodes),
    must_be(list(ground), Arcs),
    findall(Node,
            ( member(End, Nodes), arg(1, End, Node)
            ; member(arc(From, _, To), Arcs), member(Node, [From, To])
            ),
            Mentioned),
    sort(Mentioned, States),
    findall([Before, Label, After],
            ( member(arc(From, Label, To), Arcs),
              nth0(Before, States, From),
              nth0(After, States, To)
            ),
            Moves),
    findall([N], ( member(source(Node), Nodes), nth0(N, States, Node) ), Sources),
    findall([N], ( member(sink(Node), Nodes), nth0(N, States, Node) ), Sinks),
    foldl(move, Xs, Steps, First, Last),
    tuples_in([[First]], Sources),
    tuples_in([[Last]], Sinks),
    tuples_in(Steps, Moves).

move(X, [Before, X, After], Before, After).

%! serialized(+Starts, +Durations)
%  No two of the tasks overlap in time.
serialized(Starts, Durations) :-
    declare_all(Starts),
    must_be(list(nonneg), Durations),
    pairs_keys_values(Tasks, Starts, Durations),
    each_pair(Tasks, one_after_other).

one_after_other(Start1-Duration1, Start2-Duration2) :-
    Start1 + Duration1 #=< Start2 #\/ Start2 + Duration2 #=< Start1.

each_pair([], _).
each_pair([X|Xs], Goal) :-
    maplist(call(Goal, X), Xs),
    each_pair(Xs, Goal).

%! disjoint2(+Rectangles)
%  No two rectangles overlap. Each is a term with the arguments X, Width, Y and Height.
disjoint2(Rectangles) :-
    must_be(list(compound), Rectangles),
    each_pair(Rectangles, apart).

apart(A, B) :-
    A =.. [_, X1, W1, Y1, H1],
    B =.. [_, X2, W2, Y2, H2],
    X1 + W1 #=< X2 #\/ X2 + W2 #=< X1 #\/ Y1 + H1 #=< Y2 #\/ Y2 + H2 #=< Y1.

%! cumulative(+Tasks)
%  As cumulative/2 with a limit of 1.
cumulative(Tasks) :-
    cumulative(Tasks, []).

%! cumulative(+Tasks, +Options)
%  Tasks, each task(Start, Duration, End, Use, Name), never use more than limit(Limit) at once.
cumulative(Tasks, Options) :-
    must_be(list, Tasks),
    option(limit(Limit), Options, 1),
    maplist(well_formed_task, Tasks),
    maplist(load_at_start(Tasks, Limit), Tasks).

well_formed_task(task(Start, Duration, End, Use, _)) :-
    Duration #> 0,
    Use #>= 0,
    Start + Duration #= End.

% The load only rises when a task starts.
load_at_start(Tasks, Limit, task(Time, _, _, _, _)) :-
    foldl(add_load(Time), Tasks, 0, Load),
    Load #=< Limit.

add_load(Time, task(Start, _, End, Use, _), Load, Running*Use + Load) :-
    Start #=< Time #/\ Time #< End #<==> Running.
