% Builds, splits and converts atoms and strings.

top :- forall(between(1, 300, N), line(N)).

line(N) :-
    format(string(Line), "~w,item ~d,~a", [row, N, some_longer_field]),
    split_string(Line, ",", " ", [_, Item, Field]),
    string_upper(Field, Upper),
    sub_string(Item, 5, _, 0, Digits),
    number_string(N, Digits),
    atomic_list_concat([Upper, N], '_', Key),
    atom_chars(Key, Chars),
    reverse(Chars, Backwards),
    atom_chars(Reversed, Backwards),
    atom_concat(Reversed, Key, Both),
    atom_length(Both, _),
    once(sub_atom(Both, _, _, _, 'LONGER')).
