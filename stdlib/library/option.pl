% Option lists
:- module(option, [option/2, option/3, select_option/3, select_option/4, merge_options/3]).

%! option(?Option, +Options)
%  Option, a term Name(Value), matches the first Name(Value) or Name=Value in Options.
option(Option, Options) :-
    find(Option, Options, Found, _),
    Option = Found.

%! option(?Option, +Options, +Default)
%  As option/2, with Default as the value where Options has none.
option(Option, Options, Default) :-
    select_option(Option, Options, _, Default).

%! select_option(?Option, +Options, -Rest)
%  As option/2, and Rest holds the other options.
select_option(Option, Options, Rest) :-
    find(Option, Options, Found, Others),
    Option = Found,
    Rest = Others.

%! select_option(?Option, +Options, -Rest, +Default)
%  As option/3, and Rest holds the other options.
select_option(Option, Options, Rest, Default) :-
    (   find(Option, Options, Found, Others)
    ->  Option = Found,
        Rest = Others
    ;   arg(1, Option, Default),
        Rest = Options
    ).

find(Option, Options, Found, Rest) :-
    must_be(list, Options),
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    select(Given, Options, Rest),
    canonical(Given, Found),
    !.

canonical(Given, Option) :-
    (   Given = (Name = Value)
    ->  Option =.. [Name, Value]
    ;   Option = Given
    ).

%! merge_options(+New, +Old, -Merged)
%  Merged holds the options of New, and those of Old that New does not set.
merge_options(New, Old, Merged) :-
    append(New, Old, Given),
    maplist(canonical, Given, Options),
    map_list_to_pairs(option_name, Options, Named),
    sort(1, @<, Named, Unique),
    pairs_values(Unique, Merged).

option_name(Option, Name) :-
    functor(Option, Name, _).
