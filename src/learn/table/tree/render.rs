//! A tree as text, as JSON and as clauses.

use std::fmt;

use serde::ser::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Fork, Node, Setting, Test, Tree};
use crate::learn::evaluation::{printable, write_columns};
use crate::learn::table::columns::{json_value, shown};
use crate::learn::table::rules::{Condition, rule};
use crate::term::{Number, Term};

/// A node as met on a walk from the root.
#[derive(Clone, Copy)]
pub(super) struct Visit<'t> {
    pub at: usize,
    pub depth: usize,
    /// The fork above, and which of its branches leads here.
    pub from: Option<(&'t Fork, usize)>,
}

impl Tree {
    /// Every node, each followed by its descendants.
    pub(super) fn walk(&self) -> impl Iterator<Item = Visit<'_>> {
        let mut pending = vec![Visit { at: 0, depth: 0, from: None }];
        std::iter::from_fn(move || {
            let visit = pending.pop()?;
            if let Some(fork) = &self.nodes[visit.at].fork {
                pending.extend(fork.children.clone().enumerate().rev().map(|(branch, at)| Visit {
                    at,
                    depth: visit.depth + 1,
                    from: Some((fork, branch)),
                }));
            }
            Some(visit)
        })
    }

    /// The words for a branch, which follow the name of its column.
    pub(super) fn branch_label(&self, fork: &Fork, branch: usize) -> String {
        match (&fork.test, fork.test.condition(branch)) {
            (Test::Each(_), Condition::NoneOf(_)) => "is anything else".into(),
            (_, condition) if self.incomplete.contains(&fork.column) => format!("{condition:#}"),
            (_, condition) => condition.to_string(),
        }
    }

    fn step<'t>(&'t self, fork: &'t Fork, branch: usize) -> (&'t str, Condition<'t>) {
        (&self.names[fork.column], fork.test.condition(branch))
    }

    pub(super) fn leaf_label(&self, leaf: &Node) -> String {
        let class = shown(&self.classes[leaf.class]);
        match leaf.errors {
            0 => format!("{class} ({})", leaf.rows),
            errors => format!("{class} ({}, {errors} wrong)", leaf.rows),
        }
    }

    /// The size and training accuracy of the tree, and how it was learned, in two lines.
    pub fn summary(&self) -> String {
        let Setting { style, significance } = self.setting;
        let (nodes, accuracy, rows) =
            (self.node_count(), self.training_accuracy(), self.nodes[0].rows);
        let pruning = match significance < 1.0 {
            true => format!("pruned at significance {significance:?}"),
            false => "not pruned".into(),
        };
        let chosen = if self.selection.is_empty() { "" } else { " (by cross-validation)" };
        let noun = if nodes == 1 { "node" } else { "nodes" };
        format!(
            "{nodes} {noun}, {style} splits, {pruning}{chosen}\ntraining accuracy {accuracy:.4} on {rows} rows"
        )
    }

    /// [`Tree::selection`] as a table, with training and validation error side by side.
    pub fn selection_table(&self) -> impl fmt::Display {
        let header = ["splits", "significance", "nodes", "training error", "validation error"];
        let mut rows = vec![header.map(String::from).to_vec()];
        rows.extend(self.selection.iter().map(|(setting, result)| {
            vec![
                setting.style.to_string(),
                format!("{:?}", setting.significance),
                format!("{:.1}", result.size),
                format!("{:.4}", result.errors.training),
                format!("{:.4}", result.errors.validation),
            ]
        }));
        fmt::from_fn(move |out| write_columns(out, &rows))
    }

    /// Clauses for `name(Row, Class)`, where `Row` is a list of `Column = Value`. Exactly one of
    /// them holds for any row, and it gives the class that the tree gives.
    pub fn clauses(&self, name: &str) -> Vec<Term> {
        let (mut conditions, mut clauses) = (Vec::new(), Vec::new());
        for Visit { at, depth, from } in self.walk() {
            conditions.truncate(depth.saturating_sub(1));
            conditions.extend(from.map(|(fork, branch)| self.step(fork, branch)));
            let (node, so_far) = (&self.nodes[at], conditions.iter().cloned());
            let class = &self.classes[node.class];
            match &node.fork {
                None => clauses.push(rule(name, so_far, class)),
                Some(fork @ Fork { test: Test::Each(values), children, .. })
                    if children.len() == values.len() =>
                {
                    clauses.push(rule(name, so_far.chain([self.step(fork, values.len())]), class));
                }
                Some(_) => {}
            }
        }
        clauses
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for Visit { at, depth, from } in self.walk() {
            let node = &self.nodes[at];
            if let Some((fork, branch)) = from {
                let (indent, column) =
                    ("│   ".repeat(depth - 1), printable(&self.names[fork.column]));
                write!(out, "{indent}{column} {}", self.branch_label(fork, branch))?;
                out.write_str(if node.fork.is_some() { "\n" } else { ": " })?;
            }
            if node.fork.is_none() {
                writeln!(out, "{}", self.leaf_label(node))?;
            }
        }
        Ok(())
    }
}

/// A flat list of nodes, the root first. A fork lists the places of its children.
impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.nodes.iter().map(|node| {
            let class = json_value(&self.classes[node.class]);
            let mut object = json!({ "class": class, "rows": node.rows, "errors": node.errors });
            if let Some(fork) = &node.fork {
                let listed =
                    |values: &[&Term]| values.iter().map(|v| json_value(v)).collect::<Value>();
                let number = |bound: &Number| json_value(&Term::Number(bound.clone()));
                let branches = fork.children.clone().enumerate().map(|(branch, child)| match fork
                    .test
                    .condition(branch)
                {
                    Condition::OneOf(values) => json!({ "one_of": listed(&values), "node": child }),
                    Condition::NoneOf(values) => {
                        json!({ "none_of": listed(&values), "node": child })
                    }
                    Condition::AtMost { bound, or_missing } => {
                        json!({ "at_most": number(bound), "or_missing": or_missing, "node": child })
                    }
                    Condition::Above { bound, or_missing } => {
                        json!({ "above": number(bound), "or_missing": or_missing, "node": child })
                    }
                });
                object["column"] = json!(self.names[fork.column]);
                object["gain"] = json!(fork.gain);
                object["p_value"] = json!(fork.p_value);
                object["branches"] = branches.collect();
            }
            object
        }))
    }
}
