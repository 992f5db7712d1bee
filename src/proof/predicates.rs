//! What a goal's predicate is, as far as a proof is concerned.

use super::twins;
use crate::machine::{Definition, Kind, Machine, PredId, builtins};
use crate::term::{Cell, Result, Term};

builtins! {
    /// Goal calls a predicate of the module Owner, which is of this Kind.
    effect "$goal_kind"(Goal, Owner, Kind) => goal_kind;
    /// Call is Goal as its predicate receives it, with its meta-arguments qualified.
    effect "$qualified"(Goal, Call) => qualified;
    /// Goal is tabled, and its table combines answers.
    effect "$aggregates_answers"(Goal) => |m, [goal]| {
        Ok(resolve(m, goal)?.0.is_some_and(|pred| m.db[pred].properties.moded))
    };
}

/// The libraries that a proof goes into. They are plain logic, and some call the program's goals.
const OPEN_LIBRARIES: &[&str] = &["lists", "apply", "yall", "dcg_basics", "dcg_high_order"];

/// The predicate that a goal calls, if there is one, and the goal without its module.
pub(super) fn resolve(m: &mut Machine, goal: Cell) -> Result<(Option<PredId>, Cell)> {
    let (module, goal) = m.strip_module(goal)?;
    Ok((m.resolve(module, m.callable_arg(goal)?)?, goal))
}

pub(super) fn is_library(m: &Machine, pred: PredId) -> bool {
    m.db.is_library(m.db[pred].module)
}

fn kind_name(m: &Machine, pred: PredId) -> &'static str {
    let predicate = &m.db[pred];
    match predicate.definition {
        Definition::Builtin(builtin) => match builtin.kind {
            Kind::Pure => "pure",
            Kind::Effect => "effect",
            Kind::Search => "search",
            Kind::Control => "control",
        },
        Definition::Foreign(_) => "foreign",
        _ if is_library(m, pred) => {
            let is_open = OPEN_LIBRARIES.contains(&m.atoms.text(predicate.module));
            if is_open && !predicate.is_dynamic() { "helper" } else { "library" }
        }
        _ if predicate.properties.tabled => "tabled",
        _ if predicate.is_dynamic() => "dynamic",
        _ => "static",
    }
}

fn goal_kind(m: &mut Machine, [goal, owner, kind]: [Cell; 3]) -> Result<bool> {
    let (module, plain) = m.strip_module(goal)?;
    let functor = m.callable_arg(plain)?;
    let pred = m.resolve(module, functor)?;
    // A twin may be built on the answer, and the name may come to mean something else.
    let name = m.predicate(module, functor);
    if pred.is_some_and(|pred| pred != name) {
        twins::depend_on(m, name);
    }
    let (module, text) =
        pred.map_or((module, "undefined"), |it| (m.db[it].module, kind_name(m, it)));
    let text = m.atoms.intern(text);
    Ok(m.heap.unify(owner, module.into()) && m.heap.unify(kind, text.into()))
}

/// For each argument of a predicate, how many more arguments it is called with, if it is a goal
/// or closure.
pub(super) fn goal_parameters(m: &Machine, pred: PredId) -> Vec<Option<usize>> {
    let specifiers = m.db[pred].meta_declaration().map_or(&[][..], |it| it.args());
    let extra = |specifier: &Term| match specifier.as_atom() {
        Some("^") => Some(0),
        Some("//") => Some(2),
        _ => usize::try_from(specifier.as_int()?).ok(),
    };
    specifiers.iter().map(extra).collect()
}

fn qualified(m: &mut Machine, [goal, call]: [Cell; 2]) -> Result<bool> {
    let (module, plain) = m.strip_module(goal)?;
    let Some(pred) = resolve(m, goal)?.0 else { return m.unify(call, plain) };
    let declaration = m.db[pred].meta_declaration().cloned();
    if declaration.is_none() && m.heap.functor(plain) == Some(m.db[pred].functor) {
        return m.unify(call, plain);
    }
    let mut args = m.heap.args(plain).to_vec();
    for ((arg, extra), specifier) in
        args.iter_mut().zip(goal_parameters(m, pred)).zip(declaration.iter().flat_map(Term::args))
    {
        if extra.is_some() || specifier.as_atom() == Some(":") {
            *arg = m.qualify(module, *arg);
        }
    }
    let received = m.heap.compound(m.db[pred].functor.name(), &args);
    m.unify(call, received)
}
