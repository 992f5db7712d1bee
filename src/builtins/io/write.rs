//! Writing terms and clauses.

use super::arguments::{Setting, optional_stream, sink_arg};
use crate::io::{Sink, atomic_text, has_portray, render, write_term, write_text};
use crate::machine::{Machine, builtins};
use crate::syntax::{Syntax, VariableNames, WriteOptions, Writer, name_variables, priority_arg};
use crate::term::{Atom, Cell, Error, Result};

builtins! {
    /// Writes Term to the current output, without quotes.
    effect "write"(Term) => write;
    /// Writes Term to Stream, without quotes.
    effect "write"(Stream, Term) => write;
    /// As `write/1`, and ends the line.
    effect "writeln"(Term) => writeln;
    /// As `write/2`, and ends the line.
    effect "writeln"(Stream, Term) => writeln;
    /// Writes Term to the current output so that it reads back.
    effect "writeq"(Term) => writeq;
    /// Writes Term to Stream so that it reads back.
    effect "writeq"(Stream, Term) => writeq;
    /// As `writeq/1`, but the program's `portray/1` may write any subterm instead.
    control "print"(Term) => print;
    /// As `print/1`, to Stream.
    control "print"(Stream, Term) => print;
    /// Writes Term so that it reads back whatever the operators are.
    effect "write_canonical"(Term) => write_canonical;
    /// As `write_canonical/1`, to Stream.
    effect "write_canonical"(Stream, Term) => write_canonical;
    /// As `write_term/3`, to the current output.
    control "write_term"(Term, Options) => write_with_options;
    /// Writes Term with `quoted/1`, `ignore_ops/1`, `numbervars/1`, `variable_names/1`, `max_depth/1`, `spacing/1`, `priority/1`, `portray/1`, `dotlists/1`, `fullstop/1` or `nl/1`.
    control "write_term"(Stream, Term, Options) => write_with_options;
    /// Writes Clause as it would stand in a program, with letters for its variables.
    effect "portray_clause"(Clause) => portray_clause;
    /// As `portray_clause/1`, to Stream.
    effect "portray_clause"(Stream, Clause) => portray_clause;
    /// As `portray_clause/2`, with the names that the option `variable_names/1` gives.
    effect "portray_clause"(Stream, Clause, Options) => portray_clause_with_options;
}

/// The options of `print/1`.
pub fn print_options(m: &mut Machine) -> Result<WriteOptions> {
    Ok(WriteOptions { portray: has_portray(m)?, ..WriteOptions::writeq() })
}

/// The options of `write_canonical/1`.
pub fn canonical_options(m: &Machine, term: Cell) -> WriteOptions {
    let mut variable_names = VariableNames::default();
    if !m.flags.iso {
        name_variables(&m.heap, term, &mut variable_names);
    }
    let (quoted, ignore_ops, dot_lists) = (true, true, m.flags.iso);
    WriteOptions { quoted, ignore_ops, dot_lists, variable_names, ..WriteOptions::default() }
}

/// The options in a list, and whether they ask for the line to be ended.
pub fn write_options(m: &mut Machine, list: Cell) -> Result<(WriteOptions, bool)> {
    let (mut options, mut ends_line) = (WriteOptions::default(), false);
    for setting in Setting::list(m, list, "write_option")? {
        match setting.name.as_str() {
            "quoted" => options.quoted = setting.boolean(m)?,
            "ignore_ops" => options.ignore_ops = setting.boolean(m)?,
            "numbervars" => options.numbervars = setting.boolean(m)?,
            "dotlists" => options.dot_lists = setting.boolean(m)?,
            "fullstop" => options.full_stop = setting.boolean(m)?,
            "nl" => ends_line = setting.boolean(m)?,
            "portray" | "portrayed" => {
                options.numbervars |= setting.boolean(m)?;
                options.portray = setting.boolean(m)? && has_portray(m)?;
            }
            "max_depth" => options.max_depth = setting.natural()?,
            "priority" => options.priority = Some(priority_arg(setting.value)?),
            "spacing" => {
                options.spacing = setting.choice(m, |name| Some(name == "next_argument"))?
            }
            "variable_names" => options.variable_names = variable_names(m, &setting)?,
            _ => setting.unknown(m)?,
        }
    }
    options.dot_lists |= options.ignore_ops && m.flags.iso;
    Ok((options, ends_line))
}

fn variable_names(m: &Machine, setting: &Setting) -> Result<VariableNames> {
    let is_partial = m.heap.skip_list(setting.value).1.is_var();
    let invalid = |is_unbound| if is_unbound { Error::instantiation() } else { setting.invalid() };
    let mut names = VariableNames::default();
    for binding in m.heap.list_items(setting.value).map_err(|_| invalid(is_partial))? {
        let [name, var] =
            m.heap.as_struct(binding, Atom::UNIFY).ok_or_else(|| invalid(binding.is_var()))?;
        let name = name.as_atom().ok_or_else(|| invalid(name.is_var()))?;
        if var.is_var() {
            names.entry(var).or_insert_with(|| m.atoms.text(name).into());
        }
    }
    Ok(names)
}

fn write_plain(m: &mut Machine, sink: Sink, term: Cell) -> Result<()> {
    match atomic_text(m, term).map(String::from) {
        Some(text) => write_text(m, sink, &text),
        None => write_term(m, sink, term, &WriteOptions::write()),
    }
}

fn write<const N: usize>(m: &mut Machine, args: [Cell; N]) -> Result<bool> {
    let (stream, [term]) = optional_stream(args);
    let sink = sink_arg(m, stream)?;
    write_plain(m, sink, term).map(|()| true)
}

fn writeln<const N: usize>(m: &mut Machine, args: [Cell; N]) -> Result<bool> {
    let (stream, [term]) = optional_stream(args);
    let sink = sink_arg(m, stream)?;
    write_plain(m, sink, term)?;
    write_text(m, sink, "\n").map(|()| true)
}

fn write_as<const N: usize>(
    m: &mut Machine,
    args: [Cell; N],
    options: &WriteOptions,
) -> Result<bool> {
    let (stream, [term]) = optional_stream(args);
    let sink = sink_arg(m, stream)?;
    write_term(m, sink, term, options).map(|()| true)
}

fn writeq<const N: usize>(m: &mut Machine, args: [Cell; N]) -> Result<bool> {
    write_as(m, args, &WriteOptions::writeq())
}

fn print<const N: usize>(m: &mut Machine, args: [Cell; N]) -> Result<bool> {
    let options = print_options(m)?;
    write_as(m, args, &options)
}

fn write_canonical<const N: usize>(m: &mut Machine, args: [Cell; N]) -> Result<bool> {
    write_as(m, args, &canonical_options(m, args[N - 1]))
}

fn write_with_options<const N: usize>(m: &mut Machine, args: [Cell; N]) -> Result<bool> {
    let (stream, [term, options]) = optional_stream(args);
    let sink = sink_arg(m, stream)?;
    let (options, ends_line) = write_options(m, options)?;
    write_term(m, sink, term, &options)?;
    let ending = if ends_line {
        "\n"
    } else if options.full_stop {
        " "
    } else {
        ""
    };
    write_text(m, sink, ending).map(|()| true)
}

fn write_clause(
    m: &mut Machine,
    stream: Option<Cell>,
    clause: Cell,
    names: VariableNames,
) -> Result<bool> {
    let sink = sink_arg(m, stream)?;
    let options = WriteOptions::clause(&m.heap, clause, names);
    let writer = Writer::clause(&m.heap, m.state.get::<Syntax>(), clause, &options);
    render(m, writer, Some(sink), &mut String::new()).map(|()| true)
}

fn portray_clause<const N: usize>(m: &mut Machine, args: [Cell; N]) -> Result<bool> {
    let (stream, [clause]) = optional_stream(args);
    write_clause(m, stream, clause, VariableNames::default())
}

fn portray_clause_with_options(
    m: &mut Machine,
    [stream, clause, options]: [Cell; 3],
) -> Result<bool> {
    let names = write_options(m, options)?.0.variable_names;
    write_clause(m, Some(stream), clause, names)
}
