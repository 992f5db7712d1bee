//! Random programs behave alike on every tier. `HORNBOOK_PROGRAMS` sets how many are run.

use hornbook::Engine;

use crate::{output, tiers};

const GENERATOR: &str = include_str!("random_programs.pl");

#[test]
fn every_tier_gives_the_same_answers_errors_and_output() {
    let count = std::env::var("HORNBOOK_PROGRAMS").map_or(25, |count| count.parse().unwrap());
    let mut answers = 0;
    for seed in 0..count {
        let program = output(Engine::builder(), GENERATOR, &format!("write_program({seed})"));
        let run = |builder| {
            output(builder, &format!("{GENERATOR}{program}"), "observe, observe, observe")
        };
        let [(_, first), others @ ..] = tiers();
        let expected = run(first);
        answers += expected.matches(" .\n").count();
        for (tier, builder) in others {
            assert_eq!(run(builder), expected, "seed {seed}, {tier}:\n{program}");
        }
    }
    assert!(answers > count, "the programs hardly ever succeed");
}

#[test]
fn integer_arithmetic_agrees_with_evaluation_at_run_time() {
    let functions = ["+", "-", "*", "//", "mod", "rem", "div", "/\\", "\\/", "xor", "min", "max"];
    let values = "[0,1,-1,2,-2,3,7,-7,10,64,1000003,1152921504606846975,-1152921504606846976]";
    let mut program = format!(
        "value(X) :- member(X, {values}).
         agrees(Goal, X, Expression) :- catch(Goal, _, X = error), catch(Y is Expression, _, Y = error), X == Y.
         wrong(E) :- value(A), value(B), case(A, B, Goal, X, E), \\+ agrees(Goal, X, E).\n"
    );
    for (n, function) in functions.iter().enumerate() {
        for (m, right) in ["B", "7", "8", "1000003"].iter().enumerate() {
            let expression = format!("{function}(A, {right})");
            program += &format!("f{n}_{m}(A, B, X) :- X is {expression}, nonvar(B).\n");
            program += &format!("case(A, B, f{n}_{m}(A, B, X), X, {expression}).\n");
        }
    }
    let [tiers @ .., _collected] = tiers();
    for (tier, builder) in tiers {
        assert_eq!(output(builder, &program, "forall(wrong(E), writeq(E))"), "", "{tier}");
    }
}
