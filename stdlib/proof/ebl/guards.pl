% Guards say that the alternatives before the one that a proof took would not have been in its way.

% The guards that let a call go to one clause. Fails if the mode allows none.
guards(free, Call, Head, Reason, Context, Guards) :-
    '$rival_clauses'(Reason, cutting, Rivals),
    foldl(rival_guards(free, Call, Head, Context), Rivals, Guards, []).
guards(first(Start, Rest), Call, Head, Reason, Context, Guards) :-
    '$rival_clauses'(Reason, earlier, Rivals),
    foldl(rival_guards(first(Start, Rest), Call, Head, Context), Rivals, Guards, []).
guards(exact, Call, _, Reason, _, []) :-
    '$rival_clauses'(Reason, others, Rivals),
    \+ ( member(Rival, Rivals),
         clause_items(Rival, Head, _, [], _),
         match(Call, Head, _, [])
       ).

rival_guards(Mode, Call, Own, Context, Rival, Guards0, Guards) :-
    clause_items(Rival, Head, Items, [], _),
    (   \+ match(Call, Head, _, [])
    ->  Guards0 = Guards
    ;   arg(5, Rival, Names),
        (   way_to_cut(Items, Context, Way)
        ->  apart(Names-Call-Head-Way, Names1-Call1-Head1-Way1),
            add_names(Names1, Context),
            cut_guard(Call1, Head1, Way1, Call, Own, Context, Guards0, Guards1)
        ;   Guards1 = Guards0
        ),
        (   Mode = first(_, Rest), \+ split_at_cut(Items, _, _)
        ->  whole_way(Items, Rest, Whole),
            apart(Names-Call-Head-Whole, Names2-Call2-Head2-Whole2),
            add_names(Names2, Context),
            match(Call2, Head2, Equations, []),
            negation(Equations, Whole2, Context, Guards1, Guards)
        ;   Guards = Guards1
        )
    ).

% Where the heads differ in one argument and nothing else is tested, it only has to be bound.
cut_guard(Copy, Head, Way, Call, Own, Context, Guards0, Guards) :-
    match(Copy, Head, Equations, []),
    (   Way == [], Equations = [Variable = Value],
        \+ \+ ( match(Call, Own, Needs, []), member(Other = Shape, Needs), Other == Variable,
                nonvar(Shape), nonvar(Value), \+ same_functor(Shape, Value) )
    ->  Guards0 = [nonvar(Variable)|Guards]
    ;   negation(Equations, Way, Context, Guards0, Guards)
    ).

branch_guards(free, _, _, []).
branch_guards(first(_, Rest), Items, Context, Guards) :-
    whole_way(Items, Rest, Whole),
    apart(Whole, Copy),
    negation([], Copy, Context, Guards, []).

% An alternative with the goals from there to the cut. Past a few, a guard says no more than the
% goal that it would let be unfolded.
whole_way(Items, Rest, Whole) :-
    Rest \= [_, _, _, _|_],
    append([Items|Rest], Whole).

% Items that succeed if running a body would reach a cut.
way_to_cut([Item|Items], Context, Way) :-
    Item = item(_, _, Form),
    home(Context, Home),
    (   Form == cut
    ->  Way = []
    ;   nested_cut([Item])
    ->  way_within(Form, Context, Within),
        (   way_to_cut(Items, Context, Later)
        ->  items_goal([Item|Later], Home, Past),
            Way = [item(Home, (Within ; Past), goal)]
        ;   Way = [item(Home, Within, goal)]
        )
    ;   Way = [Item|Later],
        way_to_cut(Items, Context, Later)
    ).

way_within(or(Lefts, Rights), Context, (true, Left ; Right)) :-
    way_goal(Lefts, Context, Left),
    way_goal(Rights, Context, Right).
way_within(if(Arrow, Ifs, Thens, [_|Elses]), Context, (Taken ; Else)) :-
    home(Context, Home),
    items_goal(Ifs, Home, If),
    way_goal(Thens, Context, Then),
    way_goal(Elses, Context, Else),
    Taken =.. [Arrow, If, Then].

way_goal(Items, Context, Goal) :-
    (   way_to_cut(Items, Context, Way)
    ->  home(Context, Home),
        items_goal(Way, Home, Goal)
    ;   Goal = fail
    ).

% The guard that some equations and items fail; none if they always do.
negation(Equations, Items0, Context, Guards0, Guards) :-
    (   leading_tests(Items0, Items, More)
    ->  home(Context, Home),
        maplist(item_goal(Home), Items, Goals),
        append([Equations, More, Goals], All),
        proof_steps:conjunction(All, Goal),
        ( opposite(Goal, Guard) -> true ; Guard = (\+ Goal) ),
        Guards0 = [Guard|Guards]
    ;   Guards0 = Guards
    ).

% Works out the unifications and tests at the front. Fails if one of them must.
leading_tests(Items0, Items, Equations) :-
    (   Items0 = [item(_, Left = Right, goal)|Rest]
    ->  match(Left, Right, Equations, More),
        leading_tests(Rest, Items, More)
    ;   Items0 = [item(Module, Test, goal)|Rest], decided(Module, Test, Truth)
    ->  Truth == true,
        leading_tests(Rest, Items, Equations)
    ;   Items = Items0,
        Equations = []
    ).

opposite(X < Y, X >= Y).
opposite(X > Y, X =< Y).
opposite(X =< Y, X > Y).
opposite(X >= Y, X < Y).
opposite(X =:= Y, X =\= Y).
opposite(X =\= Y, X =:= Y).
opposite(X = Y, X \= Y).
opposite(X == Y, X \== Y).
opposite(X \== Y, X == Y).
opposite(var(X), nonvar(X)).
opposite(nonvar(X), var(X)).

add_guards([], _, Trees, Trees) --> [].
add_guards([Guard|Guards], Context, Trees0, Trees) -->
    (   { member(Other, Guards), Other == Guard }
    ->  { Trees1 = Trees0 }
    ;   { home(Context, Home), Trees0 = [proof(Guard, guard, [])|Trees1] },
        leaf(Home, Guard, Context, _, _)
    ),
    add_guards(Guards, Context, Trees1, Trees).

items_goal(Items, Home, Goal) :-
    maplist(item_goal(Home), Items, Goals),
    proof_steps:conjunction(Goals, Goal).

% A goal as the module of the rule must write it.
item_goal(Home, item(Module, Goal, _), Written) :-
    (   (   Module == Home
        ;   '$goal_kind'(Module:Goal, Owner, Kind),
            Kind \== control,
            '$goal_kind'(Home:Goal, Owner, Kind),
            '$qualified'(Module:Goal, Same),
            Same == Goal
        )
    ->  Written = Goal
    ;   Written = Module:Goal
    ).
