//! Evaluates stratified rules bottom up.

use std::ops::ControlFlow;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Goal, Statement};
use crate::Term;

/// Rules that build ever larger terms are stopped after this many rounds or facts.
const MAX_ROUNDS: usize = 100;
const MAX_FACTS: usize = 1_000_000;

/// Ground literals, by name.
#[derive(Clone, Default)]
pub struct Facts(IndexMap<String, IndexSet<Term, FxBuildHasher>, FxBuildHasher>);

/// The values of some variables, latest last.
type Bindings = Vec<(usize, Term)>;

impl Facts {
    /// Returns whether the fact is new.
    pub fn insert(&mut self, fact: Term) -> bool {
        let facts = self.0.entry(fact.name().unwrap_or_default().to_owned()).or_default();
        facts.len() < MAX_FACTS && facts.insert(fact)
    }

    /// The arguments of each fact with this name, in the order of the file.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &[Term]> {
        self.0.get(name).into_iter().flatten().map(Term::args)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.0.retain(|name, _| keep(name));
    }

    /// Adds all that the rules derive. A rule that negates or counts waits until the others are done.
    pub fn derive<'s>(&mut self, statements: impl Iterator<Item = &'s Statement> + Clone) {
        for _ in 0..MAX_ROUNDS {
            let (plain, others): (Vec<_>, Vec<_>) =
                statements.clone().partition(|rule| rule.is_monotone());
            if plain.into_iter().filter(|rule| self.apply(rule)).count() == 0
                && !others.into_iter().any(|rule| self.apply(rule))
            {
                return;
            }
        }
    }

    /// Adds what one rule derives, and says whether any of it is new.
    fn apply(&mut self, rule: &Statement) -> bool {
        let (Some(head), mut derived) = (&rule.head, Vec::new()) else { return false };
        let _ = self.solve(&rule.body, &mut Vec::new(), &mut |bindings| {
            derived.push(substitute(head, bindings));
            if derived.len() < MAX_FACTS {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        derived.into_iter().filter(|fact| fact.is_ground() && self.insert(fact.clone())).count() > 0
    }

    /// Whether the body of a statement has a solution.
    pub fn satisfy(&self, statement: &Statement) -> bool {
        self.solve(&statement.body, &mut Vec::new(), &mut |_| ControlFlow::Break(())).is_break()
    }

    fn solve(
        &self,
        goals: &[Goal],
        bindings: &mut Bindings,
        found: &mut dyn FnMut(&Bindings) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some((goal, rest)) = goals.split_first() else { return found(bindings) };
        let height = bindings.len();
        let candidates =
            |literal: &Term| self.0.get(literal.name().unwrap_or_default()).into_iter().flatten();
        let holds = match goal {
            Goal::Holds(literal) => {
                return candidates(literal).try_for_each(|fact| {
                    bindings.truncate(height);
                    if matches(literal, fact, bindings) {
                        self.solve(rest, bindings, found)
                    } else {
                        ControlFlow::Continue(())
                    }
                });
            }
            Goal::Not(literal) => {
                !candidates(literal).any(|fact| matches(literal, fact, &mut bindings.clone()))
            }
            Goal::Compare(left, operator, right) => compare(left, operator, right, bindings),
            Goal::Count(tuple, conditions, operator, bound) => {
                let mut tuples = FxHashSet::default();
                let _ = self.solve(conditions, &mut bindings.clone(), &mut |bindings| {
                    tuples.insert(substitute(tuple, bindings));
                    ControlFlow::Continue(())
                });
                compare(&Term::int(tuples.len() as i64), operator, bound, bindings)
            }
        };
        if holds { self.solve(rest, bindings, found) } else { ControlFlow::Continue(()) }
    }
}

fn lookup(var: usize, bindings: &Bindings) -> Option<&Term> {
    bindings.iter().find(|binding| binding.0 == var).map(|binding| &binding.1)
}

fn substitute(term: &Term, bindings: &Bindings) -> Term {
    term.rewrite(
        |part| if let Term::Var(var) = part { lookup(*var, bindings).cloned() } else { None },
    )
}

fn compare(left: &Term, operator: &str, right: &Term, bindings: &mut Bindings) -> bool {
    let (left, right) = (substitute(left, bindings), substitute(right, bindings));
    match operator {
        "=" if left.is_ground() => matches(&right, &left, bindings),
        "=" => matches(&left, &right, bindings),
        "<" => left < right,
        "=<" => left <= right,
        ">" => left > right,
        ">=" => left >= right,
        _ => left != right,
    }
}

/// Binds the variables of `pattern` to make it `ground`. On failure some may stay bound.
fn matches(pattern: &Term, ground: &Term, bindings: &mut Bindings) -> bool {
    let mut pending = vec![(pattern, ground)];
    while let Some((pattern, ground)) = pending.pop() {
        match pattern {
            Term::Var(var) => match lookup(*var, bindings) {
                Some(value) if value != ground => return false,
                Some(_) => {}
                None => bindings.push((*var, ground.clone())),
            },
            Term::Compound(_)
                if pattern.name() == ground.name()
                    && pattern.args().len() == ground.args().len() =>
            {
                pending.extend(pattern.args().iter().zip(ground.args()));
            }
            _ if pattern != ground => return false,
            _ => {}
        }
    }
    true
}
