//! Built-ins that reach the clock, the file system and other programs.

mod dates;
mod environment;
mod file_names;
mod files;
mod statistics;

use std::path::Path;

use crate::io::text_term;
use crate::machine::{Builtin, Machine};
use crate::syntax::DoubleQuotes;
use crate::term::{Cell, Result};

pub const TOPICS: &[(&str, &[Builtin])] = &[
    ("Files and directories", files::BUILTINS),
    ("File names", file_names::BUILTINS),
    ("The environment and other programs", environment::BUILTINS),
    ("Dates and times", dates::BUILTINS),
    ("Statistics", statistics::BUILTINS),
];

fn unify_atom(m: &mut Machine, result: Cell, text: &str) -> Result<bool> {
    let atom = text_term(m, text, DoubleQuotes::Atom)?;
    m.unify(result, atom)
}

fn unify_path(m: &mut Machine, result: Cell, path: &Path) -> Result<bool> {
    unify_atom(m, result, &path.to_string_lossy())
}

fn unify_float(m: &mut Machine, result: Cell, value: f64) -> Result<bool> {
    let value = m.heap.float(value);
    m.unify(result, value)
}
