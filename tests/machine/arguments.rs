//! The machine's built-ins end, with no panic, whatever they are given.

use hornbook::Engine;

use crate::output;

const PROGRAM: &str = r#"
odd(_). odd(a). odd(-1). odd(X) :- X is 1 << 70. odd("s"). odd([a|_]).
odd(X) :- X = f(X). odd(X) :- X = (X, X). odd(X) :- X = m:X. odd(X) :- X = (\+ X).
odd(X) :- X = att(a, b, X). odd(X) :- X = (X :- X).
try(Name/Arity) :-
    length(Arguments, Arity), Goal =.. [Name|Arguments],
    forall(arguments(Arguments), ignore(catch(call_with_inference_limit(Goal, 100, _), _, true))).
arguments(Arguments) :- odd(X), ( maplist(=(X), Arguments) ; member(X, Arguments) ).
"#;

#[test]
fn unbound_wrong_huge_and_cyclic_arguments_are_survived() {
    let predicates = r"[call/1, call/2, (\+)/1, findall/3, forall/2, catch/3, throw/1, apply/2,
        call_cleanup/2, prolog_cut_to/1, (is)/2, (<)/2, (\=)/2, (@<)/2, assertz/1, asserta/2,
        retract/1, retractall/1, clause/2, clause/3, b_setval/2, nb_setval/2, nb_current/2,
        setarg/3, nb_setarg/3, put_attr/3, put_attrs/2, get_attr/3, term_attvars/2, between/3,
        (table)/1, call_with_depth_limit/3]";
    let goal = format!("forall(member(P, {predicates}), try(P)), write(done)");
    assert_eq!(output(Engine::builder(), PROGRAM, &goal), "done");
}
