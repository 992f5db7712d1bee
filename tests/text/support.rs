//! Engines, tables of goals, and seeded property checks.

use std::cell::RefCell;

use hornbook::{Engine, Permissions, Term};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, TestCaseResult, TestRng, TestRunner};

pub fn engine() -> Engine {
    Engine::builder().grant(Permissions::all()).build()
}

pub fn iso_engine() -> Engine {
    Engine::builder().iso(true).build()
}

/// What a goal writes, followed by `failed`, or by `!` and the formal part of its error.
pub fn outcome(engine: &mut Engine, goal: &str) -> String {
    let report = "(catch(Goal, error(E, _), (write(!), writeq(E))) -> true ; write(failed))";
    let query = format!("Goal = ({goal}), with_output_to(atom(Written), {report})");
    let answer = engine.query(query.as_str()).unwrap().next().unwrap().unwrap();
    answer.get::<Term>("Written").unwrap().as_atom().unwrap().into()
}

/// Runs each goal, and reports all those whose [`outcome`] is not the one beside them.
#[track_caller]
pub fn expect(mut engine: Engine, cases: &[(&str, &str)]) {
    let differences = cases.iter().filter_map(|(goal, wanted)| {
        let found = outcome(&mut engine, goal);
        (found != *wanted).then(|| format!("{goal}\n  wanted {wanted:?}\n  found  {found:?}\n"))
    });
    let differences: String = differences.collect();
    assert!(differences.is_empty(), "\n{differences}");
}

#[track_caller]
pub fn check<S: Strategy>(cases: u32, values: S, property: impl FnMut(S::Value) -> TestCaseResult) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let property = RefCell::new(property);
    let random = TestRng::deterministic_rng(config.rng_algorithm);
    if let Err(failure) =
        TestRunner::new_with_rng(config, random).run(&values, |value| property.borrow_mut()(value))
    {
        panic!("{failure}");
    }
}
