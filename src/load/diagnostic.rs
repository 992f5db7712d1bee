//! A message for the user, with the piece of source text that it is about.

use std::fmt;
use std::ops::Range;

use miette::{
    LabeledSpan, MietteError, MietteSpanContents, Severity, SourceCode, SourceSpan, SpanContents,
};

/// How many characters of a line are kept before the start of the marked text, and after it.
const REACH: (usize, usize) = (80, 120);

/// An error, a warning or a note, usually about a place in a program.
///
/// `Display` gives the message alone, and `{:#}` puts the place and severity before it and the
/// help after it. A `miette` report also shows the source line.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    help: Option<String>,
    place: Option<Box<Place>>,
}

/// One line of source, clipped, since a generated file may hold megabytes on a line.
#[derive(Clone, Debug)]
struct Place {
    file: String,
    line: usize,
    column: usize,
    snippet: String,
    marked: SourceSpan,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity, message: message.into(), help: None, place: None }
    }

    pub(crate) fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, message)
    }

    pub(crate) fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, message)
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }

    pub(super) fn with_message(self, message: String) -> Diagnostic {
        Diagnostic { message, ..self }
    }

    pub(crate) fn with_severity(self, severity: Severity) -> Diagnostic {
        Diagnostic { severity, ..self }
    }

    /// Points at the bytes `span` of `text`, which is the content of `file`.
    pub(crate) fn at(self, file: &str, text: &str, span: Range<usize>) -> Diagnostic {
        let breaks = text[..text.floor_char_boundary(span.start)].matches('\n').count();
        self.at_line(file, text, 1 + breaks, span)
    }

    /// As [`Diagnostic::at`], when the line on which `span` starts is known.
    pub(super) fn at_line(self, file: &str, text: &str, line: usize, span: Range<usize>) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let shown = |character: char| match character {
            '\t' => character,
            _ if character.is_control() => ' ',
            _ => character,
        };
        let skipped = column.saturating_sub(REACH.0 + 1);
        let mut snippet: String = before.chars().skip(skipped).map(shown).collect();
        let offset = snippet.len();
        snippet.extend(after.chars().take(REACH.1).take_while(|&next| next != '\n').map(shown));
        let end = snippet.floor_char_boundary(offset + span.len());
        snippet.push('\n');
        let place =
            Place { file: file.into(), line, column, snippet, marked: (offset..end).into() };
        Diagnostic { place: Some(Box::new(place)), ..self }
    }

    /// Whether this is an error, a warning or a note.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, in plain words.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What may mend it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The name of the file or text that this is about.
    pub fn file(&self) -> Option<&str> {
        self.place.as_ref().map(|place| place.file.as_str())
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// The column, counted in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.column)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if !out.alternate() {
            return out.write_str(&self.message);
        }
        if let Some(place) = &self.place {
            write!(out, "{}:{}:{}: ", place.file, place.line, place.column)?;
        }
        let label = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Advice => "note",
        };
        write!(out, "{label}: {}", self.message)?;
        self.help.iter().try_for_each(|help| write!(out, "\n  help: {help}"))
    }
}

impl std::error::Error for Diagnostic {}

impl miette::Diagnostic for Diagnostic {
    fn severity(&self) -> Option<Severity> {
        Some(self.severity)
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.place.as_deref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = LabeledSpan::new_primary_with_span(None, self.place.as_ref()?.marked);
        Some(Box::new(std::iter::once(label)))
    }
}

impl SourceCode for Place {
    /// The whole snippet, whatever is asked for, under the line and column of the marked text.
    fn read_span<'a>(
        &'a self,
        _span: &SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (text, whole) = (self.snippet.as_bytes(), (0..self.snippet.len()).into());
        let (line, column) = (self.line - 1, self.column - 1);
        Ok(Box::new(MietteSpanContents::new_named(self.file.clone(), text, whole, line, column, 1)))
    }
}
