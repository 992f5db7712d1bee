//! Learning clauses from examples.

use std::path::Path;

use super::{Engine, Error, Result};
use crate::learn::ilp::{self, Failure, Induced, Options};
use crate::load::Diagnostic;
use crate::machine::Machine;
use crate::term::Atom;

impl Engine {
    /// Learns clauses from the loaded program: its `modeh/2` and `modeb/2` declarations, its
    /// `pos/1` and `neg/1` examples, and the rest as background. The program is left as it was.
    ///
    /// Cancelling the engine ends the search with the best clauses so far.
    ///
    /// ```
    /// use hornbook::learn::ilp::Options;
    ///
    /// let mut engine = hornbook::Engine::new();
    /// engine.load_text(
    ///     ":- modeh(1, flies(+bird)), modeb(1, light(+bird)).
    ///      light(wren). light(tit).
    ///      pos(flies(wren)). pos(flies(tit)). neg(flies(emu)).",
    /// )?;
    /// let induced = engine.induce(&Options::default())?;
    /// assert_eq!(induced.rules[0].clause, "flies(X) :- light(X)".parse()?);
    /// assert!(induced.stop.is_proved());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no head mode, an example is not ground, or the options do not fit the task.
    pub fn induce(&mut self, options: &Options) -> Result<Induced> {
        self.learn_clauses(|m| {
            ilp::loaded_task(m, Atom::USER, options)
                .and_then(|task| ilp::induce(m, Atom::USER, task, options))
        })
    }

    /// Loads a task and learns from it. `path` is a `.pl` file, an Aleph stem or `.b` file, or a
    /// Popper folder. The task's background stays loaded.
    ///
    /// # Errors
    /// As [`Engine::induce`], and if a file of the task is missing or has errors.
    pub fn induce_task(&mut self, path: impl AsRef<Path>, options: &Options) -> Result<Induced> {
        self.learn_clauses(|m| {
            ilp::read_task(m, path.as_ref(), options)
                .and_then(|task| ilp::induce(m, Atom::USER, task, options))
        })
    }

    fn learn_clauses(
        &mut self,
        learn: impl FnOnce(&mut Machine) -> std::result::Result<Induced, Failure>,
    ) -> Result<Induced> {
        self.run(|m| match learn(m) {
            Ok(induced) => Ok(Ok(induced)),
            Err(Failure::Task(message)) => Ok(Err(Error::other(Diagnostic::error(message)))),
            Err(Failure::Machine(error)) => Err(error),
        })?
    }
}
