% The goals that a trace does not unfold. Each becomes a test that the macro makes again.

:- dynamic known_key/3.  % Hash, Tree, key(Module:Head, Positions, IsKey)

builtin(fail, _, _) :-
    !,
    fail.
builtin(A = B, _, _) :-
    !,
    unify(A, B).
builtin(A \= B, _, _) :-
    !,
    \+ unify(A, B).
builtin(A == B, _, _) :-
    !,
    match(compare, A, B).
builtin(A \== B, _, _) :-
    !,
    \+ match(compare, A, B).
builtin($, _, _) :-
    !,
    decline(unsupported(($)/0)).
builtin(Result is Expression, _, _) :-
    !,
    expression(Expression, Value, Code, Risk),
    Number is Value,
    (   Value == Code
    ->  unify(Result, Number)
    ;   log_arithmetic(Risk, Out is Code, [Out], Id),
        unify(Result, '$symbol'(Id, Number, ground))
    ).
builtin(Goal, _, _) :-
    Goal =.. [Name, A, B],
    opposite_comparison(Name, Opposite),
    !,
    expression(A, ValueA, CodeA, Risk),
    expression(B, ValueB, CodeB, Risk),
    Test =.. [Name, CodeA, CodeB],
    (   ValueA-ValueB == CodeA-CodeB
    ->  call(Test)
    ;   call(Name, ValueA, ValueB)
    ->  log_arithmetic(Risk, Test, [], _)
    ;   (   var(Risk)
        ->  Negation =.. [Opposite, CodeA, CodeB],
            log_once(Negation, 1)
        ;   log_once(macros:fails(Test), 30)
        ),
        fail
    ).
builtin(Goal, _, _) :-
    Goal =.. [Name, Term],
    memberchk(Name, [var, nonvar, atom, number, atomic, compound, callable, integer, float,
                     rational, string]),
    !,
    view(Term, View),
    ( is_symbol(View) -> arg(2, View, Value) ; Value = View ),
    call(Name, Value).
builtin(functor(Term, Name, Arity), _, _) :-
    view(Term, View),
    nonvar(View),
    !,
    ( is_symbol(View) -> Found = View/0 ; functor(View, N, A), Found = N/A ),
    unify(Name/Arity, Found).
builtin(arg(Index, Term, Argument), _, _) :-
    !,
    pin(Index, Place),
    functor_view(Term, View),
    arg(Place, View, Found),
    unify(Argument, Found).
builtin(Term =.. List, _, _) :-
    !,
    view(Term, View),
    list_view(List, Items),
    (   var(View)
    ->  ( nonvar(Items), Items = [Name0|Arguments] -> true ; decline(exception) ),
        functor_view(Name0, Name),
        View =.. [Name|Arguments]
    ;   is_symbol(View)
    ->  functor_view(View, Constant),
        pin(Items, Pinned),
        Constant =.. Pinned
    ;   ( var(Items) -> true ; Items = [Name|_], chase(Name, Unbound), var(Unbound) ),
        View =.. Found
    ->  unify(Items, Found)
    ;   pin(View-Items, Whole-Parts),
        Whole =.. Parts
    ).
builtin(copy_term(Term, Copy), _, _) :-
    !,
    settle(Term, Settled),
    copy_term(Settled, Found),
    unify(Copy, Found).
builtin(Goal, Kind, Module) :-
    settle(Goal, Settled),
    value_and_code(Settled, Value, Code),
    refuse_variable_order(Value),
    term_variables(Value, Results),
    (   Value == Code
    ->  call(Module:Value)
    ;   findall(Results, once(Module:Value), First),
        ground(First),
        ( Kind == pure -> Solutions = First ; findall(Results, Module:Value, Solutions) ),
        ground(Solutions)
    ->  (   Solutions == []
        ->  log_once(macros:fails(Module:Code), 30),
            fail
        ;   Kind == pure
        ->  log_once((macros:holds(Module:Code), ground(Results)), Results, 30, Id),
            First = [Values],
            ground_symbols(Values, Id, Results)
        ;   each_solution(Module:Code, Results, Solutions, Symbols),
            member(Results, Symbols)
        )
    ;   pin(Settled, Plain),
        call(Module:Plain)
    ).

opposite_comparison(<, >=).
opposite_comparison(>=, <).
opposite_comparison(>, =<).
opposite_comparison(=<, >).
opposite_comparison(=:=, =\=).
opposite_comparison(=\=, =:=).

% Items is a list or partial list whose spine holds no symbol.
list_view(List, Items) :-
    require_list(List),
    spine(List, Items).

spine(List, Items) :-
    view(List, View),
    (   nonvar(View), View = [Item|Tail]
    ->  Items = [Item|Rest],
        spine(Tail, Rest)
    ;   Items = View
    ).

% The order of two variables is that of their places in memory, which a trace does not share.
refuse_variable_order(Goal) :-
    (   ordered_part(Goal, Part),
        term_variables(Part, [_, _|_])
    ->  functor(Goal, Name, Arity),
        decline(orders_variables(Name/Arity))
    ;   true
    ).

ordered_part(A @< B, A-B).
ordered_part(A @> B, A-B).
ordered_part(A @=< B, A-B).
ordered_part(A @>= B, A-B).
ordered_part(compare(_, A, B), A-B).
ordered_part(sort(List, _), List).
ordered_part(msort(List, _), List).
ordered_part(keysort(List, _), List).
ordered_part(sort(_, _, List, _), List).
ordered_part(Goal, List) :-
    Goal =.. ['$bags', List|_].

% Risk becomes `risky` if the expression could raise an error on other values of its symbols.
expression(Term, Value, Code, Risk) :-
    view(Term, View),
    (   is_symbol(View), View = '$symbol'(Id, Value, _), number(Value)
    ->  Code = '$ref'(Id),
        ( integer(Value) -> true ; Risk = risky )
    ;   functor_view(View, Plain),
        (   callable(Plain)
        ->  Plain =.. [Name|Arguments],
            (   memberchk(Name, [random, random_float, cputime, realtime])
            ->  functor(Plain, _, Arity),
                decline(side_effect(Name/Arity))
            ;   maplist(subexpression(Risk), Arguments, Values, Codes)
            ),
            Value =.. [Name|Values],
            Code =.. [Name|Codes],
            ( is_total(Name, Codes) -> true ; Risk = risky )
        ;   Value = Plain,
            Code = Plain,
            ( integer(Plain) -> true ; Risk = risky )
        )
    ).

subexpression(Risk, Term, Value, Code) :-
    expression(Term, Value, Code, Risk).

is_total(Name, [_]) :-
    memberchk(Name, [+, -, abs, sign, \]).
is_total(Name, [_, _]) :-
    memberchk(Name, [+, -, *, min, max, /\, \/, xor]).
is_total(Name, [_, Divisor]) :-
    memberchk(Name, [//, mod, rem, div]),
    integer(Divisor),
    Divisor =\= 0.

log_arithmetic(Risk, Test, Results, First) :-
    (   var(Risk)
    ->  log_once(Test, Results, 1, First)
    ;   log_once(macros:holds(Test), Results, 30, First)
    ).

% Logs that Goal has just as many solutions as now, and gives the symbols for each.
each_solution(Goal, Results, Solutions, Symbols) :-
    maplist(same_length, Solutions, Rows),
    append(Rows, Cells),
    length(Solutions, Count),
    Cost is 60 + 20 * Count,
    log_once(macros:solutions(Results, Goal, Rows), Cells, Cost, First),
    append(Solutions, Values),
    ground_symbols(Values, First, Cells),
    Symbols = Rows.

% A table of ground facts is looked up again by the macro, which so fits other keys too.
look_up_static(Module, Goal) :-
    spend(10),
    settle(Goal, Settled),
    value_and_code(Settled, Value, Code),
    term_variables(Value, Results),
    (   Value == Code
    ->  call(Module:Value)
    ;   findall(Results, once(Module:Value), [Values])
    ->  log_once((Module:Code -> true), Results, 10, First),
        (   has_key(Module, Value)
        ->  ground_symbols(Values, First, Results)
        ;   (   ground_symbols(Values, First, Results)
            ;   findall(Results, Module:Value, Solutions),
                each_solution(Module:Code, Results, Solutions, [_|Later]),
                member(Results, Later)
            )
        )
    ;   log_once(\+ Module:Code, 10),
        fail
    ).

% No two facts agree on the arguments that are ground in Goal.
has_key(Module, Goal) :-
    functor(Goal, Name, Arity),
    findall(Place, ( arg(Place, Goal, Argument), ground(Argument) ), Places),
    term_hash(key(Module:Name/Arity, Places), Hash),
    traced(tree, Tree),
    (   known_key(Hash, Tree, key(Module:Name/Arity, Places, IsKey))
    ->  true
    ;   functor(Head, Name, Arity),
        maplist(argument_of(Head), Places, Key),
        findall(Key, Module:Head, Keys),
        sort(Keys, Distinct),
        ( same_length(Keys, Distinct) -> IsKey = true ; IsKey = false ),
        assertz(known_key(Hash, Tree, key(Module:Name/Arity, Places, IsKey)))
    ),
    IsKey == true.

argument_of(Term, Place, Argument) :-
    arg(Place, Term, Argument).

% Dynamic facts are read with clause/2, so that a rule added later is never run by a test.
look_up_dynamic(Module, Goal) :-
    note_dynamic(Goal),
    settle(Goal, Settled),
    value_and_code(Settled, Value, Code),
    term_variables(Value, Results),
    findall(Results, clause(Module:Value, true), Solutions),
    (   ground(Solutions),
        \+ has_rule(Module:Value)
    ->  spend(30),
        each_solution(macros:only_fact(Module:Code), Results, Solutions, Symbols),
        member(Results, Symbols)
    ;   unfold_dynamic(Module, Goal)
    ).

has_rule(Head) :-
    clause(Head, Body),
    Body \== true.

% What follows is run by macros. A test that raises an error is a miss, and the clauses raise it.
holds(Goal) :-
    catch(Goal, error(_, _), fail).

fails(Goal) :-
    catch(unprovable(Goal), error(_, _), fail).

unprovable(Goal) :-
    \+ call(Goal).

solutions(Template, Goal, Rows) :-
    holds(all_solutions(Template, Goal, Found)),
    ground(Found),
    Rows = Found.

all_solutions(Template, Goal, Found) :-
    findall(Template, Goal, Found).

only_fact(Head) :-
    clause(Head, Body),
    ( Body == true -> true ; type_error(fact, Head) ).
