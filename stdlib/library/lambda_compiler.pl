% Compiled lambdas
% Calling a lambda copies it each time. maplist/2 and its kin instead run a copy of their loop
% that is made for the lambda's shape. That happens at run time, so clause/2 and proofs show
% the program as it was written.
:- module(lambda_compiler, ['$lambda_loop'/1]).

% Runs a loop of library(apply) whose goal is a lambda. Under an inference limit it runs the
% plain loop, whose count does not depend on what has been compiled before.
'$lambda_loop'(Loop) :-
    (   '$limit'(inferences, 0, 0, Limit, _), integer(Limit), Limit > 1 << 59
    ->  shape_0(Loop)
    ;   apply:Loop
    ).

% The known shapes form a chain shape_0, shape_1, ... Each link runs its own loop if the lambda
% fits, and otherwise calls the next. The last one learns.
shape_0(Loop) => learn(shape_0, Loop).

% The chain is capped for programs that make up lambdas as they go. Strict ISO hides the
% clauses of the loops.
learn(Link, Loop) :-
    (   current_prolog_flag(iso, false),
        flag('$lambda_shapes', Count, Count),
        Count < 200,
        loop_shape(Loop, Shape)
    ->  flag('$lambda_shapes', _, Count + 1),
        Number is Count + 1,
        define(Link, Number, Shape),
        call(Link, Loop)
    ;   apply:Loop
    ).

% Fails for a lambda that is malformed, very large or shares a variable through `/`.
loop_shape(Loop, Shape) :-
    arg(2, Loop, Module:(Head>>Body)),
    head(Head, HeadShape, Patterns, 400-Holes, Middle),
    same_functor(Loop, Outline),
    once(( clause(apply:Outline, Steps), sub_term(Step, Steps), goal_call(Step, _, Given) )),
    Call =.. [>>, _, _|Given],
    predicate_property(Module:Call, implementation_module(yall)),
    same_length(Patterns, Bound),
    append(Bound, Extra, Given),
    (   Extra == []
    ->  goal(Body, BodyShape, Middle, _-[])
    ;   argument(Body, BodyShape, Middle, _-[])
    ),
    term_variables(Head>>Body, Variables),
    length(Variables, Count),
    Count =< 24,
    same_functor(Loop, Pattern),
    arg(2, Pattern, Module:(HeadShape>>BodyShape)),
    same_length(Given, Arguments),
    body(Patterns, Arguments, Module:BodyShape, Code),
    copy_term_nat(shape(Pattern, Variables, Holes, Arguments, Code), Shape).

goal_call(Term, Goal, Arguments) :-
    compound(Term),
    Term =.. [call, Goal|Arguments].

head(Head, Shape, Patterns) -->
    { nonvar(Head) },
    (   { Head = Free/Parameters }
    ->  { ground(Free), Free = {_}, Shape = {Hole}/Patterns },
        hole(Hole)
    ;   { Parameters = Head, Shape = Patterns }
    ),
    { is_list(Parameters) },
    arguments(Parameters, Patterns).

body([], Extra, Goal, Body) :-
    ( Extra == [] -> Body = Goal ; Body =.. [call, Goal|Extra] ).
body([Pattern|Patterns], [Argument|Arguments], Goal, (Pattern = Argument, Body)) :-
    body(Patterns, Arguments, Goal, Body).

% The shape of a term has a hole for each ground part, as that may differ from call to call.
% The state is Fuel-Holes: the nodes still allowed, and an open list of the holes.
goal(Goal, Shape) -->
    (   { var(Goal) }
    ->  { Shape = Goal }
    ;   { atom(Goal) }
    ->  { Shape = Goal }
    ;   { compound(Goal), Goal \= _:_, Goal =.. [Name|Parts] },
        spend,
        (   { control(Goal) }
        ->  goals(Parts, Shapes)
        ;   arguments(Parts, Shapes)
        ),
        { Shape =.. [Name|Shapes] }
    ).

control((_, _)).
control((_ ; _)).
control((_ -> _)).
control((_ *-> _)).
control(\+ _).

goals([], []) --> [].
goals([Goal|Goals], [Shape|Shapes]) -->
    goal(Goal, Shape),
    goals(Goals, Shapes).

argument(Term, Shape) -->
    (   { var(Term) }
    ->  { Shape = Term }
    ;   { ground(Term) }
    ->  hole(Shape)
    ;   spend,
        { Term =.. [Name|Parts] },
        arguments(Parts, Shapes),
        { Shape =.. [Name|Shapes] }
    ).

arguments([], []) --> [].
arguments([Term|Terms], [Shape|Shapes]) -->
    spend,
    argument(Term, Shape),
    arguments(Terms, Shapes).

hole(Hole, Fuel-[Hole|Holes], Fuel-Holes).

spend(Fuel-Holes, Left-Holes) :-
    Fuel > 0,
    Left is Fuel - 1.

% The link changes last, and in an order that leaves the chain whole if a time limit strikes.
define(Link, Number, Shape) :-
    maplist(numbered(Number), [shape_, loop_, step_], [NextLink, LoopName, StepName]),
    Shape = shape(Pattern, Variables, Holes, _, _),
    define_step(StepName, Shape),
    copy_loop(Pattern, LoopName, StepName),
    Next =.. [NextLink, Any],
    add_static([(Next => learn(NextLink, Any))]),
    Pattern =.. [_, List, Lambda|Others],
    frame(Lambda, Variables, Holes, Frame),
    Run =.. [LoopName, List, Frame|Others],
    untouched(Variables, Untouched),
    foldl(also_ground, Holes, Untouched, Fits),
    Pass =.. [Link, Any],
    Match =.. [Link, Pattern],
    dynamic(Link/1),
    asserta((Pass => Next)),
    asserta((Match, Fits => Run)),
    compile_predicates([Link/1]).

numbered(Number, Prefix, Name) :-
    atom_concat(Prefix, Number, Name).

also_ground(Hole, Tests, (Tests, ground(Hole))).

frame(Lambda, Variables, Holes, Frame) :-
    append(Variables, Holes, Fields),
    Frame =.. [frame, Lambda|Fields].

% Each step gives the lambda's variables a fresh start, as a copy would. That is only right
% while the originals are unbound and distinct, and an earlier step may have changed that.
define_step(Name, shape(_, Variables, Holes, Arguments, Code)) :-
    same_length(Variables, Originals),
    frame(Lambda, Originals, Holes, Frame),
    untouched(Originals, Untouched),
    Head =.. [Name, Frame|Arguments],
    Copying =.. [call, Lambda|Arguments],
    add_static([(Head :- ( Untouched -> Code ; Copying ))]).

untouched([], true).
untouched([X|Xs], (var(X), Tests)) :-
    untouched(Xs, Later),
    foldl(also_distinct(X), Xs, Later, Tests).

also_distinct(X, Y, Tests, (Tests, X \== Y)).

copy_loop(Loop, LoopName, StepName) :-
    same_functor(Loop, Head),
    findall(Clause,
            ( clause(apply:Head, Body),
              mapsubterms(renamed(Loop, LoopName, StepName), (Head :- Body), Clause)
            ),
            Clauses),
    add_static(Clauses).

renamed(Loop, LoopName, StepName, Goal, Renamed) :-
    (   goal_call(Goal, Frame, Arguments)
    ->  Renamed =.. [StepName, Frame|Arguments]
    ;   same_functor(Goal, Loop),
        Goal =.. [_|Arguments],
        Renamed =.. [LoopName|Arguments]
    ).

add_static(Clauses) :-
    maplist(assertz, Clauses),
    Clauses = [First|_],
    arg(1, First, Head),
    functor(Head, Name, Arity),
    compile_predicates([Name/Arity]).
