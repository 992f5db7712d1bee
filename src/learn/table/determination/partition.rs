//! The groups of rows that still stand in the way of a determination.

/// Groups of rows that agree on some columns but not all on the target. The columns determine the
/// target when no group is left. Dropping the other groups early is most of the search's speed.
#[derive(Default)]
pub(super) struct Conflicts {
    rows: Vec<u32>,
    /// Where each group ends in `rows`.
    ends: Vec<u32>,
}

/// What is known of the rows of one group that share one value.
#[derive(Clone, Copy, Default)]
pub(super) struct Bucket {
    size: u32,
    target: u32,
    is_mixed: bool,
    next_slot: u32,
}

/// Space that refinement reuses. Every bucket is empty between groups.
#[derive(Default)]
pub(super) struct Scratch {
    buckets: Vec<Bucket>,
    used: Vec<u32>,
}

impl Conflicts {
    /// The conflicts when no column is given.
    pub fn among(rows: &[u32], target: &[u32]) -> Conflicts {
        match differing_pair(rows, target) {
            Some(_) => Conflicts { rows: rows.to_vec(), ends: vec![rows.len() as u32] },
            None => Conflicts::default(),
        }
    }

    pub fn group_count(&self) -> usize {
        self.ends.len()
    }

    fn group(&self, at: usize) -> &[u32] {
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.rows[start as usize..self.ends[at] as usize]
    }

    /// Two rows of a group that differ in the target.
    pub fn witness(&self, group: usize, target: &[u32]) -> Option<[usize; 2]> {
        differing_pair(self.group(group), target)
    }

    /// Becomes the conflicts of `coarse` that a column with `values` distinct codes leaves.
    pub fn refine(
        &mut self,
        coarse: &Conflicts,
        (codes, values): (&[u32], usize),
        target: &[u32],
        Scratch { buckets, used }: &mut Scratch,
    ) {
        self.rows.clear();
        self.ends.clear();
        buckets.resize(buckets.len().max(values), Bucket::default());
        for group in (0..coarse.group_count()).map(|at| coarse.group(at)) {
            for &row in group {
                let (code, class) = (codes[row as usize], target[row as usize]);
                let bucket = &mut buckets[code as usize];
                if bucket.size == 0 {
                    bucket.target = class;
                    used.push(code);
                }
                bucket.size += 1;
                bucket.is_mixed |= bucket.target != class;
            }
            let mut end = self.rows.len() as u32;
            for &code in &*used {
                let bucket = &mut buckets[code as usize];
                if bucket.is_mixed {
                    bucket.next_slot = end;
                    end += bucket.size;
                    self.ends.push(end);
                }
            }
            if end as usize > self.rows.len() {
                self.rows.resize(end as usize, 0);
                for &row in group {
                    let bucket = &mut buckets[codes[row as usize] as usize];
                    if bucket.is_mixed {
                        self.rows[bucket.next_slot as usize] = row;
                        bucket.next_slot += 1;
                    }
                }
            }
            used.drain(..).for_each(|code| buckets[code as usize] = Bucket::default());
        }
    }
}

fn differing_pair(rows: &[u32], target: &[u32]) -> Option<[usize; 2]> {
    let mut pairs = rows.windows(2).map(|pair| [pair[0] as usize, pair[1] as usize]);
    pairs.find(|&[first, second]| target[first] != target[second])
}
