//! The garbage collector: marks the live cells of the current run and slides them down.
//!
//! Sliding keeps cells in order of age, which choice points and the order of variables rely on.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::interpret::op_at;
use super::stacks::Frame;
use super::{Machine, Op};
use crate::compile::{FrameMap, Instr, Reg, Stub};
use crate::term::{Cell, Heap, Tag};

/// Which slots of a frame are live when execution goes on at some step.
#[derive(Clone, Copy)]
pub(super) enum Slots<'op> {
    All(usize),
    Some(&'op FrameMap),
}

impl Slots<'_> {
    pub fn size(self) -> usize {
        match self {
            Slots::All(size) => size,
            Slots::Some(map) => map.size.into(),
        }
    }

    pub fn live(self) -> impl Iterator<Item = usize> {
        let (all, some): (usize, &[Reg]) = match self {
            Slots::All(size) => (size, &[]),
            Slots::Some(map) => (0, &map.live),
        };
        (0..all).chain(some.iter().map(|&slot| slot.into()))
    }
}

/// A walk up the frames that a continuation will return through, to the start of its run.
pub(super) struct Frames<'op> {
    site: *const Op,
    frame: Frame,
    /// The map of a clause's frame, when the clause is stopped in the middle and not at a call.
    inner: Option<&'op FrameMap>,
}

impl<'op> Iterator for Frames<'op> {
    /// The continuation that leads into the frame, the frame, and its slots.
    type Item = (*const Op, Frame, Slots<'op>);

    fn next(&mut self) -> Option<Self::Item> {
        let slots = match self.inner.take() {
            Some(map) => Slots::Some(map),
            None if self.site.is_null() => return None,
            None => match &op_at(self.site).instr {
                Instr::Resume { frame, .. } => Slots::Some(frame),
                Instr::Woken { regs, frame } => {
                    self.inner = frame.as_deref();
                    Slots::All(regs.len() + 1)
                }
                Instr::Stub(Stub::ExitCatch | Stub::ExitCleanup) => Slots::All(1),
                Instr::Stub(Stub::NewAnswer) => Slots::All(2),
                _ => return None,
            },
        };
        let item = (self.site, self.frame, slots);
        (self.site, self.frame) = self.frame.parent();
        Some(item)
    }
}

/// The live cells from `floor` up.
struct Marks {
    floor: usize,
    bits: Vec<u64>,
    /// How many cells are marked before each word of `bits`.
    before: Vec<u32>,
    pending: Vec<usize>,
}

impl Marks {
    /// Marks a cell, and says whether it is newly marked.
    #[inline(always)]
    fn mark(&mut self, address: usize) -> bool {
        let Some(index) = address.checked_sub(self.floor) else { return false };
        let (word, bit) = (&mut self.bits[index / 64], 1 << (index % 64));
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }

    fn survives(&self, address: usize) -> bool {
        address
            .checked_sub(self.floor)
            .is_none_or(|index| self.bits[index / 64] >> (index % 64) & 1 == 1)
    }

    /// Marks a cell, and queues it if it leads further.
    #[inline(always)]
    fn reach(&mut self, heap: &Heap, address: usize) {
        if self.mark(address) && !matches!(heap.get(address).tag(), Tag::Int | Tag::Atom) {
            self.pending.push(address);
        }
    }

    fn trace(&mut self, heap: &Heap, mut cell: Cell) {
        loop {
            let address = cell.address();
            match cell.tag() {
                Tag::Ref => self.reach(heap, address),
                Tag::List => {
                    self.reach(heap, address + 1);
                    self.reach(heap, address);
                }
                Tag::Struct if self.mark(address) => {
                    (1..=heap.struct_functor(cell).arity())
                        .rev()
                        .for_each(|index| self.reach(heap, address + index));
                }
                Tag::Float | Tag::Blob if self.mark(address) => {
                    (1..=heap.get(address).raw_words())
                        .for_each(|index| _ = self.mark(address + index));
                }
                _ => {}
            }
            let Some(next) = self.pending.pop() else { return };
            cell = heap.get(next);
            if cell == Cell::ATTRIBUTED {
                cell = Cell::pointer(Tag::Ref, next + 1);
            }
        }
    }

    fn count(&mut self) {
        let running = |total: &mut u32, word: &u64| {
            Some(std::mem::replace(total, *total + word.count_ones()))
        };
        self.before = self.bits.iter().scan(0, running).collect();
    }

    /// Where a cell, or the first live one after it, moves to.
    #[inline(always)]
    fn destination(&self, address: usize) -> usize {
        let Some(index) = address.checked_sub(self.floor) else { return address };
        let below = self.bits[index / 64] & ((1 << (index % 64)) - 1);
        self.floor + (self.before[index / 64] + below.count_ones()) as usize
    }

    #[inline(always)]
    fn relocate(&self, cell: Cell) -> Cell {
        if cell.is_pointer() {
            Cell::pointer(cell.tag(), self.destination(cell.address()))
        } else {
            cell
        }
    }

    fn slide(&self, heap: &mut Heap) {
        let (mut to, mut raw) = (self.floor, 0);
        for (word, &bits) in self.bits.iter().enumerate() {
            let mut bits = bits;
            while bits != 0 {
                let cell = heap.get(self.floor + 64 * word + bits.trailing_zeros() as usize);
                heap.set(to, if raw > 0 { cell } else { self.relocate(cell) });
                raw = if raw > 0 { raw - 1 } else { cell.raw_words() };
                (to, bits) = (to + 1, bits & (bits - 1));
            }
        }
        heap.frozen_bytes = 8 * self.destination(heap.frozen_bytes / 8);
        heap.top_bytes = 8 * to;
    }
}

impl Machine {
    pub(super) fn frames(&self) -> Frames<'static> {
        Frames { site: self.stacks.continuation, frame: self.stacks.frame(), inner: None }
    }

    /// Collects the current run's part of the heap. Only `arity` registers are live.
    pub(super) fn collect(&mut self, arity: usize) {
        debug_assert!(self.heap.woken.is_empty());
        let (floor, level) = (self.floor(), self.runs.last().map_or(0, |run| run.level));
        let older = self.drop_needless_trail(level, floor);
        let bits = vec![0; (self.heap.top() - floor) / 64 + 1];
        let mut marks = Marks { floor, bits, before: Vec::new(), pending: Vec::new() };

        let first_overwrite = self.first_overwrite(level);
        for index in first_overwrite..self.heap.trail_mut().1.len() {
            let overwritten = self.heap.trail_mut().1[index];
            let attributes = usize::from(overwritten.old == Cell::ATTRIBUTED);
            for cell in [overwritten.address, overwritten.address + attributes] {
                marks.trace(&self.heap, Cell::pointer(Tag::Ref, cell));
            }
            marks.trace(&self.heap, overwritten.old);
        }
        self.for_each_root(arity, level, &older, |heap, cell| {
            marks.trace(heap, cell);
            cell
        });

        marks.count();
        self.for_each_root(arity, level, &older, |_, cell| marks.relocate(cell));
        for overwritten in &mut self.heap.trail_mut().1[first_overwrite..] {
            overwritten.address = marks.destination(overwritten.address);
            overwritten.old = marks.relocate(overwritten.old);
        }
        self.rewrite_trail(level, |_, entry, _| match entry {
            Heap::OVERWRITE_ENTRY => Some(entry),
            _ => marks.survives(entry as usize).then(|| marks.destination(entry as usize) as u32),
        });
        self.stacks.for_each_choice(level, |choice, _| {
            choice.heap_top_bytes = 8 * marks.destination(choice.heap_top_bytes / 8);
        });
        marks.slide(&mut self.heap);
        self.heap.trailed_bytes = self.stacks.top().heap_top_bytes.max(self.heap.frozen_bytes);
    }

    /// The trail length and heap top of each choice point of the run, oldest first.
    fn segments(&self, level: usize) -> Vec<(usize, usize)> {
        let choices = self.stacks.choices().take_while(|choice| choice.0 >= level);
        let mut segments: Vec<_> =
            choices.map(|(_, choice, _)| (choice.trail_len, choice.heap_top_bytes / 8)).collect();
        segments.reverse();
        segments
    }

    /// The index of the run's first overwrite.
    fn first_overwrite(&mut self, level: usize) -> usize {
        let start = self.stacks.trail_len_at(level);
        let (trail, overwritten) = self.heap.trail_mut();
        overwritten.len()
            - trail[start..].iter().filter(|&&entry| entry == Heap::OVERWRITE_ENTRY).count()
    }

    /// Replaces or drops each trail entry of the run. `rewrite` gets the entry's segment as its
    /// number and heap top, the entry, and the address that it restores.
    fn rewrite_trail(
        &mut self,
        level: usize,
        mut rewrite: impl FnMut((usize, usize), u32, usize) -> Option<u32>,
    ) {
        let (mut segments, first_overwrite) = (self.segments(level), self.first_overwrite(level));
        let (trail, overwritten) = self.heap.trail_mut();
        let (mut kept, mut overwrites_read, mut overwrites_kept) =
            (segments[0].0, first_overwrite, first_overwrite);
        for number in 0..segments.len() {
            let (start, heap_top) = segments[number];
            let end = segments.get(number + 1).map_or(trail.len(), |next| next.0);
            segments[number].0 = kept;
            for index in start..end {
                let is_overwrite = trail[index] == Heap::OVERWRITE_ENTRY;
                let address = if is_overwrite {
                    overwritten[overwrites_read].address
                } else {
                    trail[index] as usize
                };
                if let Some(entry) = rewrite((number, heap_top), trail[index], address) {
                    trail[kept] = entry;
                    kept += 1;
                    if is_overwrite {
                        overwritten[overwrites_kept] = overwritten[overwrites_read];
                        overwrites_kept += 1;
                    }
                }
                overwrites_read += usize::from(is_overwrite);
            }
        }
        overwritten.truncate(overwrites_kept);
        self.heap.trail_len = kept;
        self.stacks.for_each_choice(level, |choice, _| {
            choice.trail_len = segments.pop().expect("one for each").0
        });
    }

    /// Drops the trail entries that backtracking has no use for, and gives the cells below the
    /// floor that the run has changed.
    fn drop_needless_trail(&mut self, level: usize, floor: usize) -> Vec<usize> {
        let frozen = self.heap.frozen_bytes / 8;
        let mut older: Vec<usize> = self.globals.remembered.iter().copied().collect();
        let mut overwritten = FxHashSet::default();
        self.rewrite_trail(level, |(segment, heap_top), entry, address| {
            let needed = address < heap_top.max(frozen)
                && (entry != Heap::OVERWRITE_ENTRY || overwritten.insert((segment, address)));
            older.extend((needed && address < floor).then_some(address));
            needed.then_some(entry)
        });
        older.sort_unstable();
        older.dedup();
        older
    }

    /// Replaces each root, once, by what `visit` makes of it.
    fn for_each_root(
        &mut self,
        arity: usize,
        level: usize,
        older: &[usize],
        mut visit: impl FnMut(&Heap, Cell) -> Cell,
    ) {
        for &address in older {
            let cell = visit(&self.heap, self.heap.get(address));
            self.heap.set(address, cell);
        }
        let (current, heap) = (self.frames(), &self.heap);
        self.globals.cells.values_mut().for_each(|cell| *cell = visit(heap, *cell));
        (0..arity).for_each(|reg| self.regs.set(reg, visit(heap, self.regs.get(reg))));

        // SAFETY: it is given only live slots and the saved registers of choice points.
        let mut visit_at = |root: *mut Cell| unsafe { *root = visit(heap, *root) };
        let base = self.stacks.frames_base.addr();
        let mut visited = FixedBitSet::with_capacity(self.stacks.frame_words().len() + 1);
        let mut walk = |frames: Frames, visit_at: &mut dyn FnMut(*mut Cell)| {
            let mut is_new = |word: *mut Cell| !visited.put((word.addr() - base) / 8);
            for (_, frame, slots) in frames {
                // Two continuations in one frame may need different slots, but share all above.
                slots
                    .live()
                    .map(|slot| frame.slot(slot))
                    .filter(|&slot| is_new(slot))
                    .for_each(&mut *visit_at);
                if !is_new(frame.0.wrapping_sub(1)) {
                    break;
                }
            }
        };
        walk(current, &mut visit_at);
        self.stacks.for_each_choice(level + 1, |choice, saved| {
            (0..choice.saved).for_each(|index| visit_at(saved.wrapping_add(index)));
            let inner = match &op_at(choice.alternative).instr {
                Instr::Retry { frame, .. } => frame.as_deref(),
                // It is never gone back to, and which frame it holds is no longer known.
                Instr::Stub(Stub::Discard) => return,
                _ => None,
            };
            walk(
                Frames { site: choice.continuation, frame: Frame(choice.frame), inner },
                &mut visit_at,
            );
        });
    }
}
