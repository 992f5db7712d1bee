//! Indexes `stdlib/`, so that an engine finds a library, and its documentation, without parsing.

use std::error::Error;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Indicator = (String, usize);

/// One `%!` line and the text below it.
struct Comment {
    predicate: Indicator,
    usage: String,
    text: String,
}

/// What a file's `:- module(Name, [...])` says.
struct Header {
    module: String,
    exports: Vec<Indicator>,
    has_operators: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=stdlib");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("stdlib");
    let mut files = Vec::new();
    for path in prolog_files(&root)? {
        let name = path.strip_prefix(&root)?.with_extension("");
        files.push((name.to_string_lossy().replace('\\', "/"), fs::read_to_string(&path)?));
    }
    let index = write_index(&files)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("stdlib.rs"), index)?)
}

fn prolog_files(root: &Path) -> std::io::Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![root.to_path_buf()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() && path != root.join("tests") {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "pl") {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

fn write_index(files: &[(String, String)]) -> Result<String, Box<dyn Error>> {
    let (mut libraries, mut parts, mut autoloaded) = (Vec::new(), String::new(), Vec::new());
    for (path, source) in files {
        match header(source).map_err(|cause| format!("stdlib/{path}.pl: {cause}"))? {
            Some(header) => libraries.push((path, source, header, comments(source))),
            None => writeln!(parts, "({path:?}, {source:?}),")?,
        }
    }
    // An export may be defined in an included part, or in another module that is re-exported.
    let elsewhere: Vec<Comment> = files.iter().flat_map(|(_, source)| comments(source)).collect();
    let mut out = String::from("pub(crate) static LIBRARIES: &[Library] = &[\n");
    for (number, (path, source, header, own)) in libraries.iter().enumerate() {
        // A module in a subfolder is a part of another, or has names too common to claim.
        let is_nested = path.matches('/').count() > 1;
        let autoload = !header.has_operators && !is_nested;
        let public = !is_nested || path.contains("dcg/");
        let (module, about) = (&header.module, comment_text(source.lines()));
        writeln!(out, "Library {{ module: {module:?}, path: {path:?}, about: {about:?},")?;
        writeln!(out, "autoload: {autoload}, public: {public}, source: {source:?}, exports: &[")?;
        for export @ (name, arity) in &header.exports {
            let comment = own.iter().chain(&elsewhere).find(|comment| comment.predicate == *export);
            let (usage, text) = comment.map_or(("", ""), |comment| (&comment.usage, &comment.text));
            write!(out, "Export {{ name: {name:?}, arity: {arity}, ")?;
            writeln!(out, "usage: {usage:?}, text: {text:?} }},")?;
            if autoload {
                autoloaded.push((name, arity, number));
            }
        }
        out.push_str("] },\n");
    }
    autoloaded.sort();
    writeln!(out, "];\nstatic PARTS: &[(&str, &str)] = &[\n{parts}];")?;
    writeln!(out, "static AUTOLOADED: &[(&str, usize, usize)] = &{autoloaded:?};")?;
    Ok(out)
}

fn header(source: &str) -> Result<Option<Header>, String> {
    let code: String = source.lines().filter_map(|line| line.split('%').next()).collect();
    let Some(declaration) = code.trim_start().strip_prefix(":- module(") else { return Ok(None) };
    let [module, list] = arguments(declaration).0[..] else {
        return Err("expected :- module(Name, [Exports])".into());
    };
    let mut header = Header { module: atom(module), exports: Vec::new(), has_operators: false };
    for item in arguments(list.trim_start_matches('[')).0 {
        if item.starts_with("op(") {
            header.has_operators = true;
        } else {
            header.exports.push(indicator(item).ok_or(format!("cannot export {item}"))?);
        }
    }
    Ok(Some(header))
}

/// Splits what follows an opening bracket at its commas. Also gives what follows the closing one.
fn arguments(text: &str) -> (Vec<&str>, &str) {
    let (mut items, mut start, mut depth, mut quoted) = (Vec::new(), 0, 0, false);
    for (at, character) in text.char_indices() {
        match character {
            '\'' => quoted = !quoted,
            _ if quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ',' | ')' | ']' if depth == 0 => {
                items.extend(Some(text[start..at].trim()).filter(|item| !item.is_empty()));
                start = at + 1;
                if character != ',' {
                    break;
                }
            }
            _ => {}
        }
    }
    (items, &text[start..])
}

/// The name that an atom, perhaps bracketed or quoted, stands for.
fn atom(text: &str) -> String {
    let inside = |open, close| text.trim().strip_prefix(open)?.strip_suffix(close);
    match (inside('(', ')'), inside('\'', '\'')) {
        (Some(bracketed), _) => atom(bracketed),
        (_, Some(quoted)) => quoted.replace("\\\\", "\\"),
        _ => text.trim().into(),
    }
}

fn indicator(text: &str) -> Option<Indicator> {
    let (name, arity) = text.rsplit_once('/')?;
    let arity: usize = arity.trim().parse().ok()?;
    Some(name.strip_suffix('/').map_or((atom(name), arity), |name| (atom(name), arity + 2)))
}

fn comments(source: &str) -> Vec<Comment> {
    let lines: Vec<&str> = source.lines().collect();
    let comment = |(number, line): (usize, &&str)| {
        let usage = line.strip_prefix("%!")?.trim();
        let below = lines[number..].iter().copied().skip_while(|line| line.starts_with("%!"));
        Some(Comment {
            predicate: described(usage),
            usage: usage.into(),
            text: comment_text(below),
        })
    };
    lines.iter().enumerate().filter_map(comment).collect()
}

/// The text of the `%` comment that the lines start with.
fn comment_text<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    let comment = lines.map_while(|line| line.strip_prefix('%'));
    comment.map(str::trim).collect::<Vec<_>>().join("\n")
}

/// The predicate of a usage such as `last(?List, ?Last)`, `digits(?Codes)//` or `?X #= ?Y`.
fn described(usage: &str) -> Indicator {
    let (usage, hidden) = usage.strip_suffix("//").map_or((usage, 0), |rule| (rule, 2));
    let opening = usage.char_indices().skip(1).find(|&(_, character)| character == '(');
    if let Some((name, rest)) = opening.map(|(at, _)| (&usage[..at], &usage[at + 1..]))
        && !name.contains(' ')
        && let (args, "") = arguments(rest)
    {
        return (atom(name), args.len() + hidden);
    }
    match usage.split_whitespace().collect::<Vec<_>>()[..] {
        [name, _] => (atom(name), 1 + hidden),
        [_, name, _] => (atom(name), 2 + hidden),
        _ => (atom(usage), hidden),
    }
}
