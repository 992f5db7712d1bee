% Constrained variables, and the queue that runs their propagators to a fixed point.
%
% A variable's attribute is fd(Min, Max, Domain, on(Value, Bounds, Holes)). The three lists hold
% the propagators to wake when it is fixed, when a bound moves, and at any change. A propagator
% is p(Status, Constraint), where Status is idle, queued or dead.
%
% Whatever narrows a domain is a grammar rule, whose list is the open end of the queue.

state(X, State) :-
    (   get_attr(X, clpfd, Found)
    ->  State = Found
    ;   var(X)
    ->  State = fd(-1.0Inf, 1.0Inf, [-1.0Inf-1.0Inf], on([], [], []))
    ;   type_error(integer, X)
    ).

bounds(X, Min, Max) :-
    (   integer(X)
    ->  Min = X, Max = X
    ;   state(X, State),
        State = fd(Min, Max, _, _)
    ).

domain(X, Domain) :-
    (   integer(X)
    ->  Domain = [X-X]
    ;   state(X, State),
        State = fd(_, _, Domain, _)
    ).

% From now on X can only become an integer.
declare(X) :-
    (   integer(X)
    ->  true
    ;   state(X, State),
        put_attr(X, clpfd, State)
    ).

declare_all(Xs) :-
    must_be(list, Xs),
    maplist(declare, Xs).

%! ?X in +Domain
%  X is in Domain: an integer, Low..High (with `inf` and `sup` for no bound), or a union A \/ B.
X in Written :-
    [X] ins Written.

%! +Xs ins +Domain
%  Each of Xs is in Domain.
Xs ins Written :-
    parse_domain(Written, Domain),
    declare_all(Xs),
    restrict_all(Xs, Domain, Queue, End),
    settle(Queue, End).

restrict_all([], _) --> [].
restrict_all([X|Xs], Domain) -->
    restrict(X, Domain),
    restrict_all(Xs, Domain).

restrict(X, Allowed) -->
    (   { integer(X) }
    ->  { domain_contains(Allowed, X) }
    ;   { state(X, State),
          State = fd(_, _, Old, _),
          domain_intersection(Old, Allowed, New)
        },
        ( { New == Old } -> [] ; narrow(X, State, New) )
    ).

within(X, Low, High) -->
    (   { integer(X) }
    ->  { Low =< X, X =< High }
    ;   { state(X, State), State = fd(Min, Max, Old, _) },
        (   { High < Max }
        ->  { domain_from(Old, Low, Upper), domain_up_to(Upper, High, New) },
            narrow(X, State, New)
        ;   { Low > Min }
        ->  { domain_from(Old, Low, New) },
            narrow(X, State, New)
        ;   []
        )
    ).

at_least(X, Low) --> within(X, Low, 1.0Inf).

at_most(X, High) --> within(X, -1.0Inf, High).

fix(X, Value) --> within(X, Value, Value).

remove(X, Value) -->
    (   { integer(X) }
    ->  { X =\= Value }
    ;   { state(X, State), State = fd(_, _, Old, _) },
        (   { domain_without(Old, Value, New) }
        ->  narrow(X, State, New)
        ;   []
        )
    ).

% Gives X a smaller domain, and fails if that is empty.
narrow(X, fd(OldMin, OldMax, _, Watchers), Domain) -->
    { Domain = [Min-_|_], domain_max(Domain, Max) },
    (   { Min == Max }
    ->  { del_attr(X, clpfd), X = Min },
        wake_all(Watchers)
    ;   { put_attr(X, clpfd, fd(Min, Max, Domain, Watchers)),
          Watchers = on(_, OnBounds, OnHoles),
          ( Min == OldMin, Max == OldMax -> Moved = [] ; Moved = OnBounds )
        },
        (   { integer(Min), integer(Max) }
        ->  wake(Moved),
            wake(OnHoles)
        ;   [unbounded(Min, Max, Moved, OnHoles)]
        )
    ).

wake_all(on(OnValue, OnBounds, OnHoles)) -->
    [fixed(OnValue)],
    wake(OnBounds),
    wake(OnHoles).

wake([]) --> [].
wake([Propagator|Propagators]) -->
    (   { Propagator = p(idle, _) }
    ->  { setarg(1, Propagator, queued) },
        [Propagator]
    ;   []
    ),
    wake(Propagators).

% Adds a propagator that Event (value, bounds or holes) on any of Xs wakes, and queues it.
install(Constraint, Event, Xs) -->
    { Propagator = p(idle, Constraint),
      watch(Xs, Event, Propagator)
    },
    wake([Propagator]).

watch([], _, _).
watch([X|Xs], Event, Propagator) :-
    (   integer(X)
    ->  true
    ;   state(X, State),
        State = fd(Min, Max, Domain, Old),
        watching(Event, Propagator, Old, New),
        put_attr(X, clpfd, fd(Min, Max, Domain, New))
    ),
    watch(Xs, Event, Propagator).

watching(value, P, on(Value, Bounds, Holes), on([P|Value], Bounds, Holes)).
watching(bounds, P, on(Value, Bounds, Holes), on(Value, [P|Bounds], Holes)).
watching(holes, P, on(Value, Bounds, Holes), on(Value, Bounds, [P|Holes])).

retire(Propagator) :-
    setarg(1, Propagator, dead).

settle(Queue, End) :-
    settle(Queue, End, [], 20000).

% Slow holds the matching propagators, which wait until the cheap ones have finished.
% An infinite domain could shrink for ever, as in X #> Y, Y #> X, X #> 0, so passing on its
% changes uses up Fuel. The propagators still run once the domain is finite.
settle(Queue, End, Slow, Fuel) :-
    (   nonvar(Queue)
    ->  Queue = [Task|Tasks],
        run_task(Task, Tasks, End, Slow, Fuel)
    ;   Slow = [Propagator|Slower]
    ->  Propagator = p(_, all_distinct(Xs)),
        prune_unmatchable(Xs, Woken, NewEnd),
        setarg(1, Propagator, idle),
        settle(Woken, NewEnd, Slower, Fuel)
    ;   true
    ).

run_task(Task, Tasks, End, Slow, Fuel) :-
    (   Task = p(Status, Constraint)
    ->  (   Status == dead
        ->  settle(Tasks, End, Slow, Fuel)
        ;   Constraint = all_distinct(_)
        ->  settle(Tasks, End, [Task|Slow], Fuel)
        ;   setarg(1, Task, idle),
            propagate(Constraint, Task, End, NewEnd),
            settle(Tasks, NewEnd, Slow, Fuel)
        )
    ;   Task = fixed(Propagators)
    ->  propagate_all(Propagators, End, NewEnd),
        settle(Tasks, NewEnd, Slow, Fuel)
    ;   Fuel > 0
    ->  Task = unbounded(Min, Max, OnBounds, OnHoles),
        bit_length(Min, MinBits),
        bit_length(Max, MaxBits),
        Left is Fuel - MinBits - MaxBits,
        wake(OnBounds, End, Middle),
        wake(OnHoles, Middle, NewEnd),
        settle(Tasks, NewEnd, Slow, Left)
    ;   settle(Tasks, End, Slow, Fuel)
    ).

bit_length(Bound, Bits) :-
    ( integer(Bound) -> Bits is msb(abs(Bound) + 1) + 1 ; Bits = 4 ).

% A variable is fixed only once, so those that wait for its value need no place in the queue.
propagate_all([]) --> [].
propagate_all([Propagator|Propagators]) -->
    { Propagator = p(Status, Constraint) },
    ( { Status == dead } -> [] ; propagate(Constraint, Propagator) ),
    propagate_all(Propagators).

attr_unify_hook(fd(_, _, Domain, Watchers), Other) :-
    (   integer(Other)
    ->  domain_contains(Domain, Other),
        wake_all(Watchers, Queue, End)
    ;   alias(Other, Domain, Watchers, Queue, End)
    ),
    settle(Queue, End).

alias(X, Domain, Watchers) -->
    { state(X, fd(Min, Max, Own, on(Value2, Bounds2, Holes2))),
      Watchers = on(Value1, Bounds1, Holes1),
      append(Value1, Value2, Value),
      append(Bounds1, Bounds2, Bounds),
      append(Holes1, Holes2, Holes),
      put_attr(X, clpfd, fd(Min, Max, Own, on(Value, Bounds, Holes)))
    },
    restrict(X, Domain),
    merge_repeats(Value1),
    merge_repeats(Bounds1),
    merge_repeats(Holes1),
    wake_all(Watchers).

attribute_goals(X) -->
    { domain(X, Domain),
      written_domain(Domain, Written),
      live_propagators(X, Propagators)
    },
    (   { Written == inf..sup, Propagators \== [] }
    ->  []
    ;   [clpfd:(X in Written)]
    ),
    foldl(residual_goal, Propagators).

% Marking a propagator as shown is undone by copy_term/3, which calls this.
residual_goal(Propagator) -->
    (   { Propagator = p(Status, Constraint), Status \== shown, residual(Constraint, Goal) }
    ->  { setarg(1, Propagator, shown) },
        [clpfd:Goal]
    ;   []
    ).

live_propagators(X, Live) :-
    state(X, fd(_, _, _, on(Value, Bounds, Holes))),
    append([Value, Bounds, Holes], Newest),
    reverse(Newest, Propagators),
    include(live, Propagators, Live).

% Disequalities save time by never retiring.
live(p(Status, Constraint)) :-
    Status \== dead,
    (   Constraint = differs(X, Y, _)
    ->  var(X), var(Y)
    ;   true
    ).

%! fd_var(@X)
%  X is a constrained variable.
fd_var(X) :-
    get_attr(X, clpfd, _).

%! fd_inf(?X, -Min)
%  Min is the least value that X can take, or `inf`.
fd_inf(X, Min) :-
    bounds(X, Bound, _),
    written_bound(Bound, Written),
    Min = Written.

%! fd_sup(?X, -Max)
%  Max is the greatest value that X can take, or `sup`.
fd_sup(X, Max) :-
    bounds(X, _, Bound),
    written_bound(Bound, Written),
    Max = Written.

%! fd_size(?X, -Size)
%  X can take Size values, or `sup` if there is no limit.
fd_size(X, Size) :-
    (   finite(X)
    ->  domain(X, Domain),
        domain_size(Domain, Size)
    ;   Size = sup
    ).

finite(X) :-
    bounds(X, Min, Max),
    integer(Min),
    integer(Max).

%! fd_dom(?X, -Domain)
%  Domain holds the values that X can take, written as for in/2.
fd_dom(X, Written) :-
    (   integer(X)
    ->  Written = X..X
    ;   domain(X, Domain),
        written_domain(Domain, Written)
    ).

%! fd_degree(?X, -Degree)
%  Degree constraints are waiting on X.
fd_degree(X, Degree) :-
    (   integer(X)
    ->  Degree = 0
    ;   live_propagators(X, Propagators),
        length(Propagators, Degree)
    ).
