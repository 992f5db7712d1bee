//! Hashes that depend on a term alone, and not on the engine that holds it.

use std::hash::{DefaultHasher, Hash, Hasher};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::count_arg;
use crate::machine::{Machine, builtins};
use crate::term::{Cell, Error, Result, View};

builtins! {
    /// Hash is a 24-bit integer that depends only on Term. It stays unbound unless Term is ground.
    pure "term_hash"(Term, Hash) => term_hash;
    /// As term_hash/2, looking only Depth levels into Term, with Hash from 0 up to Range - 1.
    pure "term_hash"(Term, Depth, Range, Hash) => term_hash_to_depth;
    /// Hash is an atom that is the same for all variants of Term.
    pure "variant_hash"(Term, Hash) => variant_hash;
}

/// Only so many subterms count, which ends the walk at the same place however a term is shared.
const HASHED_SUBTERMS: usize = 1 << 20;

/// The hash of a term down to `depth`, and whether that much of it is ground.
pub(super) fn digest(m: &Machine, term: Cell, depth: usize) -> (u64, bool) {
    let mut hasher = DefaultHasher::new();
    let mut variables = IndexSet::with_hasher(FxBuildHasher);
    let root = [term];
    let mut levels = vec![root.iter()];
    let mut remaining = if depth == 0 { 0 } else { HASHED_SUBTERMS };
    while remaining > 0
        && let Some(level) = levels.last_mut()
    {
        let Some(&cell) = level.next() else {
            levels.pop();
            continue;
        };
        remaining -= 1;
        match m.heap.view(cell) {
            View::Var(variable) => (0u8, variables.insert_full(variable).0).hash(&mut hasher),
            View::Number(number) => (1u8, number).hash(&mut hasher),
            View::Atom(atom) => (2u8, m.atoms.text(atom)).hash(&mut hasher),
            View::String(text) => (3u8, text).hash(&mut hasher),
            View::Compound(name, args) => {
                (4u8, m.atoms.text(name), args.len()).hash(&mut hasher);
                if levels.len() < depth {
                    levels.push(args.iter());
                }
            }
        }
    }
    (hasher.finish(), variables.is_empty())
}

fn term_hash(m: &mut Machine, [term, hash]: [Cell; 2]) -> Result<bool> {
    let (depth, range) = (Cell::int(Cell::MAX_INT), Cell::int(1 << 24));
    Ok(!m.heap.is_ground(term) || term_hash_to_depth(m, [term, depth, range, hash])?)
}

fn term_hash_to_depth(m: &mut Machine, [term, depth, range, hash]: [Cell; 4]) -> Result<bool> {
    let Ok(range @ 1..) = u64::try_from(m.int_arg(range)?) else {
        return Err(Error::domain("not_less_than_one", range));
    };
    let (digest, ground) = digest(m, term, count_arg(m, depth)?);
    let found = m.heap.int((digest % range) as i64);
    Ok(!ground || m.unify(hash, found)?)
}

fn variant_hash(m: &mut Machine, [term, hash]: [Cell; 2]) -> Result<bool> {
    let (digest, _) = digest(m, term, usize::MAX);
    let found = m.atoms.transient(&format!("{digest:016x}"));
    m.unify(hash, found.into())
}
