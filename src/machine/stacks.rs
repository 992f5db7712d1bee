//! The registers, the stack of frames and the stack of choice points.
//!
//! Both stacks grow upward, start small, and move when they grow. A frame pointer is just past
//! its frame: below it lie the continuation, the distance to the parent frame, then the slots.
//! The registers that a choice point saves lie just below it.

use std::ptr;

use super::{Op, Predicate};
use crate::term::{Cell, Heap, free_block, resize_block};

/// The argument and temporary registers: enough for any call, and for all the code there is.
pub struct Registers {
    pub cells: *mut Cell,
    end: *mut Cell,
}

impl Default for Registers {
    fn default() -> Registers {
        let mut regs = Registers { cells: ptr::null_mut(), end: ptr::null_mut() };
        // A scan keeps a body and a reference after the arguments.
        regs.make_room(Predicate::MAX_ARITY + 2);
        regs
    }
}

impl Drop for Registers {
    fn drop(&mut self) {
        // SAFETY: it came from `resize`, with this size.
        unsafe { free_block(self.cells, self.count()) }
    }
}

impl Registers {
    fn count(&self) -> usize {
        (self.end.addr() - self.cells.addr()) / 8
    }

    pub(super) fn make_room(&mut self, count: usize) {
        if count > self.count() {
            resize(&mut self.cells, &mut self.end, count);
        }
    }

    #[inline(always)]
    pub fn get(&self, reg: usize) -> Cell {
        debug_assert!(reg < self.count());
        // SAFETY: register numbers and arities are below the block's size.
        unsafe { *self.cells.add(reg) }
    }

    #[inline(always)]
    pub fn set(&mut self, reg: usize, cell: Cell) {
        debug_assert!(reg < self.count());
        // SAFETY: as above.
        unsafe { *self.cells.add(reg) = cell }
    }

    /// The first registers, which the caller has set.
    #[inline(always)]
    pub fn arguments(&self, count: usize) -> &[Cell] {
        debug_assert!(count <= self.count());
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts(self.cells, count) }
    }

    #[inline(always)]
    pub fn load(&mut self, cells: &[Cell]) {
        cells.iter().enumerate().for_each(|(reg, &cell)| self.set(reg, cell));
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Choice {
    pub alternative: *const Op,
    /// How many registers it saves.
    pub saved: usize,
    pub frame: *mut Cell,
    pub continuation: *const Op,
    /// Frames below this may be needed after backtracking.
    pub frames_top: *mut Cell,
    pub heap_top_bytes: usize,
    pub trail_len: usize,
}

#[repr(C)]
pub struct Stacks {
    pub frame: *mut Cell,
    pub continuation: *const Op,
    pub choice: *mut Choice,
    /// The newest choice point with a cleanup handler, or else the oldest of all.
    pub cleanup: *mut Choice,
    pub frames_base: *mut Cell,
    pub frames_end: *mut Cell,
    pub choices_base: *mut Cell,
    pub choices_end: *mut Cell,
}

const FIRST_SIZE: usize = 512;
const CHOICE_WORDS: usize = size_of::<Choice>() / 8;

/// Resizes a stack. It is zeroed because the search for unused atoms and code reads it all.
fn resize(base: &mut *mut Cell, end: &mut *mut Cell, words: usize) -> isize {
    let (old_base, old_words) = (base.addr(), (end.addr() - base.addr()) / 8);
    // SAFETY: the stack is null or has `old_words`; only the added part is zeroed.
    unsafe {
        *base = resize_block(*base, old_words, words);
        *end = base.add(words);
        if words > old_words {
            base.add(old_words).write_bytes(0, words - old_words);
        }
    }
    base.addr().wrapping_sub(old_base) as isize
}

/// The same place in a stack whose start has moved by `moved` bytes, to `base`.
fn follow<T>(pointer: *mut T, base: *mut Cell, moved: isize) -> *mut T {
    base.with_addr(pointer.addr().wrapping_add_signed(moved)).cast()
}

impl Default for Stacks {
    fn default() -> Stacks {
        let [mut frames_base, mut frames_end, mut choices_base, mut choices_end] =
            [ptr::null_mut(); 4];
        resize(&mut frames_base, &mut frames_end, FIRST_SIZE);
        resize(&mut choices_base, &mut choices_end, FIRST_SIZE);
        let (frame, continuation, choice) =
            (frames_base, ptr::null(), choices_base.cast::<Choice>());
        // SAFETY: the stack has room, and zero is valid for the other fields of the oldest choice.
        unsafe { ((*choice).frame, (*choice).frames_top) = (frame, frame) };
        Stacks {
            frame,
            continuation,
            choice,
            cleanup: choice,
            frames_base,
            frames_end,
            choices_base,
            choices_end,
        }
    }
}

impl Drop for Stacks {
    fn drop(&mut self) {
        // SAFETY: both came from `resize`, with these sizes.
        unsafe {
            free_block(self.frames_base, self.frames_end.offset_from_unsigned(self.frames_base));
            free_block(self.choices_base, self.choices_end.offset_from_unsigned(self.choices_base));
        }
    }
}

/// A frame that is live: the current one, or one that it or a choice point leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Frame(pub *mut Cell);

impl Frame {
    /// The words of a frame that are not slots.
    pub const HEADER: usize = 2;

    #[inline(always)]
    pub fn slot(self, slot: usize) -> *mut Cell {
        self.0.wrapping_sub(Frame::HEADER + 1 + slot)
    }

    #[inline(always)]
    pub fn get(self, slot: usize) -> Cell {
        // SAFETY: code reads only the slots of its own frame that it has set.
        unsafe { *self.slot(slot) }
    }

    #[inline(always)]
    pub fn set(self, slot: usize, cell: Cell) {
        // SAFETY: code writes only the slots that it allocated.
        unsafe { *self.slot(slot) = cell }
    }

    /// Where execution goes on after this frame, and in which frame.
    #[inline(always)]
    pub fn parent(self) -> (*const Op, Frame) {
        // SAFETY: `allocate` wrote both words of the header.
        unsafe { (*self.0.sub(1).cast(), Frame(self.0.byte_sub(*self.0.sub(2).cast()))) }
    }
}

impl Stacks {
    #[inline(always)]
    pub fn frame(&self) -> Frame {
        Frame(self.frame)
    }

    #[inline(always)]
    pub fn top(&self) -> &Choice {
        // SAFETY: there is always a choice point.
        unsafe { &*self.choice }
    }

    #[inline(always)]
    fn frames_top(&self) -> *mut Cell {
        self.frame.max(self.top().frames_top)
    }

    /// Pushes a frame that keeps the current continuation.
    #[inline(always)]
    pub fn allocate(&mut self, slots: usize) -> Frame {
        let words = Frame::HEADER + slots;
        if self.frames_top().wrapping_add(words) > self.frames_end {
            self.resize_frames(words + self.frame_words().len() * 3 / 2);
        }
        // SAFETY: there is room, and the parent is below.
        unsafe {
            let frame = self.frames_top().add(words);
            *frame.sub(1).cast() = self.continuation;
            *frame.sub(2).cast() = frame.byte_offset_from_unsigned(self.frame);
            self.frame = frame;
        }
        self.frame()
    }

    #[inline(always)]
    pub fn deallocate(&mut self) {
        let (continuation, parent) = self.frame().parent();
        (self.continuation, self.frame) = (continuation, parent.0);
    }

    #[cold]
    fn resize_frames(&mut self, words: usize) {
        let moved = resize(&mut self.frames_base, &mut self.frames_end, words);
        let base = self.frames_base;
        self.frame = follow(self.frame, base, moved);
        self.for_each_choice(0, |choice, _| {
            choice.frame = follow(choice.frame, base, moved);
            choice.frames_top = follow(choice.frames_top, base, moved);
        });
    }

    #[cold]
    fn resize_choices(&mut self, words: usize) {
        let moved = resize(&mut self.choices_base, &mut self.choices_end, words);
        self.choice = follow(self.choice, self.choices_base, moved);
        self.cleanup = follow(self.cleanup, self.choices_base, moved);
    }

    /// Gives back the memory of a stack that is mostly empty.
    pub fn shrink(&mut self) {
        const KEPT: usize = 1 << 17;
        let wanted = |used: &[Cell], base: *mut Cell, end: *mut Cell| {
            Some(2 * used.len() + KEPT).filter(|wanted| (end.addr() - base.addr()) / 8 > 2 * wanted)
        };
        if let Some(words) = wanted(self.frame_words(), self.frames_base, self.frames_end) {
            self.resize_frames(words);
        }
        if let Some(words) = wanted(self.choice_words(), self.choices_base, self.choices_end) {
            self.resize_choices(words);
        }
    }

    /// Pushes a choice point that goes back to the given heap and trail.
    #[inline(always)]
    pub fn push_at(
        &mut self,
        alternative: *const Op,
        saved: impl ExactSizeIterator<Item = Cell>,
        heap_top_bytes: usize,
        trail_len: usize,
    ) {
        let count = saved.len();
        if self.choice.cast::<Cell>().wrapping_add(2 * CHOICE_WORDS + count) > self.choices_end {
            self.resize_choices(CHOICE_WORDS + count + self.choice_words().len() * 3 / 2);
        }
        let (frame, continuation, frames_top) = (self.frame, self.continuation, self.frames_top());
        // SAFETY: there is room for the registers and the choice point after the current one.
        unsafe {
            let cells = self.choice.add(1).cast::<Cell>();
            saved.enumerate().for_each(|(index, cell)| *cells.add(index) = cell);
            self.choice = cells.add(count).cast();
            *self.choice = Choice {
                alternative,
                saved: count,
                frame,
                continuation,
                frames_top,
                heap_top_bytes,
                trail_len,
            };
        }
    }

    /// Pushes a choice point that goes back to the heap as it is now.
    #[inline(always)]
    pub fn push(&mut self, heap: &mut Heap, alternative: *const Op, saved: &[Cell]) {
        heap.trailed_bytes = heap.top_bytes;
        self.push_at(alternative, saved.iter().copied(), heap.top_bytes, heap.trail_len);
    }

    /// The registers that the newest choice point holds.
    #[inline(always)]
    pub fn saved(&self) -> &[Cell] {
        let count = self.top().saved;
        // SAFETY: they lie just below it.
        unsafe { std::slice::from_raw_parts(self.choice.cast::<Cell>().sub(count), count) }
    }

    /// Goes back to the state that the newest choice point holds, and leaves it in place.
    #[inline(always)]
    pub fn restore(&mut self, heap: &mut Heap) {
        let choice = *self.top();
        heap.undo(choice.trail_len);
        heap.truncate(choice.heap_top_bytes / 8);
        heap.trailed_bytes = heap.top_bytes;
        (self.frame, self.continuation) = (choice.frame, choice.continuation);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        debug_assert!(self.level() > 0);
        self.choice =
            self.choice.cast::<Cell>().wrapping_sub(self.top().saved + CHOICE_WORDS).cast();
    }

    /// The height of the choice stack, which identifies its newest choice point.
    #[inline(always)]
    pub fn level(&self) -> usize {
        self.choice.addr() - self.choices_base.addr()
    }

    /// The level of the choice point before the newest.
    #[inline(always)]
    pub fn level_below(&self) -> usize {
        self.level() - 8 * (self.top().saved + CHOICE_WORDS)
    }

    #[inline(always)]
    pub fn at_level(&self, level: usize) -> *mut Choice {
        debug_assert!(level <= self.level());
        self.choices_base.wrapping_byte_add(level).cast()
    }

    pub fn trail_len_at(&self, level: usize) -> usize {
        // SAFETY: levels come from `level`, while that choice point stands.
        unsafe { (*self.at_level(level)).trail_len }
    }

    pub fn cleanup_level(&self) -> usize {
        self.cleanup.addr() - self.choices_base.addr()
    }

    /// Replaces the alternative of the choice point at a level, if it passes a test.
    pub fn redirect_if(&mut self, level: usize, test: impl Fn(*const Op) -> bool, to: *const Op) {
        // SAFETY: levels come from `level`, while that choice point stands.
        let choice = unsafe { &mut *self.at_level(level) };
        if test(choice.alternative) {
            choice.alternative = to;
        }
    }

    /// The level, choice point and saved registers of each choice point, newest first.
    pub fn choices(&self) -> impl Iterator<Item = (usize, &Choice, &[Cell])> {
        let mut next = Some(self.level());
        std::iter::from_fn(move || {
            let (level, choice) = (next?, self.at_level(next?));
            // SAFETY: each step down lands on the choice point before.
            let (choice, saved) = unsafe {
                (
                    &*choice,
                    std::slice::from_raw_parts(
                        choice.cast::<Cell>().sub((*choice).saved),
                        (*choice).saved,
                    ),
                )
            };
            next = level.checked_sub(8 * (saved.len() + CHOICE_WORDS));
            Some((level, choice, saved))
        })
    }

    /// Visits the choice points at `lowest` and above, newest first, with their registers.
    pub fn for_each_choice(
        &mut self,
        lowest: usize,
        mut visit: impl FnMut(&mut Choice, *mut Cell),
    ) {
        let mut next = Some(self.level());
        while let Some(level) = next.filter(|&level| level >= lowest) {
            let choice = self.at_level(level);
            // SAFETY: each step down lands on the choice point before.
            let saved = unsafe { (*choice).saved };
            // SAFETY: as above, and nothing else refers to it meanwhile.
            visit(unsafe { &mut *choice }, choice.cast::<Cell>().wrapping_sub(saved));
            next = level.checked_sub(8 * (saved + CHOICE_WORDS));
        }
    }

    /// Every word of the frames in use, live or not.
    pub fn frame_words(&self) -> &[Cell] {
        // SAFETY: the stack is initialised throughout.
        unsafe {
            std::slice::from_raw_parts(
                self.frames_base,
                self.frames_top().offset_from_unsigned(self.frames_base),
            )
        }
    }

    pub fn choice_words(&self) -> &[Cell] {
        // SAFETY: the stack is initialised throughout.
        unsafe { std::slice::from_raw_parts(self.choices_base, self.level() / 8 + CHOICE_WORDS) }
    }

    pub fn used_bytes(&self) -> usize {
        size_of_val(self.frame_words()) + size_of_val(self.choice_words())
    }
}
