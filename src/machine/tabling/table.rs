//! One table: its answers, and the calls that wait for more.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Tabled;
use super::continuation::Continuation;
use crate::machine::Machine;
use crate::term::{Atom, Cell, Result};

/// What an answer or a table costs beside its cells.
const OVERHEAD_BYTES: usize = 64;

type Answer = Rc<[Cell]>;

pub struct Consumer {
    pub continuation: Rc<Continuation>,
    /// How many of the answers it has been resumed with.
    pub seen: usize,
    /// Whether it is on the agenda.
    pub is_due: bool,
}

pub struct Table {
    pub(super) tabled: Arc<Tabled>,
    pub variant: Rc<[Cell]>,
    /// Stands for the table in frames: a serial number, and its place while it is incomplete.
    pub handle: Cell,
    pub is_complete: bool,
    /// In the order found. One that a better answer has replaced is `None`.
    pub answers: Vec<Option<Answer>>,
    /// The number of each answer, by its arguments that are not moded.
    numbers: FxHashMap<Answer, usize>,
    pub consumers: Vec<Consumer>,
    pub bytes: usize,
}

impl Table {
    pub const PLACE_MASK: i64 = (1 << 28) - 1;

    pub(super) fn new(
        tabled: Arc<Tabled>,
        variant: Rc<[Cell]>,
        serial: i64,
        place: usize,
    ) -> Table {
        let handle = Cell::int((serial * (Table::PLACE_MASK + 1) + place as i64) & Cell::MAX_INT);
        let bytes = size_of::<Table>() + size_of_val(&*variant) + OVERHEAD_BYTES;
        let (answers, numbers, consumers) = Default::default();
        Table { tabled, variant, handle, is_complete: false, answers, numbers, consumers, bytes }
    }

    pub fn place(&self) -> usize {
        (self.handle.as_int().expect("a handle") & Table::PLACE_MASK) as usize
    }

    /// The next answer that a consumer has not seen. With none, it is no longer due.
    pub fn next_for(&mut self, consumer: usize) -> Option<(Rc<Continuation>, Answer)> {
        let consumer = self.consumers.get_mut(consumer)?;
        while let Some(answer) = self.answers.get(consumer.seen) {
            consumer.seen += 1;
            if let Some(answer) = answer {
                return Some((consumer.continuation.clone(), answer.clone()));
            }
        }
        consumer.is_due = false;
        None
    }

    /// Drops what only evaluation needs, and gives the bytes that this frees.
    pub fn complete(&mut self) -> usize {
        let freed = self.consumers.iter().map(|consumer| consumer.continuation.bytes()).sum();
        (self.is_complete, self.numbers, self.consumers) = (true, FxHashMap::default(), Vec::new());
        self.answers.retain(Option::is_some);
        self.bytes -= freed;
        freed
    }

    pub fn for_each_block(&self, mut visit: impl FnMut(&[Cell])) {
        visit(&self.variant);
        self.answers.iter().flatten().for_each(|answer| visit(answer));
        self.consumers.iter().for_each(|consumer| visit(consumer.continuation.terms.cells()));
    }
}

impl Machine {
    /// Flattens an answer into `cells`, and gives the length of the part that is not moded.
    fn flatten_answer(
        &mut self,
        values: Cell,
        moded: usize,
        cells: &mut Vec<Cell>,
    ) -> Result<usize> {
        let (mut vars, count, mut plain) = (Default::default(), self.heap.args(values).len(), 0);
        cells.clear();
        for at in 0..count {
            self.flatten(self.heap.arg(values, at), cells, &mut vars)?;
            if at < count - moded {
                plain = cells.len();
            }
        }
        Ok(plain)
    }

    /// Adds an answer, and says whether the table has changed.
    pub(super) fn add_answer(&mut self, table: &RefCell<Table>, values: Cell) -> Result<bool> {
        let mut cells = std::mem::take(&mut self.tables.scratch);
        let changed = self.add_flattened(table, values, &mut cells);
        self.tables.scratch = cells;
        changed
    }

    fn add_flattened(
        &mut self,
        table: &RefCell<Table>,
        values: Cell,
        cells: &mut Vec<Cell>,
    ) -> Result<bool> {
        let moded = table.borrow().tabled.moded.len();
        let plain = self.flatten_answer(values, moded, cells)?;
        let known = table.borrow().numbers.get(&cells[..plain]).copied();
        if let Some(number) = known {
            let old = table.borrow().answers[number].clone().filter(|_| moded > 0);
            let Some(old) = old else { return Ok(false) };
            let tabled = table.borrow().tabled.clone();
            let Some(combined) = self.combine(&tabled, &old, values)? else { return Ok(false) };
            self.flatten_answer(combined, moded, cells)?;
            if *old == **cells {
                return Ok(false);
            }
            table.borrow_mut().answers[number] = None;
        }
        let (answer, table) = (Answer::from(&cells[..]), &mut *table.borrow_mut());
        let key = if moded == 0 { answer.clone() } else { Answer::from(&cells[..plain]) };
        let bytes = if known.is_some() {
            size_of::<Answer>()
        } else {
            size_of_val(&*answer) + OVERHEAD_BYTES
        };
        table.numbers.insert(key, table.answers.len());
        table.answers.push(Some(answer));
        table.bytes += bytes;
        self.charge(bytes as isize);
        Ok(true)
    }

    /// The answer that takes the place of an old one and a new one, unless combining fails.
    fn combine(&mut self, tabled: &Tabled, old: &[Cell], new: Cell) -> Result<Option<Cell>> {
        let functor = self.heap.functor(new).expect("an answer");
        let (known, plain) =
            (self.heap.fresh_compound(functor), functor.arity() - tabled.moded.len());
        self.unify_answer(known, old);
        let mut values = self.heap.args(new)[..plain].to_vec();
        values.extend(tabled.moded.iter().map(|_| self.heap.var()));
        let combined = self.heap.compound(functor.name(), &values);
        let [old, new, result] = [known, new, combined].map(|answer| {
            let moded = self.heap.args(answer)[plain..].to_vec();
            self.heap.list(&moded)
        });
        let closure = self.heap.import(&mut self.atoms, &tabled.combine);
        let goal = self.heap.compound(Atom::CALL, &[closure, old, new, result]);
        Ok(self.once(goal)?.then_some(combined))
    }
}
