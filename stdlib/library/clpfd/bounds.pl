% Arithmetic on bounds. A bound is an integer or an infinite float, so that the ordinary
% comparisons apply to all of them.

lesser(A, B, Least) :-
    ( A =< B -> Least = A ; Least = B ).

greater(A, B, Most) :-
    ( A >= B -> Most = A ; Most = B ).

negated(A, Negated) :-
    (   integer(A)
    ->  Negated is -A
    ;   A > 0
    ->  Negated = -1.0Inf
    ;   Negated = 1.0Inf
    ).

shifted(A, Offset, Shifted) :-
    ( integer(A) -> Shifted is A + Offset ; Shifted = A ).

product(A, B, Product) :-
    (   integer(A), integer(B)
    ->  Product is A * B
    ;   ( A == 0 ; B == 0 )
    ->  Product = 0
    ;   ( A > 0, B > 0 ; A < 0, B < 0 )
    ->  Product = 1.0Inf
    ;   Product = -1.0Inf
    ).

product_range(AMin, AMax, BMin, BMax, Min, Max) :-
    product(AMin, BMin, P),
    product(AMin, BMax, Q),
    product(AMax, BMin, R),
    product(AMax, BMax, S),
    lesser(P, Q, Min1), lesser(R, S, Min2), lesser(Min1, Min2, Min),
    greater(P, Q, Max1), greater(R, S, Max2), greater(Max1, Max2, Max).

% Divisor is positive in both.
floor_quotient(A, Divisor, Quotient) :-
    (   float(A)
    ->  Quotient = A
    ;   integer(Divisor)
    ->  Quotient is A div Divisor
    ;   A < 0
    ->  Quotient = -1
    ;   Quotient = 0
    ).

ceiling_quotient(A, Divisor, Quotient) :-
    negated(A, Negated),
    floor_quotient(Negated, Divisor, Floor),
    negated(Floor, Quotient).

% The least and greatest absolute value from Min to Max.
magnitudes(Min, Max, Least, Most) :-
    negated(Min, NegatedMin),
    negated(Max, NegatedMax),
    greater(NegatedMin, Max, Most),
    greater(Min, NegatedMax, Nearest),
    greater(Nearest, 0, Least).

% Bounds on Base^Exponent, for operands that are not negative. They give up precision where
% the exact power would be too large to be of use.
power_at_most(Base, Exponent, Power) :-
    (   Exponent == 0
    ->  Power = 1
    ;   Base =< 1
    ->  Power = Base
    ;   integer(Base), integer(Exponent), msb(Base) * Exponent =< 65536
    ->  Power is Base ^ Exponent
    ;   Power = 1.0Inf
    ).

power_at_least(Base, Exponent, Power) :-
    power_at_most(Base, Exponent, Exact),
    ( integer(Exact) -> Power = Exact ; Power = Base ).

% The Nth root of a bound that is not negative.
floor_root(N, A, Root) :-
    ( integer(A) -> nth_integer_root_and_remainder(N, A, Root, _) ; Root = A ).

ceiling_root(N, A, Root) :-
    (   A =:= 0
    ->  Root = 0
    ;   Below is A - 1,
        floor_root(N, Below, Floor),
        Root is Floor + 1
    ).

% The largest Exponent with Base^Exponent =< A, where Base >= 2 and A >= 1.
floor_log(Base, A, Exponent) :-
    (   float(A)
    ->  Exponent = A
    ;   A < Base
    ->  Exponent = 0
    ;   Smaller is A // Base,
        floor_log(Base, Smaller, Less),
        Exponent is Less + 1
    ).
