//! Terms as flat sequences that are equal exactly when the terms are variants.
//!
//! A sequence lists a term's nodes in prefix order, with variables numbered as they first occur.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::machine::Machine;
use crate::term::{Atoms, Cell, Error, Functor, Result, Tag};

/// A term that is this long may be cyclic, or be so shared that it cannot be stored flat.
const LONG: usize = 1 << 16;

pub fn pin_atoms(atoms: &mut Atoms, cells: &[Cell]) {
    let mut at = 0;
    while let Some(cell) = cells.get(at) {
        cell.as_atom().or(cell.as_functor().map(Functor::name)).map(|atom| atoms.pin(atom));
        at += 1 + cell.raw_words();
    }
}

impl Machine {
    /// Appends a term to `cells`. `vars` holds the variables met so far.
    #[inline]
    pub(super) fn flatten(
        &mut self,
        term: Cell,
        cells: &mut Vec<Cell>,
        vars: &mut IndexSet<Cell, FxBuildHasher>,
    ) -> Result<()> {
        let (mut next, mut pending, mut check_at) = (Some(term), Vec::new(), cells.len() + LONG);
        while let Some(cell) = next.take().or_else(|| pending.pop()) {
            let cell = self.heap.deref(cell);
            match cell.tag() {
                Tag::Ref if self.heap.is_attributed(cell) => {
                    return Err(Error::wrong_type("free_of_attvar", term));
                }
                Tag::Ref => cells.push(Cell::pointer(Tag::Ref, vars.insert_full(cell).0)),
                Tag::Struct | Tag::List => {
                    cells.extend(self.heap.functor(cell).map(Functor::cell));
                    if let [first, rest @ ..] = self.heap.args(cell) {
                        next = Some(*first);
                        pending.extend(rest.iter().rev());
                    }
                }
                Tag::Float | Tag::Blob => cells.extend(self.heap.blob_words(cell)),
                _ => cells.push(cell),
            }
            if cells.len() > check_at {
                if !self.heap.is_acyclic(term) {
                    return Err(Error::wrong_type("acyclic_term", term));
                }
                check_at = 2 * cells.len();
                self.reserve(check_at)?;
            }
        }
        Ok(())
    }

    /// Unifies each argument of a template with the next term of a sequence.
    #[inline]
    pub(super) fn unify_answer(&mut self, template: Cell, mut cells: &[Cell]) -> bool {
        let mut vars = Vec::new();
        (0..self.heap.args(template).len()).all(|at| {
            let value = match cells {
                [first, rest @ ..] if matches!(first.tag(), Tag::Int | Tag::Atom) => {
                    std::mem::replace(&mut cells, rest)[0]
                }
                _ => self.unflatten(&mut cells, &mut vars),
            };
            self.heap.unify(self.heap.args(template)[at], value)
        })
    }

    /// Builds the first term of a sequence, and moves past it.
    fn unflatten(&mut self, cells: &mut &[Cell], vars: &mut Vec<Cell>) -> Cell {
        let root = self.heap.allocate(1);
        let (mut next, mut pending) = (Some(root), Vec::new());
        while let Some(slot) = next.take().or_else(|| pending.pop()) {
            let node = cells.split_off(..=cells[0].raw_words()).expect("a whole term");
            let term = match (node[0].as_functor(), node[0].tag()) {
                (Some(functor), _) => {
                    let (compound, first) = self.heap.open_compound(functor);
                    next = (functor.arity() > 0).then_some(first);
                    pending.extend((first + 1..first + functor.arity()).rev());
                    compound
                }
                (_, Tag::Ref) => {
                    if node[0].address() == vars.len() {
                        vars.push(Cell::pointer(Tag::Ref, slot));
                    }
                    vars[node[0].address()]
                }
                (_, Tag::Header) => {
                    let tag = if node[0] == Cell::FLOAT_HEADER { Tag::Float } else { Tag::Blob };
                    Cell::pointer(tag, self.heap.paste(node))
                }
                _ => node[0],
            };
            self.heap.set(slot, term);
        }
        self.heap.get(root)
    }
}
