//! Sends diagnostics to the host, and counts the errors among them.

use miette::Severity;

use super::{Diagnostic, Loader, unknown, wording};
use crate::io::{self, Sink};
use crate::machine::{Machine, PredId, Source};
use crate::term::{Error, Result};

type Receiver = Box<dyn FnMut(Diagnostic) + Send>;

#[derive(Default)]
struct Reporter {
    sink: Option<Receiver>,
    errors: usize,
}

/// Sends diagnostics to the host. Until then they are written to `user_error`.
pub(crate) fn set_sink(m: &mut Machine, sink: Receiver) {
    m.state.get::<Reporter>().sink = Some(sink);
}

/// How many errors have been reported.
pub(crate) fn error_count(m: &mut Machine) -> usize {
    m.state.get::<Reporter>().errors
}

pub(crate) fn report(m: &mut Machine, diagnostic: Diagnostic) {
    m.state.get::<Reporter>().errors += usize::from(diagnostic.severity() == Severity::Error);
    notify(m, diagnostic);
}

/// As [`report`], but without counting: for the messages that a program prints itself.
pub(crate) fn notify(m: &mut Machine, diagnostic: Diagnostic) {
    // Earlier output comes first. If a stream fails, the program's next write to it says so.
    _ = m.state.get::<io::Streams>().flush_all();
    match &mut m.state.get::<Reporter>().sink {
        Some(sink) => sink(diagnostic),
        None => _ = io::write_text(m, Sink::Stderr, &format!("{diagnostic:#}\n")),
    }
}

/// Points a diagnostic at the text of a clause.
pub(crate) fn at_clause(m: &mut Machine, diagnostic: Diagnostic, source: &Source) -> Diagnostic {
    match m.state.get::<Loader>().texts.get(&source.file).filter(|_| source.line > 0) {
        Some(text) => {
            let (file, span) = (m.atoms.text(source.file), source.start as usize..source.end as usize);
            diagnostic.at_line(file, text.as_str(), source.line as usize, span)
        }
        None => diagnostic,
    }
}

/// Reports an error from the term at `place`, raised in the `culprit` clause if that is known.
/// An error that must stop the load, such as a time limit, is returned instead.
pub(super) fn report_error(
    m: &mut Machine,
    error: Error,
    place: &Source,
    culprit: Option<Source>,
) -> Result<()> {
    let Some(ball) = m.ball(&error).filter(|_| !m.is_stop(&error)) else { return Err(error) };
    let mut diagnostic = wording::describe_ball(m, ball);
    if culprit.as_ref().is_some_and(|culprit| culprit.line > 0) {
        let origin = format!("reached from the directive at {}:{}", m.atoms.text(place.file), place.line);
        let help = diagnostic.help().map_or(origin.clone(), |help| format!("{help}\n{origin}"));
        diagnostic = diagnostic.with_help(help);
    }
    let place = culprit.as_ref().filter(|culprit| culprit.line > 0).unwrap_or(place);
    let diagnostic = at_clause(m, diagnostic, place);
    report(m, diagnostic);
    Ok(())
}

/// Warns of a call to an undefined predicate.
pub(crate) fn warn_unknown(m: &mut Machine, pred: PredId) -> Result<()> {
    let indicator = m.indicator(pred);
    let warning = unknown::procedure(m, indicator).with_severity(Severity::Warning);
    notify(m, warning);
    Ok(())
}
