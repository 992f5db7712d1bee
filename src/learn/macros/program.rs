//! Reads the program for a trace, watches what was read, and installs a tree's code.

use rustc_hash::FxHashMap;

use super::account::account;
use crate::machine::{
    ClauseKind, Definition, Kind, Machine, Placement, PredId, Source, Visit, builtins,
};
use crate::term::{Atom, Cell, Error, Functor, Result};

builtins! {
    /// Goal calls a predicate of the module Owner, which a trace treats as this Kind.
    effect "$macro_kind"(Goal, Owner, Kind) => kind;
    /// As clause/2, for any predicate that has clauses.
    control "$macro_clause"(Head, Body) => |m, [head, body]| {
        let (pred, head) = (defined(m, head)?, m.strip_module(head)?.1);
        m.tail_scan(pred, Visit::Inspect, head, body, None)
    };
    /// Tree goes stale when Goal's predicate changes its `clauses`, or only its `declaration`.
    effect "$macro_depends"(Tree, Goal, On) => depend;
    /// Sends the calls of Goal's predicate to Wrapper, and makes Original a name for its clauses.
    effect "$macro_wrap"(Goal, Wrapper, Original) => wrap;
    /// Undoes that, if Wrapper still takes the calls.
    effect "$macro_unwrap"(Goal, Wrapper) => unwrap;
    /// Replaces the clauses of Head's predicate, in the module of the macros' code.
    effect "$macro_define"(Head, Clauses) => define;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reliance {
    StaticClauses,
    DynamicClauses,
    /// Its clauses are looked up afresh, so it need only stay dynamic.
    Declaration,
}

/// The trees, by their numbers, that rely on each predicate.
#[derive(Default)]
struct Dependants(FxHashMap<PredId, Vec<(i64, Reliance)>>);

/// The predicate that has a goal's name in its module, whatever that stands for.
fn named(m: &mut Machine, goal: Cell) -> Result<PredId> {
    let (module, goal) = m.strip_module(goal)?;
    Ok(m.predicate(module, m.callable_arg(goal)?))
}

fn resolve(m: &mut Machine, goal: Cell) -> Result<Option<PredId>> {
    let name = named(m, goal)?;
    m.resolve(m.db[name].module, m.db[name].functor)
}

fn defined(m: &mut Machine, goal: Cell) -> Result<PredId> {
    resolve(m, goal)?.ok_or_else(|| Error::existence("procedure", goal))
}

fn kind_name(m: &Machine, pred: PredId) -> &'static str {
    let predicate = &m.db[pred];
    match predicate.definition {
        Definition::Builtin(builtin) => match builtin.kind {
            Kind::Pure => "pure",
            Kind::Search => "search",
            Kind::Effect | Kind::Control => "impure",
        },
        Definition::Foreign(_) => "foreign",
        _ if predicate.properties.tabled => "tabled",
        _ if predicate.clauses().any(|it| it.kind == ClauseKind::SingleSided) => "single_sided",
        _ if predicate.is_dynamic() => "dynamic",
        _ => "static",
    }
}

fn kind(m: &mut Machine, [goal, owner, kind]: [Cell; 3]) -> Result<bool> {
    let (module, text) = match resolve(m, goal)? {
        Some(pred) => (m.db[pred].module, kind_name(m, pred)),
        None => (m.strip_module(goal)?.0, "undefined"),
    };
    let text = m.atoms.intern(text);
    Ok(m.heap.unify(owner, module.into()) && m.heap.unify(kind, text.into()))
}

fn depend(m: &mut Machine, [tree, goal, on]: [Cell; 3]) -> Result<bool> {
    let (tree, name, target) = (m.int_arg(tree)?, named(m, goal)?, resolve(m, goal)?);
    for pred in std::iter::once(name).chain(target) {
        let reliance = match m.atoms.text(m.atom_arg(on)?) {
            _ if !m.db[pred].is_dynamic() => Reliance::StaticClauses,
            "declaration" => Reliance::Declaration,
            _ => Reliance::DynamicClauses,
        };
        let dependants = m.state.get::<Dependants>().0.entry(pred).or_default();
        if !dependants.contains(&(tree, reliance)) {
            dependants.push((tree, reliance));
        }
        m.watch(pred, changed);
    }
    Ok(true)
}

fn changed(m: &mut Machine, pred: PredId) -> Result<()> {
    let is_still_dynamic = m.db[pred].is_dynamic() && !m.db[pred].properties.tabled;
    let dependants = m.state.get::<Dependants>().0.entry(pred).or_default();
    let is_broken = |it: &mut (i64, Reliance)| !is_still_dynamic || it.1 != Reliance::Declaration;
    let broken: Vec<_> = dependants.extract_if(.., is_broken).collect();
    if !dependants.is_empty() {
        m.watch(pred, changed);
    }
    for (tree, reliance) in broken {
        let account = account(m, Cell::int(tree))?;
        account.stale = 1;
        account.epoch += i64::from(reliance == Reliance::StaticClauses);
    }
    Ok(())
}

/// The module of the macros' code, which sees nothing of the program but what it names.
fn home(m: &mut Machine) -> Atom {
    let home = m.atoms.intern("$macros");
    let settings = m.module(home);
    (settings.parent, settings.is_library) = (None, true);
    home
}

/// The predicate of the macros' module that has this name, and the arity of another.
fn companion(m: &mut Machine, pred: PredId, name: Cell) -> Result<PredId> {
    let (home, arity) = (home(m), m.db[pred].functor.arity());
    Ok(m.predicate(home, Functor::new(m.atom_arg(name)?, arity)))
}

fn wrap(m: &mut Machine, [goal, wrapper, original]: [Cell; 3]) -> Result<bool> {
    let pred = named(m, goal)?;
    let (wrapper, original) = (companion(m, pred, wrapper)?, companion(m, pred, original)?);
    if m.db[pred].wrapper().is_none() {
        m.link_unwrapped(original, pred);
        m.set_wrapper(pred, Some(wrapper));
    }
    Ok(m.db[pred].wrapper() == Some(wrapper))
}

fn unwrap(m: &mut Machine, [goal, wrapper]: [Cell; 2]) -> Result<bool> {
    let pred = named(m, goal)?;
    if Some(companion(m, pred, wrapper)?) == m.db[pred].wrapper() {
        m.set_wrapper(pred, None);
    }
    Ok(true)
}

fn define(m: &mut Machine, [head, clauses]: [Cell; 2]) -> Result<bool> {
    let home = home(m);
    let pred = m.predicate(home, m.callable_arg(head)?);
    m.abolish(pred)?;
    for clause in m.heap.list_items(clauses)? {
        m.add_clause(home, clause, Placement::Last, Some(Source::default()))?;
    }
    Ok(true)
}
