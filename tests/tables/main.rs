//! Tables, determinations, decision trees and evaluation.

mod clauses;
mod commands;
mod determinations;
mod evaluation;
mod reading;
mod trees;

use hornbook::Term;
use hornbook::learn::table::{CsvOptions, Table};
use proptest::prelude::{ProptestConfig, Strategy};
use proptest::test_runner::RngSeed;

fn program(name: &str) -> String {
    format!("{}/programs/tables/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn sample(name: &str) -> Table {
    Table::read_csv(program(name), CsvOptions::default()).unwrap()
}

fn csv(text: &str) -> Table {
    Table::from_csv(text, CsvOptions::default()).unwrap()
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Up to 40 rows of numbers below `values`.
fn grids(columns: std::ops::Range<usize>, values: u8) -> impl Strategy<Value = Vec<Vec<u8>>> {
    use proptest::collection::vec;
    columns.prop_flat_map(move |width| vec(vec(0..values, width), 1..40))
}

/// A table with columns `c0`, `c1` and so on, given the value for a column and a number.
fn table_of(grid: &[Vec<u8>], value: impl Fn(usize, u8) -> Term) -> Table {
    let names = (0..grid[0].len()).map(|column| format!("c{column}"));
    let rows = grid.iter().map(|row| row.iter().enumerate().map(|(at, &cell)| value(at, cell)));
    Table::from_rows(names, rows).unwrap()
}
