% Finding subterms
:- module(occurs,
          [ sub_term/2, sub_var/2, contains_term/2, contains_var/2, free_of_term/2,
            free_of_var/2, occurrences_of_term/3, occurrences_of_var/3
          ]).

%! sub_term(?Part, +Term)
%  Enumerates Term and its subterms, depth first.
sub_term(Term, Term).
sub_term(Part, Term) :-
    compound(Term),
    compound_name_arguments(Term, _, Arguments),
    member(Argument, Arguments),
    sub_term(Part, Argument).

identical_part(Part, Term) :-
    sub_term(Found, Term),
    Found == Part.

%! sub_var(@Part, @Term)
%  The same as contains_var/2.
sub_var(Part, Term) :-
    contains_var(Part, Term).

%! contains_term(?Part, ?Term)
%  A subterm of Term unifies with Part.
contains_term(Part, Term) :-
    sub_term(Part, Term),
    !.

%! contains_var(@Part, @Term)
%  A subterm of Term is identical to Part.
contains_var(Part, Term) :-
    identical_part(Part, Term),
    !.

%! free_of_term(@Part, @Term)
%  No subterm of Term unifies with Part.
free_of_term(Part, Term) :-
    \+ sub_term(Part, Term).

%! free_of_var(@Part, @Term)
%  No subterm of Term is identical to Part.
free_of_var(Part, Term) :-
    \+ identical_part(Part, Term).

%! occurrences_of_term(@Part, @Term, -Count)
%  Count subterms of Term unify with Part.
occurrences_of_term(Part, Term, Count) :-
    aggregate_all(count, sub_term(Part, Term), Count).

%! occurrences_of_var(@Part, @Term, -Count)
%  Count subterms of Term are identical to Part.
occurrences_of_var(Part, Term, Count) :-
    aggregate_all(count, identical_part(Part, Term), Count).
