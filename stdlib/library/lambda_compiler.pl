% Compiled lambdas
% Calling a lambda copies it each time. maplist/2 and its kin call a clause made from its shape
% instead. That happens at run time, so clause/2 and proofs show the program as it was written.
:- module(lambda_compiler, ['$compile_lambda'/3]).

% compiled(Hash, Shape, Name), with the variables of Shape numbered.
:- dynamic(compiled/3).

% Closure does what Lambda does when called with Arity arguments. Fails for a lambda that is
% malformed, very large or shares a variable through `/`.
'$compile_lambda'(Lambda, Arity, lambda_compiler:Closure) :-
    Lambda = Module:(Head>>Body),
    parameters(Head, Parameters),
    length(Parameters, Count),
    arguments(Parameters, Patterns, 400-Constants, Middle),
    (   Count =:= Arity
    ->  goal(Body, Goal, Middle, _-[])
    ;   Count < Arity,
        argument(Body, Goal, Middle, _-[])
    ),
    pairs_keys_values(Constants, Holes, Values),
    copy_term_nat(shape(Module, Arity, Patterns, Goal, Holes), Shape),
    numbervars(Shape, 0, _),
    term_hash(Shape, Hash),
    term_variables(Lambda, Found),
    sort(Found, Variables),
    (   compiled(Hash, Shape, Name)
    ->  true
    ;   define(Hash, Shape, Variables, Name)
    ),
    append(Variables, Values, Fields),
    Frame =.. [frame, Lambda|Fields],
    Closure =.. [Name, Frame].

parameters(Head, Parameters) :-
    (   is_list(Head)
    ->  Parameters = Head
    ;   nonvar(Head),
        Head = Free/Parameters,
        ground(Free),
        Free = {_},
        is_list(Parameters)
    ).

% The shape of a term has a hole for each ground part, as that may differ from call to call.
% The state is Fuel-Constants: the nodes still allowed, and an open list of Hole-Value.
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
    ->  hole(Shape, Term)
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

hole(Hole, Value, Fuel-[Hole-Value|Constants], Fuel-Constants).

spend(Fuel-Constants, Left-Constants) :-
    Fuel > 0,
    Left is Fuel - 1.

% Each call gives the lambda's variables a fresh start, as a copy would. That is only right
% while the originals are unbound and distinct, so the clause checks that they still ascend.
% The number of clauses is capped for programs that make up lambdas as they go.
define(Hash, Shape, Variables, Name) :-
    varnumbers(Shape, shape(Module, Arity, Patterns, Goal, Holes)),
    length(Arguments, Arity),
    Call =.. [>>, _, _|Arguments],
    predicate_property(Module:Call, implementation_module(yall)),
    aggregate_all(count, compiled(_, _, _), Count),
    Count < 2000,
    atom_concat(lambda_, Count, Name),
    same_length(Variables, Originals),
    append(Originals, Holes, Fields),
    Frame =.. [frame, Lambda|Fields],
    Head =.. [Name, Frame|Arguments],
    Copying =.. [call, Lambda|Arguments],
    ascending(Originals, Untouched),
    body(Patterns, Arguments, Module:Goal, Body),
    assertz((Head :- ( Untouched -> Body ; Copying ))),
    assertz(compiled(Hash, Shape, Name)).

ascending([], true).
ascending([X|Xs], Test) :-
    (   Xs = [Y|_]
    ->  Test = (X @< Y, Rest),
        ascending(Xs, Rest)
    ;   Test = var(X)
    ).

body([], Extra, Goal, Body) :-
    ( Extra == [] -> Body = Goal ; Body =.. [call, Goal|Extra] ).
body([Pattern|Patterns], [Argument|Arguments], Goal, (Pattern = Argument, Body)) :-
    body(Patterns, Arguments, Goal, Body).
