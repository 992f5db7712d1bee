//! What the host is told when something goes wrong.

use std::fmt;
use std::sync::atomic::Ordering;

use miette::{LabeledSpan, SourceCode};

use super::Limit;
use crate::load::{self, Diagnostic};
use crate::machine::{self, Machine};
use crate::syntax::SyntaxError;
use crate::term::{self, Term};

/// The result of a call on an engine.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call on an engine did not finish.
///
/// It is a [`miette::Diagnostic`], so a report of it shows the source text at fault.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    ball: Option<Term>,
    words: Words,
}

#[derive(Debug)]
enum Words {
    /// Never empty.
    Own(Vec<Diagnostic>),
    Other(Box<dyn miette::Diagnostic + Send + Sync>),
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text of a goal is not a term.
    Syntax,
    /// A program had errors. The rest of it was loaded.
    Load,
    /// Nothing caught an exception, or a term was not of the type asked for.
    Exception,
    /// A limit was reached.
    Limit(Limit),
    /// A [`CancelHandle`](super::CancelHandle) was used.
    Cancelled,
    /// The program was allowed to call `halt/1`, and did so with this status.
    Halted(i32),
    /// Anything else, such as a learning task that makes no sense.
    Other,
}

impl Error {
    fn of(kind: ErrorKind, ball: Option<Term>, diagnostic: Diagnostic) -> Error {
        Error(Box::new(Details { kind, ball, words: Words::Own(vec![diagnostic]) }))
    }

    /// An error with a message. Prolog sees it as `error(host_error(Message), _)`.
    pub fn new(message: impl fmt::Display) -> Error {
        Error::of(ErrorKind::Other, None, Diagnostic::error(message.to_string()))
    }

    /// As [`Error::new`], keeping another diagnostic's help and source text.
    pub fn other(cause: impl miette::Diagnostic + Send + Sync + 'static) -> Error {
        let words = Words::Other(Box::new(cause));
        Error(Box::new(Details { kind: ErrorKind::Other, ball: None, words }))
    }

    /// An error that Prolog sees as `throw(Ball)`.
    pub fn throw(ball: Term) -> Error {
        let diagnostic = Diagnostic::error(format!("exception: {}", super::answer::glimpse(&ball)));
        Error::of(ErrorKind::Exception, Some(ball), diagnostic)
    }

    /// The ISO type error, or the instantiation error if `found` is a variable.
    pub fn wrong_type(expected: &str, found: &Term) -> Error {
        let (formal, shown) = match found {
            Term::Var(_) => (Term::atom("instantiation_error"), "an unbound variable".into()),
            _ => (
                Term::compound("type_error", [Term::atom(expected), found.clone()]),
                format!("`{}`", super::answer::glimpse(found)),
            ),
        };
        let diagnostic = Diagnostic::error(format!("expected {expected}, found {shown}"));
        Error::of(ErrorKind::Exception, Some(iso_error(formal)), diagnostic)
    }

    /// The class of error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The term that was thrown, if one was.
    pub fn exception(&self) -> Option<&Term> {
        self.0.ball.as_ref()
    }

    /// The messages with their places: one, or for a load one for each error. There are none if
    /// the error came from [`Error::other`].
    pub fn diagnostics(&self) -> &[Diagnostic] {
        if let Words::Own(diagnostics) = &self.0.words { diagnostics } else { &[] }
    }

    pub(super) fn is_halt(&self) -> bool {
        matches!(self.kind(), ErrorKind::Halted(_))
    }

    pub(super) fn syntax(error: &SyntaxError, text: &str) -> Error {
        let diagnostic = Diagnostic::error(format!("syntax error: {}", error.message()));
        Error::of(ErrorKind::Syntax, None, diagnostic.at("query", text, error.span.clone()))
    }

    /// `None` if there are no errors.
    pub(super) fn load(errors: Vec<Diagnostic>) -> Option<Error> {
        let details =
            |errors| Details { kind: ErrorKind::Load, ball: None, words: Words::Own(errors) };
        (!errors.is_empty()).then(|| Error(Box::new(details(errors))))
    }

    pub(super) fn from_machine(m: &mut Machine, error: &term::Error) -> Error {
        let Some(cell) = m.ball(error) else {
            let (kind, message) = match *error.0 {
                term::ErrorKind::Halt(status) => {
                    (ErrorKind::Halted(status), format!("the program halted with status {status}"))
                }
                _ => (ErrorKind::Cancelled, "the query was cancelled".into()),
            };
            return Error::of(kind, None, Diagnostic::error(message));
        };
        let ball = m.heap.export_rational(&m.atoms, cell, &mut Default::default());
        let mut diagnostic = load::describe_ball(m, cell);
        if let Some(source) = m.error_source().cloned() {
            diagnostic = load::at_clause(m, diagnostic, &source);
        }
        let kind = reached_limit(m, &ball).map_or(ErrorKind::Exception, ErrorKind::Limit);
        Error::of(kind, Some(ball), diagnostic)
    }

    /// The error as the program sees it when a closure returns it.
    pub(super) fn into_machine(self, m: &mut Machine) -> term::Error {
        let ball = match self.kind() {
            ErrorKind::Halted(status) => return term::ErrorKind::Halt(status).into(),
            ErrorKind::Cancelled => {
                m.interrupt.store(false, Ordering::Relaxed);
                return term::ErrorKind::Interrupted.into();
            }
            _ => self.0.ball.clone().unwrap_or_else(|| {
                iso_error(Term::compound("host_error", [Term::String(self.to_string().into())]))
            }),
        };
        let cell = m.heap.import(&mut m.atoms, &ball);
        match ball.parts() {
            // The machine fills in which predicate it was.
            Some(("error", [_, Term::Var(NO_CONTEXT)])) => term::Error::formal(m.heap.arg(cell, 0)),
            _ => term::Error::ball(cell),
        }
    }

    fn first(&self) -> &dyn miette::Diagnostic {
        match &self.0.words {
            Words::Own(diagnostics) => &diagnostics[0],
            Words::Other(cause) => &**cause,
        }
    }
}

/// A variable number that no culprit has.
const NO_CONTEXT: usize = usize::MAX;

fn iso_error(formal: Term) -> Term {
    Term::compound("error", [formal, Term::Var(NO_CONTEXT)])
}

/// The same atoms are thrown by limits that the program sets, which are not the host's.
fn reached_limit(m: &Machine, ball: &Term) -> Option<Limit> {
    let is_reached = |limit: machine::Limit| {
        ball.as_atom() == Some(limit.ball()) && m.reading(limit) >= m.limit(limit)
    };
    match ball.parts() {
        _ if is_reached(machine::Limit::Inferences) => Some(Limit::Inferences),
        _ if is_reached(machine::Limit::Time) => Some(Limit::Time),
        Some(("error", [formal, _])) => (formal.parts()
            == Some(("resource_error", &[Term::atom("memory")])))
        .then_some(Limit::Memory),
        _ => None,
    }
}

/// The first message alone. `{:#}` puts its place before it, where it has one.
impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self.first(), out)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.first().source()
    }
}

impl miette::Diagnostic for Error {
    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.first().help()
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.first().source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.first().labels()
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        match self.diagnostics() {
            [_, rest @ ..] => Some(Box::new(rest.iter().map(|next| next as _))),
            [] => self.first().related(),
        }
    }
}
