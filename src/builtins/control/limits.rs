//! What the library's limit predicates are made of, and collection on demand.

use crate::machine::{Limit, Machine, builtins};
use crate::term::{Cell, Result};

builtins! {
    /// Collects unused terms, atoms and code now.
    control "garbage_collect"() => |m, []| m.collect_garbage().map(|()| true);
    /// As garbage_collect/0.
    control "garbage_collect_atoms"() => |m, []| m.collect_garbage().map(|()| true);
    /// Outer is the limit in force, and Inner is the nearer of that and Allowance from now.
    effect "$limit"(Kind, Allowance, Outer, Inner) => plan;
    /// Sets a limit until backtracking.
    effect "$set_limit"(Kind, Value) => set;
}

fn kind(m: &Machine, name: Cell) -> Result<Limit> {
    Ok(if m.atoms.text(m.atom_arg(name)?) == "time" { Limit::Time } else { Limit::Inferences })
}

fn plan(m: &mut Machine, [name, allowance, outer, inner]: [Cell; 4]) -> Result<bool> {
    let limit = kind(m, name)?;
    let nearer = m.reading(limit).saturating_add(m.int_arg(allowance)?).clamp(0, m.limit(limit));
    Ok(m.heap.unify(outer, Cell::int(m.limit(limit))) && m.heap.unify(inner, Cell::int(nearer)))
}

fn set(m: &mut Machine, [name, value]: [Cell; 2]) -> Result<bool> {
    m.set_limit(kind(m, name)?, m.int_arg(value)?);
    Ok(true)
}
