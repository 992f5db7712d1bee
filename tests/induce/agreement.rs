//! The coverage engine agrees with the Prolog engine.
//!
//! The Prolog engine labels examples by a random clause. The search sees only its own tables, and
//! its result is scored on the Prolog engine again, so a wrong table shows as an error.

use hornbook::learn::ilp::{Options, Strategy};

use crate::{Random, engine};

const BACKGROUND: &str = "
    :- modeh(1, t(+node, +node)).
    :- modeb(*, edge(+node, -node)), modeb(*, near(+node, -node)), modeb(1, weight(+node, -number)).
    :- modeb(1, colour(+node, #colour)), modeb(1, not(colour(+node, #colour))), modeb(1, marked(+node)).
    :- modeb(1, not(edge(+node, +node))), modeb(1, +number =< #number), modeb(1, +number > +number).
    :- modeb(1, remainder(+number, #number)), modeb(1, boxed(+node, -box)), modeb(1, unbox(+box, -node)).
    :- set(minpos, 1), set(noise, 0), set(clauselength, 4).
    near(A, B) :- edge(A, B) ; edge(B, A).
    remainder(Number, Rest) :- Rest is Number mod 3.
    boxed(Node, box(Next, _)) :- edge(Next, Node).
    unbox(box(Node, _), Node).
    pair(t(A, B)) :- between(0, 7, A), between(0, 7, B).
    pos(t(A, B)) :- pair(t(A, B)), once(truth(A, B)).
    neg(t(A, B)) :- pair(t(A, B)), \\+ truth(A, B).
";

/// A body of at most three literals that the modes allow.
fn random_body(random: &mut Random) -> String {
    let (mut nodes, mut numbers, mut goals) =
        (vec!["A".to_owned(), "B".to_owned()], Vec::<String>::new(), Vec::new());
    while goals.len() < 3 {
        let (new, node) =
            (format!("V{}", goals.len()), nodes[nodes.len() - 1 - random.below(2)].clone());
        let other = nodes
            .iter()
            .filter(|other| **other != node)
            .nth(random.below(nodes.len() - 1))
            .unwrap()
            .clone();
        let goal = match (random.below(12), numbers.last()) {
            (0, _) => format!("edge({node}, {other})"),
            (1, _) => format!("\\+ edge({node}, {other})"),
            (2, _) => format!("marked({node})"),
            (3, _) => format!("\\+ colour({node}, c{})", random.below(2)),
            (4, _) => format!("colour({node}, c{})", random.below(2)),
            (5, _) if goals.len() < 2 => {
                goals.push(format!("boxed({node}, {new})"));
                format!("unbox({new}, {other})")
            }
            (6..=7, _) => {
                nodes.push(new.clone());
                format!("{}({node}, {new})", ["edge", "near"][random.below(2)])
            }
            (8, Some(number)) => format!("{number} =< {}", 5 + random.below(10)),
            (9, Some(number)) => format!("remainder({number}, {})", random.below(3)),
            (_, Some(number)) if numbers.len() > 1 => format!("{number} > {}", numbers[0]),
            _ => {
                numbers.push(new.clone());
                format!("weight({node}, {new})")
            }
        };
        goals.push(goal);
    }
    goals.join(", ")
}

#[test]
fn a_clause_that_labels_the_examples_is_matched_without_error() {
    let mut learned = 0;
    for seed in 0..80 {
        let mut random = Random(seed);
        let mut program = format!(":- style_check(-singleton).\n{BACKGROUND}");
        for node in 0..8 {
            program +=
                &format!("weight({node}, {}). colour({node}, c{}).\n", random.below(20), node % 2);
            program += &format!(
                "edge({node}, {}). edge({}, {node}). marked({}).\n",
                random.below(8),
                random.below(8),
                random.below(8)
            );
        }
        let body = random_body(&mut random);
        let options = Options { strategy: Strategy::Size, ..Options::default() };
        let induced =
            engine(&format!("{program} truth(A, B) :- {body}.")).induce(&options).unwrap();
        if induced.training.count(1, 0) + induced.training.count(1, 1) > 0 {
            assert_eq!(induced.training.errors(), 0, "seed {seed}: {body}\n{induced}");
            assert!(induced.size <= 4, "seed {seed}: {body}\n{induced}");
            learned += usize::from(induced.size > 0);
        }
    }
    assert!(learned > 40, "only {learned} of the random clauses had examples of both kinds");
}
