use hornbook::{Engine, Layout, OutputBuffer, Term};

use crate::{FAMILY, answers, on_both_tiers};

#[test]
fn answers_come_in_order() {
    for mut engine in on_both_tiers(FAMILY) {
        assert_eq!(answers(&mut engine, "parent(tom, C)"), ["C = bob", "C = liz"]);
        assert_eq!(answers(&mut engine, "grandparent(tom, ann)."), ["true"]);
        assert!(answers(&mut engine, "parent(ann, _)").is_empty());
    }
}

#[test]
fn answers_are_found_only_when_asked_for() {
    let output = OutputBuffer::default();
    let mut engine = Engine::builder().output(output.clone()).build();
    let mut query = engine.query("between(1, inf, N), write(N)").unwrap();
    assert_eq!(output.take(), "");
    assert_eq!(query.nth(2).unwrap().unwrap().get::<u8>("N").unwrap(), 3);
    assert_eq!(output.take(), "123");
}

#[test]
fn a_dropped_query_runs_its_cleanup_and_leaves_the_engine_usable() {
    let output = OutputBuffer::default();
    let mut engine = Engine::builder().output(output.clone()).build();
    let goal = "setup_call_cleanup(true, member(X, [1, 2]), write(done))";
    assert!(engine.query(goal).unwrap().next().is_some());
    assert_eq!(output.take(), "done");
    assert_eq!(answers(&mut engine, "X is 1 + 1"), ["X = 2"]);
}

#[test]
fn a_forgotten_query_leaves_the_engine_usable() {
    let mut engine = Engine::new();
    let mut query = engine.query("member(X, [1, 2])").unwrap();
    assert!(query.next().is_some());
    std::mem::forget(query);
    assert_eq!(answers(&mut engine, "member(X, [a, b])"), ["X = a", "X = b"]);
}

#[test]
fn a_parameter_is_a_value_and_never_code() {
    let [mut engine, _] = on_both_tiers(FAMILY);
    for (name, expected) in [("tom", true), ("X", false), ("tom, _) ; (true", false)] {
        let query = engine.query("parent(P, _)").unwrap().bind("P", name).unwrap();
        assert_eq!(query.holds().unwrap(), expected, "{name}");
    }
    let error = engine.query("parent(P, _)").unwrap().bind("Q", 1).unwrap_err();
    assert_eq!(error.to_string(), "the goal has no variable `Q`");
}

#[test]
fn a_prepared_query_runs_many_times_and_on_any_engine() {
    let [mut first, mut second] = on_both_tiers(FAMILY);
    let older = first.prepare("parent(P, C), \\+ parent(C, _)").unwrap();
    second.load_text("parent(tom, sue).").unwrap();
    for (engine, expected) in [(&mut first, "liz"), (&mut second, "liz")] {
        for _ in 0..3 {
            let answer = engine.query(&older).unwrap().bind("P", "tom").unwrap().first().unwrap();
            assert_eq!(answer.unwrap().get::<String>("C").unwrap(), expected);
        }
    }
    drop(older);
    let newer = first.prepare("X = 1, Y = 2").unwrap();
    assert_eq!(first.query(&newer).unwrap().first().unwrap().unwrap().to_string(), "X = 1, Y = 2");
}

#[test]
fn a_term_is_a_goal() {
    let [mut engine, _] = on_both_tiers(FAMILY);
    let goal = Term::compound("parent", [Term::atom("bob"), Term::Var(usize::MAX)]);
    let answer = engine.query(&goal).unwrap().first().unwrap().unwrap();
    assert_eq!(answer.bindings().map(|(_, value)| value.to_string()).collect::<Vec<_>>(), ["ann"]);
}

#[test]
fn answers_show_aliases_constraints_and_cycles() {
    let mut engine = Engine::new();
    for (goal, shown) in [
        ("X = Y", "X = Y"),
        ("X = f(Y, _, Z, Z), _Hidden = 1", "X = f(Y, _, Z, Z)"),
        ("length(L, 1), M = L", "L = [_A], M = [_A]"),
        ("X = (a :- b, c), Y = 'A b', Z = \"s\"", "X = (a:-b, c), Y = 'A b', Z = \"s\""),
        ("dif(X, a)", "dif(X, a)"),
        ("X = f(X)", "X = f(X)"),
        ("_Y = [a|_Y], X = g(_Y)", "X = g([a|_Y]), _Y = [a|_Y]"),
    ] {
        assert_eq!(answers(&mut engine, goal), [shown], "{goal}");
    }
}

#[test]
fn a_query_formats_with_the_program_s_operators() {
    let [mut engine, _] = on_both_tiers(":- op(200, xfx, likes).");
    let mut query = engine.query("X = (ann likes tea), numlist(1, 9, Y)").unwrap();
    let answer = query.next().unwrap().unwrap();
    let text = query.format(&answer, Layout { multiline: true, max_depth: Some(4) });
    assert_eq!(text, "X = ann likes tea,\nY = [1, 2, 3|...]");
}

#[test]
fn facts_are_added_in_bulk() {
    for mut engine in on_both_tiers("") {
        engine.add_facts("square", (1..=10_000_i64).map(|n| (n, n * n))).unwrap();
        engine.add_facts("nobody", Vec::<String>::new()).unwrap();
        assert_eq!(answers(&mut engine, "square(N, 49)"), ["N = 7"]);
        assert!(!engine.holds("nobody(_)").unwrap());
        assert!(engine.holds("retract(square(1, 1))").unwrap());
        assert!(engine.add_facts("atom_length", [("a", 2)]).is_err());
    }
}

#[test]
fn engines_are_independent_and_move_between_threads() {
    let threads = (0..4_i64).map(|number| {
        let mut engine = Engine::new();
        engine.add_facts("own", [number]).unwrap();
        std::thread::spawn(move || answers(&mut engine, "own(N)"))
    });
    for (number, thread) in threads.collect::<Vec<_>>().into_iter().enumerate() {
        assert_eq!(thread.join().unwrap(), [format!("N = {number}")]);
    }
}
