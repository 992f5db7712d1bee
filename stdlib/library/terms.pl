:- module(terms,
          [ variant/2, subsumes_chk/2, subsumes/2, same_functor/2, mapargs/3, mapsubterms/3,
            foldsubterms/4
          ]).

:- meta_predicate mapargs(2, ?, ?), mapsubterms(2, +, -), foldsubterms(3, +, +, -).

%! variant(@Term1, @Term2)
%  The terms are the same but for the names of their variables.
variant(Term1, Term2) :-
    Term1 =@= Term2.

%! subsumes_chk(@General, @Specific)
%  The same as subsumes_term/2.
subsumes_chk(General, Specific) :-
    subsumes_term(General, Specific).

%! subsumes(?General, @Specific)
%  Specific is an instance of General, which is then unified with it.
subsumes(General, Specific) :-
    subsumes_term(General, Specific),
    General = Specific.

%! same_functor(?Term1, ?Term2)
%  The terms have the same name and arity.
same_functor(Term1, Term2) :-
    (   nonvar(Term1)
    ->  functor(Term1, Name, Arity),
        functor(Term2, Name, Arity)
    ;   functor(Term2, Name, Arity),
        functor(Term1, Name, Arity)
    ).

%! mapargs(:Goal, ?Term1, ?Term2)
%  The terms have the same functor, and Goal holds for their arguments in step.
mapargs(Goal, Term1, Term2) :-
    same_functor(Term1, Term2),
    Term1 =.. [_|Arguments1],
    Term2 =.. [_|Arguments2],
    maplist(Goal, Arguments1, Arguments2).

%! mapsubterms(:Goal, +Term, -Mapped)
%  Mapped is Term with the outermost subterms for which call(Goal, Old, New) holds replaced.
mapsubterms(Goal, Term, Mapped) :-
    (   nonvar(Term), call(Goal, Term, New)
    ->  Mapped = New
    ;   compound(Term)
    ->  mapargs(mapsubterms(Goal), Term, Mapped)
    ;   Mapped = Term
    ).

%! foldsubterms(:Goal, +Term, +Start, -End)
%  Threads a state through the outermost subterms for which call(Goal, Part, Before, After)
%  holds.
foldsubterms(Goal, Term, Start, End) :-
    (   nonvar(Term), call(Goal, Term, Start, After)
    ->  End = After
    ;   compound(Term)
    ->  Term =.. [_|Arguments],
        foldl(foldsubterms(Goal), Arguments, Start, End)
    ;   End = Start
    ).
