:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).

:- begin_tests(grammars).

test(numbers, [forall(member(Text-Expected, [`12`-12, `-3`- -3, `+1.5`-1.5, `2e3`-2000.0])),
               N == Expected]) :-
    phrase(number(N), Text).
test(number_before_full_stop, Rest == `.`) :- phrase(number(1), `1.`, Rest).
test(integer, N-Rest == 12-`x`) :- phrase(integer(N), `12x`, Rest).
test(integer_mismatch, fail) :- phrase(integer(_), `x`, _).
test(writes, Codes == `7ab`) :- phrase((integer(7), atom(ab)), Codes).
test(hexadecimal, N == 255) :- phrase(xinteger(N), `fF`).
test(string, all(S == [`a`, `a,b`])) :- phrase((string(S), `,`, remainder(_)), `a,b,c`).
test(string_without, S == `ab`) :- phrase(string_without(",;", S), `ab;c`, _).
test(layout, Word == `hi`) :- phrase((blanks, nonblanks(Word), whites, eol), `\n hi \r\n`).
test(lower_case, C == 0'q) :- phrase(alpha_to_lower(C), `Q`).
test(sequence, [nondet, L == [1, 2]]) :- phrase(sequence(integer, `,`, L), `1,2`).
test(sequence_of_none, [nondet, L == []]) :- phrase(sequence(integer, `,`, L), []).
test(bracketed, L == [1, 2]) :- phrase(sequence(`[`, integer, `,`, `]`, L), `[1,2]`).
test(sequence_writes, [nondet, Codes == `1,2`]) :- phrase(sequence(integer, `,`, [1, 2]), Codes).
test(optional, N == 0) :- phrase(optional(integer(N), {N = 0}), []).
test(foreach, Codes == `1 2`) :- phrase(foreach(between(1, 2, N), integer(N), ` `), Codes).

:- end_tests(grammars).
