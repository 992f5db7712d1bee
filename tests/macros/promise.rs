//! The same answers, exceptions and side effects.

use hornbook::{Engine, Permissions};

use crate::{check, engine, hits};

#[test]
fn random_programs_behave_as_without_macros() {
    let mut engine = Engine::builder().grant(Permissions::all()).build();
    engine.load_text(include_str!("random_programs.pl")).expect("the generator loads");
    check(&mut engine, "differences(1, 12, 0, Hits), Hits > 200");
}

#[test]
fn later_answers_come_once_and_in_order() {
    let mut engine = engine("way(X, walk(X)). way(X, bus) :- atom(X). way(_, taxi).");
    check(&mut engine, "learn_macro(way(home, _))");
    check(&mut engine, "findall(W, way(shop, W), [walk(shop), bus, taxi])");
    assert_eq!(hits(&mut engine), 1);
}

#[test]
fn a_test_that_would_raise_leaves_the_error_to_the_clauses() {
    let mut engine = engine("share(T, N, S) :- catch(S is T // N, _, S = nobody).");
    check(
        &mut engine,
        "learn_macro(share(12, 4, _)), share(35, 5, 7), share(1, 0, S), S == nobody",
    );
}

#[test]
fn aliased_and_constrained_variables_miss() {
    let mut engine = engine("pair(a, b). pair(c, c).");
    check(&mut engine, "learn_macro(pair(_, _)), pair(X, X), X == c");
    check(&mut engine, "dif(X, a), pair(X, _), X == c");
    assert_eq!(hits(&mut engine), 0);
}

#[test]
fn a_constant_that_differed_from_a_variable_says_nothing_of_that_variable() {
    let mut engine = engine("apart(A, B) :- A \\== B.");
    check(&mut engine, "learn_macro(apart(a, _)), \\+ apart(X, X)");
}

#[test]
fn an_answer_keeps_its_sharing() {
    let mut engine = engine("twins(T) :- A = c(0), T = A-A.");
    check(&mut engine, "learn_macro(twins(_)), twins(T), T = A-B, setarg(1, A, 1), B == c(1)");
    assert_eq!(hits(&mut engine), 1);
}

#[test]
fn dynamic_facts_are_read_afresh() {
    let mut engine = engine(":- dynamic age/2. age(ann, 30). next(P, N) :- age(P, A), N is A + 1.");
    check(&mut engine, "learn_macro(next(ann, _)), assertz(age(bob, 7)), next(bob, N), N == 8");
    assert_eq!(hits(&mut engine), 1);
    check(&mut engine, "assertz((age(bob, A) :- A = 1)), findall(N, next(bob, N), [8, 2])");
}

#[test]
fn a_change_to_the_program_drops_macros() {
    let mut engine = engine(":- dynamic ok/1. ok(X) :- atom(X). pass(X) :- ok(X).");
    check(&mut engine, "learn_macro(pass(a)), pass(b), asserta((ok(b) :- !, fail)), \\+ pass(b)");
    check(&mut engine, "why_no_macro(pass/1, program_changed)");
}

#[test]
fn an_inference_limit_counts_as_without_macros() {
    let mut engine = engine(
        "down(0) :- !. down(N) :- M is N - 1, down(M).
         least(L) :- between(1, 99, L), call_with_inference_limit(down(20), L, !), !.",
    );
    check(&mut engine, "least(L), learn_macro(down(20)), least(M), L == M");
    assert_eq!(hits(&mut engine), 0);
}
