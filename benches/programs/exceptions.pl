% Validates records under catch/3; one in four is thrown out from a few calls down.

top :- validate(2000, 0, _).

validate(0, Bad, Bad) :- !.
validate(N, Bad0, Bad) :-
    catch(( check(5, record(N, [a, b])), Bad1 = Bad0 ), invalid(_), Bad1 is Bad0 + 1),
    M is N - 1,
    validate(M, Bad1, Bad).

check(0, record(N, Fields)) :- !, ( N mod 4 =:= 0 -> throw(invalid(record(N, Fields))) ; true ).
check(Depth, Record) :- Next is Depth - 1, check(Next, Record), nonvar(Record).
