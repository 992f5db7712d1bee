% Reads a body into the form that recording, checking and generalising all follow.
%
% A body is a list of item(Module, Source, Form), and each item but a cut has one step in a proof:
%   cut, goal           as they stand
%   failed              the negated condition that opens an else branch; it is not run
%   or(Left, Right)
%   if(Arrow, Condition, Then, Else)

body_items(Body, Module, Items) :-
    body_items(Body, Module, _, Items, []).

% As body_items/3, but fails if the body has a goal that is not known until it is reached.
settled_items(Body, Module, Items) :-
    body_items(Body, Module, Late, Items, []),
    var(Late).

body_items(Goal, Module, Late, Items, Rest) :-
    (   var(Goal)
    ->  Late = true,
        Items = [item(Module, call(Goal), goal)|Rest]
    ;   Goal = (First, Second)
    ->  body_items(First, Module, Late, Items, Middle),
        body_items(Second, Module, Late, Middle, Rest)
    ;   Goal = Inner:Plain
    ->  (   atom(Inner)
        ->  body_items(Plain, Inner, Late, Items, Rest)
        ;   Late = true,
            Items = [item(Module, call(Goal), goal)|Rest]
        )
    ;   Goal == true
    ->  Items = Rest
    ;   construct(Goal, Module, Late, Form)
    ->  Items = [item(Module, Goal, Form)|Rest]
    ;   callable(Goal),
        Items = [item(Module, Goal, goal)|Rest]
    ).

construct(!, _, _, cut).
construct($, _, _, cut).
construct((Left ; Right), Module, Late, Form) :-
    alternatives(Left, Right, Module, Late, Form).
construct('|'(Left, Right), Module, Late, Form) :-
    alternatives(Left, Right, Module, Late, Form).
construct((If -> Then), Module, Late, Form) :-
    conditional((->), If, Then, fail, Module, Late, Form).
construct((If *-> Then), Module, Late, Form) :-
    conditional((*->), If, Then, fail, Module, Late, Form).
construct(once(Goal), Module, Late, Form) :-
    conditional((->), Goal, true, fail, Module, Late, Form).
construct(ignore(Goal), Module, Late, Form) :-
    '$goal_kind'(Module:ignore(_), system, _),
    conditional((->), Goal, true, true, Module, Late, Form).

alternatives(Left, Right, Module, Late, Form) :-
    (   nonvar(Left), Left = (If -> Then)
    ->  conditional((->), If, Then, Right, Module, Late, Form)
    ;   nonvar(Left), Left = (If *-> Then)
    ->  conditional((*->), If, Then, Right, Module, Late, Form)
    ;   Form = or(Lefts, Rights),
        body_items(Left, Module, Late, Lefts, []),
        body_items(Right, Module, Late, Rights, [])
    ).

conditional(Arrow, If, Then, Else, Module, Late, if(Arrow, Ifs, Thens, [Failed|Elses])) :-
    Failed = item(Module, \+ If, failed),
    body_items(If, Module, Late, Ifs, []),
    body_items(Then, Module, Late, Thens, []),
    body_items(Else, Module, Late, Elses, []).

% The goal calls its first argument, and a proof follows it there.
is_meta_call(Module, Goal) :-
    functor(Goal, Name, Arity),
    (   Name == call
    ->  Arity > 0
    ;   Name == phrase
    ->  ( Arity == 2 ; Arity == 3 )
    ),
    '$goal_kind'(Module:Goal, _, Kind),
    memberchk(Kind, [control, library]),
    !.

% The items that a meta-call runs. Fails if they are not known.
called_items(Module, Goal, Items) :-
    Goal =.. [Name, Closure|Arguments],
    closure(Closure, Module, Inner, Plain),
    extra_arguments(Name, Plain, Arguments, Extra),
    (   Extra == []
    ->  Body = Plain
    ;   Plain =.. Front,
        append(Front, Extra, Whole),
        Body =.. Whole
    ),
    settled_items(Body, Inner, Items).

closure(Closure, Module, Inner, Plain) :-
    callable(Closure),
    (   Closure = Qualifier:Rest
    ->  atom(Qualifier),
        closure(Rest, Qualifier, Inner, Plain)
    ;   Inner = Module,
        Plain = Closure
    ).

extra_arguments(call, _, Extra, Extra).
extra_arguments(catch, _, [_, _], []).
extra_arguments(phrase, Nonterminal, [List|More], [List, Rest]) :-
    functor(Nonterminal, Name, _),
    \+ memberchk(Name, [',', ;, '|', ->, *->, \+, {}, !, [], '.']),
    ( More = [Rest] -> true ; Rest = [] ),
    may_be_list(List),
    may_be_list(Rest).

may_be_list(Term) :-
    (   var(Term)
    ->  true
    ;   Term = [_|_]
    ->  true
    ;   Term == []
    ).

conjunction([], true).
conjunction([Goal|Goals], Body) :-
    (   Goals == []
    ->  Body = Goal
    ;   Body = (Goal, Rest),
        conjunction(Goals, Rest)
    ).
