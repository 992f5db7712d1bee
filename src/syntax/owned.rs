//! Reading and writing owned terms, in the default dialect and with no engine at hand.

use std::fmt;
use std::str::FromStr;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{
    Lifetime, Reader, Syntax, SyntaxError, VariableNames, WriteOptions, Writer, is_variable_name,
    number_text, quoted_atom,
};
use crate::term::{Atoms, Cell, Heap, Number, Term};

/// A term on a heap of its own.
struct Scratch {
    heap: Heap,
    atoms: Atoms,
    term: Cell,
    names: VariableNames,
}

impl Scratch {
    fn new(term: &Term, name: impl Fn(usize) -> Option<String>) -> Scratch {
        let (mut heap, mut atoms, mut vars) =
            (Heap::default(), Atoms::default(), FxHashMap::default());
        let term = heap.import_with(&mut atoms, term, &mut vars);
        let names =
            vars.into_iter().filter_map(|(number, var)| Some((var, name(number)?))).collect();
        Scratch { heap, atoms, term, names }
    }
}

fn given_name(names: &[impl AsRef<str>], number: usize) -> Option<String> {
    names.get(number).map(AsRef::as_ref).filter(|name| is_variable_name(name)).map(str::to_owned)
}

impl Term {
    /// Reads a term, and gives the name of each variable by its number (`_` if it has none).
    ///
    /// # Errors
    /// If the text is not one term, with or without a full stop.
    pub fn parse_with_names(text: &str) -> Result<(Term, Vec<String>), SyntaxError> {
        let (mut heap, mut atoms) = (Heap::default(), Atoms::default());
        let mut reader = Reader::new(text, Lifetime::Permanent);
        let cell = reader.read_only_term(&mut heap, &mut atoms, &Syntax::default())?;
        let mut vars = IndexSet::default();
        let term = heap.export_with(&atoms, cell, &mut vars).expect("text has no cycles");
        let names: FxHashMap<Cell, &str> =
            reader.variables().map(|var| (var.cell, var.name)).collect();
        Ok((term, vars.iter().map(|var| names.get(var).unwrap_or(&"_").to_string()).collect()))
    }

    /// The term on one line, quoted, with a space after each comma. Variable `n` is called
    /// `names[n]`, or `_n` if there is no such name.
    pub fn to_text(&self, names: &[impl AsRef<str>]) -> String {
        self.line(|number| given_name(names, number), true)
    }

    /// The term laid out as a clause that both this engine and SWI-Prolog load, with its full
    /// stop and line break. Variable `n` is called `names[n]`. Those without a name take
    /// letters, or `_` if they occur once.
    pub fn to_clause_text_with(&self, names: &[impl AsRef<str>]) -> String {
        let Scratch { heap, atoms, term, names } =
            Scratch::new(self, |number| given_name(names, number));
        let options =
            WriteOptions { numbervars: false, ..WriteOptions::clause(&heap, term, names) };
        let syntax = Syntax::default();
        Writer::clause(&heap, &syntax, term, &options).finish(&heap, &atoms, &syntax)
    }

    /// As [`Term::to_clause_text_with`], with no names given.
    pub fn to_clause_text(&self) -> String {
        self.to_clause_text_with(&[""; 0])
    }

    fn line(&self, name: impl Fn(usize) -> Option<String>, spacing: bool) -> String {
        let name = |number| name(number).or_else(|| Some(format!("_{number}")));
        let Scratch { heap, atoms, term, names: variable_names } = Scratch::new(self, name);
        let options = WriteOptions { quoted: true, spacing, variable_names, ..Default::default() };
        Writer::new(&heap, term, &options).finish(&heap, &atoms, &Syntax::default())
    }
}

/// As `writeq/1`, with variable `n` as `_n`.
impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Term::Atom(name) => out.pad(&quoted_atom(name)),
            Term::Number(number) => number.fmt(out),
            _ => out.pad(&self.line(|_| None, false)),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&number_text(self))
    }
}

/// Reads one term, with or without a full stop. Variables are numbered from 0 as they occur.
impl FromStr for Term {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Term, SyntaxError> {
        Term::parse_with_names(text).map(|(term, _)| term)
    }
}
