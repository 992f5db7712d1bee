% Gathers solutions, sorts them and groups them.

top :-
    findall(Key-item(N, Key), ( between(1, 2000, N), Key is N * 7919 mod 211 ), Pairs),
    keysort(Pairs, ByKey),
    msort(ByKey, _),
    findall(Key, member(Key-_, Pairs), Keys),
    sort(Keys, _),
    findall(Key-Items, setof(Item, member(Key-Item, Pairs), Items), _).
