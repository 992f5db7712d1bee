//! Determinations: columns whose values fix the value of another.

mod partition;
mod search;

use std::fmt;

use rustc_hash::FxHashMap;

use self::partition::{Conflicts, Scratch};
use self::search::{Search, members};
use super::Progress;
use super::columns::{Table, is_missing};
use super::error::{Result, TableError};
use super::rules::{Condition, rule};
use crate::term::Term;

/// Rows that agree on `columns` agree on `target`. It displays as `a,b -> c`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Determination<'t> {
    /// The determining columns, in the table's order; none if the target is constant.
    pub columns: Vec<&'t str>,
    /// The determined column.
    pub target: &'t str,
}

impl fmt::Display for Determination<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let write_name = |out: &mut fmt::Formatter, name: &str| {
            let is_plain = !name.contains(|c: char| c.is_control() || matches!(c, ',' | '"' | '>'));
            if is_plain { out.write_str(name) } else { write!(out, "{name:?}") }
        };
        for (at, name) in self.columns.iter().enumerate() {
            out.write_str(if at == 0 { "" } else { "," })?;
            write_name(out, name)?;
        }
        out.write_str(" -> ")?;
        write_name(out, self.target)
    }
}

/// Which determinations to find. The default is every minimal one.
#[derive(Clone, Debug, Default)]
pub struct DeterminationOptions {
    /// Only those of this column.
    pub target: Option<String>,
    /// For each target, only those with the fewest columns.
    pub smallest: bool,
    /// Only those with at most this many columns on the left.
    pub max_size: Option<usize>,
    /// Columns to leave out, such as identifiers, which determine everything.
    pub ignore: Vec<String>,
}

impl Table {
    /// The determinations that hold in this table and have no column to spare, ordered by target
    /// and then by their columns. A missing value counts as a value like any other.
    pub fn determinations(&self, options: &DeterminationOptions) -> Result<Vec<Determination<'_>>> {
        self.determinations_with_progress(options, &mut |_| true)
    }

    /// As [`Table::determinations`], reporting to `progress` as it goes.
    pub fn determinations_with_progress(
        &self,
        options: &DeterminationOptions,
        progress: Progress,
    ) -> Result<Vec<Determination<'_>>> {
        let target = options.target.as_deref().map(|name| self.position(name)).transpose()?;
        let ignored = self.positions(&options.ignore)?;
        let is_kept = |place: &usize| Some(*place) == target || !ignored.contains(place);
        let kept: Vec<usize> = (0..self.columns.len()).filter(is_kept).collect();
        let columns: Vec<_> = kept.iter().map(|&place| &self.columns[place]).collect();
        let rows = self.all_rows();
        let mut search = Search::new(columns.clone(), &rows, progress)?;
        let most = options.max_size.unwrap_or(kept.len());
        let mut found = Vec::new();
        for at in (0..kept.len()).filter(|&at| target.is_none_or(|target| target == kept[at])) {
            search.share_done = if target.is_some() { 0.0 } else { at as f64 / kept.len() as f64 };
            let sets =
                if options.smallest { search.smallest(at, most) } else { search.minimal(at, most) };
            found.push((at, sets?));
        }
        let name = |at: usize| columns[at].name.as_str();
        let named = found.into_iter().flat_map(|(at, sets)| {
            let columns = sets.into_iter().map(move |set| members(set).map(name).collect());
            columns.map(move |columns| Determination { columns, target: name(at) })
        });
        Ok(named.collect())
    }

    /// Two rows, counted from 0, that agree on `columns` and differ in `target`; `None` if the
    /// determination holds.
    pub fn counterexample(
        &self,
        columns: &[impl AsRef<str>],
        target: &str,
    ) -> Result<Option<[usize; 2]>> {
        let target = &self.columns[self.position(target)?].codes;
        let mut conflicts = Conflicts::among(&self.all_rows(), target);
        let mut scratch = Scratch::default();
        for column in self.positions(columns)?.into_iter().map(|place| &self.columns[place]) {
            let coarse = std::mem::take(&mut conflicts);
            conflicts.refine(&coarse, (&column.codes, column.values.len()), target, &mut scratch);
        }
        let groups = 0..conflicts.group_count();
        Ok(groups.filter_map(|group| conflicts.witness(group, target)).min())
    }

    /// What the determination lets each row stand for: a clause `name(Row, Value)` for every
    /// combination of `columns` in the table, where `Row` is a list of `Column = Value`.
    /// Rows that miss one of these values give no rule.
    pub fn determined_rules(
        &self,
        columns: &[impl AsRef<str>],
        target: &str,
        name: &str,
    ) -> Result<Vec<Term>> {
        let given: Vec<_> = self.positions(columns)?.iter().map(|&at| &self.columns[at]).collect();
        let target = &self.columns[self.position(target)?];
        let (mut first_rows, mut rules) = (FxHashMap::default(), Vec::new());
        for row in 0..self.row_count() {
            if given.iter().chain([&target]).any(|column| is_missing(column.value(row))) {
                continue;
            }
            let key: Vec<u32> = given.iter().map(|column| column.codes[row]).collect();
            let first = *first_rows.entry(key).or_insert(row);
            if target.codes[first] != target.codes[row] {
                let rows = [first + 1, row + 1];
                return Err(TableError::Inconsistent { rows, target: target.name.clone() });
            } else if first == row {
                let conditions = given.iter().map(|column| {
                    (column.name.as_str(), Condition::OneOf(vec![column.value(row)]))
                });
                rules.push(rule(name, conditions, target.value(row)));
            }
        }
        Ok(rules)
    }

    /// The first of the smallest sets of `attributes` that determine `target` in some rows.
    pub(super) fn smallest_determination(
        &self,
        attributes: &[usize],
        target: usize,
        rows: &[u32],
        progress: Progress,
    ) -> Result<Option<Vec<usize>>> {
        let columns = attributes.iter().chain([&target]).map(|&at| &self.columns[at]).collect();
        let sets = Search::new(columns, rows, progress)?.smallest(attributes.len(), usize::MAX)?;
        Ok(sets.first().map(|&set| members(set).map(|at| attributes[at]).collect()))
    }

    fn all_rows(&self) -> Vec<u32> {
        (0..self.row_count() as u32).collect()
    }
}
