% How much sooner a concept is learned with an imperfect theory. An object is safe when its volume
% times its density is below 5. One theory says only that weight matters, and another, wrongly, that
% only volume does. Each learner sees the same random draws, and is scored on all 60 objects.
%
%     hornbook run safety.pl                           prints the mean accuracy over 300 draws
%     hornbook run safety.pl -- 300 svg > curve.svg    plots it

:- initialization(main, main).

main :-
    current_prolog_flag(argv, Arguments),
    settings(Arguments, Draws, Format),
    set_random(seed(1)),
    findall(Example, example(Example), Examples),
    Sizes = [2, 4, 8, 16, 32],
    maplist(samples(Examples, Draws), Sizes, Samples),
    findall(Name-Accuracies,
            ( theory(Name, Theory),
              maplist(mean_accuracy(Theory, Examples), Samples, Accuracies)
            ),
            Lines),
    print_curve(curve(accuracy, Sizes, Lines), Format).

settings([], 300, text).
settings([Count], Draws, text) :- atom_number(Count, Draws).
settings([Count, Format], Draws, Format) :- atom_number(Count, Draws).

% The world

example(Example) :-
    between(1, 5, Volume),
    between(1, 3, Density),
    member(Colour, [red, blue]),
    member(Owner, [museum, school]),
    Goal = safe(object(Volume, Density, Colour, Owner)),
    (   Volume * Density < 5
    ->  Example = pos(Goal)
    ;   Example = neg(Goal)
    ).

volume(object(Volume, _, _, _), Volume).
density(object(_, Density, _, _), Density).
colour(object(_, _, Colour, _), Colour).
owner(object(_, _, _, Owner), Owner).

% What the learner is told. No theory knows its threshold.

theory('weight theory', [ (safe(X) :- weight(X, W), W < _),
                          (weight(X, W) :- volume(X, V), density(X, D), W is V * D)
                        ]).
theory('volume theory', [ (safe(X) :- volume(X, V), V < _) ]).
theory('no theory', []).

modes([ modeh(1, safe(+object)),
        modeb(1, volume(+object, -volume)),
        modeb(1, density(+object, -density)),
        modeb(1, colour(+object, #(colour))),
        modeb(1, owner(+object, #(owner))),
        modeb(1, +volume =< #(volume)),
        modeb(1, +volume >= #(volume)),
        modeb(1, +density =< #(density)),
        modeb(1, +density >= #(density))
      ]).

% The experiment

% Drawn with replacement and not stratified, so a small sample may have only one class.
samples(Examples, Draws, Size, Samples) :-
    findall(Sample,
            ( between(1, Draws, _),
              findall(Example, ( between(1, Size, _), random_member(Example, Examples) ), Sample)
            ),
            Samples).

mean_accuracy(Theory, Examples, Samples, Mean) :-
    maplist(accuracy(Theory, Examples), Samples, Accuracies),
    sum_list(Accuracies, Sum),
    length(Samples, Draws),
    Mean is Sum / Draws.

accuracy(Theory, Examples, Sample, Accuracy) :-
    learn(Theory, Sample, Clauses),
    hypothesis_errors(Clauses, Examples, FalsePositives, FalseNegatives),
    maplist(length, [FalsePositives, FalseNegatives, Examples], [Accepted, Missed, All]),
    Accuracy is 1 - (Accepted + Missed) / All.

learn(Theory, Sample, Clauses) :-
    findall(Goal, member(pos(Goal), Sample), Positives),
    findall(Goal, member(neg(Goal), Sample), Negatives),
    modes(Modes),
    (   induce(Clauses, [pos(Positives), neg(Negatives), modes(Modes), theory(Theory)])
    ->  true
    ;   Clauses = []
    ).
