//! Each theory in `programs/` teaches what its header says.

use hornbook::learn::ebl::Outcome;
use hornbook::proof::Options;

use crate::Program;

fn theory(name: &str) -> Program {
    Program::from_file(format!("programs/{name}.pl"))
}

impl Program {
    /// Whether the rule from an example proves a goal.
    fn carries_over(&mut self, example: &str, goal: &str) -> bool {
        self.engine
            .holds(format!("once(ebl({example}, Rule)), Rule = ({goal} :- Body), Body"))
            .unwrap()
    }
}

#[test]
fn safe_to_stack_ignores_colour_and_owner() {
    let (mut program, example) = (theory("safe_to_stack"), "safe_to_stack(box1, table1)");
    assert_eq!(
        program.rule(example),
        "safe_to_stack(Top, Base) :- volume(Top, Volume), density(Top, Density), \
         TopWeight is Volume*Density, isa(Base, endtable), \\+ volume(Base, _), TopWeight<5."
    );
    assert!(program.carries_over(example, "safe_to_stack(box2, table2)"));
    assert!(!program.carries_over(example, "safe_to_stack(anvil, table2)"));
    let Outcome::Learned(it) = program.engine.ebl(example, &Options::default()).unwrap().outcome
    else {
        panic!("no rule")
    };
    let [used, unused] = [it.used_facts, it.unused_facts]
        .map(|facts| Vec::from_iter(facts.iter().map(|it| it.to_string())));
    assert_eq!(used, ["volume(box1,2)", "density(box1,1)", "isa(table1,endtable)"]);
    assert!(
        unused.contains(&"colour(box1,red)".into()) && unused.contains(&"owner(table1,bob)".into())
    );
}

#[test]
fn simplification_holds_for_any_unknown() {
    assert_eq!(
        theory("simplify").rule("simplify(1*(0+x), W)"),
        "simplify(1*(0+Z), Z) :- arithmetic_unknown(Z)."
    );
}

#[test]
fn a_cup_is_known_by_what_can_be_seen() {
    let mut program = theory("cup");
    let rule = program.rule("cup(mug)");
    assert!(
        rule.contains("shape(Handle, handle)") && !rule.contains("mug") && !rule.contains("stable")
    );
    assert!(!program.carries_over("cup(mug)", "cup(sieve)"));
}

#[test]
fn the_derivative_of_a_square_takes_one_step_in_place_of_a_search() {
    let (mut program, example) = (theory("differentiate"), "derivative(x^2, x, D)");
    let explanation = program.engine.explain(example, &Options::default()).unwrap();
    assert!(explanation.dead_ends > 100.max(2 * explanation.proof_steps as u64));
    assert_eq!(program.rule(example), "derivative(U^2, U, 2*U) :- unknown(U).");
}

#[test]
fn a_fork_is_found_on_other_squares_and_for_the_other_side() {
    let (mut program, example) = (theory("knight_fork"), "fork(game1, white, _, _)");
    let rule = program.rule(example);
    assert!(["knight", "king", "queen"].iter().all(|piece| rule.contains(piece)), "{rule}");
    assert!(!["colour", "pawn", "bishop", "white", "game1"].iter().any(|word| rule.contains(word)));
    assert!(program.carries_over(example, "fork(game2, black, 4/4, 3/2)"));
}

#[test]
fn a_plan_becomes_an_operator_for_other_blocks() {
    assert!(theory("blocks").carries_over(
        "plan([[c, a], [b], []], [[], [a, b], [c]], _)",
        "plan([[a, b, c], [], [d]], [[c], [b], [a, d]], [move(a, left, right), move(b, left, middle)])"
    ));
}

#[test]
fn a_parse_becomes_a_template_that_keeps_agreement() {
    let (mut program, example) =
        (theory("grammar"), "phrase(sentence(_), [the, dog, chases, two, cats])");
    assert!(program.carries_over(example, "sentence(_, [two, cats, chase, a, dog], [])"));
    assert!(!program.carries_over(example, "sentence(_, [two, cats, chases, a, dog], [])"));
}
