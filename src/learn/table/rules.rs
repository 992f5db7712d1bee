//! Conditions on columns, and the clauses made of them.

use std::fmt;

use indexmap::IndexMap;

use super::columns::shown;
use crate::term::{Number, Term};

/// What a rule asks of one column.
#[derive(Clone)]
pub(super) enum Condition<'v> {
    OneOf(Vec<&'v Term>),
    NoneOf(Vec<&'v Term>),
    /// `or_missing` admits whatever is not a number.
    AtMost {
        bound: &'v Number,
        or_missing: bool,
    },
    Above {
        bound: &'v Number,
        or_missing: bool,
    },
}

/// The words that follow the column's name. `{:#}` also says where missing numbers go.
impl fmt::Display for Condition<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let listed =
            |values: &[&Term]| values.iter().map(|v| shown(v)).collect::<Vec<_>>().join(", ");
        match self {
            Condition::OneOf(values) if values.len() == 1 => write!(out, "= {}", listed(values)),
            Condition::NoneOf(values) if values.len() == 1 => write!(out, "≠ {}", listed(values)),
            Condition::OneOf(values) => write!(out, "in {{{}}}", listed(values)),
            Condition::NoneOf(values) => write!(out, "not in {{{}}}", listed(values)),
            Condition::AtMost { bound, or_missing } | Condition::Above { bound, or_missing } => {
                let sign = if matches!(self, Condition::Above { .. }) { ">" } else { "≤" };
                let missing = if *or_missing && out.alternate() { " or ?" } else { "" };
                write!(out, "{sign} {}{missing}", shown(&Term::Number((*bound).clone())))
            }
        }
    }
}

/// All that the conditions of one rule ask of a column. Later ones are narrower than earlier ones,
/// as on a path down a tree.
#[derive(Default)]
struct Demands<'v> {
    one_of: Option<Vec<&'v Term>>,
    none_of: Vec<&'v Term>,
    above: Option<&'v Number>,
    at_most: Option<&'v Number>,
    needs_number: bool,
}

impl<'v> Demands<'v> {
    fn add(&mut self, condition: Condition<'v>) {
        match condition {
            Condition::OneOf(values) => self.one_of = Some(values),
            Condition::NoneOf(values) => self.none_of.extend(values),
            Condition::AtMost { bound, or_missing } => {
                self.at_most = Some(bound);
                self.needs_number |= !or_missing;
            }
            Condition::Above { bound, or_missing } => {
                self.above = Some(bound);
                self.needs_number |= !or_missing;
            }
        }
    }

    fn goals(self, column: &str, row: &Term, value: Term) -> Vec<Term> {
        let call = |name: &str, a: &Term, b: Term| Term::compound(name, [a.clone(), b]);
        let look_up =
            |value| call("memberchk", &call("=", &Term::atom(column), value), row.clone());
        let is_among = |values: &[&Term]| {
            call("memberchk", &value, Term::list(values.iter().copied().cloned()))
        };
        let mut goals = vec![look_up(value.clone())];
        if let Some(mut values) = self.one_of {
            values.retain(|value| !self.none_of.contains(value));
            return match values[..] {
                [only] => vec![look_up(only.clone())],
                _ => vec![look_up(value.clone()), is_among(&values)],
            };
        }
        match self.none_of[..] {
            [] => {}
            [only] => goals.push(call("\\==", &value, only.clone())),
            _ => goals.push(Term::compound("\\+", [is_among(&self.none_of)])),
        }
        let bounds = [(">", self.above), ("=<", self.at_most)].into_iter();
        let bounds: Vec<Term> = bounds
            .filter_map(|(sign, bound)| Some(call(sign, &value, Term::Number(bound?.clone()))))
            .collect();
        let is_number = Term::compound("number", [value.clone()]);
        if self.needs_number {
            goals.push(is_number);
            goals.extend(bounds);
        } else if !bounds.is_empty() {
            let within = call("->", &is_number, Term::conjunction(bounds));
            goals.push(call(";", &within, Term::atom("true")));
        }
        goals
    }
}

/// The clause `name(Row, Class) :- ...`, where `Row` is a list of `Column = Value`.
pub(super) fn rule<'v>(
    name: &str,
    conditions: impl IntoIterator<Item = (&'v str, Condition<'v>)>,
    class: &Term,
) -> Term {
    let mut columns: IndexMap<&str, Demands> = IndexMap::new();
    for (column, condition) in conditions {
        columns.entry(column).or_default().add(condition);
    }
    let row = Term::Var(0);
    let head = Term::compound(name, [row.clone(), class.clone()]);
    if columns.is_empty() {
        return head;
    }
    let mut variables = 0;
    let goals = columns.into_iter().flat_map(|(column, demands)| {
        let goals = demands.goals(column, &row, Term::Var(variables + 1));
        // A lone goal matches the value outright, and leaves the variable unused.
        variables += usize::from(goals.len() > 1);
        goals
    });
    Term::compound(":-", [head, Term::conjunction(goals)])
}

/// The source text of a rule from a tree or a determination, with variables named after columns.
pub fn rule_text(rule: &Term) -> String {
    let mut names = vec![String::from(if rule.name() == Some(":-") { "Row" } else { "_" })];
    for term in rule.subterms() {
        if let Some(("=", [Term::Atom(column), Term::Var(variable)])) = term.parts()
            && *variable == names.len()
        {
            let words =
                column.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
            let mut name: String =
                words.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
            if !name.starts_with(char::is_alphabetic) || names.contains(&name) {
                name = format!("Value_{variable}");
            }
            names.push(name);
        }
    }
    rule.to_clause_text_with(&names)
}
