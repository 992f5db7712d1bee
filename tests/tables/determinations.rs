//! The search for determinations, against the definition.

use hornbook::Term;
use hornbook::learn::table::{DeterminationOptions, Table, TableError, rule_text};

use crate::{csv, grids, sample, seeded, table_of};

fn found(table: &Table, options: &DeterminationOptions) -> Vec<String> {
    table.determinations(options).unwrap().iter().map(ToString::to_string).collect()
}

fn holds(grid: &[Vec<u8>], columns: &[usize], target: usize) -> bool {
    let agree = |a: &[u8], b: &[u8]| columns.iter().all(|&column| a[column] == b[column]);
    grid.iter().all(|a| grid.iter().all(|b| !agree(a, b) || a[target] == b[target]))
}

fn by_brute_force(grid: &[Vec<u8>], target: usize) -> Vec<Vec<usize>> {
    let width = grid[0].len();
    let subsets = (0..1_u32 << width).filter(|set| set >> target & 1 == 0);
    let mut minimal: Vec<Vec<usize>> = subsets
        .map(|set| (0..width).filter(|column| set >> column & 1 == 1).collect::<Vec<_>>())
        .filter(|set| {
            let without = |at: usize| [&set[..at], &set[at + 1..]].concat();
            holds(grid, set, target) && (0..set.len()).all(|at| !holds(grid, &without(at), target))
        })
        .collect();
    minimal.sort();
    minimal
}

fn names(columns: &[usize]) -> Vec<String> {
    columns.iter().map(|column| format!("c{column}")).collect()
}

proptest::proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_search_agrees_with_brute_force(grid in grids(1..9, 3), most in 0..4_usize) {
        let table = table_of(&grid, |_, cell| Term::int(cell.into()));
        let (mut all, mut smallest, mut bounded) = (Vec::new(), Vec::new(), Vec::new());
        for target in 0..grid[0].len() {
            let sets = by_brute_force(&grid, target);
            for set in &sets {
                let line = format!("{} -> c{target}", names(set).join(","));
                if sets.iter().all(|other| other.len() >= set.len()) {
                    smallest.push(line.clone());
                }
                if set.len() <= most {
                    bounded.push(line.clone());
                }
                all.push(line);
            }
        }
        let every = DeterminationOptions::default;
        assert_eq!(found(&table, &every()), all);
        assert_eq!(found(&table, &DeterminationOptions { smallest: true, ..every() }), smallest);
        assert_eq!(found(&table, &DeterminationOptions { max_size: Some(most), ..every() }), bounded);
    }

    #[test]
    fn a_counterexample_is_found_exactly_when_there_is_one(grid in grids(4..5, 4)) {
        let table = table_of(&grid, |_, cell| Term::int(cell.into()));
        match table.counterexample(&names(&[0, 1, 2]), "c3").unwrap() {
            Some([a, b]) => assert!(grid[a][..3] == grid[b][..3] && grid[a][3] != grid[b][3]),
            None => assert!(holds(&grid, &[0, 1, 2], 3)),
        }
    }
}

#[test]
fn material_and_temperature_determine_conductance() {
    let options = DeterminationOptions {
        target: Some("conductance".into()),
        smallest: true,
        ignore: vec!["sample".into()],
        ..DeterminationOptions::default()
    };
    assert_eq!(
        found(&sample("conductance.csv"), &options),
        ["temperature,material -> conductance", "temperature,size -> conductance"]
    );
}

#[test]
fn one_row_gives_the_rule_for_all_like_it() {
    let table = csv("name,land,language\nana,brazil,portuguese\nrui,brazil,?\nkim,?,korean\n");
    let rules = table.determined_rules(&["land"], "language", "speaks").unwrap();
    let texts: Vec<String> = rules.iter().map(rule_text).collect();
    assert_eq!(texts, ["speaks(Row, portuguese) :-\n    memberchk(land=brazil, Row).\n"]);
}

#[test]
fn a_broken_determination_gives_no_rules() {
    let outcome = sample("conductance.csv").determined_rules(&["material"], "conductance", "c");
    assert!(matches!(outcome, Err(TableError::Inconsistent { rows: [1, 2], .. })));
}

#[test]
fn the_widest_table_is_searched_and_a_wider_one_refused() {
    let table = |width| table_of(&[vec![0; width], vec![1; width]], |_, n| Term::int(n.into()));
    let every = DeterminationOptions::default();
    assert_eq!(found(&table(128), &every).len(), 128 * 127);
    assert!(matches!(table(129).determinations(&every), Err(TableError::TooWide { .. })));
}

#[test]
fn the_search_can_be_stopped() {
    let (table, every) = (sample("restaurant.csv"), DeterminationOptions::default());
    let outcome = table.determinations_with_progress(&every, &mut |_| false);
    assert!(matches!(outcome, Err(TableError::Stopped)));
}
