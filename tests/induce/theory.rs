//! Prior knowledge: domain theories and determinations.

use hornbook::learn::ilp::{Induced, Options};

use crate::{clauses, engine, example, learn};

const WEIGHT: &str = "domain_theory((safe(X) :- weight(X, W), W < 100)).
    domain_theory((weight(X, W) :- volume(X, V), density(X, D), W is V * D)).";

/// Every object with a volume up to 5, a density up to 3 and one of two colours.
fn objects(is_safe: impl Fn(usize, usize, &str) -> bool) -> String {
    let mut program = String::from(
        ":- modeh(1, safe(+object)), modeb(1, volume(+object, #volume)), modeb(1, density(+object, #density)), modeb(1, colour(+object, #colour)).\n",
    );
    for object in 0..30 {
        let (volume, density, colour) =
            (1 + object % 5, 1 + object / 5 % 3, ["red", "blue"][object / 15]);
        program += &format!(
            "volume(o{object}, {volume}). density(o{object}, {density}). colour(o{object}, {colour}).\n"
        );
        program += &example(is_safe(volume, density, colour), format!("safe(o{object})"));
    }
    program
}

fn light() -> String {
    objects(|volume, density, _| volume * density < 5)
}

#[test]
fn the_data_sets_the_threshold_of_a_theory() {
    let induced = learn(&(light() + WEIGHT));
    assert_eq!(clauses(&induced), ["safe(A):-volume(A,B),density(A,C),DisB*C,D<5."]);
}

#[test]
fn single_literals_complete_a_theory_and_the_output_says_which() {
    let induced = learn(
        &(objects(|volume, density, colour| volume * density < 5 && colour == "red") + WEIGHT),
    );
    assert_eq!((induced.rules.len(), induced.training.errors()), (1, 0), "{induced}");
    assert!(induced.to_string().contains("% From the data: colour/2\n"), "{induced}");
    assert!(
        induced.to_string().contains("thresholds from the data: volume/2, density/2, is/2, </2\n"),
        "{induced}"
    );
}

#[test]
fn the_data_overrules_a_wrong_theory() {
    let induced = learn(&(light() + "domain_theory((safe(X) :- volume(X, V), V < _))."));
    assert_eq!(induced.training.errors(), 0, "{induced}");
    assert!(induced.rules.iter().any(|rule| rule.from_theory.contains(&false)));
}

#[test]
fn one_positive_example_is_enough_with_a_theory() {
    let found = "induce([Rule], [pos([safe(o2)])]), Rule = (_ :- _, _, _, _ < 4)";
    assert!(engine(&(light() + WEIGHT)).holds(found).unwrap());
}

#[test]
fn only_relevant_attributes_are_used() {
    let task = ":- modeh(1, speaks(+person, #language)), modeb(1, hat(+person, #hat)), modeb(1, nation(+person, #nation)).
        hat(a, cap). hat(b, cap). hat(c, none). nation(a, brazil). nation(b, brazil). nation(c, peru).
        pos(speaks(a, portuguese)). pos(speaks(b, portuguese)). neg(speaks(c, portuguese)).";
    let learn = |name: &str| -> Induced {
        engine(task).induce(&Options { relevant: vec![name.into()], ..Options::default() }).unwrap()
    };
    assert_eq!(clauses(&learn("nation")), ["speaks(A,portuguese):-nation(A,brazil)."]);
    assert_eq!(clauses(&learn("hat/2")), ["speaks(A,portuguese):-hat(A,cap)."]);
}
