//! Runs every example in the README and `docs/`. Rust blocks run as doctests, from `src/lib.rs`.
//!
//! Each page runs in a fresh folder that holds a copy of `programs/`. Its fenced blocks mean:
//!
//! - `console`: each `$ command` is run by `sh`, and must succeed and print what follows it.
//! - `title="NAME"` after the language: a file for later blocks.
//! - `prolog` that starts with `?- `: a transcript. Those of a page are one REPL session.
//! - any other `prolog`: program text, which that session loads without a message.
//!
//! In expected output, a line `...` stands for any lines, and `[..]` for any text in a line.
#![cfg(unix)]

mod page;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use page::{Block, matches};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let docs =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<PathBuf> = docs.chain([Path::new(ROOT).join("README.md")]).collect();
    pages.retain(|page| page.is_file() && page.extension().is_some_and(|kind| kind == "md"));
    // `PAGE=repl cargo test --test docs` checks one page.
    pages.retain(|page| {
        std::env::var("PAGE").map_or(true, |name| page.file_stem().unwrap() == &*name)
    });
    pages.sort();
    pages
}

/// Runs a shell command, and describes how it differs from what is expected, if it does.
fn check(folder: &Path, command: &str, expected: &str) -> Option<String> {
    let binaries = Path::new(env!("CARGO_BIN_EXE_hornbook")).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1\n{command}")])
        .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
        .env("NO_COLOR", "1")
        .current_dir(folder)
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    (!output.status.success() || !matches(expected, &printed)).then(|| {
        format!("$ {command}\n--- expected\n{expected}--- got ({})\n{printed}", output.status)
    })
}

fn faults(page: &Path) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let mut faults = Vec::from_iter(check(folder, &format!("cp -R '{ROOT}/programs' ."), ""));
    let (mut typed, mut shown) = (String::new(), String::new());
    for (index, block) in page::blocks(&fs::read_to_string(page).unwrap()).into_iter().enumerate() {
        match block {
            Block::File { name, text } => {
                let path = folder.join(name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, text).unwrap();
            }
            Block::Command { line, output } => faults.extend(check(folder, &line, &output)),
            Block::Program(text) => {
                fs::write(folder.join(format!("block_{index}.pl")), text).unwrap();
                typed += &format!("consult(block_{index}).\n");
                shown += "true.\n";
            }
            Block::Transcript { input, output } => {
                typed += &input;
                shown += &output;
            }
        }
    }
    if !typed.is_empty() {
        fs::write(folder.join("typed"), typed).unwrap();
        // A transcript may show errors, which set the exit status.
        faults.extend(check(folder, "hornbook < typed; true", &shown));
    }
    faults.iter().map(|fault| format!("=== {}\n{fault}", page.display())).collect()
}

#[test]
fn every_example_prints_what_its_page_shows() {
    let faults: Vec<String> = pages().iter().flat_map(|page| faults(page)).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_page_with_rust_is_a_doctest() {
    let library = fs::read_to_string(Path::new(ROOT).join("src/lib.rs")).unwrap();
    for page in pages() {
        let name = page.strip_prefix(ROOT).unwrap().display();
        let has_rust = fs::read_to_string(&page).unwrap().lines().any(|line| line == "```rust");
        assert!(
            !has_rust || library.contains(&format!("\"../{name}\"")),
            "add {name} to src/lib.rs"
        );
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
    }
}
