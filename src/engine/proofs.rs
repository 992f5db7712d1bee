//! Proofs and explanation-based learning, as typed calls.

use super::{Engine, IntoGoal, Result, goal};
use crate::learn::ebl::{self, Cover, Lesson};
use crate::machine::Machine;
use crate::proof::{self, Explanation, Options, Request};
use crate::term::{self, Term};

impl Engine {
    /// Runs a goal to its first answer, and gives its proof, or the reasons why it fails.
    ///
    /// ```
    /// use hornbook::{Engine, proof::Options};
    ///
    /// let mut engine = Engine::new();
    /// engine.load_text("mortal(X) :- human(X). human(socrates).")?;
    /// let explanation = engine.explain("mortal(Who)", &Options::default())?;
    /// assert_eq!(explanation.tree.steps[1].goal, "human(socrates)");
    /// # Ok::<(), hornbook::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the goal cannot be read, or throws.
    pub fn explain(&mut self, goal: impl IntoGoal, options: &Options) -> Result<Explanation> {
        self.run_request(&goal, options, |m, request| Ok(proof::explain(m, request)?.0))
    }

    /// Explains a goal, and generalises its proof into a rule. The program is left as it is.
    ///
    /// # Errors
    /// If the goal cannot be read, or throws.
    pub fn ebl(&mut self, goal: impl IntoGoal, options: &Options) -> Result<Lesson> {
        self.run_request(&goal, options, ebl::learn)
    }

    /// Learns rules that cover the positive examples, and tries the program on the negative ones.
    ///
    /// # Errors
    /// If an example throws.
    pub fn ebl_cover(&mut self, positives: &[Term], negatives: &[Term]) -> Result<Cover> {
        self.run(|m| ebl::cover(m, positives, negatives))
    }

    fn run_request<T>(
        &mut self,
        goal: &impl IntoGoal,
        options: &Options,
        work: impl FnOnce(&mut Machine, Request) -> term::Result<T>,
    ) -> Result<T> {
        self.begin();
        let goal::Built { goal, names, variables } = goal::build(&mut self.machine, goal.form())?;
        let names = variables.into_iter().zip(names.iter().cloned()).collect();
        let outcome = work(&mut self.machine, Request { goal, names, options });
        super::finish(&mut self.machine, outcome)
    }
}
