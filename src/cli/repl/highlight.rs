//! Colours for the query being typed.

use hornbook::{TokenKind, tokens};

const MATCHING_BRACKET: &str = "1;7";
const FAULT: &str = "31";

/// The text with ANSI colours. The partner of the bracket at the cursor stands out.
pub fn highlight(text: &str, cursor: Option<usize>) -> String {
    let (pairs, strays) = brackets(text);
    let partner_of = |at: usize| {
        pairs.iter().find_map(|&[open, close]| {
            (at == open).then_some(close).or((at == close).then_some(open))
        })
    };
    let partner = cursor.and_then(|at| partner_of(at.wrapping_sub(1)).or_else(|| partner_of(at)));
    let (mut coloured, mut done) = (String::new(), 0);
    for (kind, span) in tokens(text) {
        let style = match kind {
            _ if partner == Some(span.start) => MATCHING_BRACKET,
            _ if strays.contains(&span.start) => FAULT,
            TokenKind::Name if text[span.end..].starts_with('(') => "1",
            TokenKind::Variable => "36",
            TokenKind::Number => "35",
            TokenKind::Quoted | TokenKind::Unclosed => "32",
            TokenKind::Comment => "2",
            TokenKind::Invalid => FAULT,
            _ => continue,
        };
        coloured +=
            &format!("{}\x1b[{style}m{}\x1b[0m", &text[done..span.start], &text[span.clone()]);
        done = span.end;
    }
    coloured + &text[done..]
}

/// Where the pairs of brackets are, and the closing brackets that match nothing.
fn brackets(text: &str) -> (Vec<[usize; 2]>, Vec<usize>) {
    let (mut pairs, mut strays, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for (_, span) in tokens(text).filter(|(kind, _)| *kind == TokenKind::Punctuation) {
        match &text[span.clone()] {
            "(" => open.push((span.start, ")")),
            "[" => open.push((span.start, "]")),
            "{" => open.push((span.start, "}")),
            close @ (")" | "]" | "}") => match open.pop_if(|(_, wanted)| *wanted == close) {
                Some((start, _)) => pairs.push([start, span.start]),
                None => strays.push(span.start),
            },
            _ => {}
        }
    }
    (pairs, strays)
}
