//! Pruning never loses the optimum that brute force finds.

use std::collections::BTreeMap;

use hornbook::learn::ilp::{Options, Strategy};

use crate::{Random, example, learn_popper};

const OBJECTS: usize = 4;
const VARS: usize = 4;
const MAX_BODY: usize = 3;
const PREDICATES: [(&str, usize); 4] = [("p", 2), ("q", 2), ("r", 1), ("s", 1)];

/// A predicate's number, and its arguments: objects in a fact, variables in a literal.
type Atom = (usize, Vec<usize>);

/// Learns `t/2`. If it is directed, the first argument of everything is an input.
struct Task {
    facts: Vec<Atom>,
    examples: Vec<([usize; 2], bool)>,
    directed: bool,
}

fn atoms(range: usize) -> impl Iterator<Item = Atom> {
    PREDICATES.iter().enumerate().flat_map(move |(predicate, &(_, arity))| {
        (0..range.pow(arity as u32))
            .map(move |code| (predicate, [code % range, code / range][..arity].to_vec()))
    })
}

impl Task {
    fn new(seed: u64) -> Task {
        let mut random = Random(seed);
        let facts = atoms(OBJECTS).filter(|_| random.below(100) < 38).collect();
        let pairs = (0..OBJECTS * OBJECTS).map(|code| [code % OBJECTS, code / OBJECTS]);
        let examples = pairs
            .map(|pair| (pair, random.below(10)))
            .filter(|&(_, draw)| draw < 9)
            .take(2 + seed as usize % 13);
        Task {
            facts,
            examples: examples.map(|(pair, draw)| (pair, draw < 4 + seed as usize % 4)).collect(),
            directed: seed.is_multiple_of(3),
        }
    }

    fn is_in_bias(&self, body: &[&Atom]) -> bool {
        let mut bound = [true, !self.directed, false, false];
        for (_, vars) in body.iter().cycle().take(MAX_BODY * MAX_BODY) {
            if if self.directed { bound[vars[0]] } else { vars.iter().any(|&var| bound[var]) } {
                vars.iter().for_each(|&var| bound[var] = true);
            }
        }
        let is_used = |var| body.iter().any(|(_, vars)| vars.contains(&var));
        is_used(0) && is_used(1) && (0..VARS).all(|var| bound[var] || !is_used(var))
    }

    /// For each example, the values of the two local variables that make a literal true, a bit each.
    fn solutions(&self, (predicate, vars): &Atom) -> Vec<u16> {
        let holds = |values: [usize; VARS]| {
            self.facts.contains(&(*predicate, vars.iter().map(|&var| values[var]).collect()))
        };
        let solve = |[a, b]: [usize; 2]| {
            (0..OBJECTS * OBJECTS)
                .map(|code| u16::from(holds([a, b, code % OBJECTS, code / OBJECTS])) << code)
                .sum()
        };
        self.examples.iter().map(|&(pair, _)| solve(pair)).collect()
    }

    /// The size of the smallest program that covers each set of examples that any covers.
    fn smallest_programs(&self) -> BTreeMap<u32, usize> {
        let literals = atoms(VARS).filter(|(_, vars)| vars.len() == 1 || vars[0] != vars[1]);
        let literals: Vec<Atom> = literals.collect();
        let mut bodies = vec![(Vec::new(), vec![u16::MAX; self.examples.len()])];
        for literal in &literals {
            let own = self.solutions(literal);
            let longer =
                bodies.iter().filter(|(body, _)| body.len() < MAX_BODY).map(|(body, solutions)| {
                    (
                        [&body[..], &[literal]].concat(),
                        solutions.iter().zip(&own).map(|(a, b)| a & b).collect(),
                    )
                });
            bodies.extend(longer.collect::<Vec<_>>());
        }
        let mut sizes = vec![usize::MAX / 2; 1 << self.examples.len()];
        sizes[0] = 0;
        bodies.sort_by_key(|(body, _)| body.len());
        for (body, solutions) in bodies.iter().filter(|(body, _)| self.is_in_bias(body)) {
            let covered: usize = solutions
                .iter()
                .enumerate()
                .map(|(bit, &found)| usize::from(found != 0) << bit)
                .sum();
            for set in
                (0..sizes.len()).take(if body.len() + 1 < sizes[covered] { usize::MAX } else { 0 })
            {
                sizes[set | covered] = sizes[set | covered].min(sizes[set] + body.len() + 1);
            }
        }
        (0..).zip(sizes).filter(|&(_, size)| size < usize::MAX / 2).collect()
    }

    fn files(&self) -> [String; 3] {
        let mut bias = format!("head_pred(t,2). max_vars({VARS}). max_body({MAX_BODY}).\n");
        let mut background = String::new();
        for (name, arity) in PREDICATES {
            bias += &format!("body_pred({name},{arity}).\n");
            background += &format!(":- dynamic({name}/{arity}).\n");
        }
        if self.directed {
            bias += "direction(t,(in,out)). direction(p,(in,out)). direction(q,(in,out)). direction(r,(in,)). direction(s,(in,)).";
        }
        for (predicate, objects) in &self.facts {
            let objects: Vec<String> = objects.iter().map(usize::to_string).collect();
            background += &format!("{}({}).\n", PREDICATES[*predicate].0, objects.join(","));
        }
        [
            bias,
            background,
            self.examples
                .iter()
                .map(|([a, b], positive)| example(*positive, format!("t({a},{b})")))
                .collect(),
        ]
    }
}

#[test]
fn search_by_size_proves_the_optimum_that_brute_force_finds() {
    for seed in 0..65 {
        let task = Task::new(seed);
        let positives: u32 = task
            .examples
            .iter()
            .enumerate()
            .map(|(bit, &(_, positive))| u32::from(positive) << bit)
            .sum();
        let (programs, [bias, background, examples]) = (task.smallest_programs(), task.files());
        let errors = |set: u32| (set ^ positives).count_ones() as usize;
        let options = Options { strategy: Strategy::Size, ..Options::default() };

        let exact = learn_popper(&bias, &background, &examples, &options);
        let consistent = programs.iter().filter(|(set, _)| *set & !positives == 0);
        let best = consistent.map(|(&set, &size)| (errors(set), size)).min().unwrap();
        assert_eq!((exact.training.errors(), exact.size), best, "seed {seed}\n{exact}");
        assert!(exact.stop.is_proved(), "seed {seed}\n{exact}");

        let noisy =
            learn_popper(&bias, &background, &examples, &Options { noisy: true, ..options });
        let best = programs.iter().map(|(&set, &size)| errors(set) + size).min().unwrap();
        assert_eq!(noisy.training.errors() + noisy.size, best, "seed {seed}\n{noisy}");
        assert!(noisy.stop.is_proved(), "seed {seed}\n{noisy}");
    }
}
