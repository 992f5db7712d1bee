//! An imperfect domain theory as a source of literals, after Pazzani and Kibler's FOCL (1992).
//!
//! Each way of unfolding a head down to goals that the theory does not define is cut into its
//! independent pieces. A piece becomes a mode, so it enters a clause in one step, and its numeric
//! tests become modes of their own, whose thresholds the data sets.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Mode, Origin, Role, Slot};
use crate::Term;
use crate::machine::Machine;
use crate::term::Result;

/// The most unfolding steps, and so clauses, taken for one head.
const MAX_STEPS: usize = 2000;
const MAX_DEPTH: usize = 32;
const TESTED: &str = "$tested";

/// Whether a slot holds a value that one of the theory's tests reads.
pub fn is_tested(slot: &Slot) -> bool {
    slot.kind.starts_with(TESTED)
}

/// The modes that `theory` offers for `head`. The `declared` modes give types to their variables.
pub fn pieces(
    m: &mut Machine,
    theory: &[Term],
    head: &Mode,
    declared: &[Mode],
) -> Result<Vec<Mode>> {
    let mut modes = Vec::new();
    for (args, goals) in operationalise(m, theory, head)? {
        // A head argument that the theory fixes, or repeats, becomes an equality in the body.
        let (mut head_vars, mut equalities) = (Vec::new(), Vec::new());
        for (at, arg) in args.into_iter().enumerate() {
            if matches!(arg, Term::Var(_)) && !head_vars.contains(&arg) {
                head_vars.push(arg);
            } else {
                head_vars.push(Term::Var(usize::MAX - at));
                equalities.push(Term::compound("=", [head_vars[at].clone(), arg]));
            }
        }
        equalities.extend(goals);
        for group in independent_groups(equalities, &head_vars) {
            Piece { head, head_vars: &head_vars, declared, modes: &mut modes }.add(group);
        }
    }
    Ok(modes)
}

fn vars(term: &Term) -> impl Iterator<Item = &Term> {
    term.subterms().filter(|part| matches!(part, Term::Var(_)))
}

fn head_and_body(clause: &Term) -> (&Term, Term) {
    match clause.parts() {
        Some((":-", [head, body])) => (head, body.clone()),
        _ => (clause, Term::atom("true")),
    }
}

/// Each unfolding of the head: the values of its slots, and goals that the theory does not define.
fn operationalise(
    m: &mut Machine,
    theory: &[Term],
    head: &Mode,
) -> Result<Vec<(Vec<Term>, Vec<Term>)>> {
    let defines = |clause: &&Term, goal: &Term| {
        let head = head_and_body(clause).0;
        head.name() == goal.name() && head.args().len() == goal.args().len()
    };
    let slots: Vec<Term> = (0..head.slots.len()).map(Term::Var).collect();
    let (mut pending, mut done) = (vec![(slots, vec![head.goal.clone()], 0)], Vec::new());
    for _ in 0..MAX_STEPS {
        let Some((slots, goals, depth)) = pending.pop() else { break };
        let is_open = |goal: &Term| {
            goal.name() == Some(";") || theory.iter().any(|clause| defines(&clause, goal))
        };
        let is_condition = |goal: &Term| {
            goal.name() == Some(";") && goal.args().first().and_then(Term::name) == Some("->")
        };
        let Some(at) = goals.iter().position(|goal| is_open(goal) && !is_condition(goal)) else {
            done.extend((depth > 0).then_some((slots, goals)));
            continue;
        };
        let branches: Vec<Term> = match goals[at].parts() {
            Some((";", _)) => (0..2)
                .map(|side| {
                    Term::compound(
                        ":-",
                        [Term::compound(";", [Term::Var(0), Term::Var(1)]), Term::Var(side)],
                    )
                })
                .collect(),
            _ => theory.iter().filter(|clause| defines(clause, &goals[at])).cloned().collect(),
        };
        for clause in branches.iter().rev().filter(|_| depth < MAX_DEPTH) {
            let Some((state, body)) = resolve(
                m,
                &Term::list([Term::list(slots.clone()), Term::list(goals.clone())]),
                &goals[at],
                clause,
            )?
            else {
                continue;
            };
            let lists = state
                .as_list()
                .unwrap_or_default()
                .into_iter()
                .map(|list| list.as_list().unwrap_or_default().into_iter().cloned().collect());
            let [slots, mut goals]: [Vec<Term>; 2] =
                lists.collect::<Vec<_>>().try_into().expect("the two lists that went in");
            goals.splice(
                at..=at,
                body.conjuncts()
                    .into_iter()
                    .filter(|goal| !matches!(goal.as_atom(), Some("true" | "!")))
                    .cloned(),
            );
            pending.push((slots, goals, depth + 1));
        }
    }
    Ok(done)
}

/// `state` and the body of `clause`, once its head is unified with `goal`, a part of `state`.
fn resolve(
    m: &mut Machine,
    state: &Term,
    goal: &Term,
    clause: &Term,
) -> Result<Option<(Term, Term)>> {
    let (head, body) = head_and_body(clause);
    let (mut outer, mut inner) = (FxHashMap::default(), FxHashMap::default());
    let [state, goal] =
        [state, goal].map(|term| m.heap.import_with(&mut m.atoms, term, &mut outer));
    let [head, body] = [head, &body].map(|term| m.heap.import_with(&mut m.atoms, term, &mut inner));
    if !m.unify(head, goal)? {
        return Ok(None);
    }
    let mut numbers = IndexSet::default();
    Ok(Some((
        m.heap.export_with(&m.atoms, state, &mut numbers)?,
        m.heap.export_with(&m.atoms, body, &mut numbers)?,
    )))
}

/// Groups goals that share a variable which is not in the head. Each group keeps its order.
fn independent_groups(goals: Vec<Term>, head_vars: &[Term]) -> Vec<Vec<Term>> {
    let mut groups: Vec<Vec<(usize, Term)>> = Vec::new();
    for (at, goal) in goals.into_iter().enumerate() {
        let shares = |other: &Term| {
            vars(&goal)
                .any(|var| !head_vars.contains(var) && vars(other).any(|theirs| theirs == var))
        };
        let mut group: Vec<(usize, Term)> = groups
            .extract_if(.., |group| group.iter().any(|(_, other)| shares(other)))
            .flatten()
            .collect();
        group.push((at, goal));
        group.sort_by_key(|&(at, _)| at);
        groups.push(group);
    }
    groups.into_iter().map(|group| group.into_iter().map(|(_, goal)| goal).collect()).collect()
}

struct Piece<'a> {
    head: &'a Mode,
    head_vars: &'a [Term],
    declared: &'a [Mode],
    modes: &'a mut Vec<Mode>,
}

impl Piece<'_> {
    fn add(&mut self, group: Vec<Term>) {
        let all = Term::conjunction(group.clone());
        let is_threshold = |term: &Term| match term {
            Term::Var(_) => {
                !self.head_vars.contains(term) && vars(&all).filter(|var| *var == term).count() == 1
            }
            other => matches!(other, Term::Number(_)),
        };
        let (mut goals, mut slots): (Vec<Term>, Vec<(Term, Slot)>) = (Vec::new(), Vec::new());
        for (at, goal) in group.into_iter().enumerate() {
            let (operator, measure) = match goal.parts() {
                Some((operator @ ("<" | "=<" | ">" | ">="), [measure, limit]))
                    if is_threshold(limit) =>
                {
                    (operator, measure)
                }
                Some(("<", [limit, measure])) if is_threshold(limit) => (">", measure),
                Some(("=<", [limit, measure])) if is_threshold(limit) => (">=", measure),
                Some((">", [limit, measure])) if is_threshold(limit) => ("<", measure),
                Some((">=", [limit, measure])) if is_threshold(limit) => ("=<", measure),
                _ => {
                    goals.push(goal);
                    continue;
                }
            };
            let kind = match (
                self.head_vars.iter().position(|var| var == measure),
                slots.iter().find(|slot| slot.0 == *measure),
            ) {
                (Some(position), _) => self.head.slots[position].kind.clone(),
                (_, Some((_, slot))) => slot.kind.clone(),
                _ => {
                    let value = if matches!(measure, Term::Var(_)) {
                        measure.clone()
                    } else {
                        Term::Var(usize::MAX / 2 + at)
                    };
                    goals.extend(
                        (value != *measure)
                            .then(|| Term::compound("is", [value.clone(), measure.clone()])),
                    );
                    slots.push((
                        value,
                        Slot {
                            role: Role::Output,
                            kind: format!("{TESTED}{}", self.modes.len()).into(),
                        },
                    ));
                    slots[slots.len() - 1].1.kind.clone()
                }
            };
            self.push(Mode::plain(
                operator,
                [Role::Input, Role::Constant].map(|role| Slot { role, kind: kind.clone() }).into(),
            ));
        }
        let goal = Term::conjunction(goals.clone());
        for var in vars(&goal) {
            let slot = match self.head_vars.iter().position(|other| other == var) {
                Some(position) => Some(self.head.slots[position].clone()),
                None => self.declared_type(var, &goals),
            };
            if !slots.iter().any(|(other, _)| other == var) {
                slots.extend(slot.map(|slot| (var.clone(), slot)));
            }
        }
        if !goals.is_empty() && slots.len() < super::Limits::MAX_VARS {
            let mut order: IndexSet<&Term> = slots.iter().map(|(var, _)| var).collect();
            order.extend(vars(&goal));
            let numbered = goal.rewrite(|part| {
                matches!(part, Term::Var(_)).then(|| order.get_index_of(part).map(Term::Var))?
            });
            self.push(Mode::new(numbered, slots.iter().map(|(_, slot)| slot.clone()).collect()));
        }
    }

    /// An output slot for a variable that a declared mode types, so that single literals can use it.
    fn declared_type(&self, var: &Term, goals: &[Term]) -> Option<Slot> {
        goals.iter().find_map(|goal| {
            let position = goal.args().iter().position(|arg| arg == var)?;
            let is_same = |mode: &&Mode| {
                mode.is_plain()
                    && mode.goal.name() == goal.name()
                    && mode.slots.len() == goal.args().len()
            };
            let slots = self.declared.iter().filter(is_same).map(|mode| &mode.slots[position]);
            slots.into_iter().find(|slot| slot.role == Role::Output).cloned()
        })
    }

    fn push(&mut self, mode: Mode) {
        let mode = Mode { origin: Origin::Theory, ..mode };
        if !self.modes.contains(&mode) {
            self.modes.push(mode);
        }
    }
}
