% Type checks and errors
:- module(error,
          [ must_be/2, is_of_type/2, instantiation_error/1, uninstantiation_error/1,
            type_error/2, domain_error/2, existence_error/2, existence_error/3,
            permission_error/3, representation_error/1, resource_error/1, syntax_error/1
          ]).

% A program adds its own types with clauses for error:has_type(Type, Term).
:- multifile(has_type/2).
:- dynamic(has_type/2).

%! instantiation_error(@Term)
%  Throws an error saying that Term is not bound enough.
instantiation_error(_) :-
    throw(error(instantiation_error, _)).

%! uninstantiation_error(@Term)
%  Throws an error saying that Term should be unbound.
uninstantiation_error(Term) :-
    throw(error(uninstantiation_error(Term), _)).

%! type_error(+Type, @Term)
%  Throws an error saying that Term is not of Type.
type_error(Type, Term) :-
    throw(error(type_error(Type, Term), _)).

%! domain_error(+Domain, @Term)
%  Throws an error saying that Term is outside Domain.
domain_error(Domain, Term) :-
    throw(error(domain_error(Domain, Term), _)).

%! existence_error(+Kind, @Name)
%  Throws an error saying that there is no Kind called Name.
existence_error(Kind, Name) :-
    throw(error(existence_error(Kind, Name), _)).

%! existence_error(+Kind, @Name, @Place)
%  Throws an error saying that Place has no Kind called Name.
existence_error(Kind, Name, Place) :-
    throw(error(existence_error(Kind, Name, Place), _)).

%! permission_error(+Action, +Kind, @Term)
%  Throws an error saying that Action is not allowed on Term.
permission_error(Action, Kind, Term) :-
    throw(error(permission_error(Action, Kind, Term), _)).

%! representation_error(+Limit)
%  Throws an error saying that Limit was passed.
representation_error(Limit) :-
    throw(error(representation_error(Limit), _)).

%! resource_error(+Resource)
%  Throws an error saying that Resource ran out.
resource_error(Resource) :-
    throw(error(resource_error(Resource), _)).

%! syntax_error(+Cause)
%  Throws a syntax error.
syntax_error(Cause) :-
    throw(error(syntax_error(Cause), _)).

%! must_be(+Type, @Term)
%  Throws the fitting error unless Term is of Type, such as `nonneg` or `list(atom)`.
must_be(Type, Term) :-
    (   is_of_type(Type, Term)
    ->  true
    ;   reject(Type, Term)
    ).

%! is_of_type(+Type, @Term)
%  Term is of Type, as must_be/2 understands it.
is_of_type(Type, Term) :-
    (   var(Type)
    ->  instantiation_error(Type)
    ;   of_type(Type, Term)
    ->  true
    ).

of_type(any, _) :- !.
of_type(acyclic, X) :- !, acyclic_term(X).
of_type(atom, X) :- !, atom(X).
of_type(atomic, X) :- !, atomic(X).
of_type(between(Low, High), X) :-
    !,
    (   integer(Low), ( integer(High) ; High == inf ; High == infinite )
    ->  integer(X)
    ;   number(X)
    ),
    X >= Low,
    ( High == infinite ; X =< High ).
of_type(boolean, X) :- !, ( X == true ; X == false ).
of_type(bool, X) :- !, of_type(boolean, X).
of_type(callable, X) :- !, callable(X).
of_type(char, X) :- !, atom(X), atom_length(X, 1).
of_type(chars, X) :- !, of_type(list(char), X).
of_type(code, X) :- !, integer(X), X >= 0, X =< 0x10ffff.
of_type(codes, X) :- !, of_type(list(code), X).
of_type(compound, X) :- !, compound(X).
of_type(constant, X) :- !, atomic(X).
of_type(cyclic, X) :- !, \+ acyclic_term(X).
of_type(float, X) :- !, float(X).
of_type(ground, X) :- !, ground(X).
of_type(integer, X) :- !, integer(X).
of_type(list, X) :- !, is_list(X).
of_type(list(Type), X) :- !, is_list(X), all_of_type(X, Type).
of_type(list_or_partial_list, X) :- !, list_end(X, End), ( var(End) ; End == [] ).
of_type(negative_integer, X) :- !, integer(X), X < 0.
of_type(nonneg, X) :- !, integer(X), X >= 0.
of_type(nonvar, X) :- !, nonvar(X).
of_type(number, X) :- !, number(X).
of_type(oneof(Options), X) :- !, nonvar(X), \+ \+ memberchk(X, Options).
of_type(pair, X) :- !, nonvar(X), X = _-_.
of_type(positive_integer, X) :- !, integer(X), X > 0.
of_type(proper_list, X) :- !, is_list(X).
of_type(rational, X) :- !, rational(X).
of_type(stream, X) :- !, is_stream(X).
of_type(string, X) :- !, string(X).
of_type(symbol, X) :- !, atom(X).
of_type(text, X) :-
    !,
    ( atom(X) ; string(X) ; of_type(chars, X) ; of_type(codes, X) ).
of_type(var, X) :- !, var(X).
of_type(Type, X) :-
    (   \+ clause(has_type(Type, _), _)
    ->  existence_error(type, Type)
    ;   has_type(Type, X)
    ).

all_of_type([], _).
all_of_type([X|Xs], Type) :-
    is_of_type(Type, X),
    all_of_type(Xs, Type).

list_end(List, End) :-
    '$skip_list'(_, List, End).

reject(var, X) :-
    !,
    uninstantiation_error(X).
reject(Type, X) :-
    ( var(X) ; Type == ground ),
    !,
    instantiation_error(X).
reject(Type, X) :-
    element_type(Type, ElementType),
    !,
    list_end(X, End),
    (   var(End)
    ->  instantiation_error(X)
    ;   End \== []
    ->  type_error(Type, X)
    ;   maplist(must_be(ElementType), X)
    ).
reject(between(Low, High), X) :-
    !,
    (   integer(Low), integer(High)
    ->  must_be(integer, X)
    ;   must_be(number, X)
    ),
    domain_error(between(Low, High), X).
reject(oneof(Options), X) :-
    !,
    domain_error(oneof(Options), X).
reject(Type, X) :-
    (   memberchk(Type, [acyclic, cyclic])
    ->  atom_concat(Type, '_term', Domain),
        domain_error(Domain, X)
    ;   type_error(Type, X)
    ).

element_type(list, any).
element_type(proper_list, any).
element_type(list(Type), Type).
element_type(chars, char).
element_type(codes, code).
