//! A learned clause, with the names that the program gave its variables.

use std::fmt;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use crate::machine::Machine;
use crate::syntax::VariableNames;
use crate::term::{Atom, Cell, Result, Term};

/// A clause. It displays, and serialises, as text that Prolog loads.
#[derive(Clone, Debug)]
pub struct Rule {
    /// `Head :- Body`.
    pub clause: Term,
    /// The name of each variable by its number; empty if it has none.
    pub names: Vec<String>,
}

/// Gives each variable the first name that a list of `Name = Variable` has for it. The variables
/// of the rule choose first, and a name that is taken gains a number.
pub(super) fn choose_names(m: &Machine, rule: Cell, pairs: Cell) -> Result<VariableNames> {
    let mut offers = Vec::new();
    for pair in m.heap.list_items(pairs)? {
        if let Some([name, variable]) =
            m.heap.as_struct(pair, Atom::UNIFY).filter(|it| it[1].is_var())
        {
            offers.push((variable, m.atoms.text(m.atom_arg(name)?)));
        }
    }
    let in_rule = m.heap.variables(rule);
    offers.sort_by_key(|(variable, _)| !in_rule.contains(variable));
    let (mut names, mut taken, mut counts) =
        (VariableNames::default(), IndexSet::new(), FxHashMap::default());
    for (variable, offer) in offers {
        names.entry(variable).or_insert_with(|| {
            let stem = offer.trim_end_matches(|c: char| c.is_ascii_digit());
            let mut name = offer.to_owned();
            while !taken.insert(name.clone()) {
                let count = counts.entry(stem).or_insert(0);
                *count += 1;
                name = format!("{stem}{count}");
            }
            name
        });
    }
    Ok(names)
}

impl Rule {
    pub(super) fn new(m: &Machine, rule: Cell, names: &VariableNames) -> Result<Rule> {
        let mut variables = IndexSet::default();
        let clause = m.heap.export_with(&m.atoms, rule, &mut variables)?;
        let mut occurrences = vec![0; variables.len()];
        for term in clause.subterms() {
            if let Term::Var(number) = term {
                occurrences[*number] += 1;
            }
        }
        let name =
            |(variable, count): (&Cell, usize)| names.get(variable).filter(|_| count > 1).cloned();
        let names =
            variables.iter().zip(occurrences).map(|it| name(it).unwrap_or_default()).collect();
        Ok(Rule { clause, names })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.clause.to_clause_text_with(&self.names))
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.to_string().trim_end())
    }
}
