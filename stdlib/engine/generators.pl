% Generators
%
% Goals that count, or succeed again and again.
:- module(generators, [between/3, repeat/0]).

%! between(+Low, +High, ?Value)
%  Value is an integer from Low to High, which may be `inf`.
between(Low, High, Value) :-
    (   integer(Low), integer(High), var(Value)
    ->  Low =< High,
        count_up(Low, High, Value)
    ;   integer_argument(Low),
        (   ( High == inf ; High == infinite )
        ->  (   var(Value)
            ->  count_on(Low, Value)
            ;   integer_argument(Value),
                Value >= Low
            )
        ;   integer_argument(High),
            integer_argument(Value),
            Value >= Low,
            Value =< High
        )
    ).

count_up(Low, High, Value) :-
    (   Low =:= High
    ->  Value = Low
    ;   Value = Low
    ;   Next is Low + 1,
        count_up(Next, High, Value)
    ).

count_on(Low, Low).
count_on(Low, Value) :-
    Next is Low + 1,
    count_on(Next, Value).

integer_argument(Term) :-
    (   integer(Term)
    ->  true
    ;   var(Term)
    ->  throw(error(instantiation_error, context(between/3, _)))
    ;   throw(error(type_error(integer, Term), context(between/3, _)))
    ).

%! repeat
%  Succeeds again on each backtrack, for ever.
repeat.
repeat :-
    repeat.
