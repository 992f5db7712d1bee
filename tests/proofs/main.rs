//! Proofs, their checks and their explanations, and the rules that are learned from them.

#[cfg(feature = "cli")]
mod commands;
mod explaining;
mod generalising;
mod recording;
mod soundness;
mod theories;

use hornbook::learn::ebl::Outcome;
use hornbook::proof::Options;
use hornbook::{Engine, OutputBuffer};

/// An engine with a program, whose warnings are dropped.
struct Program {
    engine: Engine,
    output: OutputBuffer,
}

impl Program {
    fn new(text: &str) -> Program {
        let output = OutputBuffer::default();
        let builder = Engine::builder().output(output.clone()).error_output(std::io::sink());
        let mut engine = builder.on_diagnostic(|_| ()).build();
        engine.load_text(text).unwrap();
        Program { engine, output }
    }

    fn from_file(path: impl AsRef<std::path::Path>) -> Program {
        Program::new(&std::fs::read_to_string(path).unwrap())
    }

    #[track_caller]
    fn holds(&mut self, goal: &str) -> &mut Program {
        assert!(self.engine.holds(goal).unwrap(), "{goal} fails");
        self
    }

    #[track_caller]
    fn fails(&mut self, goal: &str) -> &mut Program {
        assert!(!self.engine.holds(goal).unwrap(), "{goal} holds");
        self
    }

    /// The rule on one line, or the reason why there is none.
    fn rule(&mut self, goal: &str) -> String {
        match self.engine.ebl(goal, &Options::default()).unwrap().outcome {
            Outcome::Learned(it) => {
                Vec::from_iter(it.rule.to_string().split_whitespace()).join(" ")
            }
            Outcome::Declined { reason } => reason,
            Outcome::Unexplained => panic!("{goal} has no proof"),
        }
    }

    /// The goals of the explanation, each after a dot for each level.
    fn outline(&mut self, goal: &str) -> Vec<String> {
        let steps = self.engine.explain(goal, &Options::default()).unwrap().tree.steps;
        steps.iter().map(|step| ".".repeat(step.depth) + &step.goal).collect()
    }
}
