//! Errors and warnings on standard error.

use std::io::{self, IsTerminal, Write};

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, Severity};

/// Whether to colour what goes to a stream, which `NO_COLOR` forbids.
pub fn is_coloured(stream: impl IsTerminal) -> bool {
    let is_set = |name, to: fn(&str) -> bool| std::env::var(name).is_ok_and(|value| to(&value));
    stream.is_terminal()
        && !is_set("NO_COLOR", |value| !value.is_empty())
        && !is_set("TERM", |value| value == "dumb")
}

/// Writes a line to standard error. If that is closed, there is nowhere left to complain.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", text.trim_end());
}

pub fn report(diagnostic: &dyn Diagnostic) {
    if diagnostic.severity() == Some(Severity::Advice) && diagnostic.labels().is_none() {
        return note(&format!("% {diagnostic}"));
    }
    let mut theme = if is_coloured(io::stderr()) {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let marks = &mut theme.characters;
    (marks.error, marks.warning, marks.advice) =
        ("error:".into(), "warning:".into(), "note:".into());
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    let mut text = String::new();
    match handler.render_report(&mut text, diagnostic) {
        Ok(()) => note(text.trim_start()),
        Err(_) => note(&format!("error: {diagnostic}")),
    }
}
