//! Columns made ready for splitting.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::learn::table::columns::{Column, MISSING, is_missing, shown};
use crate::learn::table::csv::is_number;
use crate::learn::table::error::{Result, TableError};
use crate::term::{Number, Term};

const MOST_CODES: usize = 5;

/// A column whose values are numbered from 0. Numbers are ranked by size, with "missing" last.
pub(super) struct Attribute<'t> {
    /// The place of the column in its table.
    pub place: usize,
    pub column: &'t Column,
    pub ranks: Cow<'t, [u32]>,
    pub rank_count: usize,
    /// The number of each rank, unless the column is categorical.
    pub numbers: Option<Vec<&'t Number>>,
}

fn as_number(value: &Term) -> Option<&Number> {
    if let Term::Number(number) = value { Some(number) } else { None }
}

impl<'t> Attribute<'t> {
    pub fn categorical(place: usize, column: &'t Column) -> Attribute<'t> {
        let ranks = Cow::Borrowed(&column.codes[..]);
        Attribute { place, column, ranks, rank_count: column.values.len(), numbers: None }
    }

    /// Numeric if every value is a number or missing. A few words among many numbers are refused:
    /// they are mistakes more often than not, and would hide the order of the numbers.
    pub fn new(place: usize, column: &'t Column) -> Result<Attribute<'t>> {
        let coded = column.values.iter().enumerate();
        let mut sorted: Vec<(usize, &Number)> =
            coded.filter_map(|(code, value)| Some((code, as_number(value)?))).collect();
        if has_stray_words(column) {
            refuse_words(column)?;
        }
        let is_known = |value: &&Term| !is_missing(value);
        if sorted.is_empty() || sorted.len() < column.values.iter().filter(is_known).count() {
            return Ok(Attribute::categorical(place, column));
        }
        sorted.sort_unstable_by_key(|&(_, number)| number);
        let (mut numbers, mut rank_of) = (Vec::<&Number>::new(), vec![None; column.values.len()]);
        for (code, number) in sorted {
            if numbers.last().is_none_or(|last| !is_at_most(number, last)) {
                numbers.push(number);
            }
            rank_of[code] = Some(numbers.len() as u32 - 1);
        }
        let missing = numbers.len() as u32;
        let ranks = column.codes.iter().map(|&code| rank_of[code as usize].unwrap_or(missing));
        let rank_count = numbers.len() + 1;
        Ok(Attribute { place, column, ranks: ranks.collect(), rank_count, numbers: Some(numbers) })
    }

    /// Whether the split style makes a difference: there are more than two categories, or a short
    /// run of whole numbers, which may be codes for categories as well as amounts.
    pub fn has_categories(&self) -> bool {
        match self.numbers.as_deref() {
            None => self.rank_count > 2,
            Some(numbers) => {
                let is_next = |pair: &[&Number]| matches!(pair, [Number::Int(a), Number::Int(b)] if a.abs_diff(*b) == 1);
                let is_float = |value: &Term| matches!(value, Term::Number(Number::Float(_)));
                (3..=MOST_CODES).contains(&numbers.len())
                    && numbers.windows(2).all(is_next)
                    && !self.column.values.iter().any(is_float)
            }
        }
    }

    pub fn value(&self, rank: u32) -> Term {
        match self.numbers.as_deref().map(|numbers| numbers.get(rank as usize)) {
            None => self.column.values[rank as usize].clone(),
            Some(Some(&number)) => Term::Number(number.clone()),
            Some(None) => Term::atom(MISSING),
        }
    }
}

/// Among words, the reader leaves numbers such as `1.50` as text.
fn is_word(value: &Term) -> bool {
    as_number(value).is_none() && !is_missing(value) && !value.as_atom().is_some_and(is_number)
}

/// `2, 3, 4, more` are categories; many numbers, or fractions, are amounts.
fn has_stray_words(column: &Column) -> bool {
    let known = column.values.iter().filter(|value| !is_missing(value));
    let (words, numbers): (Vec<&Term>, Vec<&Term>) = known.partition(|value| is_word(value));
    let has_fractions = numbers.iter().any(|number| number.as_int().is_none());
    numbers.len() >= words.len() * if has_fractions { 2 } else { 10 }
}

/// Fails at the first value that is neither a number nor missing.
pub(super) fn refuse_words(column: &Column) -> Result<()> {
    let Some(code) = column.values.iter().position(is_word) else { return Ok(()) };
    Err(TableError::StrayText {
        column: column.name.clone(),
        row: 1 + column.codes.iter().take_while(|&&other| other as usize != code).count(),
        cell: shown(&column.values[code]),
    })
}

pub(super) fn is_at_most(number: &Number, bound: &Number) -> bool {
    number.compare_value(bound).is_some_and(Ordering::is_le)
}

/// A bound that `low` is within and `high` is not: the midpoint, unless floats are too coarse.
pub(super) fn bound_between(low: &Number, high: &Number) -> Number {
    let exact = f64::midpoint(low.to_f64(), high.to_f64());
    // Halfway from 0.1 to 0.2 should read 0.15, not 0.15000000000000002.
    let is_short = (exact * 2.0).fract() == 0.0;
    let tidy = if is_short { exact } else { format!("{exact:.12e}").parse().unwrap_or(exact) };
    let is_whole = tidy.fract() == 0.0 && tidy.abs() < 1e15;
    let middle = if is_whole { Number::Int(tidy as i64) } else { Number::Float(tidy) };
    let separates = tidy.is_finite() && is_at_most(low, &middle) && !is_at_most(high, &middle);
    if separates { middle } else { low.clone() }
}
