use std::sync::mpsc;

use hornbook::{Engine, ErrorKind, OutputBuffer};
use miette::Diagnostic;
use proptest::test_runner::{Config, RngSeed};

use crate::{FAMILY, answers, on_both_tiers};

#[test]
fn a_load_reports_every_error_and_keeps_the_rest() {
    let mut engine = Engine::new();
    let error = engine.load_text("a(1).\na(2 3).\na(4).\nb :- .\n").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Load);
    let lines: Vec<_> = error.diagnostics().iter().map(|found| found.line()).collect();
    assert_eq!(lines, [Some(2), Some(4)]);
    assert!(error.labels().is_some() && error.related().is_some_and(|rest| rest.count() == 1));
    assert_eq!(answers(&mut engine, "a(X)"), ["X = 1", "X = 4"]);
}

#[test]
fn warnings_go_to_the_handler_or_the_error_stream() {
    let (sender, received) = mpsc::channel();
    let handler = move |found: &hornbook::Diagnostic| sender.send(found.to_string()).unwrap();
    Engine::builder().on_diagnostic(handler).build().load_text("p(Lonely).").unwrap();
    assert!(received.try_recv().unwrap().contains("Lonely"));

    let errors = OutputBuffer::default();
    Engine::builder().error_output(errors.clone()).build().load_text("p(Lonely).").unwrap();
    assert!(errors.take().contains("Lonely"));
}

#[test]
fn an_uncaught_error_has_its_ball_and_the_calling_clause() {
    for mut engine in on_both_tiers("ok.\nsize(X, N) :-\n    atom_length(X, N), ok.") {
        let error = engine.holds("size(f(x), _)").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Exception);
        assert_eq!(error.exception().unwrap().args()[0].name(), Some("type_error"));
        assert_eq!(error.diagnostics()[0].line(), Some(2));
    }
}

#[test]
fn an_unknown_predicate_suggests_near_names_and_arities() {
    let [mut engine, _] = on_both_tiers(FAMILY);
    for goal in ["parnet(tom, X)", "parent(tom)"] {
        let help = engine.holds(goal).unwrap_err().help().unwrap().to_string();
        assert!(help.contains("parent/2"), "{help}");
    }
}

#[test]
fn a_goal_that_cannot_be_read_says_where() {
    let error = Engine::new().holds("member(X [1])").unwrap_err();
    assert_eq!((error.kind(), error.diagnostics()[0].column()), (ErrorKind::Syntax, Some(10)));
}

proptest::proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_breaks_the_engine(text in r#"([aXé_1'"`\\()\[\]{},|!;. \n%]|:-|-->|0'|/\*|\\\+|=){0,12}"#) {
        let mut engine = Engine::builder().error_output(std::io::sink()).build();
        let _ = engine.holds(&text).map_err(|error| error.to_string());
        let _ = engine.load_text(&text).map_err(|error| error.to_string());
        assert_eq!(answers(&mut engine, "atom_length(abc, N)"), ["N = 3"]);
    }
}
