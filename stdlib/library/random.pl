% Random choices
:- module(random,
          [ random/3, random_member/2, random_select/3, random_permutation/2, random_subseq/3,
            random_numlist/4, randseq/3, randset/3, maybe/0, maybe/1, maybe/2, setrand/1,
            getrand/1
          ]).

%! random(+Low, +High, -X)
%  X is a random number with Low =< X < High, an integer if both bounds are.
random(Low, High, X) :-
    must_be(number, Low),
    must_be(number, High),
    (   integer(Low), integer(High)
    ->  Low < High,
        X is Low + random(High - Low)
    ;   X is Low + (High - Low) * random_float
    ).

%! random_member(-Element, +List)
%  Element is a random element of List.
random_member(X, List) :-
    must_be(list, List),
    random_index(List, Index),
    nth0(Index, List, X).

%! random_select(?Element, ?List, ?Rest)
%  Takes a random element out of List, or puts Element at a random place in Rest.
random_select(X, List, Rest) :-
    (   is_list(List)
    ->  random_index(List, Index)
    ;   must_be(list, Rest),
        random_index([X|Rest], Index)
    ),
    nth0(Index, List, X, Rest).

random_index(List, Index) :-
    length(List, Length),
    Length > 0,
    Index is random(Length).

%! random_permutation(?List, ?Shuffled)
%  Shuffled holds the elements of List in random order.
random_permutation(List, Shuffled) :-
    (   \+ is_list(List), is_list(Shuffled)
    ->  shuffle(Shuffled, List)
    ;   must_be(list, List),
        shuffle(List, Shuffled)
    ).

shuffle(List, Shuffled) :-
    map_list_to_pairs(random_key, List, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Shuffled).

random_key(_, Key) :-
    Key is random_float.

%! random_subseq(+List, -Chosen, -Rest)
%  Each element of List goes to Chosen or Rest with equal chance.
random_subseq(List, Chosen, Rest) :-
    partition(by_chance(0.5), List, Chosen, Rest).

%! random_numlist(+Probability, +Low, +High, -List)
%  List holds each integer from Low to High with the given probability.
random_numlist(Probability, Low, High, List) :-
    findall(X, ( between(Low, High, X), maybe(Probability) ), List).

by_chance(Probability, _) :-
    maybe(Probability).

%! randseq(+Count, +Max, -List)
%  List holds Count different integers from 1 to Max, in random order.
randseq(Count, Max, List) :-
    randset(Count, Max, Set),
    shuffle(Set, List).

%! randset(+Count, +Max, -Set)
%  Set holds Count different random integers from 1 to Max, in ascending order.
randset(Count, Max, Set) :-
    must_be(nonneg, Count),
    must_be(integer, Max),
    Count =< Max,
    First is Max - Count + 1,
    findall(Limit, between(First, Max, Limit), Limits),
    empty_assoc(Empty),
    foldl(draw, Limits, Empty, Drawn),
    assoc_to_keys(Drawn, Set).

% Floyd's sampling: the work grows with Count, however large Max is.
draw(Limit, Drawn0, Drawn) :-
    X is random(Limit) + 1,
    (   get_assoc(X, Drawn0, _)
    ->  put_assoc(Limit, Drawn0, true, Drawn)
    ;   put_assoc(X, Drawn0, true, Drawn)
    ).

%! maybe
%  Succeeds half of the time.
maybe :-
    maybe(1, 2).

%! maybe(+Probability)
%  Succeeds with the given probability.
maybe(Probability) :-
    must_be(between(0.0, 1.0), Probability),
    random_float < Probability.

%! maybe(+K, +N)
%  Succeeds K times in N.
maybe(K, N) :-
    must_be(positive_integer, N),
    must_be(between(0, N), K),
    random(N) < K.

%! setrand(+Seed)
%  Seeds the random generator from any ground term.
setrand(Seed) :-
    set_random(seed(Seed)).

%! getrand(-Seed)
%  setrand(Seed) brings the random generator back to where it is now.
getrand(Seed) :-
    Seed is random(1 << 59),
    setrand(Seed).
