//! Choosing among models by their validation error.

use super::{Errors, Split};

/// How one model did, on average over the splits.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Candidate {
    /// The shares of examples that it got wrong.
    pub errors: Errors,
    /// How large it was, in any unit.
    pub size: f64,
}

/// Cross-validates a family of models, and returns the number of the best with the mean result of
/// each. The best has the least validation error, then the least size, then comes first.
///
/// `trial` scores the whole family on one split, so that the models can share work.
pub fn select_model<E>(
    splits: &[Split],
    mut trial: impl FnMut(&Split) -> Result<Vec<Candidate>, E>,
) -> Result<(usize, Vec<Candidate>), E> {
    let validated: usize = splits.iter().map(|split| split.validation.len()).sum();
    let mut sums: Vec<Candidate> = Vec::new();
    for split in splits {
        let results = trial(split)?;
        sums.resize(results.len(), Candidate::default());
        for (sum, result) in sums.iter_mut().zip(results) {
            // Whole mistakes, so that rounding decides no tie.
            sum.errors.validation +=
                (result.errors.validation * split.validation.len() as f64).round();
            sum.errors.training += result.errors.training;
            sum.size += result.size;
        }
    }
    let rank = |model: &usize| (sums[*model].errors.validation, sums[*model].size);
    let best =
        (0..sums.len()).reduce(|best, next| if rank(&next) < rank(&best) { next } else { best });
    let count = splits.len() as f64;
    let mean = |sum: &Candidate| Candidate {
        errors: Errors {
            training: sum.errors.training / count,
            validation: sum.errors.validation / validated as f64,
        },
        size: sum.size / count,
    };
    Ok((best.unwrap_or(0), sums.iter().map(mean).collect()))
}
