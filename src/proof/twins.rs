//! Keeps the twins: the predicates that do as another does, and build its proof too.
//!
//! A twin is made when it is first called, so a program that asks for no proof pays nothing.

use rustc_hash::FxHashMap;

use super::call_library;
use crate::machine::{Machine, Placement, PredId, Source, builtins};
use crate::term::{Atom, Cell, Functor, Result};

builtins! {
    /// Twin calls the twin of Goal's predicate, with the Extra arguments.
    effect "$twin"(Goal, Extra, Twin) => twin;
}

/// How many arguments a twin has beyond its original's, when it is not traced.
const PROOF_ARGUMENTS: usize = 2;

#[derive(Default)]
struct Twins {
    /// The name of the twins of a name in a module.
    names: FxHashMap<(Atom, Functor), Atom>,
    originals: FxHashMap<Atom, (Atom, Functor)>,
    made: Vec<PredId>,
}

fn twin(m: &mut Machine, [goal, extra, twin]: [Cell; 3]) -> Result<bool> {
    let (module, goal) = m.strip_module(goal)?;
    let original = (module, m.callable_arg(goal)?);
    let home = m.atoms.intern("$twins");
    let name = match m.state.get::<Twins>().names.get(&original) {
        Some(&name) => name,
        None => name_twin(m, home, original),
    };
    let args = [m.heap.args(goal), &m.heap.list_items(extra)?].concat();
    let call = m.heap.compound(name, &args);
    let call = m.qualify(home, call);
    m.unify(twin, call)
}

fn name_twin(m: &mut Machine, home: Atom, original: (Atom, Functor)) -> Atom {
    let settings = m.module(home);
    (settings.parent, settings.is_library) = (None, true);
    settings.generator = Some(make);
    m.predicate(original.0, original.1);
    let number = m.state.get::<Twins>().names.len();
    let name = m.atoms.intern(&format!("{} {number}", m.atoms.text(original.1.name())));
    let twins = m.state.get::<Twins>();
    twins.names.insert(original, name);
    twins.originals.insert(name, original);
    name
}

/// Defines a predicate of the twins' module, if it is a twin.
fn make(m: &mut Machine, twin: PredId) -> Result<()> {
    let (home, own) = (m.db[twin].module, m.db[twin].functor);
    let Some(&(module, functor)) = m.state.get::<Twins>().originals.get(&own.name()) else {
        return Ok(());
    };
    let head = m.heap.fresh_compound(functor);
    let head = m.qualify(module, head);
    let is_traced = own.arity() > functor.arity() + PROOF_ARGUMENTS;
    let frame = if is_traced { m.heap.var() } else { m.atoms.intern("none").into() };
    let clauses = m.heap.var();
    m.outside_limits(|m| call_library(m, "$twin_clauses", &[head, frame, clauses]))?;
    for clause in m.heap.list_items(clauses)? {
        m.add_clause(home, clause, Placement::Last, Some(Source::default()))?;
    }
    m.state.get::<Twins>().made.push(twin);
    if let Some(original) = m.resolve(module, functor)?.filter(|&it| !m.db[it].is_dynamic()) {
        depend_on(m, original);
    }
    Ok(())
}

/// Has the twins made again if a predicate changes.
pub(super) fn depend_on(m: &mut Machine, pred: PredId) {
    m.watch(pred, forget_all);
}

fn forget_all(m: &mut Machine, _: PredId) -> Result<()> {
    std::mem::take(&mut m.state.get::<Twins>().made)
        .into_iter()
        .try_for_each(|twin| m.abolish(twin))
}
