% Character tests
% The older names for the classes of code_type/2.

:- module(ctypes,
          [ is_white/1, is_graph/1, is_print/1, is_csym/1, is_csymf/1, is_ascii/1, is_cntrl/1,
            is_period/1, is_quote/1, is_paren/1, is_newline/1, is_endline/1, is_digit/3,
            to_lower/2, to_upper/2, upper_lower/2
          ]).

%! is_white(?Code)
%! is_graph(?Code)
%! is_print(?Code)
%! is_csym(?Code)
%! is_csymf(?Code)
%! is_ascii(?Code)
%! is_cntrl(?Code)
%! is_period(?Code)
%! is_quote(?Code)
%! is_paren(?Code)
%! is_newline(?Code)
%! is_endline(?Code)
%  Code is in that class of code_type/2.
is_white(Code) :- code_type(Code, white).
is_graph(Code) :- code_type(Code, graph).
is_print(Code) :- code_type(Code, print).
is_csym(Code) :- code_type(Code, csym).
is_csymf(Code) :- code_type(Code, csymf).
is_ascii(Code) :- code_type(Code, ascii).
is_cntrl(Code) :- code_type(Code, cntrl).
is_period(Code) :- code_type(Code, period).
is_quote(Code) :- code_type(Code, quote).
is_paren(Code) :- code_type(Code, paren).
is_newline(Code) :- code_type(Code, newline).
is_endline(Code) :- code_type(Code, end_of_line).

%! is_digit(?Code, +Base, ?Weight)
%  Code is a digit of Base, which is at most 16, and has this Weight.
is_digit(Code, Base, Weight) :-
    code_type(Code, xdigit(Weight)),
    Weight < Base.

%! to_lower(+Code, -Lower)
%  Lower is the code of the same character in lower case.
to_lower(Code, Lower) :- code_type(Code, to_upper(Found)), Lower = Found.

%! to_upper(+Code, -Upper)
%  Upper is the code of the same character in upper case.
to_upper(Code, Upper) :- code_type(Code, to_lower(Found)), Upper = Found.

%! upper_lower(?Upper, ?Lower)
%  Upper and Lower are the codes of one letter in its two cases.
upper_lower(Upper, Lower) :- code_type(Upper, upper(Lower)).
