//! Shows that no specialisation of a clause can be part of a better program.

use fixedbitset::FixedBitSet;

use super::Objective;
use super::clause::Clause;
use super::pool::Covered;

/// How many of the rules that cover an example are tried as replacements for a clause.
const MAX_RIVALS: usize = 32;

pub struct Bounds {
    objective: Objective,
    /// The cost of the best program so far.
    pub ceiling: u64,
    /// Every rule smaller than this has been found, if the search is complete.
    pub reached: usize,
    /// By size, the positives that some rule of at most that size covers with no negative.
    cheap: Vec<FixedBitSet>,
    /// For each positive, the widest of those rules that cover it.
    rivals: Vec<Vec<u32>>,
}

impl Bounds {
    pub fn new(objective: Objective, positives: usize) -> Bounds {
        let cheap = vec![FixedBitSet::with_capacity(positives)];
        Bounds {
            objective,
            ceiling: u64::MAX,
            reached: 1,
            cheap,
            rivals: vec![Vec::new(); positives],
        }
    }

    /// Returns whether `cost` is an improvement.
    pub fn lower_ceiling(&mut self, cost: u64) -> bool {
        let is_lower = cost < self.ceiling;
        self.ceiling = self.ceiling.min(cost);
        is_lower
    }

    pub fn add_rule(&mut self, index: usize, rule: &Clause) {
        if rule.covered.neg > 0 {
            return;
        }
        while self.cheap.len() <= rule.size {
            self.cheap.push(self.cheap[self.cheap.len() - 1].clone());
        }
        self.cheap[rule.size..].iter_mut().for_each(|cheap| cheap.union_with(&rule.coverage().pos));
        for example in rule.coverage().pos.ones() {
            if self.rivals[example].len() < MAX_RIVALS {
                self.rivals[example].push(index as u32);
            }
        }
    }

    pub fn may_help(&self, covered: &Covered, size: usize, rules: &[Clause]) -> bool {
        self.may_cover(&covered.coverage.pos, size, rules)
    }

    /// Whether a better program could hold a rule of `size` or more within `positives`.
    pub fn may_cover(&self, positives: &FixedBitSet, size: usize, rules: &[Clause]) -> bool {
        if self.objective == Objective::Noisy && positives.count_ones(..) <= size {
            return false;
        }
        if (size + self.reached) as u64 >= self.ceiling
            && (size + self.cost_of_rest(positives)) as u64 >= self.ceiling
        {
            return false;
        }
        !self.is_replaceable(positives, size, rules)
    }

    /// A lower bound on what the other positives add to a program: a rule for the dearest of them,
    /// or their errors.
    fn cost_of_rest(&self, positives: &FixedBitSet) -> usize {
        let rest = positives.count_zeroes(..);
        if self.objective == Objective::Noisy || rest == 0 {
            return rest.min(1);
        }
        let covers_rest = |cheap: &FixedBitSet| cheap.union_count(positives) == positives.len();
        self.cheap.iter().take(self.reached).position(covers_rest).unwrap_or(self.reached)
    }

    /// Whether a rule that is known does as well on all of `positives`, and is no larger.
    fn is_replaceable(&self, positives: &FixedBitSet, size: usize, rules: &[Clause]) -> bool {
        if !positives.is_subset(&self.cheap[size.min(self.cheap.len() - 1)]) {
            return false;
        }
        let ends = [positives.minimum(), positives.maximum()].into_iter().flatten();
        let rivals = ends.map(|example| &self.rivals[example]).min_by_key(|rivals| rivals.len());
        rivals
            .into_iter()
            .flatten()
            .map(|&rule| &rules[rule as usize])
            .any(|rule| rule.size <= size && positives.is_subset(&rule.coverage().pos))
    }
}
