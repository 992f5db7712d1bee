//! Counts the rows of a node by value and class, and measures how mixed groups of them are.

use statrs::distribution::{ChiSquared, ContinuousCDF};

/// How many rows have one value and one class.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub value: u32,
    pub class: u32,
    pub rows: u32,
}

/// The counts of each value in turn.
pub(super) fn by_value(counts: &[Count]) -> impl Iterator<Item = &[Count]> {
    counts.chunk_by(|a, b| a.value == b.value)
}

pub(super) fn size(counts: &[Count]) -> u32 {
    counts.iter().map(|count| count.rows).sum()
}

/// The classes of the rows at one node. They are numbered afresh, since most nodes have few.
#[derive(Default)]
pub(super) struct Classes {
    /// The local class of each row.
    of_row: Vec<u32>,
    /// For each local class, its number in the table and its count.
    originals: Vec<u32>,
    pub totals: Vec<u32>,
    /// For each class of the table, its local number plus one, or 0.
    local: Vec<u32>,
}

impl Classes {
    pub fn load(&mut self, rows: &[u32], classes: &[u32], class_count: usize) {
        self.local.resize(class_count, 0);
        self.originals.drain(..).for_each(|class| self.local[class as usize] = 0);
        self.totals.clear();
        self.of_row.clear();
        for &row in rows {
            let class = classes[row as usize];
            let local = &mut self.local[class as usize];
            if *local == 0 {
                self.originals.push(class);
                self.totals.push(0);
                *local = self.totals.len() as u32;
            }
            self.totals[*local as usize - 1] += 1;
            self.of_row.push(*local - 1);
        }
    }

    /// The commonest class and its count. A tie goes to the class that comes first in the table.
    pub fn plurality(&self) -> (usize, usize) {
        let counted = self.originals.iter().zip(&self.totals);
        let best = counted.min_by_key(|&(class, &rows)| (std::cmp::Reverse(rows), class));
        best.map_or((0, 0), |(&class, &rows)| (class as usize, rows as usize))
    }

    /// The chance of counts so uneven if value and class were independent, by Pearson's χ² test.
    pub fn p_value(&self, counts: &[Count]) -> f64 {
        let (mut ratio, mut values) = (0.0, 0);
        for group in by_value(counts) {
            let share =
                |c: &Count| f64::from(c.rows).powi(2) / f64::from(self.totals[c.class as usize]);
            ratio += group.iter().map(share).sum::<f64>() / f64::from(size(group));
            values += 1;
        }
        let statistic = self.of_row.len() as f64 * (ratio - 1.0);
        let freedom = (values - 1) * (self.totals.len() - 1);
        ChiSquared::new(freedom as f64).map_or(1.0, |chance| chance.sf(statistic))
    }
}

/// Space that counting reuses.
#[derive(Default)]
pub(super) struct Tally {
    /// All zero between uses.
    grid: Vec<u32>,
    keys: Vec<u64>,
    counts: Vec<Count>,
}

impl Tally {
    /// The counts that are not zero, in order of value, given a value below `limit` for each row.
    pub fn count(
        &mut self,
        values: impl Iterator<Item = u32>,
        limit: usize,
        classes: &Classes,
    ) -> &[Count] {
        let (width, rows) = (classes.totals.len(), values.zip(&classes.of_row));
        let cells = limit.saturating_mul(width);
        self.counts.clear();
        if cells <= 8 * classes.of_row.len() {
            self.grid.resize(self.grid.len().max(cells), 0);
            let grid = &mut self.grid[..cells];
            rows.for_each(|(value, &class)| grid[value as usize * width + class as usize] += 1);
            for (value, line) in (0..).zip(grid.chunks_exact_mut(width)) {
                for (class, cell) in (0..).zip(line).filter(|(_, cell)| **cell > 0) {
                    self.counts.push(Count { value, class, rows: std::mem::take(cell) });
                }
            }
        } else {
            self.keys.clear();
            self.keys.extend(rows.map(|(value, &class)| u64::from(value) << 32 | u64::from(class)));
            self.keys.sort_unstable();
            self.counts.extend(self.keys.chunk_by(u64::eq).map(|run| Count {
                value: (run[0] >> 32) as u32,
                class: run[0] as u32,
                rows: run.len() as u32,
            }));
        }
        &self.counts
    }
}

/// A table of `n log2 n`. The bits needed to tell the classes of `n` rows apart, `n` times their
/// entropy, are this for `n` less the sum of it for each class.
pub(super) struct Bits(Vec<f64>);

impl Bits {
    pub fn up_to(rows: usize) -> Bits {
        Bits((0..=rows).map(|n| n as f64 * libm::log2(n.max(1) as f64)).collect())
    }

    fn of(&self, rows: u32) -> f64 {
        self.0[rows as usize]
    }

    /// The bits for a group with these class counts.
    pub fn of_group(&self, counts: impl Iterator<Item = u32>) -> f64 {
        let (rows, parts) = counts.fold((0, 0.0), |(all, sum), n| (all + n, sum + self.of(n)));
        self.of(rows) - parts
    }
}

/// The rows of a node in two groups, whose bits are kept up to date as rows change sides.
pub(super) struct Sides<'s> {
    bits: &'s Bits,
    totals: &'s [u32],
    left: &'s mut [u32],
    pub left_rows: u32,
    pub right_rows: u32,
    class_terms: f64,
}

impl<'s> Sides<'s> {
    /// Every row starts on the right.
    pub fn new(bits: &'s Bits, totals: &'s [u32], space: &'s mut Vec<u32>) -> Sides<'s> {
        space.clear();
        space.resize(totals.len(), 0);
        let (right_rows, class_terms) =
            totals.iter().fold((0, 0.0), |(rows, terms), &n| (rows + n, terms + bits.of(n)));
        Sides { bits, totals, left: space, left_rows: 0, right_rows, class_terms }
    }

    pub fn move_left(&mut self, counts: &[Count]) {
        counts.iter().for_each(|count| self.shift(count.class as usize, count.rows as i32));
    }

    pub fn move_right(&mut self, counts: &[Count]) {
        counts.iter().for_each(|count| self.shift(count.class as usize, -(count.rows as i32)));
    }

    fn shift(&mut self, class: usize, rows: i32) {
        let terms = |left: u32| self.bits.of(left) + self.bits.of(self.totals[class] - left);
        let (before, after) = (self.left[class], self.left[class].wrapping_add_signed(rows));
        self.class_terms += terms(after) - terms(before);
        self.left[class] = after;
        self.left_rows = self.left_rows.wrapping_add_signed(rows);
        self.right_rows = self.right_rows.wrapping_add_signed(-rows);
    }

    pub fn bits(&self) -> f64 {
        self.bits.of(self.left_rows) + self.bits.of(self.right_rows) - self.class_terms
    }
}
