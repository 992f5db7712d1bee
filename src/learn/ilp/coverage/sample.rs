//! The examples of one head, and sets of them.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::oracle::Need;
use super::tables::{Rows, select};
use crate::learn::ilp::space::VarSet;
use crate::learn::ilp::values::{Value, key, mix};

/// The examples that something proves.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Coverage {
    pub pos: FixedBitSet,
    pub neg: FixedBitSet,
}

impl Coverage {
    pub fn intersect(&mut self, other: &Coverage) {
        self.pos.intersect_with(&other.pos);
        self.neg.intersect_with(&other.neg);
    }

    pub fn unite(&mut self, other: &Coverage) {
        self.pos.union_with(&other.pos);
        self.neg.union_with(&other.neg);
    }

    pub fn words(&self) -> u64 {
        (self.pos.as_slice().len() + self.neg.as_slice().len()) as u64
    }

    pub fn fingerprint(&self) -> u64 {
        Coverage::digest(self.pos.as_slice().iter().chain(self.neg.as_slice()).copied())
    }

    /// The fingerprint of the intersection, which is not built.
    pub fn fingerprint_with(&self, other: &Coverage) -> u64 {
        let pos = self.pos.as_slice().iter().zip(other.pos.as_slice());
        let neg = self.neg.as_slice().iter().zip(other.neg.as_slice());
        Coverage::digest(pos.chain(neg).map(|(a, b)| a & b))
    }

    pub fn digest(words: impl Iterator<Item = usize>) -> u64 {
        mix(words.fold(0, |hash: u64, word| {
            let product =
                u128::from(hash ^ word as u64 ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        }))
    }
}

/// Lists of numbers, one for each number from zero.
pub struct Groups {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Groups {
    /// Puts each number `n` in the group `owners[n]`.
    fn new(owners: &[u32], groups: usize) -> Groups {
        let mut starts = vec![0; groups + 1];
        owners.iter().for_each(|&owner| starts[owner as usize] += 1);
        for group in 1..=groups {
            starts[group] += starts[group - 1];
        }
        let mut items = vec![0; owners.len()];
        for (item, &owner) in owners.iter().enumerate().rev() {
            starts[owner as usize] -= 1;
            items[starts[owner as usize] as usize] = item as u32;
        }
        Groups { starts, items }
    }

    #[inline]
    pub fn get(&self, group: u32) -> &[u32] {
        &self.items[self.starts[group as usize] as usize..self.starts[group as usize + 1] as usize]
    }
}

/// The distinct values that the examples give to some head variables. Each is called a case.
pub struct Projection {
    /// The cases of positive examples come first, and there are this many.
    pub positive_cases: usize,
    /// One example of each case.
    pub witnesses: Vec<u32>,
    pub by_key: FxHashMap<u64, u32>,
    case_of: Vec<u32>,
    examples: Groups,
}

/// The values of the head's slots in each example, positives first.
#[derive(Default)]
pub struct Sample {
    pub rows: Rows,
    pub positives: usize,
    projections: FxHashMap<VarSet, Projection>,
    lifts: FxHashMap<(VarSet, VarSet), Groups>,
}

impl Sample {
    pub fn new(width: usize) -> Sample {
        Sample { rows: Rows::new(width), ..Sample::default() }
    }

    /// Adds an example. No positive one may follow a negative one.
    pub fn push(&mut self, positive: bool, row: impl IntoIterator<Item = Value>) {
        self.rows.push(row);
        self.positives += usize::from(positive);
    }

    pub fn negatives(&self) -> usize {
        self.rows.len - self.positives
    }

    pub fn nothing(&self) -> Coverage {
        let (pos, neg) = (self.positives, self.negatives());
        Coverage { pos: FixedBitSet::with_capacity(pos), neg: FixedBitSet::with_capacity(neg) }
    }

    pub fn everything(&self) -> Coverage {
        let mut all = self.nothing();
        all.pos.insert_range(..);
        all.neg.insert_range(..);
        all
    }

    pub fn projection(&self, vars: VarSet) -> Result<&Projection, Need> {
        self.projections.get(&vars).ok_or(Need::Lift(vars, vars))
    }

    /// For each case of `from`, the cases of the larger set `to` that agree with it.
    pub fn lift(&self, from: VarSet, to: VarSet) -> Result<&Groups, Need> {
        self.lifts.get(&(from, to)).ok_or(Need::Lift(from, to))
    }

    pub fn build_lift(&mut self, from: VarSet, to: VarSet) {
        for vars in [from, to] {
            if !self.projections.contains_key(&vars) {
                self.projections.insert(vars, self.project(vars));
            }
        }
        let (narrow, wide) = (&self.projections[&from], &self.projections[&to]);
        let owners: Vec<u32> =
            wide.witnesses.iter().map(|&example| narrow.case_of[example as usize]).collect();
        self.lifts.insert((from, to), Groups::new(&owners, narrow.witnesses.len()));
    }

    fn project(&self, vars: VarSet) -> Projection {
        let (mut witnesses, mut by_key) = (Vec::new(), FxHashMap::default());
        if vars.count_ones() as usize == self.rows.width {
            by_key.reserve(self.rows.len);
        }
        let case_of: Vec<u32> = (self.rows.iter().zip(0..))
            .map(|(row, example)| {
                *by_key.entry(key(select(row, vars))).or_insert_with(|| {
                    witnesses.push(example);
                    witnesses.len() as u32 - 1
                })
            })
            .collect();
        let positive_cases =
            witnesses.partition_point(|&example| (example as usize) < self.positives);
        let examples = Groups::new(&case_of, witnesses.len());
        Projection { positive_cases, witnesses, by_key, case_of, examples }
    }

    /// The examples in some cases of a projection that has been built.
    pub fn coverage(&self, vars: VarSet, cases: &FixedBitSet) -> Coverage {
        let (examples, mut coverage) = (&self.projections[&vars].examples, self.nothing());
        for case in cases.ones() {
            for &example in examples.get(case as u32) {
                match (example as usize).checked_sub(self.positives) {
                    Some(negative) => coverage.neg.insert(negative),
                    None => coverage.pos.insert(example as usize),
                }
            }
        }
        coverage
    }
}
