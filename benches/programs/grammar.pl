% Splits a long text into tokens with a DCG, and parses them as statements.

top :-
    text(200, Codes),
    phrase(tokens(Tokens), Codes),
    phrase(statements(Statements), Tokens),
    length(Statements, 200).

text(0, []) :- !.
text(Lines, Codes) :-
    atom_codes('total = (price + 12) * count - discount * 3;\n', Line),
    append(Line, Rest, Codes),
    Left is Lines - 1,
    text(Left, Rest).

tokens(Tokens) --> [Code], { Code =< 32 }, !, tokens(Tokens).
tokens([Token|Tokens]) --> token(Token), !, tokens(Tokens).
tokens([]) --> [].

token(number(Value)) --> digit(First), digits(First, Value).
token(name(Name)) --> letter(First), letters(Rest), { atom_codes(Name, [First|Rest]) }.
token(Symbol) --> [Code], { char_code(Symbol, Code) }.

digit(Digit) --> [Code], { Code >= 0'0, Code =< 0'9, Digit is Code - 0'0 }.
digits(Sum, Value) --> digit(Digit), !, { Next is 10 * Sum + Digit }, digits(Next, Value).
digits(Value, Value) --> [].
letter(Code) --> [Code], { Code >= 0'a, Code =< 0'z }.
letters([Code|Codes]) --> letter(Code), !, letters(Codes).
letters([]) --> [].

statements([Name = Value|More]) --> [name(Name), =], sum(Value), [;], !, statements(More).
statements([]) --> [].
sum(Sum) --> product(First), more_terms(First, Sum).
more_terms(Left, Sum) --> [+], !, product(Right), more_terms(Left + Right, Sum).
more_terms(Left, Sum) --> [-], !, product(Right), more_terms(Left - Right, Sum).
more_terms(Sum, Sum) --> [].
product(Product) --> factor(Left), ( [*] -> product(Right), { Product = Left * Right } ; { Product = Left } ).
factor(Value) --> [number(Value)].
factor(Name) --> [name(Name)].
factor(Sum) --> ['('], sum(Sum), [')'].
