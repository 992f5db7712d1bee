//! Whole sources: loading them once or again, and taking them away.

use std::path::Path;

use super::files::{self, Found, Text};
use super::{Imports, Loaded, Loader, consult, library, modules, tidily, with_answer};
use crate::io::{self, Access};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum When {
    Always,
    /// Unless it is loaded and has not changed since.
    Needed,
}

/// Loads a file that the host names, so the sandbox is not asked.
pub(crate) fn consult_file(m: &mut Machine, path: &Path) -> Result<()> {
    let Some(found) = files::existing(path) else {
        let name = m.atoms.transient(&path.to_string_lossy());
        return Err(Error::existence("source_sink", name.into()));
    };
    let declared = load_file(m, &found, Atom::USER, When::Always)?;
    tidily(m, |m| modules::import(m, declared, Atom::USER, Imports::All, false))
}

/// Loads text into `user`, in place of any of that name. Text with no name replaces nothing.
pub(crate) fn consult_text(m: &mut Machine, name: &str, text: &str) -> Result<()> {
    tidily(m, |m| load_text(m, Atom::USER, name, text.to_owned()))
}

pub(crate) fn load_text(m: &mut Machine, into: Atom, name: &str, text: String) -> Result<()> {
    let numbered = format!("text {}", m.state.get::<Loader>().texts.len() + 1);
    let is_anonymous = name.is_empty();
    let name = m.atoms.intern(if is_anonymous { &numbered } else { name });
    consult::load(m, Text { only_adds: is_anonymous, ..Text::of_program(name, text) }, into)?;
    let declared = declared_module(m, name);
    modules::import(m, declared, into, Imports::All, false)
}

/// Loads the source that a program names, and imports from the module that it declares.
pub(crate) fn load_source(
    m: &mut Machine,
    (into, spec): (Atom, Cell),
    when: When,
    imports: Imports,
    reexport: bool,
) -> Result<()> {
    if spec == Atom::USER.into() {
        return load_user_input(m, into);
    }
    let declared = match files::require(m, spec)? {
        Found::Library(library) => library::ensure_loaded(m, library)?,
        Found::Provided => Some(Atom::SYSTEM),
        Found::File(path) => load_file(m, &path, into, when)?,
    };
    modules::import(m, declared, into, imports, reexport)
}

pub(crate) fn exists_source(m: &mut Machine, spec: Cell) -> Result<bool> {
    Ok(files::find(m, spec)?.is_some())
}

/// Gives the module that the file declares. A file that is being loaded is left to finish.
fn load_file(m: &mut Machine, path: &Path, into: Atom, when: When) -> Result<Option<Atom>> {
    let name = files::short_name(m, path);
    let loader = m.state.get::<Loader>();
    let is_current = when == When::Needed
        && loader.sources.contains_key(&name)
        && !loader.texts[&name].is_stale();
    if !is_current && loader.frames.iter().all(|frame| frame.source != name) {
        let text = Text::of_file(m, path)?;
        consult::load(m, text, into)?;
    }
    Ok(declared_module(m, name))
}

fn declared_module(m: &mut Machine, source: Atom) -> Option<Atom> {
    m.state.get::<Loader>().sources.get(&source)?.module
}

fn load_user_input(m: &mut Machine, into: Atom) -> Result<()> {
    let (input, mut text) = (m.state.get::<io::Streams>().user_input(), String::new());
    loop {
        let line = io::consume_until(m, input, |character| character == '\n')?;
        let has_more = io::take_char(m, input)?.is_some();
        text.extend([line.as_str(), "\n"]);
        if !has_more || line.trim() == "end_of_file." {
            return load_text(m, into, "", text);
        }
    }
}

/// Loads again each file that has changed, or that includes one that has.
pub(crate) fn make(m: &mut Machine) -> Result<()> {
    let Loader { sources, texts, .. } = m.state.get::<Loader>();
    let stale: Vec<_> = sources
        .iter()
        .filter(|(_, loaded)| loaded.texts.iter().any(|text| texts[text].is_stale()))
        .filter_map(|(&name, loaded)| Some((name, texts[&name].path()?.to_owned(), loaded.into)))
        .collect();
    for (name, path, into) in stale {
        io::require(m, Access::ReadFiles, name.into())?;
        let declared = load_file(m, &path, into, When::Always)?;
        modules::import(m, declared, into, Imports::All, false)?;
    }
    Ok(())
}

pub(crate) fn unload(m: &mut Machine, spec: Cell) -> Result<()> {
    let Found::File(path) = files::require(m, spec)? else { return Ok(()) };
    let name = files::short_name(m, &path);
    if m.state.get::<Loader>().frames.iter().any(|frame| frame.source == name) {
        return Err(Error::permission("unload", "source_sink", spec));
    }
    forget(m, name).map(drop)
}

/// Erases the clauses of a source. Those that were asserted, or came from elsewhere, stay.
pub(super) fn forget(m: &mut Machine, source: Atom) -> Result<Option<Loaded>> {
    let Some(loaded) = m.state.get::<Loader>().sources.shift_remove(&source) else {
        return Ok(None);
    };
    if m.db.predicates().any(|(_, predicate)| predicate.properties.tabled) {
        let goal = m.heap.compound(m.atoms.intern("abolish_all_tables"), &[]);
        let goal = m.qualify(Atom::SYSTEM, goal);
        with_answer(m, goal, |_| Ok(()))?;
    }
    for &pred in &loaded.predicates {
        for clause in m.db[pred].clauses() {
            if clause.source.as_ref().is_some_and(|source| loaded.texts.contains(&source.file)) {
                m.erase_clause(&clause)?;
            }
        }
        let predicate = &m.db[pred];
        if predicate.clause_count() == 0
            && !predicate.is_dynamic()
            && !predicate.properties.multifile
        {
            m.abolish(pred)?;
        }
    }
    Ok(Some(loaded))
}

/// The absolute path of a source, or the name of one that is not a file.
pub(crate) fn path_of(m: &mut Machine, name: Atom) -> Atom {
    let path = m.state.get::<Loader>().texts.get(&name).and_then(Text::path);
    path.map_or(name, |path| m.atoms.intern(&path.to_string_lossy()))
}
