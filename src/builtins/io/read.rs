//! Reading terms from streams and from text.

use super::arguments::{Data, Setting, input_arg, optional_stream};
use super::properties::position_term;
use crate::io::{
    Clause, Position, atomic_text, read_clause, syntax_error, term_string, text_arg, text_term,
};
use crate::machine::{Machine, builtins};
use crate::syntax::{DoubleQuotes, Lifetime, Reader, Syntax, WriteOptions};
use crate::term::{Atom, Cell, Error, ErrorKind, Result};

builtins! {
    /// Reads a term and its full stop from the current input, or `end_of_file`.
    effect "read"(Term) => read;
    /// Reads a term and its full stop from Stream, or `end_of_file`.
    effect "read"(Stream, Term) => read;
    /// As `read_term/3`, from the current input.
    effect "read_term"(Term, Options) => read_term;
    /// Reads a term with `variable_names/1`, `variables/1`, `singletons/1`, `term_position/1`, `double_quotes/1` or `syntax_errors/1`.
    effect "read_term"(Stream, Term, Options) => read_term;
    /// As `read_term/3`, from text that needs no full stop.
    effect "read_term_from_atom"(Text, Term, Options) => read_term_from_atom;
    /// Reads Term from Text. Bindings lists `Name = Variable`.
    effect "atom_to_term"(Text, Term, Bindings) => atom_to_term;
    /// Reads Term from Atom, or if Atom is unbound writes Term to it, quoted.
    effect "term_to_atom"(Term, Atom) => term_to_atom;
    /// Reads Term from String, or if String is unbound writes Term to it, quoted.
    effect "term_string"(Term, String) => term_to_string;
}

#[derive(Clone, Copy)]
enum Report {
    Variables,
    Names,
    Singletons,
    Position,
}

struct ReadOptions {
    syntax: Syntax,
    reports: Vec<(Report, Cell)>,
    fails_on_error: bool,
}

impl ReadOptions {
    fn parse(m: &mut Machine, list: Cell) -> Result<ReadOptions> {
        let syntax = m.state.get::<Syntax>().clone();
        let mut options = ReadOptions { syntax, reports: Vec::new(), fails_on_error: false };
        for setting in Setting::list(m, list, "read_option")? {
            let mut report = |report| options.reports.push((report, setting.value));
            match setting.name.as_str() {
                "variables" => report(Report::Variables),
                "variable_names" => report(Report::Names),
                "singletons" => report(Report::Singletons),
                "term_position" => report(Report::Position),
                "double_quotes" => {
                    options.syntax.double_quotes = setting.choice(m, DoubleQuotes::from_name)?
                }
                "syntax_errors" => {
                    let fails = |name: &str| Some(matches!(name, "fail" | "quiet"));
                    options.fails_on_error = setting.choice(m, fails)?;
                }
                _ => setting.unknown(m)?,
            }
        }
        Ok(options)
    }

    fn deliver(&self, m: &mut Machine, read: Result<Clause>, term: Cell) -> Result<bool> {
        let clause = match read {
            Err(error) if self.fails_on_error && is_syntax_error(m, &error) => return Ok(false),
            read => read?,
        };
        let reports: Vec<Cell> =
            self.reports.iter().map(|&(kind, _)| report(m, &clause, kind)).collect();
        for (&(_, wanted), found) in self.reports.iter().zip(reports) {
            if !m.unify(wanted, found)? {
                return Ok(false);
            }
        }
        m.unify(term, clause.term)
    }
}

fn is_syntax_error(m: &mut Machine, error: &Error) -> bool {
    let ErrorKind::Ball(ball) = *error.0 else { return false };
    let name = m.atoms.intern("syntax_error");
    m.heap
        .as_struct(ball, Atom::ERROR)
        .is_some_and(|[formal, _]| m.heap.as_struct::<1>(formal, name).is_some())
}

fn report(m: &mut Machine, clause: &Clause, kind: Report) -> Cell {
    let items: Vec<Cell> = match kind {
        Report::Position => return m.heap.import(&mut m.atoms, &position_term(clause.start)),
        Report::Variables => m.heap.variables(clause.term).into_iter().collect(),
        Report::Names | Report::Singletons => {
            let wanted =
                clause.variables.iter().filter(|var| var.2 == 1 || matches!(kind, Report::Names));
            wanted
                .map(|(name, var, _)| {
                    m.heap.compound(Atom::UNIFY, &[m.atoms.transient(name).into(), *var])
                })
                .collect()
        }
    };
    m.heap.list(&items)
}

fn read<const N: usize>(m: &mut Machine, args: [Cell; N]) -> Result<bool> {
    let (stream, [term]) = optional_stream(args);
    read_from(m, stream, term, Cell::NIL)
}

fn read_term<const N: usize>(m: &mut Machine, args: [Cell; N]) -> Result<bool> {
    let (stream, [term, options]) = optional_stream(args);
    read_from(m, stream, term, options)
}

fn read_from(m: &mut Machine, stream: Option<Cell>, term: Cell, options: Cell) -> Result<bool> {
    let id = input_arg(m, stream, Data::Text)?;
    let options = ReadOptions::parse(m, options)?;
    let read = read_clause(m, id, &options.syntax);
    options.deliver(m, read, term)
}

fn read_term_from_atom(m: &mut Machine, [text, term, options]: [Cell; 3]) -> Result<bool> {
    let text = atomic_text(m, text).map_or_else(|| text_arg(m, text), |text| Ok(text.into()))?;
    let options = ReadOptions::parse(m, options)?;
    m.reserve(text.len())?;
    let mut reader = Reader::new(&text, Lifetime::Transient);
    let read = match reader.read_unterminated(&mut m.heap, &mut m.atoms, &options.syntax) {
        Ok(read) => Ok(Clause::new(read.map(|read| read.term), &reader, Position::default())),
        Err(error) => Err(syntax_error(m, &error)),
    };
    options.deliver(m, read, term)
}

fn atom_to_term(m: &mut Machine, [text, term, bindings]: [Cell; 3]) -> Result<bool> {
    let option = m.heap.compound(m.atoms.intern("variable_names"), &[bindings]);
    let options = m.heap.list(&[option]);
    read_term_from_atom(m, [text, term, options])
}

fn convert(m: &mut Machine, [term, text]: [Cell; 2], form: DoubleQuotes) -> Result<bool> {
    if !text.is_var() {
        return read_term_from_atom(m, [text, term, Cell::NIL]);
    }
    let written = term_string(m, term, &WriteOptions { quoted: true, ..WriteOptions::default() })?;
    let written = text_term(m, &written, form)?;
    m.unify(text, written)
}

fn term_to_atom(m: &mut Machine, args: [Cell; 2]) -> Result<bool> {
    convert(m, args, DoubleQuotes::Atom)
}

fn term_to_string(m: &mut Machine, args: [Cell; 2]) -> Result<bool> {
    convert(m, args, DoubleQuotes::String)
}
