% Relevance
% Generalisation from one example. A determination is a term determines(Condition, Conclusion),
% such as determines(nationality(X, _), language(X, _)). The variables that both sides share stand
% for an object, and the others for its values.

:- module(relevance, [generalise_example/2, generalise_example/3]).

:- meta_predicate
    generalise_example(:, -),
    generalise_example(+, :, -).

%! generalise_example(:Example, -Rule)
%! generalise_example(+Determination, :Example, -Rule)
%  Rule says that whatever shares the Example's determining values shares its conclusion too. It
%  follows from the example, the program and the determination, by default a determines/2 fact.
generalise_example(Qualified, Rule) :-
    strip_module(Qualified, Module, _),
    Module:determines(Condition, Conclusion),
    generalise_example(determines(Condition, Conclusion), Qualified, Rule).

generalise_example(Determination, Qualified, (Head :- Body)) :-
    strip_module(Qualified, Module, Example),
    must_be(ground, Example),
    must_be(nonvar, Determination),
    (   copy_term(Determination, determines(Condition, Conclusion))
    ->  true
    ;   type_error(determination, Determination)
    ),
    term_variables(Condition-Conclusion, Variables),
    exclude(in_both(Condition, Conclusion), Variables, Values),
    copy_term(Values-Condition-Conclusion, Values-Body-Head),
    Conclusion = Example,
    distinct(Values, Module:Condition).

in_both(Condition, Conclusion, Variable) :-
    contains_var(Variable, Condition),
    contains_var(Variable, Conclusion).
