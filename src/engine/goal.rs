//! The forms in which the host gives a goal, and how each is put on the heap.

use std::sync::{Arc, Weak};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Error, Result, debugging};
use crate::load;
use crate::machine::{Machine, Placement};
use crate::syntax::{Lifetime, Reader, Syntax, variable_name};
use crate::term::{self, Atom, Cell, Functor, Term};

/// A goal with the names of its variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    /// The goal.
    pub term: Term,
    /// The name of `Term::Var(n)` is `names[n]`, which is `_` if it has none.
    pub names: Vec<String>,
}

/// A goal that an engine compiles only once. It works on any engine, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Prepared(Arc<Template>);

#[derive(Debug)]
struct Template {
    goal: Goal,
    /// Of the variables that have one, which are the arguments of the compiled predicate.
    names: Arc<[String]>,
}

/// What a query can be made from: text, a [`Goal`], a [`Prepared`] goal, or a [`Term`], whose
/// variables `Var(0)`, `Var(1)` and so on are named `A`, `B` and so on.
pub trait IntoGoal {
    #[doc(hidden)]
    fn form(&self) -> Form<'_>;
}

/// Cannot be named outside the crate, which seals [`IntoGoal`].
pub enum Form<'g> {
    Text(&'g str),
    Term(&'g Term),
    Goal(&'g Goal),
    Prepared(&'g Prepared),
}

macro_rules! forms {
    ($($type:ty => $form:ident),*) => {$(
        impl IntoGoal for $type {
            fn form(&self) -> Form<'_> {
                Form::$form(self)
            }
        }
    )*};
}

forms!(str => Text, String => Text, Term => Term, Goal => Goal, Prepared => Prepared);

impl<T: IntoGoal + ?Sized> IntoGoal for &T {
    fn form(&self) -> Form<'_> {
        T::form(self)
    }
}

/// A goal on the heap, ready to run, with its named variables.
pub(super) struct Built {
    pub goal: Cell,
    pub names: Arc<[String]>,
    pub variables: Vec<Cell>,
}

pub(super) fn build(m: &mut Machine, form: Form) -> Result<Built> {
    let (goal, named) = match form {
        Form::Prepared(prepared) => {
            let functor = prepared.predicate(m).map_err(|error| Error::from_machine(m, &error))?;
            let goal = m.heap.fresh_compound(functor);
            let variables = m.heap.args(goal).to_vec();
            return Ok(Built { goal, names: prepared.0.names.clone(), variables });
        }
        Form::Text(text) => read(m, text)?,
        Form::Term(term) => import(m, term, |number| Some(variable_name(number))),
        Form::Goal(goal) => goal.import(m),
    };
    let goal =
        load::expand_goal(m, Atom::USER, goal).map_err(|error| Error::from_machine(m, &error))?;
    let (names, variables): (Vec<String>, _) = named.into_iter().unzip();
    Ok(Built { goal: debugging::traced_if_asked(m, goal), names: names.into(), variables })
}

type Named = Vec<(String, Cell)>;

fn read(m: &mut Machine, text: &str) -> Result<(Cell, Named)> {
    let mut reader = Reader::new(text, Lifetime::Transient);
    let goal = reader.read_only_term(&mut m.heap, &mut m.atoms, m.state.get::<Syntax>());
    let goal = goal.map_err(|error| Error::syntax(&error, text))?;
    // People paste the prompt along with the query.
    let goal = m.heap.as_struct(goal, Atom::QUERY).map_or(goal, |[goal]| goal);
    Ok((goal, reader.variables().map(|var| (var.name.into(), var.cell)).collect()))
}

fn import(m: &mut Machine, term: &Term, name: impl Fn(usize) -> Option<String>) -> (Cell, Named) {
    let mut variables = FxHashMap::default();
    let goal = m.heap.import_with(&mut m.atoms, term, &mut variables);
    let mut variables = Vec::from_iter(variables);
    variables.sort_unstable();
    (goal, variables.into_iter().filter_map(|(number, cell)| Some((name(number)?, cell))).collect())
}

pub(super) fn parse(m: &mut Machine, text: &str) -> Result<Goal> {
    let (goal, named) = read(m, text)?;
    let mut variables = IndexSet::default();
    let term = m.heap.export_rational(&m.atoms, goal, &mut variables);
    let mut names = vec!["_".to_owned(); variables.len()];
    for (name, cell) in named {
        names[variables.get_index_of(&cell).expect("a variable of the goal")] = name;
    }
    Ok(Goal { term, names })
}

impl Goal {
    fn import(&self, m: &mut Machine) -> (Cell, Named) {
        import(m, &self.term, |number| self.names.get(number).filter(|name| *name != "_").cloned())
    }
}

/// The predicates that one engine has compiled for prepared goals, by the goals' addresses.
#[derive(Default)]
struct Compiled {
    predicates: FxHashMap<usize, (Weak<Template>, Functor)>,
    /// The names of those that were freed, since an atom is for good.
    spare_names: Vec<Atom>,
    next_sweep: usize,
}

impl Prepared {
    pub(super) fn new(goal: Goal) -> Prepared {
        let names = goal.names.iter().filter(|name| *name != "_").cloned().collect();
        Prepared(Arc::new(Template { goal, names }))
    }

    /// The predicate whose one clause has this goal as its body.
    pub(super) fn predicate(&self, m: &mut Machine) -> term::Result<Functor> {
        let address = Arc::as_ptr(&self.0).addr();
        if let Some(&(_, functor)) = m.state.get::<Compiled>().predicates.get(&address) {
            return Ok(functor);
        }
        free_dropped(m)?;
        let (body, named) = self.0.goal.import(m);
        let body = load::expand_goal(m, Atom::USER, body)?;
        let compiled = m.state.get::<Compiled>();
        let name = match compiled.spare_names.last() {
            Some(&name) => name,
            None => m.atoms.intern(&format!("$prepared_{}", compiled.predicates.len())),
        };
        let head = m.heap.compound(name, &Vec::from_iter(named.iter().map(|(_, cell)| *cell)));
        let clause = m.heap.compound(Atom::NECK, &[head, body]);
        let predicate = m.add_clause(Atom::USER, clause, Placement::Last, None)?.pred;
        m.set_dynamic(predicate, false)?;
        let (compiled, functor) = (m.state.get::<Compiled>(), Functor::new(name, named.len()));
        compiled.spare_names.pop();
        compiled.predicates.insert(address, (Arc::downgrade(&self.0), functor));
        Ok(functor)
    }
}

fn free_dropped(m: &mut Machine) -> term::Result<()> {
    let compiled = m.state.get::<Compiled>();
    if compiled.predicates.len() < compiled.next_sweep {
        return Ok(());
    }
    let dropped = compiled.predicates.extract_if(|_, (goal, _)| goal.strong_count() == 0);
    let dropped: Vec<Functor> = dropped.map(|(_, (_, functor))| functor).collect();
    compiled.spare_names.extend(dropped.iter().map(|functor| functor.name()));
    compiled.next_sweep = 2 * compiled.predicates.len();
    dropped.into_iter().try_for_each(|functor| {
        let predicate = m.predicate(Atom::USER, functor);
        m.abolish(predicate)
    })
}
