% Arithmetic functions of your own
% They apply to arithmetic that is written out in clauses loaded after the declaration.
:- module(arithmetic, [arithmetic_function/1, arithmetic_expression_value/2]).

:- meta_predicate
    arithmetic_function(:),
    arithmetic_expression_value(:, -).

% The hook gets its clause with the first function, so that until then loading skips it.
:- dynamic function/3, goal_expansion/2.

%! arithmetic_function(:Name/Arity)
%  Makes Name/Arity evaluable, by calling Name with one more argument for the value. A built-in
%  function keeps its meaning.
arithmetic_function(Qualified) :-
    strip_module(Qualified, Module, Indicator),
    (   Indicator = Name/Arity
    ->  must_be(atom, Name),
        must_be(nonneg, Arity)
    ;   type_error(predicate_indicator, Indicator)
    ),
    (   ( built_in_function(Name, Arity) ; function(Name, Arity, Module) )
    ->  true
    ;   ( function(_, _, _) -> true ; assertz((goal_expansion(Old, New) :- expansion(Old, New))) ),
        assertz(function(Name, Arity, Module))
    ).

built_in_function(Name, Arity) :-
    findall(1, between(1, Arity, _), Ones),
    Sample =.. [Name|Ones],
    catch(_ is Sample, error(Formal, _), Formal \= type_error(evaluable, _)).

%! arithmetic_expression_value(:Expression, -Value)
%  As `is/2`, for an expression built at run time that may use such functions.
arithmetic_expression_value(Qualified, Value) :-
    strip_module(Qualified, Module, Expression),
    expression(Expression, Module, Plain, Goal, Value is Plain),
    call(Module:Goal).

expansion(Old, New) :-
    evaluates(Old, Expressions, Last, Plain),
    prolog_load_context(module, Module),
    expressions(Expressions, Module, Plain, New, Last),
    New \== Last.

evaluates(X is A, [A], X is B, [B]).
evaluates(A =:= B, [A, B], C =:= D, [C, D]).
evaluates(A =\= B, [A, B], C =\= D, [C, D]).
evaluates(A < B, [A, B], C < D, [C, D]).
evaluates(A > B, [A, B], C > D, [C, D]).
evaluates(A =< B, [A, B], C =< D, [C, D]).
evaluates(A >= B, [A, B], C >= D, [C, D]).

% Goal calls the functions in Expression and then Last. Plain has their values in their place.
expression(Expression, Module, Plain, Goal, Last) :-
    callable(Expression),
    !,
    Expression =.. [Name|Arguments],
    length(Arguments, Arity),
    (   ( Home = Module ; true ),
        function(Name, Arity, Home)
    ->  expressions(Arguments, Module, Values, Goal, (Call, Last)),
        append(Values, [Plain], All),
        Local =.. [Name|All],
        ( Home == Module -> Call = Local ; Call = Home:Local )
    ;   expressions(Arguments, Module, Values, Goal, Last),
        Plain =.. [Name|Values]
    ).
expression(Plain, _, Plain, Last, Last).

expressions([], _, [], Last, Last).
expressions([Expression|Expressions], Module, [Plain|Plains], Goal, Last) :-
    expression(Expression, Module, Plain, Goal, Later),
    expressions(Expressions, Module, Plains, Later, Last).
