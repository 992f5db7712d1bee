% The predicates of stdlib/learn. Run in programs/tables.

weather(sun, calm, no).
weather(sun, wind, yes).
weather(rain, calm, no).
weather(rain, wind, yes).

determines(nationality(Person, _), language(Person, _)).
determines((material(Sample, _), temperature(Sample, _)), conductance(Sample, _)).
nationality(fernando, brazil).
material(s1, copper).
temperature(s1, 26).

:- dynamic parent/2.
parent(ann, bob).
parent(bob, cat).
mortal(X) :- human(X).
:- dynamic human/1.

restaurant_examples(Examples) :-
    findall(Example,
            ( table_row(csv('restaurant.csv'), _, Row),
              selectchk(will_wait = Answer, Row, Attributes),
              ( Answer == yes -> Example = pos(Attributes) ; Example = neg(Attributes) )
            ),
            Examples).

cube(Rows) :-
    findall([a = A, b = B, c = C], ( between(1, 3, A), between(1, 2, B), between(1, 2, C) ), Rows).

random_examples(Seed, Examples) :-
    set_random(seed(Seed)),
    cube(Rows),
    random_permutation(Rows, Shuffled),
    findall(Example, ( member(Row, Shuffled), random_member(Example, [pos(Row), neg(Row)]) ), Examples).

fits(Concept, Examples) :-
    forall(member(pos(Row), Examples), concept_covers(Concept, Row)),
    forall(member(neg(Row), Examples), \+ concept_covers(Concept, Row)).

% The empty concept and every conjunction over the cube.
cube_concept([]).
cube_concept([Conjunction]) :-
    cube(Rows),
    setof(Part, Row^( member(Row, Rows), part(Row, Part) ), Parts),
    member(Conjunction, Parts).

part([], []).
part([X|Xs], Part) :- ( Part = [X|Rest] ; Part = Rest ), part(Xs, Rest).

vote(Examples, Row, Class) :-
    findall(Says,
            ( cube_concept(Concept),
              fits(Concept, Examples),
              ( concept_covers(Concept, Row) -> Says = pos ; Says = neg )
            ),
            Votes),
    sort(Votes, Distinct),
    ( Distinct = [Only] -> Class = Only ; Distinct = [_, _], Class = unknown ).

numbers(Examples) :-
    findall(Example,
            ( between(1, 20, N), ( N =< 5 -> Example = pos(small(N)) ; Example = neg(small(N)) ) ),
            Examples).

memorise(Examples, Facts) :- findall(Fact, member(pos(Fact), Examples), Facts).
knows(_, [(small(N) :- N < 6)]).
pads(_, [(small(N) :- N < 6, N < 7)]).

:- begin_tests(tables).

test(a_loaded_table_replaces_the_last, Count == 6) :-
    load_table('restaurant.csv', data),
    load_table('conductance.csv', data),
    load_table('conductance.csv', data),
    aggregate_all(count, data(_, _, _, _, _, _), Count),
    \+ data(_, _, _, _, _, _, _, _, _, _, _).
test(a_loaded_table_keeps_its_columns, Sets == [[sample], [size]]) :-
    load_table('conductance.csv', metal),
    smallest_determinations(metal, mass, Sets).
test(facts_are_a_table, Found == [[sail]-wind, [wind]-sail]) :-
    minimal_determinations(weather(sky, wind, sail), Found).
test(unnamed_columns, Columns == [c1, c2, c3]) :-
    table_columns(weather/3, Columns).
test(counterexample, Rows == [c1=sun, c2=calm, c3=no]-[c1=sun, c2=wind, c3=yes]) :-
    consistent_determination(weather/3, [c2], c3),
    determination_counterexample(weather/3, [c1], c3, Rows).
test(determined_rules) :-
    determined_rules(weather/3, [c2], c3, Rules),
    explains(Rules, [pos(classify([c1=fog, c2=wind], yes)), neg(classify([c2=calm], yes))]).
test(tree_clauses) :-
    decision_tree(weather(sky, wind, sail), sail, Clauses, [name(sails), significance(1)]),
    explains(Clauses, [pos(sails([wind=wind], yes)), neg(sails([wind=calm], yes))]).
test(tree_text, Text == "c2 = calm: no (2)\nc2 = wind: yes (2)\n") :-
    with_output_to(string(Text), print_tree(weather/3, c3, [significance(1)])).
test(gains, Gains == [c1-0.0, c2-1.0]) :-
    information_gains(weather/3, c3, Gains).
test(accuracy, Accuracy =:= 0.5) :-
    tree_accuracy(weather/3, c3, [test(rows([c2, c3], [[calm, no], [calm, yes]]))], Accuracy).
test(unknown_column, error(task_error(_), _)) :-
    decision_tree(weather/3, sail, _).
test(ragged_row, error(task_error(_), _)) :-
    minimal_determinations(rows([a, b], [[1, 2], [3]]), _).
test(unknown_option, error(domain_error(_, splits(binary)), _)) :-
    decision_tree(weather/3, c3, _, [splits(binary)]).
test(unknown_table, error(existence_error(table, absent), _)) :-
    table_columns(absent, _).

:- end_tests(tables).

:- begin_tests(relevance).

test(one_brazilian, all(Rule =@= [(language(X, portuguese) :- nationality(X, brazil))])) :-
    generalise_example(language(fernando, portuguese), Rule).
test(two_conditions,
     all(Rule =@= [(conductance(S, 0.59) :- material(S, copper), temperature(S, 26))])) :-
    generalise_example(conductance(s1, 0.59), Rule).
test(unknown_nationality, fail) :-
    generalise_example(language(kim, korean), _).

:- end_tests(relevance).

:- begin_tests(hypotheses).

test(errors, Wrong == [older(ann, bob)]-[older(ann, cat)]) :-
    hypothesis_errors([(older(X, Y) :- parent(X, Y))],
                      [pos(older(bob, cat)), pos(older(ann, cat)), neg(older(ann, bob))],
                      FalsePositives, FalseNegatives),
    Wrong = FalsePositives-FalseNegatives.
test(descriptions_reach_the_background_one_example_at_a_time) :-
    explains(user:[], [pos(mortal(plato), [human(plato)]), neg(mortal(plato))]).
test(nothing_is_left_behind, Parents == [ann, bob]) :-
    catch(explains(user:[parent(eve, ann), (boom :- throw(up))], [pos(boom)]), up, true),
    findall(Parent, parent(Parent, _), Parents).

:- end_tests(hypotheses).

:- begin_tests(concepts).

test(current_best_explains_the_restaurant) :-
    restaurant_examples(Examples),
    once(current_best(Examples, Concept)),
    concept_clauses(Concept, waits, Clauses),
    findall(Goal, ( member(E, Examples), E =.. [Class, Row], Goal =.. [Class, waits(Row)] ), Goals),
    explains(Clauses, Goals).
test(every_adjustment_fits, forall(between(1, 40, Seed))) :-
    random_examples(Seed, Examples),
    findall(Concept, limit(10, current_best(Examples, Concept)), Concepts),
    Concepts = [_|_],
    forall(member(Concept, Concepts), fits(Concept, Examples)).
test(contradiction, fail) :-
    current_best([pos([a=1]), neg([a=1])], _).
test(bounds, Bounds == [[sky=sun, wind=high]]-[[sky=sun]]) :-
    version_space([ pos([sky=sun, wind=high, water=warm]),
                    neg([sky=rain, wind=high, water=warm]),
                    pos([sky=sun, wind=high, water=cool])
                  ], Space),
    version_space_bounds(Space, Specific, General),
    Bounds = Specific-General.
test(the_bounds_vote_as_all_hypotheses_do, forall(( between(1, 20, Seed), between(1, 4, Count) ))) :-
    random_examples(Seed, All),
    length(Examples, Count),
    append(Examples, _, All),
    empty_version_space([a-[1, 2, 3], b-[1, 2], c-[1, 2]], Empty),
    cube(Rows),
    (   foldl(version_space_add, Examples, Empty, Space)
    ->  forall(member(Row, Rows), ( version_space_class(Space, Row, Class), vote(Examples, Row, Class) ))
    ;   \+ ( cube_concept(Concept), fits(Concept, Examples) )
    ).

:- end_tests(concepts).

:- begin_tests(evaluation).

test(memorising_does_not_validate, Accuracy =:= 0.75) :-
    numbers(Examples),
    cross_validate(memorise, Examples, 5, Accuracy, []).
test(hold_out, Accuracy =:= 1) :-
    numbers(Examples),
    hold_out_accuracy(knows, Examples, 0.2, Accuracy, [seed(3)]).
test(selection, Best == knows) :-
    numbers(Examples),
    best_learner([memorise, pads, knows], Examples, 4, Best, []).
test(curve, Text == "examples  training  validation\n4            0.000       0.250\n") :-
    numbers(Examples),
    learning_curve(memorise, Examples, [4], Curve, [draws(2)]),
    with_output_to(string(Text), print_curve(Curve)).

:- end_tests(evaluation).
