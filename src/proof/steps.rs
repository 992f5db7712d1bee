//! A proof or a failure as people read it: a flat list of steps, each with its depth.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Options;
use super::clauses::{base_name, placed_clause, variable_names};
use super::predicates::is_library;
use crate::machine::{Clause, ClauseKind, Machine};
use crate::syntax::{Syntax, VariableNames, WriteOptions, term_text};
use crate::term::{Atom, Cell};

/// How deep the terms of a goal are shown.
const SHOWN_DEPTH: usize = 16;
const SHOWN_CHARACTERS: usize = 200;

/// Why a step holds, or why it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// By a clause with a body.
    Rule,
    /// By a fact.
    Fact,
    /// By a built-in or library predicate.
    Builtin,
    /// The negated goal has no proof.
    Negation,
    /// As proved earlier in the tree.
    Repeated,
    /// In a generalised proof, a goal that the rule keeps.
    Operational,
    /// In a generalised proof, a test that stands in for a cut or an if-then-else.
    Guard,
    /// It fails for the reasons below it.
    Failed,
    /// A clause that a failed goal tried.
    Tried,
    /// No clause's head matches it.
    NoClause,
    /// A built-in, library or tabled goal that fails.
    False,
}

/// Where a clause was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The file, or the name that the text was loaded under.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
}

/// One goal of a [`Tree`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    /// The goal as Prolog text, abbreviated if it is large.
    pub goal: String,
    /// Why it holds or fails.
    pub kind: Kind,
    /// 0 for the root. A step's parent is the nearest step before it that is less deep.
    pub depth: usize,
    /// Its clause, unless that was asserted.
    #[serde(flatten)]
    pub place: Option<Place>,
    /// What has been left out here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
}

/// Steps in the order that they are read, parents first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Tree {
    /// The steps that are shown.
    pub steps: Vec<Step>,
    /// How many more there are, past [`Options::max_steps`].
    pub omitted: usize,
}

impl Place {
    pub(super) fn of(m: &Machine, clause: &Clause) -> Option<Place> {
        let source = clause.source.as_ref()?;
        Some(Place { file: m.atoms.text(source.file).to_owned(), line: source.line })
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match base_name(&self.file) {
            "" => write!(out, "line {}", self.line),
            file => write!(out, "{file}:{}", self.line),
        }
    }
}

impl Step {
    pub(super) fn new(goal: String, kind: Kind, depth: usize) -> Step {
        Step { goal, kind, depth, place: None, remark: None }
    }
}

/// A term on one line. A variable that has no name in `names` is given one.
pub(super) fn goal_text(m: &mut Machine, goal: Cell, names: &mut VariableNames) -> String {
    let mut shown = VariableNames::default();
    let mut subterms = 0;
    m.heap.any_subterm(goal, |cell| {
        if cell.is_var() {
            let number = names.len();
            let name = names
                .entry(cell)
                .or_insert_with(|| format!("_{}", crate::syntax::variable_name(number as _)));
            shown.insert(cell, name.clone());
        }
        subterms += 1;
        subterms > SHOWN_CHARACTERS
    });
    let options = WriteOptions {
        quoted: true,
        spacing: true,
        max_depth: SHOWN_DEPTH,
        variable_names: shown,
        ..WriteOptions::default()
    };
    let mut text = term_text(&m.heap, &m.atoms, m.state.get::<Syntax>(), goal, &options);
    if let Some((end, _)) = text.char_indices().nth(SHOWN_CHARACTERS) {
        text.replace_range(end.., "...");
    }
    text
}

/// A clause on one line, with the names that its source gave its variables.
pub(super) fn clause_summary(m: &mut Machine, clause: &Clause) -> String {
    let (head, body) = m.clause_parts(clause);
    let mut names: VariableNames = m
        .heap
        .variables(head)
        .into_iter()
        .chain(m.heap.variables(body))
        .map(|it| (it, "_".into()))
        .collect();
    let given = variable_names(m, clause, &[head, body]);
    names.extend(
        given.into_iter().map(|(name, variable)| (variable, m.atoms.text(name).to_owned())),
    );
    format!("{} :- {}", goal_text(m, head, &mut names), goal_text(m, body, &mut names))
}

/// Lays out a proof term, and counts its steps, shown or not.
pub(crate) fn proof_tree(
    m: &mut Machine,
    proof: Cell,
    options: &Options,
    names: &mut VariableNames,
) -> (Tree, usize) {
    let [asserted, guard, operational] =
        ["asserted", "guard", "operational"].map(|it| m.atoms.intern(it));
    let (mut tree, mut count) = (Tree { steps: Vec::new(), omitted: 0 }, 0);
    let mut tabled_steps = FxHashSet::default();
    let mut pending = vec![(m.heap.deref(proof), 0, false)];
    while let Some((step, depth, in_library)) = pending.pop() {
        let parts: Vec<Cell> = m.heap.args(step).iter().map(|&arg| m.heap.deref(arg)).collect();
        let Some(&list) = parts.last() else { continue };
        let mut children = m.heap.list_items(list).unwrap_or_default();
        let (mut below, mut within_library) = (depth, in_library);
        if let [goal, reason, _] = parts[..] {
            let clause = placed_clause(m, reason);
            let library = clause.as_ref().is_some_and(|clause| is_library(m, clause.pred));
            let is_tabled = clause.as_ref().is_some_and(|it| m.db[it.pred].properties.tabled);
            let negation = m.heap.as_struct::<1>(goal, Atom::NEGATION);
            let kind = match (&clause, m.heap.as_struct::<2>(reason, asserted)) {
                _ if is_tabled && !children.is_empty() && !tabled_steps.insert(list) => {
                    Kind::Repeated
                }
                _ if library && !options.show_libraries => Kind::Builtin,
                (Some(clause), _) if clause.kind == ClauseKind::Fact => Kind::Fact,
                (_, Some([_, it])) if m.heap.as_struct::<2>(it, Atom::NECK).is_none() => Kind::Fact,
                (Some(_), _) | (_, Some(_)) => Kind::Rule,
                _ if reason == guard.into() => Kind::Guard,
                _ if reason == operational.into() => Kind::Operational,
                _ if negation.is_some() => Kind::Negation,
                _ => Kind::Builtin,
            };
            if kind == Kind::Repeated {
                children.clear();
            }
            // A meta-call is its goals, except at the root, where they need a parent.
            let is_call = reason == Atom::CALL.into();
            let is_folded = in_library
                && !options.show_libraries
                && matches!(kind, Kind::Builtin | Kind::Negation);
            count += usize::from(!is_call);
            within_library = library;
            if !(is_folded || (is_call && depth > 0)) {
                below += 1;
                if tree.steps.len() < options.max_steps {
                    let goal = if is_call {
                        m.heap.as_struct(goal, Atom::CALL).map_or(goal, |[it]| it)
                    } else {
                        goal
                    };
                    let place =
                        clause.filter(|_| kind != Kind::Builtin).and_then(|it| Place::of(m, &it));
                    tree.steps
                        .push(Step { place, ..Step::new(goal_text(m, goal, names), kind, depth) });
                } else {
                    tree.omitted += 1;
                }
            }
        }
        pending.extend(children.into_iter().rev().map(|child| (child, below, within_library)));
    }
    (tree, count)
}
