% Scripts
:- module(script_main, [main/0]).

%! main
%  Calls the program's main/1 with the list of command-line arguments. A program's own main/0
%  takes the place of this one.
main :-
    (   ( Module = user ; true ),
        current_predicate(Module:main/1)
    ->  current_prolog_flag(argv, Arguments),
        Module:main(Arguments)
    ;   throw(error(existence_error(procedure, main/0), main/0))
    ).
