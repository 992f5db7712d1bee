//! Binding variables and overwriting cells so that backtracking can undo it.

use super::{Cell, Heap, Tag};

/// A cell that held something other than a plain unbound variable, and what it held.
#[derive(Clone, Copy, Debug)]
pub struct Overwritten {
    pub address: usize,
    pub old: Cell,
}

/// A state to return to with [`Heap::rollback`] or to leave behind with [`Heap::commit`].
#[must_use]
pub struct Checkpoint {
    trail_len: usize,
    trailed_bytes: usize,
    woken: usize,
}

impl Heap {
    /// The trail entry that stands for the newest [`Overwritten`]. Others are addresses.
    pub const OVERWRITE_ENTRY: u32 = u32::MAX;

    #[inline(always)]
    fn push_trail(&mut self, entry: u32) {
        debug_assert!(self.trail_len < self.trail_capacity);
        // SAFETY: there is a slot for each cell and each overwrite, and a cell is bound once.
        unsafe { *self.trail.add(self.trail_len) = entry };
        self.trail_len += 1;
    }

    /// Binds a dereferenced variable to a term that is not a variable, or is a new one.
    #[inline(always)]
    pub fn bind(&mut self, var: Cell, value: Cell) {
        if self.get(var.address()) != var {
            return self.bind_attributed(var, value);
        }
        self.set(var.address(), value);
        if (var.0 as usize) < self.trailed_bytes {
            self.push_trail(var.address() as u32);
        }
    }

    #[cold]
    fn bind_attributed(&mut self, var: Cell, value: Cell) {
        self.woken.push((self.get(var.address() + 1), value));
        self.overwrite(var.address(), value);
    }

    /// Joins two distinct dereferenced variables. A plain one gives way, else the younger.
    #[inline(always)]
    pub fn bind_vars(&mut self, a: Cell, b: Cell) {
        let (older, younger) = (a.min(b), a.max(b));
        if self.is_attributed(younger) && !self.is_attributed(older) {
            self.bind(older, younger);
        } else {
            self.bind(younger, older);
        }
    }

    /// Replaces a cell until backtracking restores it.
    pub fn overwrite(&mut self, address: usize, value: Cell) {
        if address * 8 < self.trailed_bytes {
            // An overwritten cell may be a variable again, and so be bound a second time.
            let needed = self.capacity() + 2 * (self.overwritten.len() + 1);
            if needed > self.trail_capacity {
                self.resize_trail(needed + 2 * self.overwritten.len());
            }
            self.overwritten.push(Overwritten { address, old: self.get(address) });
            self.push_trail(Heap::OVERWRITE_ENTRY);
        }
        self.set(address, value);
    }

    /// Undoes the newest changes until the trail has `len` entries.
    #[inline(always)]
    pub fn undo(&mut self, len: usize) {
        while self.trail_len > len {
            self.trail_len -= 1;
            // SAFETY: entries below the length are initialised.
            let entry = unsafe { *self.trail.add(self.trail_len) };
            if entry != Heap::OVERWRITE_ENTRY {
                self.set(entry as usize, Cell::pointer(Tag::Ref, entry as usize));
            } else if let Some(Overwritten { address, old }) = self.overwritten.pop() {
                self.set(address, old);
            }
        }
    }

    /// The trail and the overwrites that it stands for, for the collector to rewrite.
    pub fn trail_mut(&mut self) -> (&mut [u32], &mut Vec<Overwritten>) {
        // SAFETY: entries below the length are initialised.
        (
            unsafe { std::slice::from_raw_parts_mut(self.trail, self.trail_len) },
            &mut self.overwritten,
        )
    }

    #[inline(always)]
    pub fn has_overwrites(&self) -> bool {
        !self.overwritten.is_empty()
    }

    /// The memory that the cells and the trail use.
    pub fn used_bytes(&self) -> usize {
        self.top_bytes + 4 * self.trail_len + size_of_val(&self.overwritten[..])
    }

    /// Starts to trail every change. No goal may be run before the checkpoint is given back.
    #[inline]
    pub fn checkpoint(&mut self) -> Checkpoint {
        let trailed_bytes = std::mem::replace(&mut self.trailed_bytes, usize::MAX);
        Checkpoint { trail_len: self.trail_len, trailed_bytes, woken: self.woken.len() }
    }

    /// Undoes the bindings made since the checkpoint. Terms built since then stay.
    #[inline]
    pub fn rollback(&mut self, checkpoint: Checkpoint) {
        self.undo(checkpoint.trail_len);
        self.woken.truncate(checkpoint.woken);
        self.commit(checkpoint);
    }

    #[inline]
    pub fn commit(&mut self, checkpoint: Checkpoint) {
        self.trailed_bytes = checkpoint.trailed_bytes;
    }

    /// The variables bound since the checkpoint, oldest first.
    pub fn bound_since(&mut self, checkpoint: &Checkpoint) -> Vec<Cell> {
        let (trail, overwritten) = self.trail_mut();
        let mut overwrites = overwritten.iter().rev();
        let newest_first =
            trail[checkpoint.trail_len..].iter().rev().filter_map(|&entry| match entry {
                Heap::OVERWRITE_ENTRY => overwrites.next().map(|overwrite| overwrite.address),
                address => Some(address as usize),
            });
        let mut vars: Vec<Cell> = newest_first.map(|at| Cell::pointer(Tag::Ref, at)).collect();
        vars.reverse();
        vars
    }

    /// Whether a dereferenced variable has attributes.
    #[inline(always)]
    pub fn is_attributed(&self, var: Cell) -> bool {
        self.get(var.address()) == Cell::ATTRIBUTED
    }

    /// The `att(Module, Value, More)` chain of an attributed variable.
    pub fn attributes(&self, cell: Cell) -> Option<Cell> {
        let cell = self.deref(cell);
        (cell.is_var() && self.is_attributed(cell))
            .then(|| self.deref(self.get(cell.address() + 1)))
    }

    /// Replaces the attributes of a dereferenced variable; `[]` makes it a plain one again.
    pub fn set_attributes(&mut self, var: Cell, attributes: Cell) {
        match (self.is_attributed(var), attributes == Cell::NIL) {
            (true, true) => self.overwrite(var.address(), var),
            (true, false) => self.overwrite(var.address() + 1, attributes),
            (false, true) => {}
            (false, false) => {
                let address = self.allocate(2);
                self.slice_mut(address, 2).copy_from_slice(&[Cell::ATTRIBUTED, attributes]);
                self.bind(var, Cell::pointer(Tag::Ref, address));
            }
        }
    }
}
