use std::collections::BTreeMap;

use hornbook::{Engine, FromTerm, IntoTerm, Serde, Term};
use proptest::prelude::{any, prop_assert_eq};
use proptest::test_runner::{Config, RngSeed};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Point,
    Circle(f64),
    RoundedBox { width: u32, height: u32 },
    Group(Vec<Shape>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SVGLayer {
    name: String,
    parent: Option<String>,
    shape: Shape,
    counts: BTreeMap<String, (i64, bool)>,
}

fn through_engine<T: IntoTerm + FromTerm>(engine: &mut Engine, value: T) -> T {
    let query = engine.query("copy_term(In, Out)").unwrap().bind("In", value).unwrap();
    query.first().unwrap().unwrap().get("Out").unwrap()
}

fn read<T: FromTerm>(text: &str) -> Result<T, String> {
    T::from_term(&text.parse().unwrap())
        .map_err(|error| error.exception().unwrap().args()[0].to_string())
}

proptest::proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn values_come_back_unchanged(
        value in any::<Vec<((String, Option<Option<String>>), (i128, (u64, char)))>>(),
        tuple in any::<(i8, (bool, u128), Vec<u8>)>(),
    ) {
        let mut engine = Engine::new();
        prop_assert_eq!(through_engine(&mut engine, value.clone()), value);
        prop_assert_eq!(through_engine(&mut engine, Serde(tuple.clone())).0, tuple);
    }
}

#[test]
fn serde_types_are_plain_terms() {
    let layer = SVGLayer {
        name: "Top one".into(),
        parent: Some("none".into()),
        shape: Shape::Group(vec![
            Shape::Point,
            Shape::Circle(1.5),
            Shape::RoundedBox { width: 2, height: 3 },
        ]),
        counts: BTreeMap::from([("a".into(), (1, true))]),
    };
    let text =
        "svg_layer('Top one',some(none),group([point,circle(1.5),rounded_box(2,3)]),[a-(1-true)])";
    assert_eq!(Serde(&layer).into_term().unwrap().to_string(), text);
    assert_eq!(read(text), Ok(Serde(layer)));
}

#[test]
fn an_answer_fills_a_struct_by_variable_name() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Row {
        full_name: String,
        age: u8,
        spouse: Option<String>,
    }
    let mut engine = Engine::new();
    let query = engine.query("FullName = \"Ann Lee\", Age = 40, Spouse = _, Other = f(x)").unwrap();
    let row: Row = query.first().unwrap().unwrap().deserialize().unwrap();
    assert_eq!(row, Row { full_name: "Ann Lee".into(), age: 40, spouse: None });
}

#[test]
fn a_term_of_the_wrong_shape_is_an_iso_error() {
    assert_eq!(read::<i64>("1.5"), Err("type_error(integer,1.5)".into()));
    assert_eq!(read::<u8>("256"), Err("type_error(u8,256)".into()));
    assert_eq!(read::<i64>("X"), Err("instantiation_error".into()));
    assert_eq!(read::<Vec<i64>>("[1|a]"), Err("type_error(list,[1|a])".into()));
    assert_eq!(read::<Serde<Shape>>("square(1)"), Err("type_error(shape,square(1))".into()));
    assert_eq!(
        read::<Serde<Shape>>("circle(1, 2)"),
        Err("type_error('circle/1',circle(1,2))".into())
    );
    assert_eq!(read::<f64>("2"), Ok(2.0));
}

#[test]
fn long_lists_convert_and_deep_nesting_is_refused() {
    let numbers: Vec<u32> = (0..200_000).collect();
    assert_eq!(through_engine(&mut Engine::new(), Serde(numbers.clone())).0, numbers);
    let nest = |inner, _| Term::compound("group", [Term::list([inner])]);
    let deep = (0..100_000).fold(Term::atom("point"), nest);
    let error = Serde::<Shape>::from_term(&deep).unwrap_err();
    assert_eq!(error.to_string(), "a value is nested more than 256 deep");
}
