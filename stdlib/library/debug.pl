% Assertions and debug messages
:- module(debug, [assertion/1, debug/1, nodebug/1, debugging/1, debug/3]).

:- meta_predicate assertion(0), debug(+, +, :).
:- dynamic(enabled/1).

%! assertion(:Goal)
%  Throws assertion_failed(Goal) unless Goal holds. It binds nothing.
assertion(Goal) :-
    (   \+ Goal
    ->  throw(error(assertion_failed(Goal), _))
    ;   true
    ).

%! debug(+Topic)
%  Turns on the messages of debug/3 whose topic unifies with Topic.
debug(Topic) :-
    assertz(enabled(Topic)).

%! nodebug(+Topic)
%  Turns off the messages about Topic.
nodebug(Topic) :-
    retractall(enabled(Topic)).

%! debugging(?Topic)
%  Messages about Topic are on.
debugging(Topic) :-
    enabled(Topic),
    !.

%! debug(+Topic, +Format, :Arguments)
%  Formats a line on standard error, if messages about Topic are on.
debug(Topic, Format, Module:Arguments) :-
    (   \+ enabled(Topic)
    ->  true
    ;   Module:format(string(Line), Format, Arguments),
        format(user_error, "% ~s~n", [Line])
    ).
