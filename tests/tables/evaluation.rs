//! Splits, scores and curves.

use hornbook::learn::evaluation::{
    Candidate, Confusion, Errors, EvaluationError, hold_out, learning_curve, select_model,
    stratified_folds,
};

use crate::seeded;

proptest::proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn folds_are_even_and_validate_each_example_once(
        classes in proptest::collection::vec(0..4_usize, 7..60),
        folds in 2..8_usize,
        seed: u64,
    ) {
        let splits = stratified_folds(&classes, folds, seed).unwrap();
        let mut validated: Vec<usize> = splits.iter().flat_map(|s| s.validation.clone()).collect();
        validated.sort_unstable();
        assert!(validated.into_iter().eq(0..classes.len()));
        for split in &splits {
            assert_eq!(split.training.len() + split.validation.len(), classes.len());
            assert!(split.training.iter().all(|example| !split.validation.contains(example)));
            for class in 0..4 {
                let all = classes.iter().filter(|&&other| other == class).count();
                let here = split.validation.iter().filter(|&&at| classes[at] == class).count();
                assert!((all / folds..=all.div_ceil(folds)).contains(&here));
            }
        }
    }
}

#[test]
fn a_hold_out_keeps_the_classes_in_proportion() {
    let classes = [[0; 10].as_slice(), &[1; 40]].concat();
    let held = hold_out(&classes, 0.2, 0).unwrap().validation;
    assert_eq!((held.len(), held.iter().filter(|&&at| classes[at] == 0).count()), (10, 2));
    assert_ne!(hold_out(&classes, 0.2, 1).unwrap().validation, held);
}

#[test]
fn impossible_splits_are_refused() {
    assert!(matches!(stratified_folds(&[0, 1], 3, 0), Err(EvaluationError::Folds { .. })));
    assert!(matches!(hold_out(&[0, 1], 20.0, 0), Err(EvaluationError::Share(_))));
    assert!(matches!(hold_out(&[0, 1], 0.01, 0), Err(EvaluationError::TrainingSize { .. })));
}

#[test]
fn the_smaller_of_two_equally_accurate_models_is_chosen() {
    let model = |validation, size| Candidate { errors: Errors { training: 0.0, validation }, size };
    let splits = stratified_folds(&[0; 20], 2, 0).unwrap();
    let family = |_: &_| Ok::<_, ()>(vec![model(0.3, 1.0), model(0.1, 9.0), model(0.1, 5.0)]);
    assert_eq!(select_model(&splits, family).unwrap().0, 2);
}

#[test]
fn a_confusion_matrix_has_actual_classes_down_the_side() {
    let mut score = Confusion::new(["yes", "no"]);
    score.add(0, 0, 12);
    score.add(0, 1, 4);
    assert_eq!(score.accuracy(), 0.75);
    let expected = "\
actual \\ predicted  yes  no
yes                  12   4
no                    0   0
";
    assert_eq!(score.to_string(), expected);
}

#[test]
fn a_curve_shows_both_errors_at_each_size() {
    let curve = learning_curve(&[0; 10], &[2, 5], 3, 0, |split| {
        let validation = 1.0 / split.training.len() as f64;
        Ok::<_, EvaluationError>(Errors { training: 0.125, validation })
    })
    .unwrap();
    let expected = "\
examples  training  validation
2            0.125       0.500
5            0.125       0.200
";
    assert_eq!(curve.to_string(), expected);
    assert_eq!(curve.to_svg().matches("<circle").count(), 4);
}
