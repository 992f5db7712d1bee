//! The doc comments of the built-ins and libraries, for `help/1` and the reference page.

use super::unify_term;
use crate::load::LIBRARIES;
use crate::machine::{Builtin, Hooks, Machine, builtins};
use crate::syntax::{Fixity, Operators, is_symbol, quoted_atom};
use crate::term::{Cell, Result, Term};

builtins! {
    /// Entries are `entry(Topic, Name/Arity, Usage, Text)` for each predicate, and Libraries are
    /// `library(Name, About, Autoloaded)`.
    pure "$documentation"(Entries, Libraries) => documentation;
}

/// The documentation of one predicate.
pub(crate) struct Entry {
    /// The title of the section that it is in.
    pub topic: &'static str,
    pub name: &'static str,
    pub arity: usize,
    /// How it is called, as in `atom_length(Atom, Length)`.
    pub usage: String,
    /// What it does, on one line.
    pub text: String,
}

/// Every predicate that programs may call, built-ins first.
pub(crate) fn entries(hooks: &Hooks) -> Vec<Entry> {
    let operators = Operators::default();
    let mut entries = Vec::new();
    for (topic, builtins) in hooks.builtins.iter().copied().flatten() {
        entries.extend(builtins.iter().map(|builtin| Entry {
            topic,
            name: builtin.name,
            arity: builtin.arity(),
            usage: usage(builtin, &operators),
            text: one_line(builtin.doc),
        }));
    }
    for library in LIBRARIES.iter().filter(|library| library.public) {
        let topic = library.about.lines().next().unwrap_or(library.module);
        entries.extend(library.exports.iter().map(|export| Entry {
            topic,
            name: export.name,
            arity: export.arity,
            usage: export.usage.into(),
            text: one_line(export.text),
        }));
    }
    entries.retain(|entry| !entry.name.starts_with('$') || entry.name == "$");
    entries
}

fn documentation(m: &mut Machine, [all_entries, libraries]: [Cell; 2]) -> Result<bool> {
    let entry = |Entry { topic, name, arity, usage, text }| {
        let indicator = Term::compound("/", [Term::atom(name), Term::int(arity as i64)]);
        Term::compound("entry", [Term::atom(topic), indicator, Term::atom(usage), Term::atom(text)])
    };
    let public = LIBRARIES.iter().filter(|library| library.public).map(|library| {
        let autoloaded = if library.autoload { "true" } else { "false" };
        Term::compound("library", [library.name(), library.about, autoloaded].map(Term::atom))
    });
    let entries = Term::list(entries(&m.hooks).into_iter().map(entry));
    Ok(unify_term(m, all_entries, &entries)? && unify_term(m, libraries, &Term::list(public))?)
}

fn usage(builtin: &Builtin, operators: &Operators) -> String {
    let is_infix = operators.lookup(builtin.name).get(Fixity::Infix).is_some();
    match builtin.parameters {
        [] => quoted_atom(builtin.name).into(),
        [operand] if builtin.name.starts_with(is_symbol) => format!("{} {operand}", builtin.name),
        [left, right] if is_infix => format!("{left} {} {right}", builtin.name).replace(" ,", ","),
        parameters => format!("{}({})", quoted_atom(builtin.name), parameters.join(", ")),
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
