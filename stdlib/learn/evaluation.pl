% Evaluation
% Scores for any learner. A learner is called as call(Learner, Examples, Clauses), and learns
% nothing if it fails. Examples are those of hypothesis_errors/4. Samples are stratified, and
% the option seed(N) changes them.

:- module(evaluation,
          [ hold_out_accuracy/5,
            cross_validate/5,
            best_learner/5,
            learning_curve/5,
            print_curve/1,
            print_curve/2
          ]).

:- meta_predicate
    hold_out_accuracy(2, +, +, -, +),
    cross_validate(2, +, +, -, +),
    best_learner(:, +, +, -, +),
    learning_curve(2, +, +, -, +).

%! hold_out_accuracy(:Learner, +Examples, +Share, -Accuracy, +Options)
%  Accuracy is that on a Share of the examples, such as 0.2, after learning from the rest.
hold_out_accuracy(Learner, Examples, Share, Accuracy, Options) :-
    validate([Learner], Examples, hold_out(Share), Options, _-Accuracy).

%! cross_validate(:Learner, +Examples, +Folds, -Accuracy, +Options)
%  Accuracy is that on each of the Folds in turn, after learning from the others.
cross_validate(Learner, Examples, Folds, Accuracy, Options) :-
    validate([Learner], Examples, folds(Folds), Options, _-Accuracy).

%! best_learner(:Learners, +Examples, +Folds, -Best, +Options)
%  Best is the learner with the highest cross-validated accuracy, and then the smallest clauses.
best_learner(Qualified, Examples, Folds, Best, Options) :-
    strip_module(Qualified, Module, Learners),
    must_be(list(callable), Learners),
    Learners = [_|_],
    findall(Module:Learner, member(Learner, Learners), Family),
    validate(Family, Examples, folds(Folds), Options, Place-_),
    nth0(Place, Learners, Best).

%! learning_curve(:Learner, +Examples, +Sizes, -Curve, +Options)
%  Curve is curve(error, Sizes, [training-Errors, validation-Errors]): the mean errors after
%  learning from samples of each size. The option draws(N) sets how many; the default is 5.
learning_curve(Learner, Examples, Sizes, Curve, Options) :-
    validate([Learner], Examples, curve(Sizes), Options, Curve).

validate(Learners, Examples, Method, Options, Result) :-
    must_be(list(compound), Examples),
    maplist(class_number, Examples, Classes),
    Numbered =.. [examples|Examples],
    '$validate'(evaluation:trial(Learners, Numbered), Classes, Method, Options, Result).

class_number(Example, Class) :-
    (   functor(Example, pos, _)
    ->  Class = 0
    ;   Class = 1
    ).

% Called for each split, whose examples are numbered from 0.
trial(Learners, Numbered, TrainingPlaces, ValidationPlaces, Results) :-
    maplist(example_at(Numbered), TrainingPlaces, Training),
    maplist(example_at(Numbered), ValidationPlaces, Validation),
    maplist(result(Training, Validation), Learners, Results).

example_at(Numbered, Place, Example) :-
    Argument is Place + 1,
    arg(Argument, Numbered, Example).

result(Training, Validation, Learner, [TrainingError, ValidationError, Size]) :-
    (   call(Learner, Training, Clauses)
    ->  true
    ;   Clauses = []
    ),
    strip_module(Learner, Module, _),
    error_rate(Module:Clauses, Training, TrainingError),
    error_rate(Module:Clauses, Validation, ValidationError),
    aggregate_all(count, sub_term(_, Clauses), Size).

error_rate(Hypothesis, Examples, Rate) :-
    hypothesis_errors(Hypothesis, Examples, FalsePositives, FalseNegatives),
    maplist(length, [FalsePositives, FalseNegatives, Examples], [Accepted, Missed, All]),
    Rate is float(Accepted + Missed) / All.

%! print_curve(+Curve)
%! print_curve(+Curve, +Format)
%  Prints curve(Measure, Sizes, [Name-Values, ...]) as a table (text) or a plot (svg).
print_curve(Curve) :-
    print_curve(Curve, text).

print_curve(Curve, Format) :-
    '$curve_text'(Curve, Format, Text),
    write(Text).
