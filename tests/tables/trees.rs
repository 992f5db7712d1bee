//! Learning, pruning and drawing decision trees.

use hornbook::Term;
use hornbook::learn::table::{SplitStyle, Table, TableError, Tree, TreeLearner, TreeOptions};

use crate::{csv, grids, sample, seeded, table_of};

pub const STYLES: [SplitStyle; 3] = [SplitStyle::Multiway, SplitStyle::Binary, SplitStyle::Subset];

pub fn unpruned(style: SplitStyle) -> TreeOptions {
    TreeOptions { style: Some(style), significance: Some(1.0), ..TreeOptions::default() }
}

/// Column 0 is the class. The others hold codes, amounts or names, and some miss values.
pub fn mixed(column: usize, cell: u8) -> Term {
    match (column, cell) {
        (0, _) => Term::atom(format!("class {}", cell % 3)),
        (1 | 2, 0) => Term::atom("?"),
        (1 | 5, _) => Term::float(f64::from(cell) * 0.1),
        (3, _) => Term::int((cell % 4).into()),
        _ => Term::atom(format!("it's {cell}")),
    }
}

fn fit(table: &Table, target: &str, options: &TreeOptions) -> Tree {
    TreeLearner::new(table, target, options).unwrap().fit().unwrap()
}

/// Every combination of 4 digits below 4, twice, with a class that depends on two of them.
fn rule_with_noise(is_flipped: impl Fn(u32) -> bool) -> Table {
    let row = |n: u32| {
        let digits = [n % 4, n / 4 % 4, n / 16 % 4, n / 64 % 4];
        let class = (digits[0] != 1 && digits[1] != 2) != is_flipped(n);
        digits.iter().map(|d| format!("v{d},")).collect::<String>() + &format!("{class}\n")
    };
    csv(&("a,b,c,d,class\n".to_owned() + &(0..256).map(row).collect::<String>()))
}

#[test]
fn the_textbook_settings_give_the_textbook_tree() {
    let table = sample("restaurant.csv");
    let mut learner =
        TreeLearner::new(&table, "will_wait", &unpruned(SplitStyle::Multiway)).unwrap();
    let gains = learner.gains();
    assert_eq!(format!("{} {:.3}", gains[4].0, gains[4].1), "patrons 0.541");
    assert_eq!(gains[8], ("type", 0.0));
    let expected = "\
patrons = some: yes (4)
patrons = full
│   hungry = yes
│   │   type = thai
│   │   │   fri_sat = no: no (1)
│   │   │   fri_sat = yes: yes (1)
│   │   type = burger: yes (1)
│   │   type = italian: no (1)
│   │   type is anything else: yes (0)
│   hungry = no: no (2)
patrons = none: no (2)
";
    assert_eq!(learner.fit().unwrap().to_string(), expected);
}

#[test]
fn pruning_turns_at_the_p_value() {
    // Patrons has χ² = 6.667 with 2 degrees of freedom, so p = exp(-10/3) = 0.0357.
    let nodes = |level| {
        let options = TreeOptions { significance: Some(level), ..unpruned(SplitStyle::Multiway) };
        fit(&sample("restaurant.csv"), "will_wait", &options).node_count()
    };
    assert_eq!((nodes(0.0357), nodes(0.0356)), (4, 1));
}

#[test]
fn the_defaults_see_through_noise() {
    let (noisy, clean) = (rule_with_noise(|n| n % 17 == 3), rule_with_noise(|_| false));
    assert!(
        fit(&noisy, "class", &unpruned(SplitStyle::Multiway)).score(&clean).unwrap().errors() > 0
    );
    let tree = fit(&noisy, "class", &TreeOptions::default());
    assert_eq!((tree.score(&clean).unwrap().errors(), tree.node_count()), (0, 5));
    let chosen = tree.selection().iter().find(|(setting, _)| *setting == tree.setting()).unwrap();
    assert!(
        tree.selection()
            .iter()
            .all(|(_, other)| { other.errors.validation >= chosen.1.errors.validation - 1e-9 })
    );
}

#[test]
fn numbers_are_cut_halfway_and_missing_ones_go_where_they_fit() {
    let tree =
        fit(&csv("x,y\n0.1,a\n?,a\n0.2,b\n0.7,b\n0.9,b\n"), "y", &unpruned(SplitStyle::Binary));
    assert_eq!(tree.to_string(), "x ≤ 0.15 or ?: a (2)\nx > 0.15: b (3)\n");
    assert_eq!(tree.classify(&[]), &Term::atom("a"));
}

#[test]
fn numbers_too_close_for_floats_are_still_told_apart() {
    let table = csv("x,y\n9007199254740992,a\n9007199254740993,b\n");
    assert_eq!(fit(&table, "y", &unpruned(SplitStyle::Binary)).score(&table).unwrap().errors(), 0);
}

#[test]
fn subsets_group_values() {
    let table = csv("x,y\np,a\nq,b\nr,a\ns,b\nt,b\n");
    let tree = fit(&table, "y", &unpruned(SplitStyle::Subset));
    assert_eq!(tree.to_string(), "x in {p, r}: a (2)\nx not in {p, r}: b (3)\n");
}

#[test]
fn a_determination_narrows_the_attributes() {
    let options = TreeOptions { relevant: true, ..TreeOptions::default() };
    assert_eq!(fit(&rule_with_noise(|_| false), "class", &options).attributes(), ["a", "b"]);
}

#[test]
fn identifiers_and_rows_without_a_class_are_left_out() {
    let rows: String =
        (0..30).map(|n| format!("id{n},{},{}\n", n % 2, ["a", "b", ""][n % 3])).collect();
    let table = csv(&format!("id,x,y\n{rows}"));
    let mut learner = TreeLearner::new(&table, "y", &TreeOptions::default()).unwrap();
    assert_eq!(learner.example_count(), 20);
    assert_eq!(learner.fit().unwrap().attributes(), ["x"]);
}

#[test]
fn a_word_among_amounts_is_refused_unless_they_are_categories() {
    let table = csv("x,y\n1.50,a\n2.5,a\nabout 3,b\n4.5,b\n");
    let error = TreeLearner::new(&table, "y", &TreeOptions::default()).err().unwrap();
    assert!(error.to_string().contains("row 3 has `about 3`"), "{error}");
    let options = TreeOptions { categorical: vec!["x".into()], ..TreeOptions::default() };
    assert_eq!(fit(&table, "y", &options).attributes(), ["x"]);
}

#[test]
fn a_test_table_is_matched_by_name_and_may_have_new_classes() {
    let tree = fit(&csv("x,y\np,a\nq,b\n"), "y", &unpruned(SplitStyle::Multiway));
    let score = tree.score(&csv("Y,extra,X\nb,1,q\nc,1,p\n")).unwrap();
    assert_eq!((score.labels().len(), score.count(1, 1), score.count(2, 0)), (3, 1, 1));
    assert!(matches!(tree.score(&csv("y\na\nb\n")), Err(TableError::UnknownColumn { .. })));
}

#[test]
fn markup_stays_text_in_the_picture() {
    let table = csv("<b>,y\n<script>,a&b\nx\u{1b},c\n");
    let svg = fit(&table, "y", &unpruned(SplitStyle::Multiway)).to_svg();
    assert!(svg.contains("&lt;script&gt;") && svg.contains("a&amp;b"));
    assert!(!svg.contains("<b>") && !svg.contains('\u{1b}'));
}

#[test]
fn learning_can_be_stopped() {
    let table = sample("restaurant.csv");
    let learner = TreeLearner::new(&table, "will_wait", &TreeOptions::default()).unwrap();
    assert!(matches!(learner.on_progress(|done| done < 0.5).fit(), Err(TableError::Stopped)));
}

proptest::proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn an_unpruned_tree_fits_consistent_rows(grid in grids(2..7, 7)) {
        let table = table_of(&grid, mixed);
        let is_consistent = table.counterexample(&table.names()[1..], "c0").unwrap().is_none();
        for style in STYLES {
            let tree = fit(&table, "c0", &unpruned(style));
            let score = tree.score(&table).unwrap();
            assert_eq!(score.errors() == 0, is_consistent);
            assert_eq!(score.accuracy(), tree.training_accuracy());
        }
    }
}
