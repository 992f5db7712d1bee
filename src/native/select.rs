//! Clause selection.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::builder::{Builder, Fact, Known};
use super::terms::Purpose;
use crate::compile::{Label, Order, Probe, Switch};
use crate::machine::Seen;
use crate::term::{Cell, Tag};

/// Up to this many keys are compared one after another.
const SCANNED: usize = 4;

impl Builder<'_> {
    fn was_chosen(&self, label: Label) -> bool {
        self.is_eager
            || self.code.ops[self.index + label as usize].seen.get().0 & Seen::CHOSEN.0 != 0
    }

    fn choose(&mut self, label: Label) {
        if self.was_chosen(label) { self.goto(label) } else { self.exit() }
    }

    /// What a probe finds, not dereferenced. Where it is unknown, the path goes to `unknown`.
    fn probe(&mut self, probe: Probe, unknown: Label) -> Option<Known> {
        let (reg, functor, index) = match probe {
            Probe::Argument(reg) => return Some(self.reg(reg)),
            Probe::Int(value) => return Some(self.known_constant(value)),
            Probe::Inner(reg, functor, index) => (reg, functor, usize::from(index)),
        };
        let outer = self.reg(reg);
        let mut outer = self.deref(outer, Purpose::Inspect);
        let require = |builder: &mut Self, condition, _| {
            builder.unless(condition, |builder| builder.choose(unknown))
        };
        let Some(tag) = self.match_functor(&mut outer, functor, require) else {
            self.choose(unknown);
            return None;
        };
        Some(Known::unknown(self.heap_cell(
            outer.value,
            tag,
            index + usize::from(tag == Tag::Struct),
        )))
    }

    pub fn switch(&mut self, switch: &Switch) {
        let Some(term) = self.probe(switch.probe, switch.by_tag[0]) else { return };
        let term = self.read(0, term, Purpose::Inspect);
        if let Some(tag) = term.fact.tag() {
            return self.switch_within(switch, term, tag);
        }
        let seen = self.seen_tags(0);
        for tag in [Tag::List, Tag::Struct, Tag::Atom, Tag::Int, Tag::Ref, Tag::Float, Tag::Blob] {
            if seen & tag.bit() != 0 {
                let has_tag = self.has_tag(term.value, tag);
                self.when(has_tag, |builder| builder.switch_within(switch, term, tag));
            }
        }
        self.exit();
    }

    fn switch_within(&mut self, switch: &Switch, mut term: Known, tag: Tag) {
        let otherwise = switch.by_tag[tag as usize];
        let known_key = match term.fact {
            Fact::Const(cell) => Some(cell),
            Fact::Struct(functor) => Some(functor.cell()),
            _ => None,
        };
        if known_key.is_some() || tag == Tag::Ref {
            return self.choose(
                switch
                    .keys
                    .iter()
                    .find(|case| Some(case.0) == known_key)
                    .map_or(otherwise, |case| case.1),
            );
        }
        if term.fact.tag().is_none() {
            self.learn(&mut term, Fact::Tag(tag));
        }
        // A key that has never been chosen is tested only to keep it from the default.
        let key_tag = if tag == Tag::Struct { Tag::Header } else { tag };
        let is_needed = |case: &(Cell, Label)| {
            case.0.tag() == key_tag && (self.was_chosen(case.1) || self.was_chosen(otherwise))
        };
        let cases: Vec<(Cell, Label)> = switch.keys.iter().copied().filter(is_needed).collect();
        let key = if tag == Tag::Struct { self.heap_cell(term.value, tag, 0) } else { term.value };
        self.search(term, key, &cases, otherwise);
    }

    fn search(&mut self, term: Known, key: Value, cases: &[(Cell, Label)], otherwise: Label) {
        if cases.len() > SCANNED {
            let (low, high) = cases.split_at(cases.len() / 2);
            let is_low =
                self.cursor.ins().icmp_imm_s(IntCC::UnsignedLessThan, key, high[0].0.0 as i64);
            self.when(is_low, |builder| builder.search(term, key, low, otherwise));
            return self.search(term, key, high, otherwise);
        }
        for &(cell, label) in cases {
            let is_same = self.equals(key, cell);
            self.when(is_same, |builder| {
                builder.learn(
                    &mut { term },
                    cell.as_functor().map_or(Fact::Const(cell), Fact::Struct),
                );
                builder.choose(label);
            });
        }
        self.choose(otherwise);
    }

    pub fn order(&mut self, order: &Order) {
        let mut values = Vec::new();
        for probe in order.probes {
            let Some(term) = self.probe(probe, 1) else { return };
            let mut term = self.deref(term, Purpose::Inspect);
            if term.fact.tag() != Some(Tag::Int) {
                let is_int = self.has_tag(term.value, Tag::Int);
                self.unless(is_int, |builder| builder.choose(1));
                self.learn(&mut term, Fact::Tag(Tag::Int));
            }
            values.push(term.value);
        }
        let [less, equal, greater] = order.labels;
        for (condition, label) in
            [(IntCC::SignedLessThan, less), (IntCC::SignedGreaterThan, greater)]
        {
            if label != equal {
                let holds = self.compare(condition, values[0], values[1]);
                self.when(holds, |builder| builder.choose(label));
            }
        }
        self.choose(equal);
    }
}
