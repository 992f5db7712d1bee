//! Passes over the tokens of a text that need not be a term.

use std::borrow::Cow;
use std::ops::Range;

use super::lexer::{Kind, token};
use super::{Cause, Syntax};

/// The class of a stretch of Prolog text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An atom, functor or operator without quotes.
    Name,
    /// A variable.
    Variable,
    /// A number without its sign.
    Number,
    /// Text in quotes of any kind.
    Quoted,
    /// A bracket, comma or bar.
    Punctuation,
    /// The end of a clause.
    FullStop,
    /// One or more comments.
    Comment,
    /// A quote or comment that the text ends in.
    Unclosed,
    /// Anything else.
    Invalid,
}

/// The tokens and comments of any text, with their byte ranges, as for highlighting it.
pub fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, Range<usize>)> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let next = token(text, position, false);
        let layout = text[position..next.start].trim_start();
        let (kind, span) = match next.kind {
            _ if !layout.is_empty() => (TokenKind::Comment, next.start - layout.len()..next.start),
            Kind::EndOfText => return None,
            Kind::Name => (TokenKind::Name, next.span()),
            Kind::Variable => (TokenKind::Variable, next.span()),
            Kind::Quoted { .. } | Kind::Text { .. } => (TokenKind::Quoted, next.span()),
            Kind::End => (TokenKind::FullStop, next.span()),
            Kind::Invalid(Cause::UnclosedQuote | Cause::UnclosedComment) => {
                (TokenKind::Unclosed, next.span())
            }
            Kind::Invalid(_) => (TokenKind::Invalid, next.span()),
            _ if next.is_number() => (TokenKind::Number, next.span()),
            _ => (TokenKind::Punctuation, next.span()),
        };
        position = span.end;
        Some((kind, span))
    })
}

/// The text after `char_conversion/2`, which leaves quoted characters alone.
pub fn convert_characters<'s>(text: &'s str, syntax: &Syntax) -> Cow<'s, str> {
    if !syntax.char_conversion || syntax.conversions.is_empty() {
        return text.into();
    }
    let (mut converted, mut position) = (String::with_capacity(text.len()), 0);
    let convert = |c| syntax.conversions.get(&c).copied().unwrap_or(c);
    for (kind, span) in tokens(text) {
        if kind == TokenKind::Quoted || text[span.clone()].starts_with("0'") {
            converted.extend(text[position..span.start].chars().map(convert));
            position = span.end;
            converted.push_str(&text[span]);
        }
    }
    converted.extend(text[position..].chars().map(convert));
    converted.into()
}
