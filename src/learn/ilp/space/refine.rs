//! The refinement operator: every literal that the bias lets a body gain.

use super::{Arg, Body, Language, Literal, VarSet, members};
use crate::learn::ilp::task::Role;

/// A mode with many outputs of one type has too many literals to list.
const MAX_LITERALS: usize = 20_000;

/// Lists the literals that may follow `body` and that use a variable from each set in `links`.
/// Also says whether the list is whole.
pub fn refinements(language: &Language, body: &Body, links: &[VarSet]) -> (Vec<Literal>, bool) {
    let mut by_type = vec![0; language.type_names.len()];
    for (var, &(kind, _)) in body.vars.iter().enumerate() {
        by_type[kind] |= 1 << var;
    }
    let too_deep = body.vars.iter().enumerate().fold(0, |set, (var, &(_, layer))| {
        if language.limits.max_depth.is_some_and(|max| layer >= max) { set | 1 << var } else { set }
    });
    let mut filler = Filler {
        language,
        body,
        links,
        by_type,
        readable: !(language.head_outputs & !body.used) & !too_deep,
        args: Vec::new(),
        found: Vec::new(),
    };
    for (index, form) in language.forms.iter().enumerate() {
        let reach = form.slots.iter().fold(0, |set, &(_, kind)| set | filler.by_type[kind]);
        if links.len() <= form.slots.len() && links.iter().all(|link| link & reach != 0) {
            filler.fill(index, 0, body.vars.len());
        }
    }
    let whole = filler.found.len() < MAX_LITERALS;
    (filler.found, whole)
}

struct Filler<'a> {
    language: &'a Language,
    body: &'a Body,
    links: &'a [VarSet],
    by_type: Vec<VarSet>,
    /// The variables that an input slot may take.
    readable: VarSet,
    args: Vec<Arg>,
    found: Vec<Literal>,
}

impl Filler<'_> {
    /// Fills the remaining slots of `form` in every way, given the variables `taken` so far.
    fn fill(&mut self, form: usize, taken: VarSet, next_var: usize) {
        let language = self.language;
        let slots = &language.forms[form].slots;
        let unlinked = self.links.iter().filter(|&link| link & taken == 0).count();
        if self.found.len() >= MAX_LITERALS || unlinked > slots.len() - self.args.len() {
            return;
        }
        let Some(&(role, kind)) = slots.get(self.args.len()) else { return self.emit(form) };
        let old = match role {
            Role::Constant => return self.choose(Arg::Hole, form, taken, next_var),
            Role::Input if language.repeats_inputs() => self.by_type[kind] & self.readable,
            Role::Input => self.by_type[kind] & self.readable & !taken,
            Role::Output => self.by_type[kind] & !taken,
        };
        for var in members(old) {
            self.choose(Arg::Var(var as u8), form, taken | 1 << var, next_var);
        }
        if role == Role::Output && next_var < language.max_vars && !language.closed_types[kind] {
            self.choose(Arg::Var(next_var as u8), form, taken, next_var + 1);
        }
    }

    fn choose(&mut self, arg: Arg, form: usize, taken: VarSet, next_var: usize) {
        self.args.push(arg);
        self.fill(form, taken, next_var);
        self.args.pop();
    }

    fn emit(&mut self, form: usize) {
        let literal = Literal { form, args: self.args.as_slice().into() };
        if !self.body.literals.contains(&literal) && self.language.allows(&literal) {
            self.found.push(literal);
        }
    }
}
