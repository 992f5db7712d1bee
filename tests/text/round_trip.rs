//! Whatever is written reads back as the same term.

use hornbook::Term;
use proptest::prelude::{Strategy, any, prop};
use proptest::{prop_assert, prop_assert_eq, prop_oneof};

use crate::support::{check, engine, iso_engine};

const NAMES: &[&str] = &[
    "a",
    "e",
    "r3",
    "Inf",
    "[]",
    "{}",
    ".",
    ",",
    "|",
    ";",
    "!",
    "",
    " ",
    "'",
    "\\",
    "\n",
    "\0",
    "/*",
    "-",
    "+",
    "*",
    "^",
    "**",
    "=",
    ":-",
    "-->",
    "=>",
    "->",
    "*->",
    "\\+",
    ":",
    "is",
    "mod",
    "dynamic",
    "#",
    "$",
    "é",
    "É",
    "→",
    "日本",
    "\u{200b}",
    "pre",
    "post",
    "left",
    "right",
    "two words",
];

const OPERATORS: &str = "op(200, fy, pre), op(200, yf, post), op(200, yfx, left), op(200, xfy, right), \
    op(700, fx, 'two words'), op(9, xf, e), op(1105, xfy, '|'), op(400, yfx, r3)";

fn terms() -> impl Strategy<Value = Term> {
    let name = || prop::sample::select(NAMES);
    let leaf = prop_oneof![
        6 => name().prop_map(Term::atom),
        3 => (-2..3i64).prop_map(Term::int),
        1 => any::<i64>().prop_map(Term::int),
        1 => any::<f64>().prop_map(Term::float),
        1 => any::<String>().prop_map(Term::atom),
        1 => (0..3usize).prop_map(Term::Var),
    ];
    leaf.prop_recursive(5, 24, 3, move |inner| {
        let items = |count| prop::collection::vec(inner.clone(), count);
        prop_oneof![
            8 => (name(), items(1..3)).prop_map(|(name, args)| Term::compound(name, args)),
            1 => items(0..4).prop_map(Term::list),
        ]
    })
}

fn clauses() -> impl Strategy<Value = Term> {
    let control = prop::sample::select(&[",", ";", "->", "*->", "\\+", "{}"][..]);
    let body = terms().prop_recursive(4, 12, 2, move |inner| {
        (control.clone(), prop::collection::vec(inner, 1..3))
            .prop_map(|(name, args)| Term::compound(name, args))
    });
    (prop::sample::select(&[":-", "-->", "=>"][..]), terms(), body)
        .prop_map(|(neck, head, body)| Term::compound(neck, [head, body]))
}

/// The term with its variables numbered as the reader numbers them.
fn renumbered(term: &Term) -> Term {
    let mut seen = Vec::new();
    term.rewrite(|term| {
        let Term::Var(number) = term else { return None };
        if !seen.contains(number) {
            seen.push(*number);
        }
        seen.iter().position(|known| known == number).map(Term::Var)
    })
}

#[test]
fn displayed_terms_read_back() {
    check(1500, terms(), |term| {
        prop_assert_eq!(term.to_string().parse(), Ok(renumbered(&term)), "{}", term);
        Ok(())
    });
}

#[test]
fn laid_out_clauses_read_back() {
    check(500, clauses(), |clause| {
        let text = clause.to_clause_text();
        prop_assert_eq!(text.parse(), Ok(renumbered(&clause)), "{}", text);
        Ok(())
    });
}

#[test]
fn terms_read_back_under_a_programs_operators_in_both_dialects() {
    for mut engine in [engine(), iso_engine()] {
        engine.load_text("same(T) :- term_to_atom(T, A), term_to_atom(U, A), subsumes_term(T, U), subsumes_term(U, T).").unwrap();
        assert!(engine.holds(OPERATORS).unwrap());
        check(1000, terms(), |term| {
            let outcome = engine.holds(Term::compound("same", [term.clone()]));
            prop_assert!(matches!(outcome, Ok(true)), "{}: {:?}", engine.format(&term), outcome);
            Ok(())
        });
    }
}

#[test]
fn any_text_is_a_term_or_an_error_within_it() {
    let pieces = [
        "0'", "0x", "1", ".", "e", "_", "'", "\"", "`", "\\", "(", ")", "[", "]", "{", "}", "|",
        ",", " ", "\n", "\r", "%", "/*", "*/", "-", ":-", "a", "X", "é", "\u{feff}", "r", "u",
        "dynamic",
    ];
    check(3000, prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..12), |pieces| {
        let text = pieces.concat();
        match text.parse::<Term>() {
            Ok(term) => prop_assert_eq!(term.to_string().parse(), Ok(term)),
            Err(error) => prop_assert!(text.get(error.span).is_some()),
        }
        Ok(())
    });
}

#[test]
fn depth_is_no_obstacle() {
    for (open, close) in [("f(", ")"), ("[", "]"), ("- ", ""), ("a^", ""), ("(", "+1)"), ("{", "}")]
    {
        let term: Term =
            format!("{}x{}", open.repeat(50_000), close.repeat(50_000)).parse().unwrap();
        assert!(term.to_string().parse() == Ok(term));
    }
}
