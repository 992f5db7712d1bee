//! Counts of predicted against actual classes.

use std::collections::BTreeMap;
use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::layout::write_columns;

/// Past this many classes the matrix is displayed as one line a class.
const WIDEST_MATRIX: usize = 30;

/// A confusion matrix. Classes are numbered by their place among the labels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confusion {
    labels: Vec<String>,
    /// By actual, then predicted class. Sparse, since there may be as many classes as examples.
    counts: BTreeMap<(usize, usize), usize>,
}

impl Confusion {
    /// An empty matrix for classes with these names.
    pub fn new(labels: impl IntoIterator<Item = impl Into<String>>) -> Confusion {
        Confusion { labels: labels.into_iter().map(Into::into).collect(), counts: BTreeMap::new() }
    }

    /// Records that `count` examples of class `actual` were given class `predicted`.
    pub fn add(&mut self, actual: usize, predicted: usize, count: usize) {
        if count > 0 {
            *self.counts.entry((actual, predicted)).or_default() += count;
        }
    }

    /// Adds the counts of a matrix over the same classes, as when pooling folds.
    pub fn merge(&mut self, other: &Confusion) {
        for (&(actual, predicted), &count) in &other.counts {
            self.add(actual, predicted, count);
        }
    }

    /// The names of the classes.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// How many examples of class `actual` were given class `predicted`.
    pub fn count(&self, actual: usize, predicted: usize) -> usize {
        self.counts.get(&(actual, predicted)).copied().unwrap_or(0)
    }

    /// The number of examples.
    pub fn total(&self) -> usize {
        self.counts.values().sum()
    }

    /// The number of examples that were given the wrong class.
    pub fn errors(&self) -> usize {
        let wrong = self.counts.iter().filter(|((actual, predicted), _)| actual != predicted);
        wrong.map(|(_, count)| count).sum()
    }

    /// The share of examples that were given the right class; 0 if there are none.
    pub fn accuracy(&self) -> f64 {
        (self.total() - self.errors()) as f64 / self.total().max(1) as f64
    }

    fn matrix_row(&self, actual: usize) -> Vec<usize> {
        (0..self.labels.len()).map(|predicted| self.count(actual, predicted)).collect()
    }

    fn right_and_wrong(&self, actual: usize) -> Vec<usize> {
        let right = self.count(actual, actual);
        let all: usize = self.counts.range((actual, 0)..(actual + 1, 0)).map(|(_, n)| n).sum();
        vec![right, all - right]
    }
}

impl fmt::Display for Confusion {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let fits = self.labels.len() <= WIDEST_MATRIX;
        let header = if fits {
            [&["actual \\ predicted".to_owned()], &self.labels[..]].concat()
        } else {
            ["class", "right", "wrong"].map(String::from).into()
        };
        let mut rows = vec![header];
        for (actual, label) in self.labels.iter().enumerate() {
            let counts = if fits { self.matrix_row(actual) } else { self.right_and_wrong(actual) };
            let counts = counts.iter().map(usize::to_string);
            rows.push(std::iter::once(label.clone()).chain(counts).collect());
        }
        write_columns(out, &rows)
    }
}

/// The accuracy, and the cells that are not zero as `{actual, predicted, count}`.
impl Serialize for Confusion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Entry<'c> {
            actual: Option<&'c String>,
            predicted: Option<&'c String>,
            count: usize,
        }
        let cells = self.counts.iter().map(|(&(actual, predicted), &count)| Entry {
            actual: self.labels.get(actual),
            predicted: self.labels.get(predicted),
            count,
        });
        let mut fields = serializer.serialize_struct("Confusion", 2)?;
        fields.serialize_field("accuracy", &self.accuracy())?;
        fields.serialize_field("cells", &cells.collect::<Vec<_>>())?;
        fields.end()
    }
}
