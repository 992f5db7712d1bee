//! Stores the clauses of a source, and settles what happens when a predicate is met again.

use std::rc::Rc;

use super::report::{at_clause, report};
use super::{Diagnostic, Loader, wording};
use crate::machine::{Clause, Machine, Placement, PredId, Source};
use crate::term::{Atom, Cell, Error, Result};

/// The predicates that the engine calls in a program. Any file, or `assertz/1`, may add to them.
const HOOKS: &[(&str, usize)] = &[
    ("term_expansion", 2),
    ("term_expansion", 4),
    ("goal_expansion", 2),
    ("goal_expansion", 4),
    ("file_search_path", 2),
    ("library_directory", 1),
    ("message_hook", 3),
    ("portray", 1),
];

pub(super) struct Store {
    source: Atom,
    /// Whether its clauses follow those of other sources, instead of replacing them.
    only_adds: bool,
    previous: Option<PredId>,
}

/// Adds a clause, which an expansion has made, to the source that is being loaded.
pub(crate) fn add_to_current_source(m: &mut Machine, clause: Cell) -> Result<()> {
    let loader = m.state.get::<Loader>();
    let frame = loader.frames.last().ok_or(Error::existence("file_being_loaded", clause))?;
    let (source, module, place) = (frame.source, frame.module, frame.term.clone());
    let pred = m.add_clause(module, clause, Placement::Last, Some(place))?.pred;
    m.state.get::<Loader>().sources[&source].predicates.insert(pred);
    Ok(())
}

impl Store {
    pub fn new(source: Atom, only_adds: bool) -> Store {
        Store { source, only_adds, previous: None }
    }

    /// Adds a clause, and says whether it is of another predicate than the one before.
    pub fn add(
        &mut self,
        m: &mut Machine,
        module: Atom,
        term: Cell,
        source: Source,
    ) -> Result<bool> {
        let clause = m.add_clause(module, term, Placement::Last, Some(source))?;
        let (pred, place) = (clause.pred, clause.source.as_ref().expect("just given"));
        if self.previous.replace(pred) == Some(pred) {
            return Ok(false);
        }
        let loader = m.state.get::<Loader>();
        let (style, is_new) = (loader.style, loader.sources[&self.source].predicates.insert(pred));
        if is_new && is_hook(m, pred) {
            m.db[pred].properties.multifile = true;
            m.set_dynamic(pred, true)?;
        }
        let properties = &m.db[pred].properties;
        if properties.multifile {
            return Ok(true);
        }
        if is_new {
            if m.db[pred].clause_count() > 1 && !self.only_adds {
                self.take_over(m, pred, place)?;
            }
        } else if !properties.discontiguous && !m.db.is_library(module) {
            if m.flags.iso {
                report_scattered(m, pred, place, Diagnostic::error);
            } else if style.discontiguous {
                report_scattered(m, pred, place, Diagnostic::warning);
            }
        }
        Ok(true)
    }

    /// Makes a predicate this source's own: its other clauses go, and it becomes static.
    fn take_over(&self, m: &mut Machine, pred: PredId, place: &Source) -> Result<()> {
        let loaded = &m.state.get::<Loader>().sources[&self.source];
        let is_familiar = loaded.familiar.contains(&pred);
        let is_foreign = |clause: &Rc<Clause>| match &clause.source {
            Some(source) => !loaded.texts.contains(&source.file),
            None => !is_familiar,
        };
        let foreign: Vec<Rc<Clause>> = m.db[pred].clauses().filter(is_foreign).collect();
        let Some(first) = foreign.first() else { return Ok(()) };
        let name = name_of(m, pred);
        let (replaced, declaration) = match &first.source {
            Some(Source { file, line, .. }) => {
                (format!("{name} of {}:{line}", m.atoms.text(*file)), "multifile")
            }
            None => (format!("the asserted clauses of {name}"), "dynamic"),
        };
        let warning = Diagnostic::warning(format!("this replaces {replaced}"))
            .with_help(format!("to keep both, put `:- {declaration} {name}.` before it"));
        let warning = at_clause(m, warning, place);
        report(m, warning);
        foreign.iter().try_for_each(|clause| m.erase_clause(clause))?;
        if is_familiar { Ok(()) } else { m.set_dynamic(pred, false) }
    }
}

/// Notes that the source being loaded, if any, expects a predicate to have asserted clauses.
pub(crate) fn note_dynamic(m: &mut Machine, pred: PredId) {
    let Loader { frames, sources, .. } = m.state.get::<Loader>();
    if let Some(frame) = frames.last() {
        sources[&frame.source].familiar.insert(pred);
    }
}

fn is_hook(m: &Machine, pred: PredId) -> bool {
    let (module, functor) = (m.db[pred].module, m.db[pred].functor);
    let key = (m.atoms.text(functor.name()), functor.arity());
    (matches!(module, Atom::USER | Atom::SYSTEM) && HOOKS.contains(&key))
        || m.atoms.text(module) == "prolog"
}

fn name_of(m: &mut Machine, pred: PredId) -> String {
    let indicator = m.indicator(pred);
    wording::shown(m, indicator)
}

fn report_scattered(m: &mut Machine, pred: PredId, place: &Source, kind: fn(String) -> Diagnostic) {
    let name = name_of(m, pred);
    let diagnostic = kind(format!("the clauses of {name} are not together"))
        .with_help(format!("declare `:- discontiguous({name}).`"));
    let diagnostic = at_clause(m, diagnostic, place);
    report(m, diagnostic);
}
