//! Finds the `term_expansion` and `goal_expansion` hooks that apply in a module. Where there are
//! any, `stdlib/program/expansion.pl` runs them.

use super::{Loader, library, modules, with_answer};
use crate::machine::{Definition, Machine};
use crate::term::{Atom, Cell, Functor, Result, Tag};

/// A predicate that rewrites terms or goals.
#[derive(Clone, Copy)]
pub(crate) enum Expander {
    /// With its module and arity.
    Program(Atom, usize),
    Library(Atom),
}

/// Which kinds of hook there are.
#[derive(Clone, Copy)]
pub(super) struct Hooks {
    terms: bool,
    goals: bool,
}

impl Hooks {
    pub fn of(m: &mut Machine, module: Atom) -> Hooks {
        let [terms, goals] = ["term_expansion", "goal_expansion"].map(|name| {
            m.atoms.find(name).is_some_and(|name| !expanders(m, module, name).is_empty())
        });
        Hooks { terms, goals }
    }

    pub fn apply_to(self, m: &Machine, term: Cell) -> bool {
        let necks = [Atom::NECK, Atom::QUERY, Atom::DCG_ARROW, Atom::SSU_ARROW];
        let has_goals = || m.heap.functor(term).is_some_and(|it| necks.contains(&it.name()));
        self.terms || (self.goals && has_goals())
    }
}

/// The hooks called `name` that apply in a module, in the order in which they do.
pub(crate) fn expanders(m: &mut Machine, module: Atom, name: Atom) -> Vec<Expander> {
    if m.db.is_library(module) {
        return Vec::new();
    }
    let has_clauses = |m: &Machine, module, arity| {
        m.db.find(module, Functor::new(name, arity)).is_some_and(|pred| {
            !matches!(m.db[pred].definition, Definition::Link { imported: false, .. })
                && m.db[m.follow_links(pred)].clause_count() > 0
        })
    };
    let lineage = modules::lineage(m, module);
    let own = lineage.iter().chain(&[Atom::SYSTEM]).flat_map(|&module| [(module, 4), (module, 2)]);
    let mut found: Vec<Expander> = own
        .filter(|&(module, arity)| has_clauses(m, module, arity))
        .map(|(module, arity)| Expander::Program(module, arity))
        .collect();
    let libraries = m.db.modules().filter(|(name, it)| it.is_library && *name != Atom::SYSTEM);
    let libraries: Vec<Atom> =
        libraries.map(|(name, _)| name).filter(|&it| has_clauses(m, it, 2)).collect();
    for library in libraries {
        let interfaces = &m.state.get::<Loader>().modules;
        let mut importers = lineage.iter().filter_map(|module| interfaces.get(module));
        if importers.any(|importer| importer.libraries.contains(&library))
            || library::of_module(m, library).is_some_and(|library| library.autoload)
        {
            found.push(Expander::Library(library));
        }
    }
    found
}

/// Expands a term, and gives each term that results to `load`.
pub(super) fn for_each(
    m: &mut Machine,
    module: Atom,
    term: Cell,
    mut load: impl FnMut(&mut Machine, Cell) -> Result<()>,
) -> Result<()> {
    let expanded = m.heap.var();
    let goal = m.heap.compound(m.atoms.intern("$expand"), &[module.into(), term, expanded]);
    let goal = m.qualify(Atom::SYSTEM, goal);
    let load_all = |m: &mut Machine| match m.heap.deref(expanded) {
        list if list == Cell::NIL || list.tag() == Tag::List => {
            m.heap.list_items(list)?.into_iter().try_for_each(|term| load(m, term))
        }
        only => load(m, only),
    };
    with_answer(m, goal, load_all).map(drop)
}

/// A query as `goal_expansion/2` rewrites it.
pub(crate) fn expand_goal(m: &mut Machine, module: Atom, goal: Cell) -> Result<Cell> {
    let is_own = |expander: &Expander| matches!(expander, Expander::Program(..));
    let name = m.atoms.find("goal_expansion");
    if !name.is_some_and(|name| expanders(m, module, name).iter().any(is_own)) {
        return Ok(goal);
    }
    let args = [m.qualify(module, goal), m.heap.var()];
    let expand = m.heap.compound(m.atoms.intern("expand_goal"), &args);
    let expand = m.qualify(Atom::SYSTEM, expand);
    Ok(if m.once(expand)? { m.heap.deref(args[1]) } else { goal })
}
