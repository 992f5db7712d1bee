//! Modules: their exports, and the module that a goal runs in.

use super::{atom_term, choose_row, property};
use crate::load::{self, Loader};
use crate::machine::{Machine, builtins};
use crate::term::{Atom, Cell, Error, Result, Term};

builtins! {
    /// Module exists.
    control "current_module"(Module) => current_module;
    /// Property is `class(user)`, `class(library)`, `class(system)`, `file(Path)`,
    /// `exports(Indicators)` or `exported_operators(Operators)`.
    control "module_property"(Module, Property) => module_property;
    /// Plain is Term without its qualifiers. Module is the innermost of them, or the caller's.
    pure "strip_module"(Term, Module, Plain) => strip_module;
    /// Module is the one that this goal is called in.
    pure "context_module"(Module) => |m, [module]| m.unify(module, m.context().into());
    /// Adds `Name/Arity` to the exports of the current module.
    effect "export"(Indicator) => export;
    /// Makes `Module:Name/Arity` callable in the current module without its qualifier.
    control "import"(Indicator) => import;
    /// Loads the rest of the file into Module.
    effect "$enter_module"(Module) => |m, [module]| enter_module(m, module);
    /// Loads the rest of the file into Module, which inherits from Parent.
    effect "$enter_module"(Module, Parent) => enter_child_module;
}

fn all_modules(m: &mut Machine) -> Vec<Atom> {
    m.module(Atom::USER);
    m.module(Atom::SYSTEM);
    m.db.modules().map(|(name, _)| name).collect()
}

fn current_module(m: &mut Machine, args: [Cell; 1]) -> Result<bool> {
    let rows = all_modules(m).into_iter().map(|module| [atom_term(m, module)]).collect();
    choose_row(m, args, rows)
}

fn module_property(m: &mut Machine, args @ [wanted, _]: [Cell; 2]) -> Result<bool> {
    let mut rows = Vec::new();
    for module in all_modules(m).into_iter().filter(|&it| wanted.is_var() || wanted == it.into()) {
        let class = match m.db.is_library(module) {
            true if load::is_system_module(m, module) => "system",
            true => "library",
            false => "user",
        };
        let mut properties = vec![property("class", Term::atom(class))];
        if let Some(interface) = m.state.get::<Loader>().modules.get(&module) {
            let indicators = interface.exports.iter().map(|functor| {
                let name = Term::atom(m.atoms.text(functor.name()));
                Term::compound("/", [name, Term::int(functor.arity() as i64)])
            });
            properties.push(property("exports", Term::list(indicators)));
            properties
                .push(property("exported_operators", Term::list(interface.operators.clone())));
            if let Some(source) = interface.source {
                let path = load::path_of(m, source);
                properties.push(property("file", atom_term(m, path)));
            }
        }
        rows.extend(properties.into_iter().map(|property| [atom_term(m, module), property]));
    }
    choose_row(m, args, rows)
}

fn strip_module(m: &mut Machine, [term, module, plain]: [Cell; 3]) -> Result<bool> {
    let (mut found, mut rest) = (m.context(), term);
    // A chain longer than the heap is a cycle.
    for _ in 0..m.heap.top() {
        let Some([qualifier, inner]) = m.heap.as_struct(rest, Atom::COLON) else { break };
        let Some(qualifier) = qualifier.as_atom() else { break };
        (found, rest) = (qualifier, inner);
    }
    Ok(m.unify(module, found.into())? && m.unify(plain, rest)?)
}

fn export(m: &mut Machine, [indicator]: [Cell; 1]) -> Result<bool> {
    let (module, indicator) = m.strip_module(indicator)?;
    load::export(m, module, indicator).map(|()| true)
}

fn import(m: &mut Machine, [indicator]: [Cell; 1]) -> Result<bool> {
    let (module, functor) = load::indicator_arg(m, m.context(), indicator)?;
    let target = m.predicate(module, functor);
    m.import(m.context(), target).map(|()| true)
}

fn enter_module(m: &mut Machine, name: Cell) -> Result<bool> {
    load::enter_module(m, m.atom_arg(name)?).map(|()| true)
}

fn enter_child_module(m: &mut Machine, [name, parent]: [Cell; 2]) -> Result<bool> {
    let (module, parent) = (m.atom_arg(name)?, m.atom_arg(parent)?);
    if m.db.is_library(module) || module == Atom::USER {
        return Err(Error::permission("redefine", "module", name));
    }
    m.module(parent);
    m.module(module).parent = Some(parent);
    enter_module(m, name)
}
