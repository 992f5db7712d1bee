//! Predicates that the host defines in Rust.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::query::close_forgotten;
use super::{Engine, Error, FromArgs, IntoArgs, IntoGoal, Query, Result};
use crate::machine::{Attempt, Machine};
use crate::term::{self, Atom, Cell, Functor, Term};

/// The engine, as a closure that it has called sees it. The caller's limits still apply.
pub struct Caller<'m> {
    machine: &'m mut Machine,
    depth: usize,
}

impl Caller<'_> {
    /// As [`Engine::query`].
    pub fn query(&mut self, goal: impl IntoGoal) -> Result<Query<'_>> {
        close_forgotten(self.machine, self.depth);
        Query::new(self.machine, goal)
    }

    /// As [`Engine::holds`].
    pub fn holds(&mut self, goal: impl IntoGoal) -> Result<bool> {
        self.query(goal)?.holds()
    }
}

impl Engine {
    /// Defines a predicate by a closure, in place of any that has that name and arity.
    ///
    /// The closure takes the predicate's first arguments, and gives the solutions, which are
    /// unified with the rest. Give an `Option` for at most one solution. Any other iterator is
    /// read as Prolog backtracks, so it may be endless. An error or a panic is thrown in Prolog.
    ///
    /// ```
    /// # let mut engine = hornbook::Engine::new();
    /// engine.define("add", |_, (a, b): (i64, i64)| Ok(a.checked_add(b)))?;
    /// engine.define("even", |_, n: i64| Ok((n % 2 == 0).then_some(())))?;
    /// engine.define("from", |_, n: u32| Ok(n..))?;
    /// assert!(engine.holds("from(1, N), even(N), add(N, N, 8)")?);
    /// # Ok::<(), hornbook::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the predicate is one of the ISO core.
    pub fn define<In, Solutions>(
        &mut self,
        name: &str,
        closure: impl Fn(&mut Caller, In) -> Result<Solutions> + Send + Sync + 'static,
    ) -> Result<()>
    where
        In: FromArgs,
        Solutions: IntoIterator<Item: IntoArgs, IntoIter: Send + 'static>,
    {
        let (inputs, arity) = (In::ARITY, In::ARITY + Solutions::Item::ARITY);
        let foreign = move |m: &mut Machine, args: &[Cell]| {
            let (values, mut variables) = export(m, &args[..inputs])?;
            let args = args.to_vec();
            let mut solutions = guarded(m, |caller| {
                closure(caller, In::from_args(&values)?).map(IntoIterator::into_iter)
            })?;
            let is_deterministic = solutions.size_hint().1.is_some_and(|most| most <= 1);
            let mut attempt = move |m: &mut Machine, args: &[Cell]| {
                // The collector may have moved the variables since the last attempt.
                if !is_deterministic && !variables.is_empty() {
                    variables = export(m, &args[..inputs])?.1;
                }
                let next = guarded(m, |_| solutions.next().map(IntoArgs::into_args).transpose())?;
                let is_last = next.is_none() || solutions.size_hint().1 == Some(0);
                let succeeded =
                    next.is_some_and(|values| unify(m, &args[inputs..], values, variables.clone()));
                Ok(Attempt { succeeded, is_last })
            };
            if is_deterministic {
                Ok(attempt(m, &args)?.succeeded)
            } else {
                m.choose_by(arity, attempt)
            }
        };
        self.run(|m| {
            let functor = Functor::new(m.atoms.intern(name), arity);
            m.define_foreign(Atom::USER, functor, Arc::new(foreign))
        })
    }
}

/// The cell of each variable, by its number.
type Variables = FxHashMap<usize, Cell>;

fn export(m: &Machine, args: &[Cell]) -> term::Result<(Vec<Term>, Variables)> {
    let mut variables = IndexSet::default();
    let values = args.iter().map(|&arg| m.heap.export_with(&m.atoms, arg, &mut variables));
    Ok((values.collect::<term::Result<_>>()?, variables.into_iter().enumerate().collect()))
}

fn unify(m: &mut Machine, args: &[Cell], values: Vec<Term>, mut variables: Variables) -> bool {
    args.iter().zip(values).all(|(&arg, value)| {
        let value = m.heap.import_with(&mut m.atoms, &value, &mut variables);
        m.heap.unify(arg, value)
    })
}

/// Runs the host's code, so that neither a panic nor a leaked query reaches the machine.
fn guarded<T>(m: &mut Machine, host: impl FnOnce(&mut Caller) -> Result<T>) -> term::Result<T> {
    let depth = m.depth();
    let outcome = catch_unwind(AssertUnwindSafe(|| host(&mut Caller { machine: m, depth })));
    close_forgotten(m, depth);
    let outcome = outcome.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Error::new(format!("panic: {}", text.unwrap_or("no message"))))
    });
    outcome.map_err(|error| error.into_machine(m))
}
