//! A proof or a failure as people read it: a flat list of steps, each with its depth.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Options;
use super::clauses::{base_name, placed_clause, variable_names};
use super::predicates::is_library;
use crate::machine::{Clause, ClauseKind, Machine};
use crate::syntax::{Syntax, VariableNames, WriteOptions, term_text, variable_name};
use crate::term::{Atom, Cell, Tag};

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
            let name = names.entry(cell).or_insert_with(|| format!("_{}", variable_name(number)));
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
    let (mut names, mut met) = (VariableNames::default(), FxHashSet::default());
    for part in [head, body] {
        m.heap.any_subterm(part, |cell| {
            if cell.is_var() && met.insert(cell) {
                names.insert(cell, "_".into());
            } else {
                names.remove(&cell);
            }
            false
        });
    }
    let given = variable_names(m, clause, &[head, body]);
    names.extend(
        given.into_iter().map(|(name, variable)| (variable, m.atoms.text(name).to_owned())),
    );
    format!("{} :- {}", goal_text(m, head, &mut names), goal_text(m, body, &mut names))
}

/// Why the goal of a step holds.
fn kind_of(m: &mut Machine, goal: Cell, reason: Cell, options: &Options) -> Kind {
    if let Some(clause) = placed_clause(m, reason) {
        return match clause.kind {
            _ if is_library(m, clause.pred) && !options.show_libraries => Kind::Builtin,
            ClauseKind::Fact => Kind::Fact,
            _ => Kind::Rule,
        };
    }
    match m.heap.as_callable(reason).map(|(name, args)| (m.atoms.text(name), args)) {
        Some(("asserted", &[_, clause])) => {
            m.heap.as_struct::<2>(clause, Atom::NECK).map_or(Kind::Fact, |_| Kind::Rule)
        }
        Some(("guard", _)) => Kind::Guard,
        Some(("operational", _)) => Kind::Operational,
        _ if m.heap.as_struct::<1>(goal, Atom::NEGATION).is_some() => Kind::Negation,
        _ => Kind::Builtin,
    }
}

/// Whether a goal only passes a list along, as the translation of a grammar rule does.
fn is_plumbing(m: &Machine, goal: Cell) -> bool {
    let sides = m.heap.as_struct::<2>(goal, Atom::UNIFY);
    sides.is_some_and(|[list, _]| list == Cell::NIL || list.tag() == Tag::List)
}

/// Lays out a proof term, and counts its steps, shown or not.
pub(crate) fn proof_tree(
    m: &mut Machine,
    proof: Cell,
    options: &Options,
    names: &mut VariableNames,
) -> (Tree, usize) {
    let (mut tree, mut count) = (Tree { steps: Vec::new(), omitted: 0 }, 0);
    let mut tabled_steps = FxHashSet::default();
    let mut pending = vec![(m.heap.deref(proof), 0, false)];
    while let Some((step, mut depth, mut in_library)) = pending.pop() {
        let list = m.heap.arg(step, m.heap.args(step).len() - 1);
        let mut children = m.heap.list_items(list).unwrap_or_default();
        if m.heap.args(step).len() == 3 {
            let [goal, reason] = [0, 1].map(|index| m.heap.arg(step, index));
            let (clause, mut kind) = (placed_clause(m, reason), kind_of(m, goal, reason, options));
            let pred = clause.as_ref().map(|clause| clause.pred);
            let is_tabled = pred.is_some_and(|pred| m.db[pred].properties.tabled);
            if is_tabled && !children.is_empty() && !tabled_steps.insert(list) {
                (kind, children) = (Kind::Repeated, Vec::new());
            }
            // A meta-call is its goals, except at the root, where they need a parent.
            let is_call = reason == Atom::CALL.into();
            let is_internal = (in_library && matches!(kind, Kind::Builtin | Kind::Negation))
                || is_plumbing(m, goal);
            let is_hidden = depth > 0 && (is_call || (is_internal && !options.show_libraries));
            if !is_hidden && tree.steps.len() < options.max_steps {
                let goal = m.heap.as_struct(goal, Atom::CALL).map_or(goal, |[called]| called);
                let place =
                    clause.filter(|_| kind != Kind::Builtin).and_then(|it| Place::of(m, &it));
                tree.steps
                    .push(Step { place, ..Step::new(goal_text(m, goal, names), kind, depth) });
            } else {
                tree.omitted += usize::from(!is_hidden);
            }
            count += usize::from(!is_call);
            depth += usize::from(!is_hidden);
            in_library = pred.map_or(in_library, |pred| is_library(m, pred));
        }
        pending.extend(children.into_iter().rev().map(|child| (child, depth, in_library)));
    }
    (tree, count)
}
