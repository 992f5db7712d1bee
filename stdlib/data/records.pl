% The recorded database
%
% Terms stored under a key: an atom, an integer, or a compound of which only the name and arity
% count.

:- module(records,
          [ recorda/2, recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, current_key/1,
            erase/1, instance/2
          ]).

:- dynamic(record/2).

%! recorda(+Key, +Term)
%! recorda(+Key, +Term, -Reference)
%  Records a copy of Term before the others under Key.
recorda(Key, Term) :-
    stored_key(Key, Stored),
    asserta(record(Stored, Term)).

recorda(Key, Term, Reference) :-
    stored_key(Key, Stored),
    asserta(record(Stored, Term), Reference).

%! recordz(+Key, +Term)
%! recordz(+Key, +Term, -Reference)
%  Records a copy of Term after the others under Key.
recordz(Key, Term) :-
    stored_key(Key, Stored),
    assertz(record(Stored, Term)).

recordz(Key, Term, Reference) :-
    stored_key(Key, Stored),
    assertz(record(Stored, Term), Reference).

%! recorded(?Key, ?Term)
%! recorded(?Key, ?Term, ?Reference)
%  Term is recorded under Key.
recorded(Key, Term) :-
    sought_key(Key, Stored),
    record(Stored, Term).

recorded(Key, Term, Reference) :-
    sought_key(Key, Stored),
    clause(record(Stored, Term), true, Reference).

%! current_key(?Key)
%  Some term is recorded under Key.
current_key(Key) :-
    sought_key(Key, Stored),
    bagof(found, Term^record(Stored, Term), _).

%! erase(+Reference)
%  Removes the record or clause that Reference stands for.
erase(Reference) :-
    '$erase_clause'(Reference).

%! instance(+Reference, -Term)
%  Term is the record, or the clause `Head :- Body`, that Reference stands for.
instance(Reference, Term) :-
    must_be(nonvar, Reference),
    clause(Module:Head, Body, Reference),
    (   Module:Head = records:record(_, Recorded)
    ->  Term = Recorded
    ;   Term = (Head :- Body)
    ).

sought_key(Key, Stored) :-
    (   var(Key)
    ->  Stored = Key
    ;   stored_key(Key, Stored)
    ).

stored_key(Key, Stored) :-
    (   atom(Key)
    ->  Stored = Key
    ;   integer(Key)
    ->  Stored = Key
    ;   compound(Key)
    ->  functor(Key, Name, Arity),
        functor(Stored, Name, Arity)
    ;   must_be(nonvar, Key),
        type_error(key, Key)
    ).
