% Tabling
%
% Tabled predicates remember their answers, so left recursion and cycles end.
:- module(tabling, [(table)/1]).

:- meta_predicate table(:).

%! table(:Predicates)
%  Tables each Name/Arity or Name//Arity. In a head such as `path(_,_,min)`, answers are combined
%  by `min`, `max`, `sum`, `first`, `last`, `lattice(Name/3)` or `po(Name/2)`.
table(Module:Predicates) :-
    table(Predicates, Module).

table(Predicates, _) :-
    var(Predicates),
    !,
    throw(error(instantiation_error, context((table)/1, _))).
table(Module:Predicates, _) :-
    !,
    table(Predicates, Module).
table([], _) :-
    !.
table([First|Rest], Module) :-
    !,
    table((First, Rest), Module).
table((First, Rest), Module) :-
    !,
    table(First, Module),
    table(Rest, Module).
table(Predicates as Option, Module) :-
    !,
    (   memberchk(Option, [variant, subsumptive, shared, private])
    ->  table(Predicates, Module)
    ;   throw(error(domain_error(table_option, Option), context((table)/1, _)))
    ).
table(Name//Arity, Module) :-
    !,
    Full is Arity + 2,
    table(Name/Full, Module).
table(Name/Arity, Module) :-
    !,
    functor(Head, Name, Arity),
    table(Head, Module).
table(Head, Module) :-
    Head =.. [_|Arguments],
    modes(Arguments, 1, Module, Positions, Modes),
    '$table'(Module:Head, Positions, tabling:combine(Modes)).

modes([], _, _, [], []).
modes([Argument|Arguments], Position, Module, Positions, Modes) :-
    (   ( var(Argument) ; Argument == index ; Argument == (+) )
    ->  Positions = MorePositions,
        Modes = MoreModes
    ;   mode(Argument, Module, Mode)
    ->  Positions = [Position|MorePositions],
        Modes = [Mode|MoreModes]
    ;   throw(error(domain_error(tabled_mode, Argument), context((table)/1, _)))
    ),
    Next is Position + 1,
    modes(Arguments, Next, Module, MorePositions, MoreModes).

mode(lattice(Predicate), Module, lattice(Closure)) :-
    closure(Predicate, Module, Closure).
mode(po(Predicate), Module, po(Closure)) :-
    closure(Predicate, Module, Closure).
mode(-, _, first).
mode(Mode, _, Mode) :-
    memberchk(Mode, [min, max, sum, first, last]).

closure(Module:Predicate, _, Closure) :-
    !,
    closure(Predicate, Module, Closure).
closure(Name/_, Module, Module:Name) :-
    !.
closure(Head, Module, Module:Name) :-
    functor(Head, Name, _).

combine([], [], [], []).
combine([Mode|Modes], [Old|Olds], [New|News], [Value|Values]) :-
    combined(Mode, Old, New, Value),
    combine(Modes, Olds, News, Values).

combined(min, Old, New, Value) :-
    ( New @< Old -> Value = New ; Value = Old ).
combined(max, Old, New, Value) :-
    ( New @> Old -> Value = New ; Value = Old ).
combined(sum, Old, New, Value) :-
    Value is Old + New.
combined(first, Old, _, Old).
combined(last, _, New, New).
combined(lattice(Join), Old, New, Value) :-
    call(Join, Old, New, Value).
combined(po(Better), Old, New, Value) :-
    ( call(Better, Old, New) -> Value = Old ; Value = New ).
