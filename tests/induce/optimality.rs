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
        let examples = pairs.map(|pair| (pair, random.below(10))).filter(|&(_, draw)| draw < 9);
        Task {
            facts,
            examples: examples.map(|(pair, draw)| (pair, draw < 4 + seed as usize % 4)).collect(),
            directed: seed % 3 == 0,
        }
    }

    fn is_in_bias(&self, body: &[&Atom]) -> bool {
        let mut bound = vec![true, !self.directed, false, false];
        for (_, vars) in body.iter().cycle().take(MAX_BODY * MAX_BODY) {
            if if self.directed { bound[vars[0]] } else { vars.iter().any(|&var| bound[var]) } {
                vars.iter().for_each(|&var| bound[var] = true);
            }
        }
        let is_used = |var| body.iter().any(|(_, vars)| vars.contains(&var));
        is_used(0) && is_used(1) && (0..VARS).all(|var| bound[var] || !is_used(var))
    }

    /// The examples that a body proves, a bit each.
    fn coverage(&self, body: &[&Atom]) -> u32 {
        let holds = |values: [usize; VARS]| {
            body.iter().all(|(predicate, vars)| {
                self.facts.iter().any(|fact| {
                    fact.0 == *predicate
                        && fact.1.iter().copied().eq(vars.iter().map(|&var| values[var]))
                })
            })
        };
        let proves = |[a, b]: [usize; 2]| {
            (0..OBJECTS * OBJECTS).any(|code| holds([a, b, code % OBJECTS, code / OBJECTS]))
        };
        self.examples
            .iter()
            .enumerate()
            .map(|(bit, &(pair, _))| u32::from(proves(pair)) << bit)
            .sum()
    }

    /// The size of the smallest program that covers each set of examples that any covers.
    fn smallest_programs(&self) -> BTreeMap<u32, usize> {
        let literals: Vec<Atom> =
            atoms(VARS).filter(|(_, vars)| vars.len() == 1 || vars[0] != vars[1]).collect();
        let mut bodies: Vec<Vec<&Atom>> = vec![Vec::new()];
        for literal in &literals {
            let longer: Vec<_> = bodies
                .iter()
                .filter(|body| body.len() < MAX_BODY)
                .map(|body| [&body[..], &[literal]].concat())
                .collect();
            bodies.extend(longer);
        }
        let keep = |sizes: &mut BTreeMap<u32, usize>, set, size: usize| {
            _ = sizes.entry(set).and_modify(|old| *old = size.min(*old)).or_insert(size)
        };
        let (mut rules, mut programs) = (BTreeMap::new(), BTreeMap::from([(0, 0)]));
        bodies
            .iter()
            .filter(|body| self.is_in_bias(body))
            .for_each(|body| keep(&mut rules, self.coverage(body), body.len() + 1));
        for (covered, size) in rules {
            programs
                .clone()
                .into_iter()
                .for_each(|(set, total)| keep(&mut programs, set | covered, total + size));
        }
        programs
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
    for seed in 0..60 {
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
