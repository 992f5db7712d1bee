% writef
% Formatted output in the style of C-Prolog.

:- module(writef, [writef/1, writef/2, swritef/2, swritef/3]).

%! writef(+Format)
%! writef(+Format, +Arguments)
%  Writes Format, with an argument for each `%w`, `%d`, `%p`, `%s` or `%n`, two for `%r` (a term
%  and how often to repeat it), and one aligned in N columns for `%Nl`, `%Nr` or `%Nc`.
writef(Format) :- writef(Format, []).

writef(Format, Arguments) :-
    string_chars(Format, Chars),
    write_chars(Chars, Arguments).

%! swritef(-String, +Format)
%! swritef(-String, +Format, +Arguments)
%  String is what writef/2 would write.
swritef(String, Format) :- swritef(String, Format, []).
swritef(String, Format, Arguments) :- with_output_to(string(String), writef(Format, Arguments)).

write_chars([], _).
write_chars([Char|Chars], Arguments) :-
    (   Char == '%',
        directive(Goal, Arguments, Unused, Chars, Rest)
    ->  call(Goal),
        write_chars(Rest, Unused)
    ;   Char == (\),
        escape(Escaped, Chars, Rest)
    ->  put_char(Escaped),
        write_chars(Rest, Arguments)
    ;   put_char(Char),
        write_chars(Chars, Arguments)
    ).

directive(write(Term), [Term|Unused], Unused) --> ( [w] ; [d] ).
directive(print(Term), [Term|Unused], Unused) --> [p].
directive(format('~s', [Text]), [Text|Unused], Unused) --> [s].
directive(put_code(Code), [Code|Unused], Unused) --> [n].
directive(forall(between(1, Times, _), write(Term)), [Term, Times|Unused], Unused) --> [r].
directive(flush_output, Unused, Unused) --> [f].
directive(write_aligned(Format, Term, Width), [Term|Unused], Unused) -->
    decimal(Width),
    [Letter],
    { downcase_atom(Letter, Side), alignment(Side, Format) }.

alignment(l, '~w~t~*|').
alignment(r, '~t~w~*|').
alignment(c, '~t~w~t~*|').

write_aligned(Format, Term, Width) :-
    format(string(Field), Format, [Term, Width]),
    write(Field).

escape('\n') --> ( [n] ; [l] ).
escape('\r') --> [r].
escape('\t') --> [t].
escape('%') --> ['%'].
escape(\) --> [\].
escape(Char) --> decimal(Code), { char_code(Char, Code) }.

decimal(Value) --> weight(First), digits_after(First, Value).

digits_after(Front, Value) --> weight(Next), !, { More is 10 * Front + Next }, digits_after(More, Value).
digits_after(Value, Value) --> [].

weight(Weight) --> [Char], { char_type(Char, digit(Weight)) }.
