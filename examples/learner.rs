//! Learns a rule from Rust data, and then uses it on a case that it has not seen.
//!
//! Run it with `cargo run --example learner`.

use std::sync::Arc;

use hornbook::learn::ilp::Options;
use hornbook::{Engine, IntoArgs, Result, Term};

/// A parcel's number, its weight in kilograms, and its carrier.
type Parcel = (u32, u32, &'static str);

/// Each parcel, and whether it came late.
const DELIVERIES: [(Parcel, bool); 8] = [
    ((1, 2, "rail"), false),
    ((2, 31, "road"), true),
    ((3, 40, "rail"), false),
    ((4, 5, "road"), false),
    ((5, 26, "road"), true),
    ((6, 12, "road"), false),
    ((7, 28, "air"), false),
    ((8, 55, "road"), true),
];

/// What a rule may be made of.
const MODES: &str = "
:- modeh(1, late(+parcel)).
:- modeb(1, carrier(+parcel, #carrier)).
:- modeb(1, weight(+parcel, -kilograms)).
:- modeb(1, +kilograms > #kilograms).
";

fn describe(engine: &mut Engine, (number, weight, carrier): Parcel) -> Result<()> {
    engine.add_facts("weight", [(number, weight)])?;
    engine.add_facts("carrier", [(number, carrier)])
}

/// An engine that has learned `late/1` from the deliveries.
fn trained() -> Result<Engine> {
    let mut engine = Engine::new();
    engine.load_text(MODES)?;
    for (parcel, was_late) in DELIVERIES {
        describe(&mut engine, parcel)?;
        let example = Term::compound("late", parcel.0.into_args()?);
        engine.add_facts(if was_late { "pos" } else { "neg" }, [example])?;
    }

    let induced = engine.induce(&Options {
        progress: Some(Arc::new(|progress| eprintln!("{} errors so far", progress.errors))),
        ..Options::default()
    })?;
    for rule in &induced.rules {
        print!("% Covers {} late parcels.\n{}", rule.positives, rule.clause.to_clause_text());
    }

    engine.add_clauses(induced.clauses())?;
    Ok(engine)
}

fn main() -> Result<()> {
    let mut engine = trained()?;
    describe(&mut engine, (9, 35, "road"))?;
    println!("Will parcel 9 be late? {}", engine.holds("late(9)")?);
    Ok(())
}

#[test]
fn the_rule_needs_both_weight_and_carrier() -> Result<()> {
    let mut engine = trained()?;
    for parcel in [(9, 35, "road"), (10, 35, "rail"), (11, 3, "road")] {
        describe(&mut engine, parcel)?;
    }
    assert!(engine.holds("late(9), \\+ late(10), \\+ late(11)")?);
    Ok(())
}
