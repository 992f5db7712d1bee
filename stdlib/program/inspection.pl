% More about predicates
:- module(prolog_inspection, [nth_clause/3, (dynamic)/2, no_style_check/1]).

:- meta_predicate
    nth_clause(:, ?, ?),
    dynamic(:, +).

%! nth_clause(:Head, ?Number, ?Reference)
%  Reference stands for the clause of Head's predicate that has this Number, counted from 1.
nth_clause(Qualified, Number, Reference) :-
    strip_module(Qualified, Context, Head),
    (   nonvar(Reference)
    ->  clause_property(Reference, predicate(Module:Name/Arity))
    ;   Module = Context
    ),
    functor(Head, Name, Arity),
    functor(General, Name, Arity),
    findall(Each, clause(Module:General, _, Each), References),
    (   nonvar(Reference)
    ->  once(nth1(Number, References, Reference))
    ;   nth1(Number, References, Reference)
    ).

%! dynamic(:Indicators, +Options)
%  As `dynamic/1`. The options `multifile(true)` and `discontiguous(true)` also declare that.
dynamic(Indicators, Options) :-
    must_be(list, Options),
    dynamic(Indicators),
    ( memberchk(multifile(true), Options) -> multifile(Indicators) ; true ),
    ( memberchk(discontiguous(true), Options) -> discontiguous(Indicators) ; true ).

%! no_style_check(+Name)
%  As `style_check(-Name)`, where `single_var` is `singleton`. Other names are ignored.
no_style_check(Name) :-
    must_be(atom, Name),
    ( memberchk(Name, [all, single_var, singleton]) -> style_check(-singleton) ; true ),
    ( memberchk(Name, [all, discontiguous]) -> style_check(-discontiguous) ; true ).
