% How much sooner a tree is learned when determinations narrow the attributes. The class is a random
% function of 5 of 16 yes-or-no attributes.
%
%     hornbook run relevance.pl                       prints the validation errors
%     hornbook run relevance.pl -- svg > curve.svg    plots them

:- initialization(main, main).

main :-
    (   current_prolog_flag(argv, [Format])
    ->  true
    ;   Format = text
    ),
    set_random(seed(1)),
    relevant(Relevant),
    data(Relevant, 400, Table),
    Sizes = [20, 40, 60, 80, 100, 120, 140],
    maplist(errors(Table, Sizes),
            [ 'all attributes'-[],
              'learned determination'-[relevant(true)],
              'declared determination'-[attributes(Relevant)]
            ],
            Lines),
    print_curve(curve('validation error', Sizes, Lines), Format).

relevant([a2, a5, a7, a11, a14]).

errors(Table, Sizes, Name-Bias, Name-Errors) :-
    tree_curve(Table, class, Sizes, curve(_, _, Lines), [significance(1), draws(20)|Bias]),
    memberchk(validation-Errors, Lines).

data(Relevant, Count, rows([class|Attributes], Rows)) :-
    findall(Attribute, ( between(1, 16, N), atom_concat(a, N, Attribute) ), Attributes),
    same_length(Relevant, Key),
    findall(Key-Class, ( maplist(answer, Key), toss(Class) ), Function),
    length(Rows, Count),
    maplist(row(Attributes, Relevant, Function), Rows).

row(Attributes, Relevant, Function, [Class|Values]) :-
    same_length(Attributes, Values),
    maplist(toss, Values),
    pairs_keys_values(Cells, Attributes, Values),
    findall(Value, ( member(Attribute, Relevant), memberchk(Attribute-Value, Cells) ), Key),
    memberchk(Key-Class, Function).

answer(yes).
answer(no).

toss(Answer) :-
    random_member(Answer, [yes, no]).
