//! `docs/reference.md` is made from the doc comments. `UPDATE_DOCS=1 cargo test` rewrites it.

use std::fmt::Write;

use hornbook::Term;
use indexmap::IndexMap;

use crate::run;

const INTRODUCTION: &str = "# Predicate reference

Every built-in and library predicate. Each can be called without loading anything, unless its
section names a library. In an argument, `+` marks input, `-` output, `?` either, and `:` a goal.

This page is generated from the doc comments in `src/` and `stdlib/`, by
`UPDATE_DOCS=1 cargo test --test loading`.
";

/// The arguments of each `entry/4`, and of each `library/3`.
fn documentation() -> [Vec<Vec<Term>>; 2] {
    let text = run("", "'$documentation'(E, L), write_canonical(E-L)").clean();
    let both: Term = text.parse().unwrap();
    [0, 1].map(|index| {
        both.args()[index].as_list().unwrap().iter().map(|it| it.args().to_vec()).collect()
    })
}

fn text(term: &Term) -> &str {
    term.as_atom().unwrap()
}

fn page() -> String {
    let [entries, libraries] = documentation();
    // Predicates that follow one another with the same text share an item.
    let mut topics: IndexMap<&str, Vec<(Vec<String>, &str)>> = IndexMap::new();
    for entry in &entries {
        let (usage, description) = (format!("`{}`", text(&entry[2])), text(&entry[3]));
        let items = topics.entry(text(&entry[0])).or_default();
        match items.last_mut() {
            Some((usages, last)) if *last == description => usages.push(usage),
            _ => items.push((vec![usage], description)),
        }
    }
    let mut page = INTRODUCTION.to_owned();
    for (topic, items) in topics {
        writeln!(page, "\n## {topic}\n").unwrap();
        for library in &libraries {
            let (title, summary) =
                text(&library[1]).split_once('\n').unwrap_or((text(&library[1]), ""));
            if title == topic && text(&library[2]) == "false" {
                writeln!(page, "Load with `:- use_module(library({})).`\n", text(&library[0]))
                    .unwrap();
            }
            if title == topic && !summary.trim().is_empty() {
                writeln!(page, "{}\n", summary.trim()).unwrap();
            }
        }
        for (usages, description) in items {
            writeln!(page, "- {}: {description}", usages.join(", ")).unwrap();
        }
    }
    page
}

#[test]
fn the_reference_page_is_current() {
    let (path, page) = (concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md"), page());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == page, "run `UPDATE_DOCS=1 cargo test --test loading`");
}

#[test]
fn each_predicate_has_a_comment() {
    let [entries, _] = documentation();
    let bare = entries.iter().filter(|entry| text(&entry[3]).is_empty());
    assert_eq!(bare.map(|entry| entry[1].to_string()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_name_has_one_meaning() {
    let [entries, libraries] = documentation();
    let is_autoloaded = |topic: &Term| {
        let is_its = |library: &&Vec<Term>| text(&library[1]).lines().next() == topic.as_atom();
        libraries.iter().find(is_its).is_none_or(|library| text(&library[2]) == "true")
    };
    let mut names: Vec<&Term> =
        entries.iter().filter(|it| is_autoloaded(&it[0])).map(|it| &it[1]).collect();
    names.sort();
    let repeated = names.windows(2).filter(|pair| pair[0] == pair[1]);
    assert_eq!(repeated.map(|pair| pair[0].to_string()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_library_loads_and_defines_its_exports() {
    let goal = r"'$documentation'(_, Libraries),
        forall(member(library(Name, _, _), Libraries), use_module(library(Name), [])),
        forall(( module_property(M, exports(Exports)), member(N/A, Exports), functor(Head, N, A),
                 \+ predicate_property(M:Head, defined)
               ), writeln(M:N/A))";
    assert_eq!(run("", goal).clean(), "");
}
