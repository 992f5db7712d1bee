//! A goal on its way through its answers.

use std::sync::atomic::Ordering;

use super::goal::{self, Built};
use super::{Answer, Error, ErrorKind, IntoGoal, IntoTerm, Layout, Result, finish};
use crate::machine::{self, Machine};
use crate::syntax::Syntax;
use crate::term::{self, Atom, Cell};

/// An iterator over the answers to a goal, each found only when it is asked for.
///
/// It ends after an error. Dropping it early runs the goal's cleanup handlers.
#[must_use = "a query does nothing until an answer is asked for"]
pub struct Query<'e> {
    machine: &'e mut Machine,
    built: Built,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Ready,
    Answered { may_have_more: bool },
    Closed,
}

/// The runs of the open queries. The machine keeps them so that a leaked query can be closed.
#[derive(Default)]
struct OpenRuns(Vec<(usize, machine::Query)>);

/// Closes the queries that were opened above a depth.
pub(super) fn close_forgotten(m: &mut Machine, depth: usize) {
    while m.depth() > depth
        && let Some((_, run)) = m.state.get::<OpenRuns>().0.pop_if(|(at, _)| *at > depth)
    {
        m.close(run);
    }
}

impl<'e> Query<'e> {
    pub(super) fn new(machine: &'e mut Machine, goal: impl IntoGoal) -> Result<Query<'e>> {
        let mut built = goal::build(machine, goal.form())?;
        if machine.context() != Atom::USER {
            built.goal = machine.heap.compound(Atom::COLON, &[Cell::atom(Atom::USER), built.goal]);
        }
        Ok(Query { machine, built, stage: Stage::Ready })
    }

    /// Gives a variable of the goal its value, before the first answer is asked for.
    ///
    /// The value is never read as Prolog text, so it is safe to pass what a stranger typed.
    pub fn bind(self, name: &str, value: impl IntoTerm) -> Result<Query<'e>> {
        let m = &mut *self.machine;
        let variable =
            m.heap.deref(self.built.variables[super::answer::place(&self.built.names, name)?]);
        if self.stage != Stage::Ready || !variable.is_var() {
            return Err(Error::new(format!(
                "`{name}` can be bound only once, before the query runs"
            )));
        }
        let value = m.heap.import(&mut m.atoms, &value.into_term()?);
        m.heap.unify(variable, value);
        Ok(self)
    }

    /// The first answer, if there is one.
    pub fn first(mut self) -> Result<Option<Answer>> {
        self.advance(Answer::read, true)
    }

    /// Whether there is an answer. This copies none of it.
    pub fn holds(mut self) -> Result<bool> {
        Ok(self.advance(|_, _| Ok(()), true)?.is_some())
    }

    /// False once it is certain that no answer is left.
    pub fn may_have_more(&self) -> bool {
        matches!(self.stage, Stage::Ready | Stage::Answered { may_have_more: true })
    }

    /// An answer as the REPL shows it, with the program's operators.
    pub fn format(&mut self, answer: &Answer, layout: Layout) -> String {
        answer.text(self.machine.state.get::<Syntax>(), layout)
    }

    fn advance<T>(
        &mut self,
        read: fn(&mut Machine, &Built) -> term::Result<T>,
        is_last_wanted: bool,
    ) -> Result<Option<T>> {
        let m = &mut *self.machine;
        let run = match std::mem::replace(&mut self.stage, Stage::Closed) {
            Stage::Closed => return Ok(None),
            Stage::Ready => {
                m.open(self.built.goal).map_err(|error| Error::from_machine(m, &error))?
            }
            Stage::Answered { .. } => m.state.get::<OpenRuns>().0.pop().expect("an open run").1,
        };
        let found = m.check_interrupt().and_then(|()| m.next(&run));
        // A built-in that was cut short while it waited for input may have failed or answered.
        let found = if m.interrupt.load(Ordering::Relaxed) {
            m.check_interrupt().and(found)
        } else {
            found
        };
        let outcome = found.and_then(|found| found.then(|| read(m, &self.built)).transpose());
        let outcome = match outcome {
            Ok(Some(answer)) if !is_last_wanted => {
                self.stage = Stage::Answered { may_have_more: m.has_choices(&run) };
                let depth = m.depth();
                m.state.get::<OpenRuns>().0.push((depth, run));
                Ok(Some(answer))
            }
            // Unlike closing, this keeps what an error refers to, and tells of a cleanup's error.
            _ => {
                let cleaned = m.commit(run);
                outcome.and_then(|answer| cleaned.map(|()| answer))
            }
        };
        finish(m, outcome).inspect_err(|error| {
            // A closure that ignores the error must not undo the cancellation.
            if error.kind() == ErrorKind::Cancelled && m.depth() > 0 {
                m.interrupt.store(true, Ordering::Relaxed);
            }
        })
    }
}

impl Iterator for Query<'_> {
    type Item = Result<Answer>;

    fn next(&mut self) -> Option<Result<Answer>> {
        self.advance(Answer::read, false).transpose()
    }
}

impl Drop for Query<'_> {
    fn drop(&mut self) {
        if let Stage::Answered { .. } = self.stage {
            close_forgotten(self.machine, self.machine.depth() - 1);
            // A stream that has failed says so again at the next call.
            _ = finish(self.machine, Ok(()));
        }
    }
}

impl std::fmt::Debug for Query<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = out.debug_struct("Query");
        fields.field("variables", &self.built.names).field("stage", &self.stage).finish()
    }
}
