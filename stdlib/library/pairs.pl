% Key-value pairs
:- module(pairs,
          [ pairs_keys_values/3, pairs_keys/2, pairs_values/2, group_pairs_by_key/2,
            transpose_pairs/2, map_list_to_pairs/3
          ]).

:- meta_predicate map_list_to_pairs(2, +, -).

%! pairs_keys_values(?Pairs, ?Keys, ?Values)
%  Pairs holds Key-Value for each position of Keys and Values.
pairs_keys_values(Pairs, Keys, Values) :-
    (   nonvar(Pairs)
    ->  unzip(Pairs, Keys, Values)
    ;   nonvar(Keys)
    ->  zip(Keys, Values, Pairs)
    ;   same_length(Values, Keys),
        zip(Keys, Values, Pairs)
    ).

unzip([], [], []).
unzip([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    unzip(Pairs, Keys, Values).

zip([], [], []).
zip([Key|Keys], [Value|Values], [Key-Value|Pairs]) :-
    zip(Keys, Values, Pairs).

%! pairs_keys(?Pairs, ?Keys)
%  Keys holds the key of each pair.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :-
    pairs_keys(Pairs, Keys).

%! pairs_values(?Pairs, ?Values)
%  Values holds the value of each pair.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :-
    pairs_values(Pairs, Values).

%! group_pairs_by_key(+Pairs, -Groups)
%  Groups holds Key-Values for each run of pairs with identical keys.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    values_of(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

values_of(Pairs, Key, Values, Rest) :-
    (   Pairs = [Next-Value|Later], Next == Key
    ->  Values = [Value|More],
        values_of(Later, Key, More, Rest)
    ;   Values = [],
        Rest = Pairs
    ).

%! transpose_pairs(+Pairs, -Transposed)
%  Transposed holds Value-Key for each Key-Value, sorted by value.
transpose_pairs(Pairs, Transposed) :-
    unzip(Pairs, Keys, Values),
    zip(Values, Keys, Flipped),
    keysort(Flipped, Transposed).

%! map_list_to_pairs(:KeyOf, +List, -Pairs)
%  Pairs holds Key-Element for each element, where call(KeyOf, Element, Key).
map_list_to_pairs(KeyOf, List, Pairs) :-
    maplist(KeyOf, List, Keys),
    zip(Keys, List, Pairs).
