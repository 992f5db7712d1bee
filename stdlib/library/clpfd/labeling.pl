% Search: trying values for variables until the constraints are decided.

%! indomain(?X)
%  Tries each value of X, in ascending order.
indomain(X) :-
    label([X]).

%! label(+Xs)
%  As labeling/2 with no options.
label(Xs) :-
    labeling([], Xs).

%! labeling(+Options, +Xs)
%  Tries values for Xs, whose domains must be finite. Options choose the next variable
%  (`leftmost`, `ff`, `ffc`, `min`, `max`), the order of values (`up`, `down`), the branching
%  (`step`, `enum`, `bisect`), and which answers come first (min(Expr), max(Expr)).
labeling(Options, Xs) :-
    must_be(list, Options),
    must_be(list, Xs),
    maplist(must_be_finite, Xs),
    maplist(option_kind, Options, Kinds),
    pairs_keys_values(Given, Kinds, Options),
    chosen(selection, Given, leftmost, Selection),
    chosen(order, Given, up, Order),
    chosen(branching, Given, step, Branching),
    convlist(cost, Options, Costs),
    cheapest_first(Costs, Xs, strategy(Selection, Order, Branching)).

must_be_finite(X) :-
    ( finite(X) -> true ; instantiation_error(X) ).

option_kind(Option, Kind) :-
    (   var(Option)
    ->  instantiation_error(Option)
    ;   member(Kind-Options,
               [ selection-[leftmost, ff, ffc, min, max], order-[up, down],
                 branching-[step, enum, bisect], objective-[min(_), max(_)]
               ]),
        memberchk(Option, Options)
    ->  true
    ;   domain_error(labeling_option, Option)
    ).

chosen(Kind, Given, Default, Option) :-
    (   selectchk(Kind-First, Given, Others)
    ->  (   memberchk(Kind-_, Others)
        ->  pairs_values(Given, Options),
            domain_error(consistent_labeling_options, Options)
        ;   Option = First
        )
    ;   Option = Default
    ).

cost(min(Expression), Expression).
cost(max(Expression), -Expression).

cheapest_first([], Xs, Strategy) :-
    search(Xs, Strategy).
cheapest_first([Expression|Expressions], Xs, Strategy) :-
    Cost #= Expression,
    ascending(Cost, Xs, Strategy),
    cheapest_first(Expressions, Xs, Strategy).

% Binds Cost to each value that some answer gives it, least first.
ascending(Cost, Xs, Strategy) :-
    cost_of_an_answer(Cost, 1.0Inf, Xs, Strategy, Known),
    bounds(Cost, Min, _),
    least_cost(Min, Known, Cost, Xs, Strategy, Least),
    (   Cost = Least
    ;   Cost #> Least,
        ascending(Cost, Xs, Strategy)
    ).

% Bisects between a lower bound and the cost of a known answer.
least_cost(Min, Known, Cost, Xs, Strategy, Least) :-
    (   Min >= Known
    ->  Least = Known
    ;   ( integer(Min) -> Limit is (Min + Known - 1) div 2 ; Limit is Known - 1 ),
        (   cost_of_an_answer(Cost, Limit, Xs, Strategy, Better)
        ->  least_cost(Min, Better, Cost, Xs, Strategy, Least)
        ;   integer(Min)
        ->  Above is Limit + 1,
            least_cost(Above, Known, Cost, Xs, Strategy, Least)
        ;   Least = Known
        )
    ).

cost_of_an_answer(Cost, Limit, Xs, Strategy, Value) :-
    findall(Cost,
            (   confine(Cost, -1.0Inf, Limit),
                search(Xs, Strategy)
            ->  must_be(integer, Cost)
            ),
            [Value]).

search([], _).
search([First|Others], Strategy) :-
    (   integer(First)
    ->  search(Others, Strategy)
    ;   Strategy = strategy(Selection, Order, Branching),
        (   Selection == leftmost
        ->  X = First,
            Open = Others
        ;   rank(Selection, First, Rank),
            best_variable(Others, Selection, First, Rank, X, Open)
        ),
        branch(Branching, Order, X),
        search([First|Open], Strategy)
    ).

% The leftmost variable of least rank. Open drops those that are fixed.
best_variable([], _, Best, _, Best, []).
best_variable([X|Xs], Selection, Best0, Rank0, Best, Open) :-
    (   integer(X)
    ->  best_variable(Xs, Selection, Best0, Rank0, Best, Open)
    ;   Open = [X|More],
        rank(Selection, X, Rank),
        (   Rank @< Rank0
        ->  best_variable(Xs, Selection, X, Rank, Best, More)
        ;   best_variable(Xs, Selection, Best0, Rank0, Best, More)
        )
    ).

rank(ff, X, Size) :- domain(X, Domain), domain_size(Domain, Size).
rank(ffc, X, Size-Fewer) :- rank(ff, X, Size), fd_degree(X, Degree), Fewer is -Degree.
rank(min, X, Min) :- bounds(X, Min, _).
rank(max, X, Rank) :- bounds(X, _, Max), Rank is -Max.

branch(step, Order, X) :-
    bounds(X, Min, Max),
    ( Order == up -> Value = Min ; Value = Max ),
    (   confine(X, Value, Value)
    ;   remove(X, Value, Queue, End),
        settle(Queue, End)
    ).
branch(enum, Order, X) :-
    domain(X, Domain),
    ( Order == up -> Sign = 1, Ordered = Domain ; Sign = -1, domain_negated(Domain, Ordered) ),
    member(Low-High, Ordered),
    between(Low, High, Signed),
    Value is Sign * Signed,
    confine(X, Value, Value).
branch(bisect, Order, X) :-
    bounds(X, Min, Max),
    Middle is (Min + Max) div 2,
    Above is Middle + 1,
    (   Order == up
    ->  ( confine(X, Min, Middle) ; confine(X, Above, Max) )
    ;   ( confine(X, Above, Max) ; confine(X, Min, Middle) )
    ).

confine(X, Low, High) :-
    within(X, Low, High, Queue, End),
    settle(Queue, End).
