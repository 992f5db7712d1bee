% Basic grammar rules: library(dcg/basics)
:- module(dcg_basics,
          [ string//1, string_without//2, remainder//1, eos//0, eol//0, white//0, whites//0,
            blank//0, blanks//0, blanks_to_nl//0, nonblank//1, nonblanks//1, alpha_to_lower//1,
            digit//1, digits//1, integer//1, float//1, number//1, xdigit//1, xdigits//1,
            xinteger//1, atom//1, csym//1, prolog_var_name//1
          ]).

%! string(-Codes)//
%  Any codes: as few as possible first, and more on backtracking.
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%! string_without(+Ends, -Codes)//
%  As many codes as possible that are not in Ends, a string or list of codes.
string_without(Ends, Codes) -->
    { string(Ends) -> string_codes(Ends, EndCodes) ; EndCodes = Ends },
    up_to(EndCodes, Codes).

up_to(Ends, [Code|Codes]) --> [Code], { \+ memberchk(Code, Ends) }, !, up_to(Ends, Codes).
up_to(_, []) --> [].

%! remainder(-Codes)//
%  All the input that is left.
remainder(Codes, Codes, []).

%! eos//
%  The end of the input.
eos([], []).

%! eol//
%  A line break, or the end of the input.
eol --> [0'\n], !.
eol --> [0'\r, 0'\n], !.
eol --> eos.

typed(Type, Code) --> [Code], { nonvar(Code), code_type(Code, Type) }.

all_typed(Type, [Code|Codes]) --> typed(Type, Code), !, all_typed(Type, Codes).
all_typed(_, []) --> [].

%! white//
%  A space or tab.
white --> typed(white, _).

%! whites//
%  Any spaces and tabs.
whites --> white, !, whites.
whites --> [].

%! blank//
%  One layout character, which may be a line break.
blank --> typed(space, _).

%! blanks//
%  Any layout.
blanks --> blank, !, blanks.
blanks --> [].

%! blanks_to_nl//
%  Layout up to and including a newline, or up to the end of the input.
blanks_to_nl --> [0'\n], !.
blanks_to_nl --> blank, !, blanks_to_nl.
blanks_to_nl --> eos.

%! nonblank(-Code)//
%  One visible character.
nonblank(Code) --> typed(graph, Code).

%! nonblanks(-Codes)//
%  As many visible characters as possible.
nonblanks(Codes) --> all_typed(graph, Codes).

%! csym(?Code)//
%  A letter, digit or underscore.
csym(Code) --> typed(csym, Code).

%! alpha_to_lower(?Lower)//
%  A letter in either case, whose lower case is Lower.
alpha_to_lower(Lower) -->
    [Code],
    {   var(Code)
    ->  Code = Lower
    ;   code_type(Code, alpha),
        ( code_type(Code, upper(Folded)) -> Lower = Folded ; Lower = Code )
    }.

%! digit(?Code)//
%  One decimal digit.
digit(Code) -->
    [Code],
    { integer(Code) -> Code >= 0'0, Code =< 0'9 ; code_type(Code, digit) }.

%! digits(?Codes)//
%  As many decimal digits as possible.
digits([Code|Codes]) --> digit(Code), !, digits(Codes).
digits([]) --> [].

%! integer(?Integer)//
%  Digits with an optional sign. Writes Integer if it is bound.
integer(Integer) --> { integer(Integer) }, !, written('~d', Integer).
integer(Integer) --> signed_digits(Codes, []), { number_codes(Integer, Codes) }.

%! float(?Float)//
%  As number//1, where the number is a float.
float(Float) --> number(Float), { float(Float) }.

%! number(?Number)//
%  An integer, with an optional fraction and exponent. Writes Number if it is bound.
number(Number) --> { nonvar(Number) }, !, written('~w', Number).
number(Number) -->
    signed_digits(Codes, Fraction),
    (   [0'.], some_digits(Decimals, Exponent)
    ->  { Fraction = [0'.|Decimals] }
    ;   { Fraction = Exponent }
    ),
    (   ( [0'e] ; [0'E] ), signed_digits(Power, [])
    ->  { Exponent = [0'e|Power] }
    ;   { Exponent = [] }
    ),
    { number_codes(Number, Codes) }.

signed_digits(Codes, Tail) -->
    (   [0'-]
    ->  { Codes = [0'-|Digits] }
    ;   ( [0'+] -> [] ; [] ),
        { Codes = Digits }
    ),
    some_digits(Digits, Tail).

some_digits([Code|Codes], Tail) -->
    digit(Code),
    (   some_digits(Codes, Tail)
    ->  []
    ;   { Codes = Tail }
    ).

%! xdigit(-Weight)//
%  One hexadecimal digit, worth Weight.
xdigit(Weight) --> typed(xdigit(Weight), _).

%! xdigits(-Weights)//
%  As many hexadecimal digits as possible.
xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

%! xinteger(?Integer)//
%  A hexadecimal integer. Writes Integer if it is bound.
xinteger(Integer) --> { integer(Integer) }, !, written('~16r', Integer).
xinteger(Integer) --> xdigit(First), xdigits(Rest), { foldl(shift_in, Rest, First, Integer) }.

shift_in(Weight, Before, After) :-
    After is Before * 16 + Weight.

%! atom(+Atom)//
%  The text of Atom.
atom(Atom) --> { nonvar(Atom) }, written('~w', Atom).

written(Format, Term, Input, Rest) :-
    format(codes(Codes), Format, [Term]),
    append(Codes, Rest, Input).

%! prolog_var_name(-Name)//
%  The name of a Prolog variable.
prolog_var_name(Name) -->
    typed(csymf, First),
    { First == 0'_ -> true ; code_type(First, upper) },
    all_typed(csym, Rest),
    { atom_codes(Name, [First|Rest]) }.
