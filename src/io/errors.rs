//! Error terms that carry a message or a place.

use std::io::{self, ErrorKind};

use super::StreamId;
use crate::machine::Machine;
use crate::syntax::SyntaxError;
use crate::term::{Atom, Cell, Error};

fn error_in_context(m: &mut Machine, name: &str, args: &[Cell], context: Cell) -> Error {
    let formal = m.heap.compound(m.atoms.intern(name), args);
    Error::ball(m.heap.compound(Atom::ERROR, &[formal, context]))
}

/// `error(name(args...), context(_, Message))`.
pub fn error_with_message(m: &mut Machine, name: &str, args: &[Cell], message: &str) -> Error {
    let parts = [m.heap.var(), m.atoms.transient(message).into()];
    let context = m.heap.compound(Atom::CONTEXT, &parts);
    error_in_context(m, name, args, context)
}

/// `io_error(Action, Stream)`, with the system's words for it.
pub fn io_error(m: &mut Machine, error: &io::Error, action: &str, stream: StreamId) -> Error {
    let args = [m.atoms.intern(action).into(), stream.term(m)];
    error_with_message(m, "io_error", &args, &error.to_string())
}

/// The error for an `action`, such as `open`, that failed on a `kind` of thing, such as `file`.
pub fn file_error(
    m: &mut Machine,
    error: &io::Error,
    action: &str,
    kind: &str,
    file: Cell,
) -> Error {
    let args = [m.atoms.intern(action).into(), m.atoms.intern(kind).into(), file];
    let (name, args) = match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => ("existence_error", &args[1..]),
        ErrorKind::PermissionDenied
        | ErrorKind::IsADirectory
        | ErrorKind::AlreadyExists
        | ErrorKind::DirectoryNotEmpty
        | ErrorKind::ReadOnlyFilesystem => ("permission_error", &args[..]),
        _ => ("io_error", &[args[0], file][..]),
    };
    error_with_message(m, name, args, &error.to_string())
}

/// `error(syntax_error(Cause), context(_, Message))`, where the message has the place too.
pub fn syntax_error(m: &mut Machine, error: &SyntaxError) -> Error {
    syntax_error_in(m, error, "the text")
}

/// As [`syntax_error`], for text that comes from `source`.
pub fn syntax_error_in(m: &mut Machine, error: &SyntaxError, source: &str) -> Error {
    let SyntaxError { line, column, .. } = error;
    let message = format!("{} (line {line}, column {column} of {source})", error.message());
    let cause = m.atoms.intern(error.cause.name()).into();
    error_with_message(m, "syntax_error", &[cause], &message)
}
