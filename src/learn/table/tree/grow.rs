//! Grows a tree until its leaves are pure or cannot be divided.

use super::attribute::Attribute;
use super::cut::{Contest, Cut};
use super::tally::{Bits, Classes, Tally};
use super::{Fork, Node, SplitStyle, Test};
use crate::learn::table::columns::Column;

pub(super) struct Grower<'g> {
    attributes: Vec<&'g Attribute<'g>>,
    target: &'g Column,
    bits: &'g Bits,
    classes: Classes,
    tally: Tally,
    sides: Vec<u32>,
    /// The branch of each rank, for the cut being made.
    branches: Vec<u32>,
    moved: Vec<u32>,
}

impl<'g> Grower<'g> {
    pub fn new(attributes: Vec<&'g Attribute<'g>>, target: &'g Column, bits: &'g Bits) -> Self {
        let most_ranks = attributes.iter().map(|attribute| attribute.rank_count).max();
        Grower {
            attributes,
            target,
            bits,
            classes: Classes::default(),
            tally: Tally::default(),
            sides: Vec::new(),
            branches: vec![0; most_ranks.unwrap_or(0)],
            moved: Vec::new(),
        }
    }

    /// The nodes of the tree, each before its children.
    pub fn grow(&mut self, rows: &[u32], style: SplitStyle, max_depth: usize) -> Vec<Node> {
        let mut rows = rows.to_vec();
        let mut nodes = vec![Node::default()];
        let mut pending = vec![(0, 0..rows.len(), 0)];
        while let Some((at, span, depth)) = pending.pop() {
            let rows = &mut rows[span.clone()];
            self.classes.load(rows, &self.target.codes, self.target.values.len());
            let (class, right) = self.classes.plurality();
            nodes[at] = Node { class, rows: rows.len(), errors: rows.len() - right, fork: None };
            if right == rows.len() || depth == max_depth {
                continue;
            }
            let Some((attribute, cut, gain)) = self.best_cut(rows, style) else { continue };
            let (ends, p_value) = self.divide(rows, attribute, &cut);
            let (first_child, mut start) = (nodes.len(), span.start);
            for end in ends {
                pending.push((nodes.len(), start..span.start + end, depth + 1));
                nodes.push(Node::default());
                start = span.start + end;
            }
            let test = cut.into_test(attribute);
            if matches!(&test, Test::Each(values) if values.len() < attribute.column.values.len()) {
                nodes.push(Node { class, ..Node::default() });
            }
            let (column, children) = (attribute.place, first_child..nodes.len());
            nodes[at].fork = Some(Fork { column, test, children, gain, p_value });
        }
        nodes
    }

    /// A cut that gains nothing still wins over none: its children may gain, as with exclusive or.
    fn best_cut(
        &mut self,
        rows: &[u32],
        style: SplitStyle,
    ) -> Option<(&'g Attribute<'g>, Cut, f64)> {
        let mut contest = Contest::new(self.bits, &self.classes, &mut self.sides);
        let mut leader = None;
        for &attribute in &self.attributes {
            let counts =
                self.tally.count(ranks(attribute, rows), attribute.rank_count, &self.classes);
            if contest.enter(attribute, counts, style) {
                leader = Some(attribute);
            }
        }
        let (cut, gain) = contest.winner()?;
        Some((leader?, cut, gain))
    }

    /// Sorts the rows by branch. Returns where each branch ends, and the p-value of the division.
    fn divide(&mut self, rows: &mut [u32], attribute: &Attribute, cut: &Cut) -> (Vec<usize>, f64) {
        let present = self.tally.count(ranks(attribute, rows), attribute.rank_count, &self.classes);
        let width = cut.route(attribute, present, &mut self.branches);
        let branch_of = |rank: u32| self.branches[rank as usize];
        let counts = self.tally.count(ranks(attribute, rows).map(branch_of), width, &self.classes);

        let mut slots = vec![0; width + 1];
        counts.iter().for_each(|count| slots[count.value as usize + 1] += count.rows as usize);
        (1..width).for_each(|branch| slots[branch] += slots[branch - 1]);
        slots.pop();
        self.moved.clear();
        self.moved.extend_from_slice(rows);
        for (&row, rank) in self.moved.iter().zip(ranks(attribute, &self.moved)) {
            let slot = &mut slots[branch_of(rank) as usize];
            rows[*slot] = row;
            *slot += 1;
        }
        (slots, self.classes.p_value(counts))
    }
}

fn ranks(attribute: &Attribute, rows: &[u32]) -> impl Iterator<Item = u32> {
    let ranks = &attribute.ranks[..];
    rows.iter().map(move |&row| ranks[row as usize])
}
