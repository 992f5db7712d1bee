//! What `print_message/2` needs of the engine.

use miette::Severity;

use crate::load::{self, Diagnostic};
use crate::machine::{Machine, builtins};
use crate::term::{Atom, Cell, Result};

builtins! {
    /// Sends a string or an error term to the host, as an `error` or a `warning`.
    effect "$report"(Kind, Message) => report;
    /// Text is Message in plain words.
    effect "$message_text"(Message, Text) => message_text;
}

fn describe(m: &mut Machine, message: Cell) -> Diagnostic {
    if let Some(text) = m.heap.as_string(message) {
        Diagnostic::error(text)
    } else if m.heap.as_struct::<2>(message, Atom::ERROR).is_some() {
        load::describe_ball(m, message)
    } else {
        Diagnostic::error(load::shown(m, message))
    }
}

fn report(m: &mut Machine, [kind, message]: [Cell; 2]) -> Result<bool> {
    let severity = if kind == Atom::ERROR.into() { Severity::Error } else { Severity::Warning };
    let diagnostic = describe(m, message).with_severity(severity);
    let diagnostic = load::at_current_term(m, diagnostic);
    load::notify(m, diagnostic);
    Ok(true)
}

fn message_text(m: &mut Machine, [message, text]: [Cell; 2]) -> Result<bool> {
    let diagnostic = describe(m, message);
    let string = m.heap.string(diagnostic.message());
    m.unify(text, string)
}
