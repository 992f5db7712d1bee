//! Solves the problem for one head, trying invented predicates where the bias allows them.
//!
//! A candidate is a few short clauses from the refinement operator. It joins the background as
//! one more table, and the search runs again for a program that is smaller with its definition.

use std::sync::Arc;

use super::{Objective, Plan, Program, Search};
use crate::Term;
use crate::learn::ilp::coverage::Oracle;
use crate::learn::ilp::space::{Body, Language, LearnedClause, refinements};
use crate::learn::ilp::task::{Bias, Mode, Origin, Role};
use crate::learn::ilp::{Stop, Strategy};
use crate::term::Result;

/// The longest body in an invented definition, and the most bodies and definitions considered.
const MAX_LENGTH: usize = 2;
const MAX_BODIES: usize = 200;
const MAX_CANDIDATES: usize = 20_000;
const CANDIDATE_WORK: u64 = 20_000_000;
const SETUP_WORK: u64 = 100_000;

pub struct Solution {
    pub clauses: Vec<LearnedClause>,
    pub stop: Stop,
    /// The errors on the examples that were learned from.
    pub errors: usize,
}

/// An invented predicate, with the literals and the clauses in its definition.
struct Candidate {
    mode: Mode,
    size: usize,
    clauses: usize,
}

/// Learns clauses for `head` from the oracle's sample.
pub fn solve(
    oracle: &mut Oracle,
    bias: &Arc<Bias>,
    head: &Mode,
    bodies: &[Mode],
    plan: &Plan,
) -> Result<Solution> {
    let mut language = Language::new(bias, head, bodies, oracle)?;
    let (mut best, mut stop) = Search::new(oracle, &language, plan).run();
    if bias.invention && matches!(plan.strategy, Strategy::Auto | Strategy::Size) {
        // Only some definitions are tried, so nothing is proved.
        stop = if stop.is_proved() { Stop::Exhausted } else { stop };
        let (objective, limit) = (plan.objective(), oracle.work + plan.max_work / 2);
        for candidate in candidates(oracle, bias, bodies)? {
            let Some(ceiling) = ceiling(&best, objective, candidate.size) else { break };
            if oracle.work >= limit || oracle.is_halted() {
                stop = Stop::Budget;
                break;
            }
            oracle.work += SETUP_WORK;
            let mut extended =
                Language::new(bias, head, &[bodies, &[candidate.mode]].concat(), oracle)?;
            let limits = &mut extended.limits;
            limits.max_clauses =
                Some(limits.max_clauses.unwrap_or(limits.max_linked_clauses) - candidate.clauses);
            let plan = Plan { max_work: CANDIDATE_WORK, ceiling, ..plan.clone() };
            let (mut program, _) = Search::new(oracle, &extended, &plan).run();
            program.size += candidate.size;
            if program.cost(objective) < best.cost(objective) {
                (best, language) = (program, extended);
            }
        }
    }
    Ok(Solution { clauses: language.render(&best.bodies, oracle)?, stop, errors: best.errors() })
}

/// What the clauses that call a definition of `size` must cost less than, if any could.
fn ceiling(best: &Program, objective: Objective, size: usize) -> Option<u64> {
    best.cost(objective).checked_sub(size as u64).filter(|&ceiling| ceiling > 2)
}

/// Definitions with the argument types of some body predicate, smallest first.
fn candidates(oracle: &mut Oracle, bias: &Arc<Bias>, bodies: &[Mode]) -> Result<Vec<Candidate>> {
    let max_clauses =
        bias.limits.max_clauses.unwrap_or(bias.limits.max_linked_clauses).saturating_sub(1);
    let is_head = |mode: &Mode| bias.heads.iter().any(|head| head.indicator() == mode.indicator());
    let has_no_constant = |mode: &&Mode| mode.slots.iter().all(|slot| slot.role != Role::Constant);
    let background: Vec<Mode> =
        bodies.iter().filter(|mode| !is_head(mode)).filter(has_no_constant).cloned().collect();
    let name = oracle.unused_name("inv");
    let (mut signatures, mut candidates) = (Vec::new(), Vec::new());
    for mode in background.iter().chain(bias.heads.iter().filter(has_no_constant)) {
        if mode.slots.is_empty() || signatures.contains(&&mode.slots) {
            continue;
        }
        signatures.push(&mode.slots);
        let language = Language::new(
            bias,
            &Mode::plain(name.clone(), mode.slots.clone()),
            &background,
            oracle,
        )?;
        let definitions = short_bodies(&language, oracle)?;
        // Each set of bodies, listed in rising order, with its size.
        let mut sets: Vec<(Vec<usize>, usize)> = vec![(Vec::new(), 0)];
        let mut next = 0;
        while let Some((set, size)) = sets
            .get(next)
            .filter(|set| set.0.len() < max_clauses && sets.len() < MAX_CANDIDATES)
            .cloned()
        {
            let later = set.last().map_or(0, |last| last + 1)..definitions.len();
            sets.extend(later.map(|at| ([&set[..], &[at]].concat(), size + definitions[at].1 + 1)));
            next += 1;
        }
        // One clause of one literal would only rename a predicate.
        for (set, size) in sets.into_iter().filter(|&(_, size)| size > 2) {
            let mut goals: Vec<Term> = set.iter().map(|&at| definitions[at].0.clone()).collect();
            let last = goals.pop().expect("a set of some size has a body");
            let goal = Term::chain(";", goals, last);
            let mode = Mode {
                origin: Origin::Invented(name.clone()),
                ..Mode::new(goal, mode.slots.clone())
            };
            candidates.push(Candidate { mode, size, clauses: set.len() });
        }
    }
    candidates.sort_by_key(|candidate| candidate.size);
    Ok(candidates)
}

/// The connected bodies that use every variable of the head, each with its length.
fn short_bodies(language: &Language, oracle: &mut Oracle) -> Result<Vec<(Term, usize)>> {
    let (mut level, mut found) = (vec![Body::empty(language)], Vec::new());
    let mut seen = rustc_hash::FxHashSet::default();
    for length in 1..=MAX_LENGTH.min(language.limits.max_body) {
        let mut next = Vec::new();
        for body in &level {
            let literals = refinements(language, body, &[]).0.into_iter();
            for literal in
                literals.flat_map(|literal| language.with_properties(literal, &oracle.data))
            {
                if next.len() < 50 * MAX_BODIES
                    && seen.insert(body.canonical(language.arity(), &literal, None))
                {
                    let mut child = body.clone();
                    child.push(literal, language);
                    next.push(child);
                }
            }
        }
        let is_whole =
            |body: &&Body| language.head_vars() & !body.used == 0 && body.is_connected(language);
        let mut whole: Vec<&Body> = next.iter().filter(is_whole).collect();
        whole.sort_by_key(|body| body.singletons(language).count_ones());
        for body in whole.into_iter().take(MAX_BODIES - found.len()) {
            found.push((
                Term::conjunction(language.goals(body, oracle)?.into_iter().map(|(goal, _)| goal)),
                length,
            ));
        }
        level = next;
    }
    Ok(found)
}
