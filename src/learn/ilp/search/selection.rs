//! Chooses the rules of a program: a weighted set cover in which errors have a price.
//!
//! Large-neighbourhood search finds a good cover, and branch and bound then proves it best.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::Objective;
use super::clause::Clause;
use crate::learn::ilp::coverage::{Coverage, Oracle};

/// Neighbourhoods tried without gain, for each rule of the cover, before branch and bound starts.
const PATIENCE: usize = 10;
/// Independent searches, which threads can share. Their number does not depend on the threads.
const WALKERS: u64 = 4;
/// With this many rules a proof is unlikely, and gets less of the budget.
pub const MANY_RULES: usize = 2000;
const RULE_WORK: u64 = 10;

#[derive(Clone)]
pub struct Selection<'a> {
    rules: &'a [Clause],
    objective: Objective,
    max_rules: usize,
    nothing: Coverage,
    /// The best cover so far, and its cost.
    pub chosen: Vec<usize>,
    pub cost: u64,
    pub work: u64,
}

/// What a rule would add to a cover.
#[derive(Clone, Copy)]
struct Offer {
    rule: usize,
    /// The positives that it newly covers.
    gain: usize,
    /// Its size and the negatives that it newly covers.
    price: usize,
}

impl<'a> Selection<'a> {
    pub fn new(
        rules: &'a [Clause],
        objective: Objective,
        max_rules: Option<usize>,
        nothing: Coverage,
        chosen: Vec<usize>,
    ) -> Selection<'a> {
        let max_rules = max_rules.unwrap_or(usize::MAX);
        let mut selection = Selection {
            rules,
            objective,
            max_rules,
            nothing,
            chosen: Vec::new(),
            cost: 0,
            work: 0,
        };
        selection.cost = selection.cost_of(&chosen);
        selection.chosen = chosen;
        selection
    }

    /// Improves the cover within `budget`, and says whether it is proved best.
    pub fn improve(&mut self, oracle: &mut Oracle, budget: u64, seed: u64) -> bool {
        let walkers: Vec<u64> = (0..WALKERS).collect();
        let walks = oracle.map(&walkers, |_, &walker| {
            let mut own = Selection { work: 0, ..self.clone() };
            own.wander(budget / WALKERS, seed ^ walker, walker);
            Ok(own)
        });
        for walk in walks.into_iter().flatten() {
            self.work += walk.work;
            self.record(&walk.chosen, walk.cost);
        }
        let share = if self.rules.len() < MANY_RULES { 2 } else { 16 };
        let all: Vec<usize> = (0..self.rules.len()).collect();
        let scan = all.len() as u64 * RULE_WORK;
        scan < budget / share && self.branch(&mut Vec::new(), all, self.work + budget / share)
    }

    fn union(&mut self, cover: &[usize]) -> Coverage {
        let mut union = self.nothing.clone();
        for rule in cover.iter().map(|&rule| &self.rules[rule].covered) {
            union.pos.union_with(&rule.coverage.pos);
            if rule.neg > 0 {
                union.neg.union_with(&rule.coverage.neg);
            }
        }
        self.work += 100
            + union.words() / 4
            + cover.len() as u64 * (RULE_WORK + union.pos.len() as u64 / 64);
        union
    }

    fn cost_of(&mut self, cover: &[usize]) -> u64 {
        let union = self.union(cover);
        let size = cover.iter().map(|&rule| self.rules[rule].size).sum();
        let wrong = if self.objective == Objective::Exact { 0 } else { union.neg.count_ones(..) };
        self.objective.cost(size, union.pos.count_zeroes(..), wrong)
    }

    fn record(&mut self, cover: &[usize], cost: u64) {
        if cost < self.cost {
            (self.chosen, self.cost) = (cover.to_vec(), cost);
        }
    }

    /// The offers of those `rules` that cover more new positives than their size costs.
    fn offers(&mut self, rules: impl Iterator<Item = usize>, union: &Coverage) -> Vec<Offer> {
        let per_word = |set: &fixedbitset::FixedBitSet| 2 * set.as_slice().len() as u64;
        let offer = |rule: usize| {
            let Clause { covered, size, .. } = &self.rules[rule];
            self.work += RULE_WORK + per_word(&union.pos);
            let gain = covered.pos - covered.coverage.pos.intersection_count(&union.pos);
            if gain as u64 * self.objective.error_cost() <= *size as u64 {
                return None;
            }
            let mut wrong = covered.neg;
            if wrong > 0 {
                self.work += per_word(&union.neg);
                wrong -= covered.coverage.neg.intersection_count(&union.neg);
            }
            Some(Offer { rule, gain, price: size + wrong })
        };
        rules.filter_map(offer).collect()
    }

    /// Again and again drops a few rules, and refills the cover greedily with some randomness.
    /// The first walker starts by adding to the cover, and the second from nothing.
    fn wander(&mut self, budget: u64, seed: u64, walker: u64) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut current, mut current_cost) = (self.chosen.clone(), self.cost);
        let mut fruitless = 0;
        let mut opening = [0, current.len()].get(walker as usize).copied();
        while opening.is_some() || self.work < budget && fruitless < PATIENCE * self.chosen.len() {
            let mut cover = current.clone();
            let is_random = opening.is_none();
            let drops = opening.take().unwrap_or_else(|| 1 + random.next_u64() as usize % 4);
            let dropped: Vec<usize> = (0..drops.min(cover.len()))
                .map(|_| cover.swap_remove(random.next_u64() as usize % cover.len()))
                .collect();
            let banned = dropped.first().copied().filter(|_| is_random);
            self.refill(&mut cover, banned, is_random.then_some(&mut random));
            let cost = self.drop_useless(&mut cover);
            fruitless = if cost < self.cost { 0 } else { fruitless + 1 };
            self.record(&cover, cost);
            // Steps that are a little worse let the search leave a local optimum.
            if cost <= current_cost || cost <= self.cost + 2 {
                (current, current_cost) = (cover, cost);
            }
        }
    }

    fn refill(
        &mut self,
        cover: &mut Vec<usize>,
        banned: Option<usize>,
        mut random: Option<&mut Xoshiro256PlusPlus>,
    ) {
        let mut live: Vec<usize> =
            (0..self.rules.len()).filter(|&rule| Some(rule) != banned).collect();
        let by_ratio = random
            .as_mut()
            .map_or(self.objective == Objective::Exact, |random| random.next_u64() % 3 != 0);
        while cover.len() < self.max_rules {
            let union = self.union(cover);
            let mut offers = self.offers(live.iter().copied(), &union);
            offers.retain(|offer| {
                offer.gain as u64 * self.objective.error_cost() > offer.price as u64
            });
            let scored = offers.iter().map(|offer| {
                let (gain, price) = (offer.gain as f64, offer.price as f64);
                let score = if by_ratio || self.objective == Objective::Exact {
                    gain / price
                } else {
                    gain - price
                };
                let luck = random
                    .as_mut()
                    .map_or(0.0, |random| random.next_u32() as f64 / u32::MAX as f64);
                (score * (1.0 + 0.2 * luck), offer.rule)
            });
            let Some((_, best)) =
                scored.reduce(|best, next| if next.0 > best.0 { next } else { best })
            else {
                return;
            };
            cover.push(best);
            live = offers.iter().map(|offer| offer.rule).collect();
        }
    }

    /// Drops the rules that the others have made useless, and returns the cost.
    fn drop_useless(&mut self, cover: &mut Vec<usize>) -> u64 {
        let mut cost = self.cost_of(cover);
        cover.sort_by_key(|&rule| self.rules[rule].size);
        for at in (0..cover.len()).rev() {
            let rule = cover.remove(at);
            match self.cost_of(cover) {
                without if without <= cost => cost = without,
                _ => cover.insert(at, rule),
            }
        }
        cost
    }

    /// Tries every way to extend `cover` with `live` rules. Returns false if `limit` came first.
    fn branch(&mut self, cover: &mut Vec<usize>, live: Vec<usize>, limit: u64) -> bool {
        let cost = self.cost_of(cover);
        self.record(cover, cost);
        if cover.len() == self.max_rules {
            return true;
        }
        let union = self.union(cover);
        let mut offers = self.offers(live.into_iter(), &union);
        let share = |offer: &Offer| self.rules[offer.rule].size as f64 / offer.gain as f64;
        offers.sort_by(|a, b| share(a).total_cmp(&share(b)));
        let error = self.objective.error_cost();
        let paid = cost - error * union.pos.count_zeroes(..) as u64;
        while self.work < limit {
            // Each uncovered positive costs at least its share of the rule that is cheapest per
            // positive, or else an error. The dearest has the fewest good choices.
            let (mut priced, mut bound, mut dearest) = (union.pos.clone(), 0.0, None);
            for offer in &offers {
                let covers = &self.rules[offer.rule].coverage().pos;
                if !covers.is_subset(&priced) {
                    bound += share(offer) * covers.difference_count(&priced) as f64;
                    dearest = covers.difference(&priced).next();
                    priced.union_with(covers);
                }
            }
            self.work += offers.len() as u64 * (4 * RULE_WORK + priced.len() as u64 / 64);
            let bound =
                paid + error * priced.count_zeroes(..) as u64 + (bound - 1e-6).ceil() as u64;
            let Some(example) = dearest.filter(|_| bound < self.cost) else { return true };
            while let Some(at) = offers
                .iter()
                .position(|offer| self.rules[offer.rule].coverage().pos.contains(example))
            {
                let Offer { rule, price, .. } = offers.remove(at);
                if paid + (price as u64) < self.cost {
                    cover.push(rule);
                    let whole =
                        self.branch(cover, offers.iter().map(|offer| offer.rule).collect(), limit);
                    cover.pop();
                    if !whole {
                        return false;
                    }
                }
            }
        }
        false
    }
}
