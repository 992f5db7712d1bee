//! Terms that belong to no engine. Nothing here recurses, so they may be any depth.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Number;

/// An immutable Prolog term that is cheap to clone and may cross threads.
///
/// `Ord` is the standard order of terms. Lists are `'.'/2` compounds that end in the atom `[]`.
#[derive(Clone)]
pub enum Term {
    /// A variable. Within one term or answer, equal numbers are the same variable.
    Var(usize),
    /// An integer, rational or float.
    Number(Number),
    /// An atom.
    Atom(Arc<str>),
    /// A string.
    String(Arc<str>),
    /// A name with arguments.
    Compound(Compound),
}

/// A name with arguments.
#[derive(Clone)]
pub struct Compound(Arc<Node>);

struct Node {
    name: Arc<str>,
    args: Vec<Term>,
}

impl Drop for Node {
    fn drop(&mut self) {
        while let Some(arg) = self.args.pop() {
            if let Term::Compound(Compound(node)) = arg
                && let Some(mut node) = Arc::into_inner(node)
            {
                self.args.append(&mut node.args);
            }
        }
    }
}

impl Compound {
    /// The name.
    pub fn name(&self) -> &Arc<str> {
        &self.0.name
    }

    /// The arguments.
    pub fn args(&self) -> &[Term] {
        &self.0.args
    }

    /// What tells this node from others, if it has more than one owner.
    pub(super) fn shared_identity(&self) -> Option<usize> {
        (Arc::strong_count(&self.0) > 1).then(|| Arc::as_ptr(&self.0).addr())
    }
}

impl Term {
    /// An atom.
    pub fn atom(name: impl Into<Arc<str>>) -> Term {
        Term::Atom(name.into())
    }

    /// An integer.
    pub fn int(value: i64) -> Term {
        Term::Number(Number::Int(value))
    }

    /// A float.
    pub fn float(value: f64) -> Term {
        Term::Number(Number::Float(value))
    }

    /// `name(args...)`, or the atom `name` if there are no arguments.
    pub fn compound(name: impl Into<Arc<str>>, args: impl IntoIterator<Item = Term>) -> Term {
        let (name, args): (Arc<str>, Vec<Term>) = (name.into(), args.into_iter().collect());
        if args.is_empty() {
            Term::Atom(name)
        } else {
            Term::Compound(Compound(Arc::new(Node { name, args })))
        }
    }

    /// A proper list.
    pub fn list(items: impl IntoIterator<Item = Term>) -> Term {
        Term::chain(".", items, Term::atom("[]"))
    }

    /// The goals joined by commas, or `true` if there are none.
    pub fn conjunction(goals: impl IntoIterator<Item = Term>) -> Term {
        let mut goals: Vec<Term> = goals.into_iter().collect();
        goals.pop().map_or_else(|| Term::atom("true"), |last| Term::chain(",", goals, last))
    }

    /// `name(Item1, name(Item2, ... last))`.
    pub(crate) fn chain(name: &str, items: impl IntoIterator<Item = Term>, last: Term) -> Term {
        let (name, items): (Arc<str>, Vec<Term>) = (name.into(), items.into_iter().collect());
        items.into_iter().rfold(last, |rest, item| Term::compound(name.clone(), [item, rest]))
    }

    /// The name of an atom or compound.
    pub fn name(&self) -> Option<&str> {
        match self {
            Term::Atom(name) => Some(name),
            Term::Compound(compound) => Some(compound.name()),
            _ => None,
        }
    }

    /// The arguments of a compound; none for any other term.
    pub fn args(&self) -> &[Term] {
        if let Term::Compound(compound) = self { compound.args() } else { &[] }
    }

    /// The name and arguments of an atom or compound, for matching as `Some(("-", [a, b]))`.
    pub fn parts(&self) -> Option<(&str, &[Term])> {
        Some((self.name()?, self.args()))
    }

    /// The name of an atom.
    pub fn as_atom(&self) -> Option<&str> {
        if let Term::Atom(name) = self { Some(name) } else { None }
    }

    /// The value of an integer that fits in 64 bits.
    pub fn as_int(&self) -> Option<i64> {
        if let Term::Number(Number::Int(value)) = self { Some(*value) } else { None }
    }

    /// The items of a proper list.
    pub fn as_list(&self) -> Option<Vec<&Term>> {
        let (mut items, mut rest) = (Vec::new(), self);
        while let Some((".", [head, tail])) = rest.parts() {
            items.push(head);
            rest = tail;
        }
        (rest.as_atom() == Some("[]")).then_some(items)
    }

    /// The goals of a conjunction, however it is nested.
    pub fn conjuncts(&self) -> Vec<&Term> {
        let (mut goals, mut pending) = (Vec::new(), vec![self]);
        while let Some(goal) = pending.pop() {
            match goal.parts() {
                Some((",", [left, right])) => pending.extend([right, left]),
                _ => goals.push(goal),
            }
        }
        goals
    }

    /// This term and all within it, parents first, left to right.
    pub fn subterms(&self) -> impl Iterator<Item = &Term> {
        let (mut next, mut pending) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let term = next.take().or_else(|| pending.pop())?;
            if let [first, rest @ ..] = term.args() {
                next = Some(first);
                pending.extend(rest.iter().rev());
            }
            Some(term)
        })
    }

    /// Whether the term has no variables.
    pub fn is_ground(&self) -> bool {
        !self.subterms().any(|term| matches!(term, Term::Var(_)))
    }

    /// Rebuilds the term, replacing each outermost subterm for which `replace` has a value.
    pub fn rewrite(&self, mut replace: impl FnMut(&Term) -> Option<Term>) -> Term {
        let mut open: Vec<(&Compound, Vec<Term>)> = Vec::new();
        let mut next = self;
        loop {
            let mut done = match (replace(next), next) {
                (None, Term::Compound(compound)) => {
                    open.push((compound, Vec::with_capacity(compound.args().len())));
                    next = &compound.args()[0];
                    continue;
                }
                (replacement, _) => replacement.unwrap_or_else(|| next.clone()),
            };
            loop {
                let Some((compound, args)) = open.last_mut() else { return done };
                args.push(done);
                if let Some(sibling) = compound.args().get(args.len()) {
                    next = sibling;
                    break;
                }
                done = Term::compound(compound.name().clone(), std::mem::take(args));
                open.pop();
            }
        }
    }

    fn node(&self) -> NodeKey<'_> {
        match self {
            Term::Var(number) => NodeKey::Var(*number),
            Term::Number(number) => NodeKey::Number(number),
            Term::Atom(name) => NodeKey::Atom(name),
            Term::String(text) => NodeKey::String(text),
            Term::Compound(compound) => NodeKey::Compound(compound.args().len(), compound.name()),
        }
    }
}

/// A term without its arguments. The derived order is the standard one.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum NodeKey<'t> {
    Var(usize),
    Number(&'t Number),
    Atom(&'t str),
    String(&'t str),
    Compound(usize, &'t str),
}

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        self.subterms().map(Term::node).cmp(other.subterms().map(Term::node))
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.subterms().for_each(|term| term.node().hash(state));
    }
}

impl std::fmt::Debug for Term {
    /// Prefix notation, each compound as `name/arity` before its arguments.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.subterms().enumerate().try_for_each(|(index, term)| {
            out.write_str(if index == 0 { "" } else { " " })?;
            match term.node() {
                NodeKey::Var(number) => write!(out, "_{number}"),
                NodeKey::Number(number) => write!(out, "{number:?}"),
                NodeKey::Atom(name) => write!(out, "{name}"),
                NodeKey::String(text) => write!(out, "{text:?}"),
                NodeKey::Compound(arity, name) => write!(out, "{name}/{arity}"),
            }
        })
    }
}
