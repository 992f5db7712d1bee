use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use hornbook::{Engine, Error, ErrorKind, Limit, Limits, Term};

use crate::{FAMILY, answers, on_both_tiers};

#[test]
fn a_closure_succeeds_once_or_fails() {
    for mut engine in on_both_tiers("half(N, H) :- divide(N, 2, H).") {
        engine.define("divide", |_, (a, b): (i64, i64)| Ok(a.checked_div(b))).unwrap();
        engine.define("even", |_, n: i64| Ok((n % 2 == 0).then_some(()))).unwrap();
        let mut query = engine.query("half(10, H)").unwrap();
        assert_eq!(query.next().unwrap().unwrap().to_string(), "H = 5");
        assert!(!query.may_have_more());
        drop(query);
        assert!(!engine.holds("divide(1, 0, _) ; half(10, 4)").unwrap());
        assert_eq!(answers(&mut engine, "between(1, 4, N), even(N)"), ["N = 2", "N = 4"]);
    }
}

#[test]
fn a_closure_backtracks_lazily() {
    for mut engine in on_both_tiers("") {
        let made = Arc::new(AtomicUsize::new(0));
        let counter = made.clone();
        let squares = move |from: u64| {
            let counter = counter.clone();
            let count = move |_: &u64| _ = counter.fetch_add(1, Ordering::Relaxed);
            (from..).inspect(count).map(|n| (n, n * n))
        };
        engine.define("square", move |_, from| Ok(squares(from))).unwrap();
        assert_eq!(answers(&mut engine, "square(3, N, S), S > 20, !"), ["N = 5, S = 25"]);
        assert!(made.load(Ordering::Relaxed) <= 4);
    }
}

#[test]
fn variables_keep_their_identity_through_a_closure() {
    let mut engine = Engine::new();
    engine.define("twice", |_, term: Term| Ok([(term.clone(), 1), (term, 2)])).unwrap();
    let goal = "twice(f(X, Y), f(a, B), N), garbage_collect, B == Y";
    assert_eq!(answers(&mut engine, goal), ["X = a, Y = B, N = 1", "X = a, Y = B, N = 2"]);
}

#[test]
fn a_closure_calls_back_even_into_itself() {
    for mut engine in on_both_tiers(FAMILY) {
        engine
            .define("descendants", |caller, person: String| {
                let query = caller.query("parent(P, C), descendants(C, N)")?.bind("P", person)?;
                let counts = query.map(|answer| Ok(1 + answer?.get::<u32>("N")?));
                Ok(Some(counts.sum::<Result<u32, Error>>()?))
            })
            .unwrap();
        assert_eq!(answers(&mut engine, "descendants(tom, N)"), ["N = 3"]);
    }
}

#[test]
fn endless_calling_back_is_an_error() {
    let mut engine = Engine::new();
    engine.define("again", |caller, ()| Ok(caller.holds("again")?.then_some(()))).unwrap();
    assert!(engine.holds("catch(again, error(resource_error(_), _), true)").unwrap());
}

#[test]
fn errors_and_panics_become_exceptions() {
    let mut engine = Engine::new();
    engine.define("typed", |_, _: i64| Ok(Some(()))).unwrap();
    engine.define("thrown", |_, ball: Term| Err::<Option<()>, _>(Error::throw(ball))).unwrap();
    engine.define("plain", |_, ()| Err::<Option<()>, _>(Error::new("no luck"))).unwrap();
    engine.define("boom", |_, n: usize| Ok(Some(Vec::<i64>::new()[n]))).unwrap();
    engine
        .define("late", |_, ()| Ok((0..3).map(|n| if n < 2 { n } else { panic!("third") })))
        .unwrap();
    for (goal, ball) in [
        ("typed(a)", "error(type_error(integer, a), _)"),
        ("typed(_)", "error(instantiation_error, _)"),
        ("thrown(oops(1))", "oops(1)"),
        ("plain", "error(host_error(\"no luck\"), _)"),
        ("boom(1, _)", "error(host_error(_), _)"),
        ("late(_), fail", "error(host_error(\"panic: third\"), _)"),
    ] {
        let caught = format!("catch(({goal}), Ball, true), nonvar(Ball), Ball = {ball}");
        assert!(engine.holds(&caught).unwrap(), "{goal}");
    }
    assert!(engine.holds("plain").unwrap_err().to_string().contains("no luck"));
}

#[test]
fn calling_back_does_not_renew_the_limits() {
    let limits = Limits { inferences: Some(10_000), ..Limits::default() };
    let mut engine = Engine::builder().limits(limits).build();
    engine.define("step", |caller, ()| Ok(caller.holds("atom(a)")?.then_some(()))).unwrap();
    let error = engine.holds("repeat, catch(step, _, true), fail").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit(Limit::Inferences));
}
