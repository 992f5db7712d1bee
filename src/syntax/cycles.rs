//! Finds where to cut a cyclic term so that it can be written.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::term::{Cell, Heap};

pub(super) type Knots = IndexSet<Cell, FxBuildHasher>;

/// Compounds of which every cycle in the term has at least one.
pub(super) fn knots(heap: &Heap, term: Cell) -> Knots {
    let (root, mut knots) = (heap.deref(term), Knots::default());
    if !root.is_compound() || heap.is_acyclic(root) {
        return knots;
    }
    let mut on_path = FxHashMap::from_iter([(root, true)]);
    let mut path = vec![(root, heap.args(root).iter())];
    while let Some((node, args)) = path.last_mut() {
        let Some(arg) = args.map(|&arg| heap.deref(arg)).find(|arg| arg.is_compound()) else {
            on_path.insert(*node, false);
            path.pop();
            continue;
        };
        match on_path.get(&arg) {
            Some(true) => knots.extend([arg]),
            Some(false) => {}
            None => {
                on_path.insert(arg, true);
                path.push((arg, heap.args(arg).iter()));
            }
        }
    }
    knots
}
