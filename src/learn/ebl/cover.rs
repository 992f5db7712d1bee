//! A set of rules from many examples.

use serde::Serialize;

use super::lesson::as_texts;
use super::rule::{Rule, choose_names};
use crate::machine::Machine;
use crate::proof::call_library;
use crate::term::{Atom, Result, Term};

/// Rules that cover the positive examples, and where the program and the examples disagree.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Cover {
    /// None of them subsumes another.
    pub rules: Vec<CoveringRule>,
    /// How many positive examples an earlier rule covered, so that they needed no proof.
    pub skipped: usize,
    /// The positive examples that the program does not prove.
    #[serde(serialize_with = "as_texts")]
    pub unexplained: Vec<Term>,
    /// The positive examples that have a proof but no sound rule.
    pub declined: Vec<Declined>,
    /// The negative examples that the program proves.
    #[serde(serialize_with = "as_texts")]
    pub wrongly_proved: Vec<Term>,
}

/// A rule of a [`Cover`].
#[derive(Clone, Debug, Serialize)]
pub struct CoveringRule {
    /// The rule.
    pub rule: Rule,
    /// How many of the positive examples it proves.
    pub covered: usize,
}

/// An example that gave no rule.
#[derive(Clone, Debug, Serialize)]
pub struct Declined {
    /// The example, as Prolog text.
    pub example: String,
    /// Why, in words.
    pub reason: String,
}

pub(crate) fn cover(m: &mut Machine, positives: &[Term], negatives: &[Term]) -> Result<Cover> {
    let [positives, negatives] = [positives, negatives].map(|examples| {
        let examples: Vec<_> = examples.iter().map(|it| m.heap.import(&mut m.atoms, it)).collect();
        m.heap.list(&examples)
    });
    let [learned, skipped, problems] = [(); 3].map(|()| m.heap.var());
    call_library(
        m,
        "$ebl_cover",
        &[Atom::USER.into(), positives, negatives, learned, skipped, problems],
    )?;
    let mut cover = Cover { skipped: m.natural_arg(skipped)?, ..Cover::default() };
    for item in m.heap.list_items(learned)? {
        let [rule, pairs, covered] = [0, 1, 2].map(|index| m.heap.arg(item, index));
        let rule = Rule::new(m, rule, &choose_names(m, rule, pairs)?)?;
        cover.rules.push(CoveringRule { rule, covered: m.natural_arg(covered)? });
    }
    for problem in m.heap.list_items(problems)? {
        match m.heap.export(&m.atoms, problem)?.parts() {
            Some(("unexplained", [example])) => cover.unexplained.push(example.clone()),
            Some((_, [example, Term::Atom(reason)])) => cover
                .declined
                .push(Declined { example: example.to_text(&[""; 0]), reason: reason.to_string() }),
            wrong => cover.wrongly_proved.extend(wrong.and_then(|(_, args)| args.first().cloned())),
        }
    }
    Ok(cover)
}
