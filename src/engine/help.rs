//! `help/1` and `apropos/1`, from the doc comments of the built-ins and libraries.

use crate::builtins::program::docs::{Entry, entries};
use crate::io::{self, Sink};
use crate::machine::{Machine, builtins};
use crate::syntax::quoted_atom;
use crate::term::{Atom, Cell, Result};

builtins! {
    /// Prints how to find your way around.
    effect "help"() => |m, []| print(m, OVERVIEW);
    /// Prints what a predicate does. Predicate is a name or `Name/Arity`.
    effect "help"(Predicate) => help;
    /// Lists the predicates whose name, topic or description has each of the Words, in any case.
    effect "apropos"(Words) => apropos;
}

const OVERVIEW: &str = "\
End each query with a full stop. After an answer, ; shows the next and Enter stops.

  [file].          load file.pl            help(Name).      what a predicate does
  [user].          type clauses            apropos(Word).   search the descriptions
  make.            reload what changed     trace, Goal.     watch a goal run
  listing(Name).   show clauses            why(Goal).       show a goal's proof
  halt.            leave                   why_not(Goal).   show why it fails
";
const WIDTH: usize = 96;
const MOST_SUGGESTIONS: usize = 5;

fn print(m: &mut Machine, text: &str) -> Result<bool> {
    io::write_text(m, Sink::Current, text).map(|()| true)
}

fn indicator(entry: &Entry) -> String {
    format!("{}/{}", quoted_atom(entry.name), entry.arity)
}

fn help(m: &mut Machine, [predicate]: [Cell; 1]) -> Result<bool> {
    let (name, arity) = match (
        m.heap.as_struct(predicate, Atom::SLASH),
        m.heap.as_struct(predicate, Atom::DOUBLE_SLASH),
    ) {
        (Some([name, arity]), _) => (name, Some(m.natural_arg(arity)?)),
        (_, Some([name, arity])) => (name, Some(m.natural_arg(arity)?.saturating_add(2))),
        _ => (predicate, None),
    };
    let (name, all) = (io::text_arg(m, name)?, entries(&m.hooks));
    let is_wanted =
        |entry: &&Entry| entry.name == name && arity.is_none_or(|arity| arity == entry.arity);
    let found: Vec<&Entry> = all.iter().filter(is_wanted).collect();
    let mut text = String::new();
    for same in found.chunk_by(|a, b| a.text == b.text) {
        let mut usages: Vec<&str> = same.iter().map(|entry| entry.usage.as_str()).collect();
        usages.dedup();
        text += &format!("{}\n{}\n", usages.join("\n"), wrapped(&same[0].text));
    }
    if found.is_empty() {
        let distance = |entry: &&Entry| strsim::osa_distance(entry.name, &name);
        let mut near: Vec<&Entry> =
            all.iter().filter(|entry| distance(entry) <= name.len() / 3).collect();
        near.sort_by_key(distance);
        let near: Vec<String> = near.into_iter().take(MOST_SUGGESTIONS).map(indicator).collect();
        let hint = if near.is_empty() {
            "Try apropos/1".into()
        } else {
            format!("Try {}", near.join(", "))
        };
        text = format!("No built-in or library predicate matches. {hint}.\n");
    }
    print(m, &text)
}

fn wrapped(text: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        if lines.last().is_some_and(|line| line.len() + word.len() > WIDTH - 4) {
            lines.push(String::new());
        }
        lines.last_mut().into_iter().for_each(|line| line.extend([" ", word]));
    }
    lines.iter().flat_map(|line| ["   ", line, "\n"]).collect()
}

fn apropos(m: &mut Machine, [words]: [Cell; 1]) -> Result<bool> {
    let words = io::text_arg(m, words)?.to_lowercase();
    let has_words =
        |text: &str| words.split_whitespace().all(|word| text.to_lowercase().contains(word));
    let mut found = entries(&m.hooks);
    found.retain(|entry| has_words(&[entry.name, entry.topic, &entry.text].join(" ")));
    found.sort_by_key(|entry| (!has_words(entry.name), entry.name, entry.arity));
    let line = |entry: &Entry| {
        let sentence = entry.text.split_inclusive(". ").next().unwrap_or_default();
        format!("{:<27} {}\n", indicator(entry), sentence.trim_end())
    };
    let text: String = found.iter().map(line).collect();
    print(m, if text.is_empty() { "Nothing matches.\n" } else { &text })
}
