//! Turns bodies back into Prolog, and asks the bias's constraints about the result.

use std::ops::Range;
use std::sync::Arc;

use super::{Arg, Body, Kind, Language, Literal};
use crate::Term;
use crate::learn::ilp::coverage::{Operator, Oracle};
use crate::learn::ilp::task::asp::Shape;
use crate::learn::ilp::task::{Indicator, Limits, Origin};
use crate::term::Result;

/// The work of asking the constraints about one program.
const CHECK_WORK: u64 = 20_000;

pub struct LearnedClause {
    pub clause: Term,
    /// For each goal of the body, whether the domain theory supplied it.
    pub from_theory: Vec<bool>,
}

impl LearnedClause {
    /// The predicate that the clause defines.
    pub fn indicator(&self) -> Indicator {
        let head = if self.from_theory.is_empty() { &self.clause } else { &self.clause.args()[0] };
        (head.name().unwrap_or_default().into(), head.args().len())
    }
}

impl Language {
    /// The clauses with these bodies, then those of the predicate that they invent, if any.
    pub fn render(&self, bodies: &[Body], oracle: &mut Oracle) -> Result<Vec<LearnedClause>> {
        let mut clauses = Vec::new();
        for body in bodies {
            let (goals, from_theory) = self.goals(body, oracle)?.into_iter().unzip();
            clauses
                .push(LearnedClause { clause: rule(self.head.goal.clone(), goals), from_theory });
        }
        let mut called = bodies
            .iter()
            .flat_map(|body| &body.literals)
            .map(|literal| &self.forms[literal.form].mode);
        if let Some((name, mode)) = called.find_map(|mode| Some((mode.invented_name()?, mode))) {
            let head = Term::compound(name.clone(), (0..mode.slots.len()).map(Term::Var));
            let mut rest = Some(&mode.goal);
            while let Some(goal) = rest.take() {
                let mut body = goal;
                if let Some((";", [first, others])) = goal.parts() {
                    (body, rest) = (first, Some(others));
                }
                let goals: Vec<Term> = body.conjuncts().into_iter().cloned().collect();
                clauses.push(LearnedClause {
                    from_theory: vec![false; goals.len()],
                    clause: rule(head.clone(), goals),
                });
            }
        }
        Ok(clauses)
    }

    /// The goals of a body, each with whether the domain theory supplied it.
    pub fn goals(&self, body: &Body, oracle: &mut Oracle) -> Result<Vec<(Term, bool)>> {
        let (mut goals, mut next_var) = (Vec::new(), Limits::MAX_VARS);
        for literal in &body.literals {
            let is_theory = self.forms[literal.form].mode.origin == Origin::Theory;
            let goal = self.goal(literal, &mut next_var, oracle)?;
            goals.extend(goal.conjuncts().into_iter().map(|goal| (goal.clone(), is_theory)));
        }
        Ok(goals)
    }

    fn goal(&self, literal: &Literal, next_var: &mut usize, oracle: &mut Oracle) -> Result<Term> {
        let form = &self.forms[literal.form];
        let mut args = Vec::new();
        for &arg in &literal.args {
            args.push(match arg {
                Arg::Var(var) => Term::Var(var.into()),
                Arg::Const(value) => oracle.term(value)?,
                Arg::Hole => unreachable!("a body has its constants"),
            });
        }
        if let (Some(comparison), [_, Term::Number(last), Term::Number(next)]) =
            (form.comparison, &args[..])
            && comparison.operator != Operator::Same
        {
            args[1] = Term::Number(comparison.threshold(last, next));
        }
        Ok(match (form.kind, &args[..], form.mode.invented_name()) {
            (Kind::Properties(_), [value, Term::Atom(name)], _) => {
                Term::compound(name.clone(), [value.clone()])
            }
            (_, _, Some(name)) => Term::compound(name.clone(), args),
            _ if form.mode.negated => Term::compound("\\+", [form.mode.instance(&args, next_var)]),
            _ => form.mode.instance(&args, next_var),
        })
    }

    /// Whether the constraints of the bias allow a program, whose base cases come first.
    pub fn permits(&self, bodies: &[&Body], oracle: &mut Oracle) -> bool {
        if !self.is_syntactic() {
            return true;
        }
        let Some(shapes) = self.shapes(bodies, oracle) else { return false };
        // Popper builds each base case as clause 0 of a program of its own, and then unites them.
        let (bases, recursive) =
            shapes.split_at(shapes.iter().filter(|shape| !shape.is_recursive()).count());
        bases.iter().all(|base| {
            !self.bias.constraints.refuse((0..).zip([base].into_iter().chain(recursive)), true)
        }) && shapes.iter().all(|shape| self.permits_clause(shape, oracle))
    }

    /// Whether the constraints of a Popper bias could allow some program with this clause, or a
    /// refinement of it, at one of `places`.
    pub fn may_permit(&self, body: &Body, mut places: Range<usize>, oracle: &mut Oracle) -> bool {
        let constraints = &self.bias.constraints;
        !constraints.judge_programs()
            || self.shapes(&[body], oracle).is_some_and(|shapes| {
                places.any(|place| !constraints.refuse([(place, &shapes[0])], false))
            })
    }

    fn shapes(&self, bodies: &[&Body], oracle: &mut Oracle) -> Option<Vec<Shape>> {
        oracle.work += CHECK_WORK;
        let shape = |body: &&Body| {
            let goals = self.goals(body, oracle).ok()?.into_iter().map(|(goal, _)| goal).collect();
            let types: Vec<Arc<str>> =
                body.vars.iter().map(|&(kind, _)| self.type_names[kind].clone()).collect();
            Some(Shape { head: self.head.goal.clone(), goals, types })
        };
        bodies.iter().map(shape).collect()
    }

    /// Applies Aleph's `language` setting, its `prune/1`, which rules out refinements too, and its
    /// integrity constraints.
    fn permits_clause(&self, Shape { head, goals, .. }: &Shape, oracle: &mut Oracle) -> bool {
        let occurrences = |goal: &Term| {
            goals
                .iter()
                .filter(|other| {
                    other.name() == goal.name() && other.args().len() == goal.args().len()
                })
                .count()
        };
        if self
            .limits
            .max_occurrences
            .is_some_and(|max| goals.iter().any(|goal| occurrences(goal) > max))
        {
            return false;
        }
        let prefix = |length: usize| {
            Term::compound(":-", [head.clone(), Term::conjunction(goals[..length].to_vec())])
        };
        let is_pruned = self.bias.prunes
            && (1..=goals.len())
                .any(|length| oracle.holds(&Term::compound("prune", [prefix(length)]), None));
        !is_pruned
            && !self
                .bias
                .denials
                .iter()
                .any(|denial| oracle.holds(denial, Some(&prefix(goals.len()))))
    }
}

fn rule(head: Term, goals: Vec<Term>) -> Term {
    if goals.is_empty() { head } else { Term::compound(":-", [head, Term::conjunction(goals)]) }
}
