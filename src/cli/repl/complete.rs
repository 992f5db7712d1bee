//! What Tab offers: file names in quotes and where a file is loaded, otherwise predicates.

use hornbook::{TokenKind, tokens};
use rustyline::completion::{FilenameCompleter, Pair};

const LOADERS: [&str; 4] = ["consult(", "ensure_loaded(", "use_module(", "load_files("];

/// Where the word that ends `before` starts, and what may replace it.
pub fn complete(before: &str, names: &[String]) -> rustyline::Result<(usize, Vec<Pair>)> {
    let last = tokens(before).last().filter(|(_, span)| span.end == before.len());
    let start = match last {
        Some((TokenKind::Unclosed, span)) => return files(before, span.start),
        Some((TokenKind::Name, span)) => span.start,
        Some((TokenKind::Punctuation, _)) => before.len(),
        _ => return Ok((before.len(), Vec::new())),
    };
    let (context, word) = before.split_at(start);
    if context.trim_start().starts_with('[') || LOADERS.iter().any(|call| context.ends_with(call)) {
        // Without quotes, only a name that is an atom once it loses its `.pl` will do.
        let (_, files) = files(before, start)?;
        let stems = files.iter().filter_map(|file| file.replacement.strip_suffix(".pl"));
        let is_atom = |stem: &&str| tokens(stem).eq([(TokenKind::Name, 0..stem.len())]);
        return Ok((start, stems.filter(is_atom).map(candidate).collect()));
    }
    let names = names.iter().filter(|name| !word.is_empty() && name.starts_with(word));
    Ok((start, names.map(|name| candidate(name)).collect()))
}

fn candidate(text: &str) -> Pair {
    Pair { display: text.into(), replacement: text.into() }
}

fn files(before: &str, from: usize) -> rustyline::Result<(usize, Vec<Pair>)> {
    let (start, files) =
        FilenameCompleter::new().complete_path(&before[from..], before.len() - from)?;
    Ok((from + start, files))
}
