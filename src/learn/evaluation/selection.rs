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
    let mut means: Vec<Candidate> = Vec::new();
    for split in splits {
        let results = trial(split)?;
        means.resize(results.len(), Candidate::default());
        for (mean, result) in means.iter_mut().zip(results) {
            let weight = split.validation.len() as f64 / validated as f64;
            mean.errors.validation += result.errors.validation * weight;
            mean.errors.training += result.errors.training / splits.len() as f64;
            mean.size += result.size / splits.len() as f64;
        }
    }
    // Whole mistakes, so that rounding decides no tie.
    let rank = |model: &Candidate| {
        (
            (model.errors.validation * validated as f64).round() as u64,
            (model.size * 1e6).round() as u64,
        )
    };
    let best = (0..means.len()).min_by_key(|&model| rank(&means[model])).unwrap_or(0);
    Ok((best, means))
}
