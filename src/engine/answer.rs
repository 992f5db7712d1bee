//! One solution of a goal, copied off the heap, and its text.

use std::fmt;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::de::DeserializeOwned;

use super::convert::{from_bindings, snake_case};
use super::goal::Built;
use super::{Error, FromTerm, Result};
use crate::machine::Machine;
use crate::syntax::{Syntax, VariableNames, WriteOptions, term_text, variable_name};
use crate::term::{self, Atom, Atoms, Cell, Heap, Term};

/// The values that one solution gives to a goal's variables.
///
/// `Display` gives `X = 1, Y = f(a)`, or `true` if there is nothing to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    names: Arc<[String]>,
    values: Vec<Term>,
    constraints: Vec<Term>,
}

/// How [`Query::format`](super::Query::format) lays an answer out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// Whether each binding has a line of its own.
    pub multiline: bool,
    /// The depth, or place in a list, past which a term is cut short with `...`.
    pub max_depth: Option<usize>,
}

type Variables = IndexSet<Cell, FxBuildHasher>;

pub(super) fn place(names: &[String], name: &str) -> Result<usize> {
    let place = names.iter().position(|own| own == name);
    place.ok_or_else(|| Error::new(format!("the goal has no variable `{name}`")))
}

impl Answer {
    /// The value of a variable, as a Rust type or as a [`Term`].
    pub fn get<T: FromTerm>(&self, name: &str) -> Result<T> {
        T::from_term(&self.values[place(&self.names, name)?])
    }

    /// The whole answer as a struct or map. The variable `FullName` fills the field `full_name`.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        from_bindings(self.bindings().map(|(name, value)| (snake_case(name), value)))
    }

    /// Each variable whose name does not start with `_`, with its value.
    pub fn bindings(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.all_bindings().filter(|(name, _)| !name.starts_with('_'))
    }

    /// Goals that must also hold, such as `dif(X, a)`. A cyclic term is here too, as `X = f(X)`.
    pub fn constraints(&self) -> &[Term] {
        &self.constraints
    }

    fn all_bindings(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.names.iter().map(String::as_str).zip(&self.values)
    }

    pub(super) fn read(m: &mut Machine, goal: &Built) -> term::Result<Answer> {
        let mut variables = Variables::default();
        let mut export = |&cell: &Cell| m.heap.export_rational(&m.atoms, cell, &mut variables);
        let mut values: Vec<Term> = goal.variables.iter().map(&mut export).collect();
        let mut constraints = Vec::new();
        // A compound among the variables stands for itself, within itself.
        let mut number = 0;
        while let Some(&cell) = variables.get_index(number) {
            if cell.is_compound() {
                let unfolded = m.heap.export_rational(&m.atoms, cell, &mut variables);
                constraints.push(Term::compound("=", [Term::Var(number), unfolded]));
                let own = goal.variables.iter().zip(&mut values);
                own.filter(|(own, _)| m.heap.deref(**own) == cell)
                    .for_each(|(_, value)| *value = Term::Var(number));
            }
            number += 1;
        }
        if variables
            .iter()
            .any(|cell| cell.is_var() && m.heap.get(cell.address()) == Cell::ATTRIBUTED)
        {
            constraints.extend(residual_goals(m, &variables)?);
        }
        Ok(Answer { names: goal.names.clone(), values, constraints })
    }

    pub(super) fn text(&self, syntax: &Syntax, layout: Layout) -> String {
        let (mut heap, mut atoms, mut cells) =
            (Heap::default(), Atoms::default(), FxHashMap::default());
        let mut import = |term| heap.import_with(&mut atoms, term, &mut cells);
        // An unbound variable is called by the first name that it has, a visible one if possible.
        let (mut names, mut equations) = (VariableNames::default(), Vec::new());
        let hidden = self.all_bindings().filter(|(name, _)| name.starts_with('_'));
        for (name, value) in self.bindings().chain(hidden) {
            let is_hidden = name.starts_with('_');
            match value {
                Term::Var(_) => match names.entry(import(value)).or_insert_with(|| name.into()) {
                    first if first == name || is_hidden => {}
                    first => equations.push((Some(first.clone()), Err(name))),
                },
                _ if is_hidden => {}
                _ => equations.push((Some(name.into()), Ok(import(value)))),
            }
        }
        equations.extend(self.constraints.iter().map(|goal| match goal.parts() {
            Some(("=", [variable, value])) if let Some(name) = names.get(&import(variable)) => {
                (Some(name.clone()), Ok(import(value)))
            }
            _ => (None, Ok(import(goal))),
        }));
        let shown = equations.iter().filter_map(|(_, value)| value.ok());
        name_the_rest(&heap, shown.collect(), &mut names, &self.names);
        let mut options = abbreviated(layout.max_depth);
        options.variable_names = names;
        let lines = equations.into_iter().map(|(name, value)| {
            options.priority = Some(if name.is_some() { 699 } else { 999 });
            let value = value.map_or_else(str::to_owned, |cell| {
                term_text(&heap, &atoms, syntax, cell, &options)
            });
            name.map_or_else(String::new, |name| name + " = ") + &value
        });
        let text = lines.collect::<Vec<_>>().join(if layout.multiline { ",\n" } else { ", " });
        if text.is_empty() { "true".into() } else { text }
    }
}

fn abbreviated(max_depth: Option<usize>) -> WriteOptions {
    WriteOptions { spacing: true, max_depth: max_depth.unwrap_or(0), ..WriteOptions::writeq() }
}

/// Enough of a term to know it by in a message.
pub(super) fn glimpse(term: &Term) -> String {
    let (mut heap, mut atoms) = (Heap::default(), Atoms::default());
    let cell = heap.import(&mut atoms, term);
    term_text(&heap, &atoms, &Syntax::default(), cell, &abbreviated(Some(10)))
}

/// The goals that `copy_term/3` gives for the attributes of the variables, numbered as they are.
fn residual_goals(m: &mut Machine, variables: &Variables) -> term::Result<Vec<Term>> {
    let originals = m.heap.list(&Vec::from_iter(variables.iter().copied()));
    let copies = Vec::from_iter(variables.iter().map(|_| m.heap.var()));
    let [copy, goals] = [m.heap.list(&copies), m.heap.var()];
    let call = m.heap.compound(m.atoms.intern("copy_term"), &[originals, copy, goals]);
    let call = m.heap.compound(Atom::COLON, &[Cell::atom(Atom::SYSTEM), call]);
    m.once(call)?;
    let mut copies = copies.into_iter().map(|copy| m.heap.deref(copy)).collect();
    let goals = m.heap.export_rational(&m.atoms, goals, &mut copies);
    let unqualified = |goal: &Term| match goal.parts() {
        Some((":", [_, goal])) => goal.clone(),
        _ => goal.clone(),
    };
    Ok(goals.as_list().unwrap_or_default().into_iter().map(unqualified).collect())
}

/// Calls each unnamed variable `_` if it occurs once, and otherwise `_A`, `_B` and so on.
fn name_the_rest(heap: &Heap, mut pending: Vec<Cell>, names: &mut VariableNames, taken: &[String]) {
    let mut visits: IndexMap<Cell, usize, FxBuildHasher> = IndexMap::default();
    pending.reverse();
    while let Some(cell) = pending.pop().map(|cell| heap.deref(cell)) {
        let count = visits.entry(cell).or_default();
        *count += 1;
        // Two visits show all that is repeated, however much the term shares.
        if *count <= 2 {
            pending.extend(heap.args(cell).iter().rev());
        }
    }
    let mut fresh = (0..)
        .map(|number| format!("_{}", variable_name(number)))
        .filter(|name| !taken.contains(name));
    for (cell, count) in visits.into_iter().filter(|(cell, _)| cell.is_var()) {
        names
            .entry(cell)
            .or_insert_with(|| (count > 1).then(|| fresh.next()).flatten().unwrap_or("_".into()));
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text(&Syntax::default(), Layout::default()))
    }
}
