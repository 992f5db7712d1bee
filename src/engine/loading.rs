//! Giving an engine its program: text, files, and facts from Rust.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use miette::Severity;

use super::streams::Shared;
use super::{Engine, Error, IntoArgs, IntoTerm, Result};
use crate::load::{self, Diagnostic};
use crate::machine::{Machine, Placement};
use crate::term::{self, Atom, Functor, Term};

pub(super) type Handler = Arc<dyn Fn(&Diagnostic) + Send + Sync>;

/// Holds the errors of the load that the host has asked for, while there is one.
#[derive(Clone, Default)]
pub(super) struct Collector {
    errors: Shared<Option<Vec<Diagnostic>>>,
    has_handler: bool,
}

impl Collector {
    pub fn install(
        m: &mut Machine,
        handler: Option<Handler>,
        mut fallback: Shared<dyn Write + Send>,
    ) -> Collector {
        let collector = Collector { has_handler: handler.is_some(), ..Collector::default() };
        let errors = collector.errors.clone();
        let sink = move |diagnostic: Diagnostic| {
            let mut errors = errors.lock();
            let errors = errors.as_mut().filter(|_| diagnostic.severity() == Severity::Error);
            match &handler {
                Some(handler) => handler(&diagnostic),
                // If the error stream fails, there is nowhere left to say so.
                None if errors.is_none() => _ = writeln!(fallback, "{diagnostic:#}"),
                None => {}
            }
            errors.into_iter().for_each(|errors| errors.push(diagnostic.clone()));
        };
        load::set_sink(m, Box::new(sink));
        collector
    }
}

impl Engine {
    /// Adds a program's text to what is loaded, and runs its directives.
    ///
    /// # Errors
    /// [`ErrorKind::Load`](super::ErrorKind::Load), with every error in the text. The rest of it
    /// is loaded all the same.
    pub fn load_text(&mut self, text: &str) -> Result<()> {
        self.load(|m| load::consult_text(m, "", text))
    }

    /// As [`Engine::load_text`], from a file, to whose name `.pl` may be added. Loading a file
    /// again replaces its clauses. This needs no permission, but the files that it loads do.
    pub fn load_file(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.load(|m| load::consult_file(m, path.as_ref()))
    }

    fn load(&mut self, consult: impl FnOnce(&mut Machine) -> term::Result<()>) -> Result<()> {
        let before = self.load_error_count();
        *self.load_errors.errors.lock() = Some(Vec::new());
        let outcome = self.run(consult);
        let errors = self.load_errors.errors.lock().take().unwrap_or_default();
        if outcome.is_ok() && self.load_error_count() > before {
            return Error::load(errors).map_or(Ok(()), Err);
        }
        // These are not returned, so they must be shown after all.
        if !self.load_errors.has_handler {
            errors.into_iter().for_each(|error| load::notify(&mut self.machine, error));
        }
        outcome
    }

    /// How many errors all loads have had, those that the program started included.
    pub fn load_error_count(&mut self) -> usize {
        load::error_count(&mut self.machine)
    }

    /// Takes the goal of `:- initialization(Goal, main)`, which it is for the host to run.
    pub fn take_main_goal(&mut self) -> Option<Term> {
        load::take_main_goal(&mut self.machine)
    }

    /// Adds a fact of the dynamic predicate `name` for each row: a tuple, or a single value.
    /// The predicate exists afterwards even if there are no rows.
    ///
    /// # Errors
    /// As for [`Engine::add_clauses`].
    pub fn add_facts<R: IntoArgs>(
        &mut self,
        name: &str,
        rows: impl IntoIterator<Item = R>,
    ) -> Result<()> {
        self.run(|m| {
            let functor = Functor::new(m.atoms.intern(name), R::ARITY);
            let predicate = m.predicate_to_change(Atom::USER, functor)?;
            m.make_dynamic(predicate)
        })?;
        let name: Arc<str> = name.into();
        self.assert(rows.into_iter().map(|row| Ok(Term::compound(name.clone(), row.into_args()?))))
    }

    /// Adds clauses as `assertz/1` does: terms, learned rules, or structs in [`Serde`](super::Serde).
    ///
    /// # Errors
    /// If a predicate is static or memory runs out. The clauses before that one stay.
    pub fn add_clauses(&mut self, clauses: impl IntoIterator<Item: IntoTerm>) -> Result<()> {
        self.assert(clauses.into_iter().map(IntoTerm::into_term))
    }

    fn assert(&mut self, clauses: impl Iterator<Item = Result<Term>>) -> Result<()> {
        self.run(|m| {
            for clause in clauses {
                let clause = match clause {
                    Ok(clause) => clause,
                    Err(error) => return Ok(Err(error)),
                };
                m.check_interrupt()?;
                m.reserve(0)?;
                let top = m.heap.top();
                let clause = m.heap.import(&mut m.atoms, &clause);
                m.add_clause(Atom::USER, clause, Placement::Last, None)?;
                m.heap.truncate(top);
            }
            Ok(Ok(()))
        })?
    }
}
