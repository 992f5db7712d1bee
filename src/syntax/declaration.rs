//! The rules of `op/3`.

use super::{Fixity, Specifier, Syntax};
use crate::term::{Atom, Atoms, Cell, Error, Heap, Result};

impl Syntax {
    /// Does `op(Priority, Specifier, Names)`: all of it, or none if there is an error.
    pub fn declare_operators(&mut self, heap: &Heap, atoms: &Atoms, args: [Cell; 3]) -> Result<()> {
        let [priority, specifier, names] = args.map(|arg| heap.deref(arg));
        if priority.is_var() || specifier.is_var() {
            return Err(Error::instantiation());
        }
        let unqualified = |name| heap.as_struct(name, Atom::COLON).map_or(name, |[_, name]| name);
        let names = unqualified(names);
        let is_one_name = names.as_atom().is_some() && (names != Cell::NIL || self.is_iso());
        let names = if is_one_name { vec![names] } else { heap.list_items(names)? };
        if !heap.is_integer(priority) {
            return Err(Error::wrong_type("integer", priority));
        }
        let (priority, specifier) = (priority_arg(priority)?, specifier_arg(atoms, specifier)?);
        let check = |name| self.declarable(atoms, unqualified(name), priority, specifier);
        for name in names.into_iter().map(check).collect::<Result<Vec<_>>>()? {
            self.operators.define(name, priority, specifier);
        }
        Ok(())
    }

    fn declarable<'a>(
        &self,
        atoms: &'a Atoms,
        name: Cell,
        priority: u16,
        specifier: Specifier,
    ) -> Result<&'a str> {
        let atom = name.as_atom().ok_or_else(|| Error::expected("atom", name))?;
        let (text, fixity) = (atoms.text(atom), specifier.fixity());
        let has = |other| priority > 0 && self.operators.lookup(text).get(other).is_some();
        let is_refused = match (atom, fixity) {
            (Atom::COMMA, _) => return Err(Error::permission("modify", "operator", name)),
            (Atom::NIL | Atom::CURLY, _) => true,
            (Atom::BAR, _) => fixity != Fixity::Infix || (1..=1000).contains(&priority),
            (_, Fixity::Infix) => self.is_iso() && has(Fixity::Postfix),
            (_, Fixity::Postfix) => self.is_iso() && has(Fixity::Infix),
            (_, Fixity::Prefix) => false,
        };
        if is_refused { Err(Error::permission("create", "operator", name)) } else { Ok(text) }
    }
}

pub fn priority_arg(cell: Cell) -> Result<u16> {
    match cell.as_int() {
        Some(priority @ 0..=1200) => Ok(priority as u16),
        _ => Err(Error::domain("operator_priority", cell)),
    }
}

pub fn specifier_arg(atoms: &Atoms, cell: Cell) -> Result<Specifier> {
    let name = cell.as_atom().ok_or_else(|| Error::expected("atom", cell))?;
    Specifier::from_name(atoms.text(name)).ok_or_else(|| Error::domain("operator_specifier", cell))
}
