//! What the learner says about a faulty task.

use hornbook::learn::ilp::Options;

use crate::{assert_note, clauses, engine, learn, learn_files};

const TASK: &str =
    ":- modeh(1, p(+x)). small(1). small(2). pos(p(1)). pos(p(2)). neg(p(3)). neg(p(4)).\n";

#[test]
fn it_says_why_nothing_was_learned() {
    for (rest, note) in [
        (":- modeb(1, smal(+x)).", "not defined: smal/1 (did you mean small/1?)"),
        (":- modeb(1, big(+x)). :- dynamic(big/1).", "without clauses: big/1"),
        (":- modeb(1, small(+y)).", "small/1 needs a value of type y, which nothing produces"),
        (":- modeb(1, small(+x)). :- set(clauselength, 1).", "within the bounds (0 body literals"),
        ("neg(p(1)).", "p(1) is both a positive and a negative example"),
        ("pos(q(1)).", "such as q(1), match no head declaration"),
    ] {
        let induced = learn(&format!("{TASK}{rest}"));
        assert!(induced.rules.is_empty(), "{rest}\n{induced}");
        assert_note(&induced, note);
    }
}

#[test]
fn background_that_loops_or_throws_is_cut_off_and_reported() {
    let induced = learn(&format!(
        "{TASK}:- modeb(1, spin(+x)), modeb(1, broken(+x)), modeb(*, count(+x, -n)), modeb(1, small(+x)).
         spin(X) :- spin(X).
         broken(X) :- X > one.
         count(X, N) :- between(X, inf, N)."
    ));
    assert_eq!(clauses(&induced), ["p(A):-small(A)."]);
    assert_note(&induced, "spin(1) did not end within its budget");
    assert_note(&induced, "broken(1) raised an error");
    assert_note(&induced, "count(1,");
    assert!(!induced.stop.is_proved());
}

#[test]
fn faulty_tasks_are_errors() {
    let error =
        |program: &str, options: Options| engine(program).induce(&options).unwrap_err().to_string();
    assert!(error("pos(p(1)).", Options::default()).contains("no modeh/2"));
    assert!(error(&format!("{TASK}pos(p(_))."), Options::default()).contains("ground"));
    assert!(error(TASK, Options { folds: Some(9), ..Options::default() }).contains('9'));
    assert!(
        error(TASK, Options { folds: Some(2), fold: Some(3), ..Options::default() })
            .contains("from 1 to")
    );
    assert!(
        error(TASK, Options { relevant: vec!["tiny".into()], ..Options::default() })
            .contains("tiny")
    );
    assert!(
        learn_files(&[], "absent.pl", &Options::default())
            .unwrap_err()
            .to_string()
            .contains("absent.pl")
    );
    for faulty in ["p(.", ":- modeb(0, p(+x)).", ":- modeb(1, p(X, X)).", ":- set(minacc, 2)."] {
        assert!(
            learn_files(&[("t.pl", &format!("{TASK}{faulty}"))], "t.pl", &Options::default())
                .is_err(),
            "{faulty}"
        );
    }
}
