//! Seeded, stratified ways to divide examples into training and validation sets.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::EvaluationError;

/// Example numbers to learn from and to score on, each in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The examples to learn from.
    pub training: Vec<usize>,
    /// The examples to score on.
    pub validation: Vec<usize>,
}

impl Split {
    fn by_rank(ranks: &[usize], is_held_out: impl Fn(usize) -> bool) -> Split {
        let (validation, training) = (0..ranks.len()).partition(|&at| is_held_out(ranks[at]));
        Split { training, validation }
    }
}

/// Divides the examples, whose classes are given, into `folds` validation sets. Their sizes differ
/// by at most one, and so do their counts of each class.
pub fn stratified_folds(
    classes: &[usize],
    folds: usize,
    seed: u64,
) -> Result<Vec<Split>, EvaluationError> {
    if !(2..=classes.len()).contains(&folds) {
        return Err(EvaluationError::Folds { folds, examples: classes.len() });
    }
    let ranks = ranks_by_class(classes, seed);
    Ok((0..folds).map(|fold| Split::by_rank(&ranks, |rank| rank % folds == fold)).collect())
}

/// Holds out `share` of the examples of each class.
pub fn hold_out(classes: &[usize], share: f64, seed: u64) -> Result<Split, EvaluationError> {
    if !(share > 0.0 && share < 1.0) {
        return Err(EvaluationError::Share(share));
    }
    sample(classes, ((1.0 - share) * classes.len() as f64).round() as usize, seed)
}

/// Draws `training` examples, with the classes in proportion, and validates on the rest.
pub(super) fn sample(
    classes: &[usize],
    training: usize,
    seed: u64,
) -> Result<Split, EvaluationError> {
    let examples = classes.len();
    if !(1..examples).contains(&training) {
        return Err(EvaluationError::TrainingSize { training, examples });
    }
    // Evenly spaced ranks are drawn: those at which this count steps up.
    let drawn_before = |rank: usize| (rank * training + examples / 2) / examples;
    let ranks = ranks_by_class(classes, seed);
    Ok(Split::by_rank(&ranks, |rank| drawn_before(rank + 1) == drawn_before(rank)))
}

/// The place of each example when they are sorted by class, and at random within a class.
fn ranks_by_class(classes: &[usize], seed: u64) -> Vec<usize> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut order: Vec<_> =
        classes.iter().enumerate().map(|(at, &class)| (class, random.next_u64(), at)).collect();
    order.sort_unstable();
    let mut ranks = vec![0; classes.len()];
    for (rank, (_, _, example)) in order.into_iter().enumerate() {
        ranks[example] = rank;
    }
    ranks
}
