% Wildcards
% Matching text against the patterns of a shell.

:- module(wildcard, [wildcard_match/2]).

%! wildcard_match(+Pattern, +Text)
%  Text fits Pattern, in which `?`, `*`, `[a-z]` and `{one,other}` mean what they do to a shell.
wildcard_match(Pattern, Text) :-
    string_chars(Pattern, PatternChars),
    string_chars(Text, Chars),
    phrase(wildcards(Items), PatternChars),
    length(Chars, Length),
    Whole =.. [chars|Chars],
    !,
    positions(Items, Whole, [0], Ends),
    memberchk(Length, Ends).

wildcards([Item|Items]) --> wildcard(Item), wildcards(Items).
wildcards([]) --> [].

wildcard(star) --> [*].
wildcard(any) --> [?].
wildcard(set(Ranges)) --> ['['], ranges(Ranges).
wildcard(either(Choices)) --> ['{'], choices(Choices).
wildcard(set([Char-Char])) --> [\, Char].
wildcard(set([Char-Char])) --> [Char], { \+ memberchk(Char, [*, ?, '[', '{', \]) }.

ranges([]) --> [']'], !.
ranges([Low-High|Ranges]) --> [Low, -, High], { High \== ']' }, !, ranges(Ranges).
ranges([Char-Char|Ranges]) --> [Char], ranges(Ranges).

choices([[]]) --> ['}'], !.
choices([[]|Choices]) --> [','], !, choices(Choices).
choices([[Item|Items]|Choices]) --> wildcard(Item), !, choices([Items|Choices]).

% Follows all the positions that a match may have reached at once, since trying them in turn takes
% exponential time.
positions([], _, Ends, Ends).
positions([Item|Items], Whole, Starts, Ends) :-
    findall(Next, step(Item, Whole, Starts, Next), Reached),
    sort(Reached, Sorted),
    positions(Items, Whole, Sorted, Ends).

step(star, Whole, [First|_], Next) :-
    functor(Whole, _, Length),
    between(First, Length, Next).
step(any, Whole, Starts, Next) :-
    next_char(Whole, Starts, Next, _).
step(set(Ranges), Whole, Starts, Next) :-
    next_char(Whole, Starts, Next, Char),
    member(Low-High, Ranges),
    Low @=< Char,
    Char @=< High.
step(either(Choices), Whole, Starts, Next) :-
    member(Items, Choices),
    positions(Items, Whole, Starts, Ends),
    member(Next, Ends).

next_char(Whole, Starts, Next, Char) :-
    compound(Whole),
    member(Start, Starts),
    Next is Start + 1,
    arg(Next, Whole, Char).
