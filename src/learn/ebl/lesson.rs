//! What one example teaches.

use serde::Serialize;

use super::rule::{Rule, choose_names};
use crate::machine::Machine;
use crate::proof::{Explanation, Options, Request, Tree, call_library, explain, proof_tree};
use crate::term::{Cell, Result, Term};

/// An example's explanation, and what follows from it.
#[derive(Clone, Debug, Serialize)]
pub struct Lesson {
    /// The proof of the example, or why it has none.
    pub explanation: Explanation,
    /// The rule, or why there is none.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// Whether an example gave a rule.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    /// It did.
    Learned(Generalisation),
    /// It has a proof, but no sound rule follows from that.
    Declined {
        /// Why, in words.
        reason: String,
    },
    /// It has no proof.
    Unexplained,
}

/// A rule, and what it was drawn from.
#[derive(Clone, Debug, Serialize)]
pub struct Generalisation {
    /// Each of its answers is an answer of the program.
    pub rule: Rule,
    /// The proof, with variables in the place of the example's particulars.
    pub general_proof: Tree,
    /// The ground facts that the proof used.
    #[serde(serialize_with = "as_texts")]
    pub used_facts: Vec<Term>,
    /// Other facts about the example, which a negation, guard or all-solutions goal may have read.
    #[serde(serialize_with = "as_texts")]
    pub consulted_facts: Vec<Term>,
    /// The facts about the example that did not matter.
    #[serde(serialize_with = "as_texts")]
    pub unused_facts: Vec<Term>,
}

pub(super) fn as_texts<S: serde::Serializer>(
    terms: &[Term],
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_seq(terms.iter().map(|term| term.to_text(&[""; 0])))
}

pub(crate) fn learn(m: &mut Machine, request: Request) -> Result<Lesson> {
    let options = request.options;
    let (explanation, proof) = explain(m, request)?;
    let outcome = proof.map_or(Ok(Outcome::Unexplained), |proof| generalise(m, proof, options))?;
    Ok(Lesson { explanation, outcome })
}

fn generalise(m: &mut Machine, proof: Cell, options: &Options) -> Result<Outcome> {
    let outcome = m.heap.var();
    call_library(m, "$generalise", &[proof, outcome])?;
    let &[clause, pairs, general] = m.heap.args(outcome) else {
        let reason = m.atom_arg(m.heap.arg(outcome, 0))?;
        return Ok(Outcome::Declined { reason: m.atoms.text(reason).to_owned() });
    };
    let [used, consulted, unused] = [(); 3].map(|()| m.heap.var());
    call_library(m, "$relevance", &[proof, outcome, used, consulted, unused])?;
    let mut names = choose_names(m, clause, pairs)?;
    let facts = |list| -> Result<Vec<Term>> {
        m.heap.list_items(list)?.into_iter().map(|fact| m.heap.export(&m.atoms, fact)).collect()
    };
    Ok(Outcome::Learned(Generalisation {
        used_facts: facts(used)?,
        consulted_facts: facts(consulted)?,
        unused_facts: facts(unused)?,
        rule: Rule::new(m, clause, &names)?,
        general_proof: proof_tree(m, general, options, &mut names).0,
    }))
}
