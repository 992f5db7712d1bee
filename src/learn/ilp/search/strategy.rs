//! Combines the searches, and decides when to stop and whether the examples are noisy.

use super::by_size::BySize;
use super::greedy::Guide;
use super::recursive::Recursion;
use super::{Extent, Objective, Program, Search};
use crate::learn::ilp::task::Dialect;
use crate::learn::ilp::{Stop, Strategy};

/// The budget for each size in the first pass, and its growth from one pass to the next.
const FIRST_BUDGET: u64 = 1_000_000;
const GROWTH: u64 = 3;
/// The search gives up when it has done this many times the work that found its best program.
const PATIENCE: u64 = 3;
const LEAST_WORK: u64 = 20_000_000;
/// With fewer examples than this, errors are no evidence of noise.
const FEW_EXAMPLES: usize = 40;

/// What the user asked of the search.
#[derive(Clone)]
pub struct Plan {
    pub strategy: Strategy,
    pub noisy: bool,
    pub seed: u64,
    /// The most work that the search by size may do.
    pub max_work: u64,
    /// What covering a negative example costs, where missing a positive one costs 1.
    pub wrong_cost: f64,
    /// The cost of a program that is in hand, which is not worth matching.
    pub(super) ceiling: u64,
}

impl Plan {
    pub fn new(strategy: Strategy, noisy: bool, seed: u64) -> Plan {
        let max_work = if strategy == Strategy::Size { 60_000_000_000 } else { 2_500_000_000 };
        Plan { strategy, noisy, seed, max_work, wrong_cost: 1.0, ceiling: u64::MAX }
    }

    pub(super) fn objective(&self) -> Objective {
        if self.noisy { Objective::Noisy } else { Objective::Exact }
    }
}

/// Passes of the search by size, and of that for recursion, with ever larger budgets.
struct Widening {
    objective: Objective,
    by_size: BySize,
    recursion: Option<Recursion>,
    best: Program,
    budget: u64,
    start: u64,
    extent: Extent,
}

impl Widening {
    fn new(search: &mut Search, objective: Objective) -> Widening {
        Widening {
            objective,
            by_size: BySize::new(search, objective),
            recursion: search.language.has_recursion().then(|| Recursion::new(search, objective)),
            best: search.program([]),
            budget: FIRST_BUDGET + 100 * search.oracle.data.sample.rows.len as u64,
            start: search.oracle.work,
            extent: Extent::Cut,
        }
    }

    fn keep(&mut self, program: Program) -> u64 {
        if program.cost(self.objective) < self.best.cost(self.objective) {
            self.best = program;
        }
        self.best.cost(self.objective)
    }

    fn pass(&mut self, search: &mut Search) {
        let ceiling = search.plan.ceiling;
        self.extent =
            self.by_size.pass(search, self.budget, ceiling.min(self.best.cost(self.objective)));
        let cost = self.keep(self.by_size.program(search));
        if let Some(recursion) = &mut self.recursion {
            self.extent =
                self.extent.min(recursion.advance(search, 8 * self.budget, ceiling.min(cost)));
            recursion.best.take().map(|program| self.keep(program));
        }
        self.budget = self.budget.saturating_mul(GROWTH);
    }

    /// Makes passes until the result is proved best, or more work seems useless.
    fn finish(mut self, search: &mut Search) -> (Program, Stop) {
        search.oracle.work_limit = self.start + search.plan.max_work;
        let stop = loop {
            let (spent, useful) =
                (search.oracle.work - self.start, search.improved_at.saturating_sub(self.start));
            let is_content = self.objective == Objective::Noisy || self.best.errors() == 0;
            match self.extent {
                Extent::Whole if self.objective == Objective::Exact => break Stop::Smallest,
                Extent::Whole => break Stop::Shortest,
                Extent::Gaps => break Stop::Exhausted,
                Extent::Cut if search.oracle.is_halted() || search.pool.is_full() => {
                    break Stop::Budget;
                }
                Extent::Cut
                    if search.plan.strategy != Strategy::Size
                        && is_content
                        && spent > LEAST_WORK.max(PATIENCE * useful) =>
                {
                    break Stop::Stalled;
                }
                Extent::Cut => self.pass(search),
            }
        };
        search.oracle.work_limit = u64::MAX;
        (self.best, stop)
    }
}

impl Search<'_, '_> {
    /// The best program that the plan's strategy finds.
    pub(super) fn run(&mut self) -> (Program, Stop) {
        let guide = match self.plan.strategy {
            Strategy::Auto | Strategy::Size => return self.run_by_size(),
            Strategy::Foil => Guide::Gain,
            Strategy::Bottom => Guide::Bottom,
        };
        let is_tolerant =
            self.plan.noisy || self.language.limits.noise.is_some_and(|noise| noise > 0);
        let exact = (!is_tolerant).then(|| self.covering(guide, Objective::Exact));
        let tolerant = self.covering(guide, Objective::Noisy);
        (
            exact.filter(|exact| !self.shows_noise(exact, &tolerant)).unwrap_or(tolerant),
            Stop::Covered,
        )
    }

    fn covering(&mut self, guide: Guide, objective: Objective) -> Program {
        let rules = self.cover(guide, objective);
        let program = self.program(&rules);
        self.note_progress(&program);
        program
    }

    fn run_by_size(&mut self) -> (Program, Stop) {
        if self.plan.noisy {
            return self.shortest_description();
        }
        let mut exact = Widening::new(self, Objective::Exact);
        exact.pass(self);
        let mut tolerant = None;
        if self.plan.strategy == Strategy::Auto
            && self.language.bias.dialect == Dialect::Modes
            && !self.is_simple(&exact.best)
        {
            // The aim is to predict, which covering does better than description length.
            let program = self.covering(Guide::Estimate, Objective::Noisy);
            let examples = self.oracle.data.sample.rows.len;
            let is_plainly_noisy = examples >= FEW_EXAMPLES
                && 50 * program.errors() > examples
                && exact.recursion.is_none();
            if is_plainly_noisy && self.shows_noise(&exact.best, &program) {
                return (program, Stop::Covered);
            }
            tolerant = Some((program, Stop::Covered));
            self.cover(Guide::Estimate, Objective::Exact)
                .iter()
                .for_each(|rule| exact.by_size.offer(self, rule));
        }
        let exact = exact.finish(self);
        if self.is_simple(&exact.0)
            || self.plan.ceiling != u64::MAX
            || self.oracle.is_halted() && tolerant.is_none()
        {
            return exact;
        }
        let tolerant = match tolerant {
            Some(tolerant) if !self.language.has_recursion() => tolerant,
            _ => self.shortest_description(),
        };
        if self.shows_noise(&exact.0, &tolerant.0) { tolerant } else { exact }
    }

    fn shortest_description(&mut self) -> (Program, Stop) {
        let mut widening = Widening::new(self, Objective::Noisy);
        self.cover(Guide::Estimate, Objective::Noisy)
            .iter()
            .for_each(|rule| widening.by_size.offer(self, rule));
        widening.pass(self);
        widening.finish(self)
    }

    /// Whether a program makes no error and is too small to be a fit to noise.
    fn is_simple(&self, program: &Program) -> bool {
        let sample = &self.oracle.data.sample;
        program.errors() == 0
            && (program.bodies.len() <= 3
                || 4 * program.size <= sample.positives.min(sample.negatives()))
    }

    /// Whether allowing errors describes the examples so much more briefly that they are noisy.
    fn shows_noise(&self, exact: &Program, tolerant: &Program) -> bool {
        let length = |program: &Program| {
            (program.size + program.missed) as f64 + self.plan.wrong_cost * program.wrong as f64
        };
        let positives = self.oracle.data.sample.positives;
        if exact.errors() == 0 {
            positives >= FEW_EXAMPLES
                && length(tolerant) < 0.75 * positives as f64
                && length(exact) >= 1.5 * length(tolerant) + 5.0
        } else {
            let errors = tolerant.missed as f64 + self.plan.wrong_cost * tolerant.wrong as f64;
            errors < exact.missed as f64 || length(exact) >= 1.25 * length(tolerant) + 5.0
        }
    }
}
