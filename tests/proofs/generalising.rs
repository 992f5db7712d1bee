//! How learned rules read.

use hornbook::Term;

use crate::Program;

#[track_caller]
fn learns(program: &str, goal: &str, rule: &str) {
    assert_eq!(Program::new(program).rule(goal), rule);
}

#[test]
fn always_true_leaves_are_dropped() {
    learns(
        "p(X, Y) :- N is 1 + 1, N > 0, atom(a), q(X), q(X), Y = N. q(a).",
        "p(a, _)",
        "p(X, 2) :- q(X).",
    );
    learns("operational(law(_, _)). law(1*U, U). p(X) :- law(1*X, X).", "p(a)", "p(_).");
}

#[test]
fn operational_may_be_conditional() {
    let program = "operational(size(X, _)) :- atom(X).
                   size(X, 1) :- atom(X).
                   size(A+B, N) :- size(A, I), size(B, J), N is I + J.
                   total(X, N) :- size(X, N).";
    learns(program, "total(a+b, _)", "total(A+B, N) :- size(A, I), size(B, J), N is I+J.");
}

#[test]
fn a_guard_stands_only_for_a_cut_that_could_be_reached() {
    let program = "sign(N, S) :- N < 0, !, S = minus. sign(_, plus).
                   kind([], K) :- !, K = empty. kind([_|_], list).
                   boxed(X, K) :- kind([X], K).";
    learns(program, "sign(3, _)", "sign(N, plus) :- N>=0.");
    learns(program, "sign(-3, _)", "sign(N, minus) :- N<0.");
    learns(program, "boxed(1, _)", "boxed(_, list).");
    learns(program, "kind([1], _)", "kind(A, K) :- nonvar(A), A=[_|_], K=list.");
}

#[test]
fn goals_before_a_cut_are_unfolded_when_earlier_alternatives_are_ruled_out() {
    let program = "first(X, C) :- class(X, C), !. class(X, low) :- X < 5. class(X, high) :- X > 2.";
    learns(program, "first(1, _)", "first(X, low) :- X<5.");
    learns(program, "first(7, _)", "first(X, C) :- \\+ ( C=low, X<5 ), C=high, X>2.");
}

#[test]
fn library_goals_stay_and_private_ones_are_qualified() {
    learns("p(X, L) :- member(X, L).", "p(1, [1])", "p(X, L) :- member(X, L).");
    learns("m:q(1). m:(r(X) :- q(X)). p(X) :- m:r(X).", "p(1)", "p(X) :- m:q(X).");
}

#[test]
fn where_there_is_no_sound_rule_it_says_why() {
    let mut program = Program::new(
        ":- dynamic seen/1.
         visit(X) :- assertz(seen(X)), fail.
         visit(X) :- seen(X).
         :- table least(min).
         least(2). least(1).
         ordered(X, Y) :- X @< Y ; Y @< X.",
    );
    assert!(program.rule("visit(a)").contains("earlier clause of visit/1 has a side effect"));
    assert!(program.rule("least(_)").contains("keeps only some of the answers"));
    assert!(program.rule("atom(a)").contains("nothing to unfold"));
    assert!(program.rule("seen(_), seen(_)").contains("one predicate"));
    assert!(program.rule("ordered(_, _)").contains("order of two unbound variables"));
    program.fails("ebl(visit(b), _)");
}

#[test]
fn covering_skips_drops_and_reports() {
    let mut program = Program::new(
        "flies(X) :- bird(X), small(X).
         flies(X) :- bird(X).
         flies(X) :- plane(X).
         bird(wren). bird(robin). bird(eagle). bird(emu). small(wren). small(robin). plane(jet).",
    );
    let examples = |names: &[&str]| {
        Vec::from_iter(names.iter().map(|&it| Term::compound("flies", [Term::atom(it)])))
    };
    let positives = examples(&["wren", "robin", "eagle", "jet", "bat"]);
    let cover = program.engine.ebl_cover(&positives, &examples(&["emu", "cow"])).unwrap();
    let rules = Vec::from_iter(cover.rules.iter().map(|it| (it.rule.to_string(), it.covered)));
    assert_eq!(
        rules,
        [("flies(X) :-\n    bird(X).\n".into(), 3), ("flies(X) :-\n    plane(X).\n".into(), 1)]
    );
    assert_eq!(
        (cover.skipped, cover.unexplained, cover.wrongly_proved),
        (1, examples(&["bat"]), examples(&["emu"]))
    );
    program.holds("ebl_cover([flies(jet), flies(bat)], [], [(flies(_) :- plane(_))], [unexplained(flies(bat))])");
}
