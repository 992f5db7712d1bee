//! The two steps of `bagof/3` around its `findall/3`.

use super::sorting::{sort_entries, split_pair};
use super::{check_list_result, unify_list};
use crate::machine::{Machine, builtins};
use crate::term::{Atom, Cell, Error, Result};

builtins! {
    /// Bare is Goal without its `Variables^` prefixes. Witness lists the variables of Bare that
    /// are in neither Template nor a prefix.
    pure "$free_variables"(Template, Goal, Witness, Bare) => free_variables;
    /// Groups `Witness-Item` Pairs into sorted `Witness-Items` Bags, unifying variant witnesses.
    pure "$bags"(Pairs, Bags) => bags;
    /// In the ISO dialect, raises a type error unless Result could become a list.
    pure "$check_list_result"(Result) => check_result;
}

fn free_variables(m: &mut Machine, [template, goal, witness, bare]: [Cell; 4]) -> Result<bool> {
    let (mut quantified, mut module, mut inner) = (vec![template], None, goal);
    for prefixes in 0.. {
        if prefixes > m.heap.top() {
            return Err(Error::representation("acyclic_term"));
        } else if let Some([variables, rest]) = m.heap.as_struct(inner, Atom::CARET) {
            quantified.push(variables);
            inner = rest;
        } else if let Some([name, rest]) = m.heap.as_struct(inner, Atom::COLON)
            && name.as_atom().is_some()
        {
            (module, inner) = (Some(name), rest);
        } else {
            break;
        }
    }
    let quantified = m.heap.list(&quantified);
    let (quantified, all) = (m.heap.variables(quantified), m.heap.variables(inner));
    let free: Vec<Cell> = all.difference(&quantified).copied().collect();
    let inner = module.map_or(inner, |module| m.heap.compound(Atom::COLON, &[module, inner]));
    Ok(unify_list(m, witness, &free)? && m.unify(bare, inner)?)
}

fn bags(m: &mut Machine, [pairs, bags]: [Cell; 2]) -> Result<bool> {
    let pairs = m.heap.list_items(pairs)?;
    // Once the nth variable of every witness is the same one, variants are identical.
    let mut shared: Vec<Cell> = Vec::new();
    let mut entries = Vec::with_capacity(pairs.len());
    for pair in pairs {
        for (index, variable) in m.heap.variables(split_pair(m, pair)?.0).into_iter().enumerate() {
            match shared.get(index) {
                Some(&first) => _ = m.heap.unify(first, variable),
                None => shared.push(variable),
            }
        }
        entries.push(split_pair(m, pair)?);
    }
    sort_entries(m, &mut entries)?;
    m.reserve(2 * entries.len())?;
    let (mut groups, mut items) = (Vec::new(), Vec::new());
    for (index, &(witness, item)) in entries.iter().enumerate() {
        items.push(item);
        if !entries.get(index + 1).is_some_and(|&(next, _)| m.heap.identical(witness, next)) {
            let bag = m.heap.list(&items);
            groups.push(m.heap.compound(Atom::MINUS, &[witness, bag]));
            items.clear();
        }
    }
    unify_list(m, bags, &groups)
}

fn check_result(m: &mut Machine, [result]: [Cell; 1]) -> Result<bool> {
    check_list_result(m, result).map(|()| true)
}
