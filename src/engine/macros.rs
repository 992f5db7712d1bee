//! Macros, as typed calls.

use super::{Engine, Result};
use crate::learn::macros::Macro;

impl Engine {
    /// The macros that `learn_macro/1` and `learn_macros/1` have installed.
    ///
    /// ```
    /// let mut engine = hornbook::Engine::new();
    /// engine.load_text("twice(X, Y) :- Y is 2 * X.")?;
    /// assert!(engine.holds("learn_macro(twice(1, _)), twice(21, Y), Y == 42")?);
    /// assert_eq!(engine.macros()?[0].hits, 1);
    /// # Ok::<(), hornbook::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a limit of the engine is reached.
    pub fn macros(&mut self) -> Result<Vec<Macro>> {
        self.query("'$macro_summary'(Predicate, Tests, Hits, Saved)")?
            .map(|answer| {
                let answer = answer?;
                Ok(Macro {
                    predicate: answer.get("Predicate")?,
                    tests: answer.get("Tests")?,
                    hits: answer.get("Hits")?,
                    saved: answer.get("Saved")?,
                })
            })
            .collect()
    }
}
