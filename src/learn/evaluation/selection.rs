//! Choosing among models by their validation error.

use super::Split;

/// How one model did, on average over the splits.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Candidate {
    /// The share of validation examples that it got wrong.
    pub error: f64,
    /// How large it was, in any unit.
    pub size: f64,
}

/// Cross-validates a family of models, and returns the number of the best with the mean result of
/// each. The best has the least error, then the least size, then comes first.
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
            mean.error += result.error * split.validation.len() as f64 / validated as f64;
            mean.size += result.size / splits.len() as f64;
        }
    }
    // Whole mistakes, so that rounding decides no tie.
    let rank = |model: &Candidate| {
        ((model.error * validated as f64).round() as u64, (model.size * 1e6).round() as u64)
    };
    let best = (0..means.len()).min_by_key(|&model| rank(&means[model])).unwrap_or(0);
    Ok((best, means))
}
