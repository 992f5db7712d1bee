//! Keeps a walk over a cyclic or heavily shared term from going on for ever.

use std::hash::Hash;

use rustc_hash::FxHashSet;

/// Notices nodes that a walk has met before, at almost no cost on trees.
///
/// It remembers only a sample of the nodes until one of them comes round again, and from then
/// on all. So it may miss a repeat: use it where walking a node twice does no harm.
pub struct Revisits<K> {
    until_sample: u32,
    every_node: bool,
    seen: FxHashSet<K>,
}

impl<K> Default for Revisits<K> {
    #[inline(always)]
    fn default() -> Revisits<K> {
        Revisits { until_sample: 1000, every_node: false, seen: FxHashSet::default() }
    }
}

impl<K: Hash + Eq> Revisits<K> {
    /// Whether `node` is known to have been met before, so that the walk can skip it.
    #[inline(always)]
    pub fn met(&mut self, node: K) -> bool {
        self.until_sample -= 1;
        self.until_sample == 0 && self.sample(node)
    }

    #[cold]
    fn sample(&mut self, node: K) -> bool {
        let repeated = !self.seen.insert(node);
        self.every_node |= repeated;
        self.until_sample = if self.every_node { 1 } else { 127 };
        repeated
    }
}
