//! The poll: one check, every so many inferences, of interrupts, limits and memory.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::Machine;
use crate::term::{Cell, Error, ErrorKind, Heap, Result, Term};

/// The most inferences between two polls.
const SLICE: i64 = 2048;
/// The inferences between two reports of progress.
const REPORT_EVERY: i64 = 50_000;
/// For this many inferences after the database has filled the memory, the limit is doubled.
const RECOVERY: i64 = 10_000;
/// The least growth in memory between two collections.
const LEAST_GROWTH: usize = 2 << 20;
/// Trail entries address cells with 32 bits.
const MOST_MEMORY: usize = 16 << 30;

/// The limits live in the first cells of the heap, so that backtracking restores them.
pub(super) const RESERVED_CELLS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    /// On the count of inferences.
    Inferences = 0,
    /// On the microseconds since the machine was made.
    Time = 1,
}

impl Limit {
    /// The value of a limit that is off.
    pub const NONE: i64 = Cell::MAX_INT;
    const ALL: [Limit; 2] = [Limit::Inferences, Limit::Time];

    /// The atom that is thrown when the limit is passed.
    pub fn ball(self) -> &'static str {
        match self {
            Limit::Inferences => "inference_limit_exceeded",
            Limit::Time => "time_limit_exceeded",
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Statistics {
    pub collections: u64,
    pub collected_bytes: usize,
    pub collection_time: Duration,
}

pub(super) struct Meter {
    /// What the count of inferences will be when the fuel runs out.
    slice_end: i64,
    started: Instant,
    /// The limits that the host has set.
    ceilings: [i64; 2],
    /// Memory in bags, tables and whatever else is charged for.
    pub held_bytes: usize,
    /// The size of the heap and trail at which they are next collected.
    collect_at: usize,
    /// Likewise for the atoms made at run time.
    pub sweep_atoms_at: usize,
    pub statistics: Statistics,
    /// Collects at every poll, and polls at every call.
    pub stress: bool,
    in_grace: bool,
    /// By the time that each is due, and its number.
    alarms: BTreeMap<(i64, i64), Term>,
    alarms_set: i64,
    recovering_until: i64,
    /// The count of inferences at which progress is next reported.
    report_at: i64,
}

impl Meter {
    pub fn new(heap: &mut Heap) -> Meter {
        let first = heap.allocate(RESERVED_CELLS);
        heap.slice_mut(first, RESERVED_CELLS).fill(Cell::int(Limit::NONE));
        heap.frozen_bytes = heap.top_bytes;
        Meter {
            slice_end: 0,
            started: Instant::now(),
            ceilings: [Limit::NONE; 2],
            held_bytes: 0,
            collect_at: LEAST_GROWTH,
            sweep_atoms_at: LEAST_GROWTH,
            statistics: Statistics::default(),
            stress: false,
            in_grace: false,
            alarms: BTreeMap::new(),
            alarms_set: 0,
            recovering_until: 0,
            report_at: REPORT_EVERY,
        }
    }
}

impl Machine {
    /// How many predicates have been called. Built-ins that run inline do not count.
    pub fn inferences(&self) -> i64 {
        self.meter.slice_end - self.fuel
    }

    pub fn statistics(&self) -> Statistics {
        self.meter.statistics
    }

    /// Makes the machine collect at every chance, to test the collector.
    pub fn set_collector_stress(&mut self, stress: bool) {
        self.meter.stress = stress;
        self.poll_soon();
    }

    #[inline]
    fn poll_soon(&mut self) {
        (self.meter.slice_end, self.fuel) = (self.inferences(), 0);
    }

    /// Brings the poll forward after something that may have used much memory.
    #[inline(always)]
    pub(super) fn watch_memory(&mut self) {
        if self.heap.top_bytes > self.meter.collect_at
            || self.off_heap_bytes() > self.flags.memory_limit
        {
            self.poll_soon();
        }
    }

    /// What a limit is measured against.
    pub fn reading(&self, limit: Limit) -> i64 {
        match limit {
            Limit::Inferences => self.inferences(),
            Limit::Time => self.meter.started.elapsed().as_micros() as i64,
        }
    }

    pub fn limit(&self, limit: Limit) -> i64 {
        let held = self.limit_term(limit);
        let value = self.heap.args(held).first().map_or(held, |&value| self.heap.deref(value));
        value.as_int().unwrap_or(0).min(self.meter.ceilings[limit as usize])
    }

    /// A limit as it is held: an integer, or a compound whose first argument is one.
    pub fn limit_term(&self, limit: Limit) -> Cell {
        self.heap.get(limit as usize)
    }

    /// Sets a limit until backtracking restores the one before. Outside a run it stays, and is
    /// a ceiling that no goal can raise.
    pub fn set_limit(&mut self, limit: Limit, value: i64) {
        let value = value.clamp(0, Limit::NONE);
        if self.runs.is_empty() {
            self.meter.ceilings[limit as usize] = value;
            return self.poll_soon();
        }
        self.set_limit_term(limit, Cell::int(value));
    }

    pub fn set_limit_term(&mut self, limit: Limit, value: Cell) {
        self.heap.overwrite(limit as usize, value);
        self.poll_soon();
    }

    /// Runs `work` with other limits, given each limit and its reading.
    fn with_limits<T>(
        &mut self,
        replace: impl Fn(Limit, i64, i64) -> i64,
        work: impl FnOnce(&mut Machine) -> T,
    ) -> T {
        let (held, ceilings) =
            (Limit::ALL.map(|limit| self.limit_term(limit)), self.meter.ceilings);
        let before = Limit::ALL.map(|limit| self.limit(limit));
        if before == [Limit::NONE; 2] {
            return work(self);
        }
        for (limit, value) in Limit::ALL.into_iter().zip(before) {
            self.heap.set(limit as usize, Cell::int(Limit::NONE));
            self.meter.ceilings[limit as usize] = replace(limit, value, self.reading(limit));
        }
        let result = work(self);
        self.meter.ceilings = ceilings;
        self.heap.slice_mut(0, RESERVED_CELLS).copy_from_slice(&held);
        self.poll_soon();
        result
    }

    /// Runs `work`, such as loading a library, with no limit and without counting it.
    pub fn outside_limits<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        let inferences = self.inferences();
        let result = self.with_limits(|_, _, _| Limit::NONE, work);
        (self.meter.slice_end, self.fuel) = (inferences, 0);
        result
    }

    /// Gives a cleanup handler room to run even when a limit has been reached.
    pub(super) fn with_grace<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        const GRACE: [i64; 2] = [100_000, 1_000_000];
        // A handler that runs within the grace of another gets no more of it.
        if std::mem::replace(&mut self.meter.in_grace, true) {
            return work(self);
        }
        let result =
            self.with_limits(|limit, value, now| value.max(now + GRACE[limit as usize]), work);
        self.meter.in_grace = false;
        result
    }

    /// Whether an error is one that a limit, the host or `halt/1` raised to stop the goal.
    pub fn is_stop(&self, error: &Error) -> bool {
        match *error.0 {
            ErrorKind::Halt(_) | ErrorKind::Interrupted => true,
            ErrorKind::Ball(ball) => (self.heap.deref(ball).as_atom()).is_some_and(|ball| {
                Limit::ALL.iter().any(|limit| limit.ball() == self.atoms.text(ball))
            }),
            _ => false,
        }
    }

    fn check_limit(&mut self, limit: Limit) -> Result<()> {
        if self.limit(limit) != Limit::NONE && self.reading(limit) >= self.limit(limit) {
            return Err(Error::ball(self.atoms.intern(limit.ball()).into()));
        }
        Ok(())
    }

    /// For long loops in Rust: an error if the host has interrupted, or time is up.
    pub fn check_interrupt(&mut self) -> Result<()> {
        if self.interrupt.load(Ordering::Relaxed) {
            self.interrupt.store(false, Ordering::Relaxed);
            return Err(ErrorKind::Interrupted.into());
        }
        self.check_limit(Limit::Time)?;
        self.ring_alarms()
    }

    /// Has a goal run after this many microseconds, and gives the alarm's number.
    pub fn set_alarm(&mut self, microseconds: i64, goal: Term) -> i64 {
        self.meter.alarms_set += 1;
        let due = self.reading(Limit::Time).saturating_add(microseconds);
        self.meter.alarms.insert((due, self.meter.alarms_set), goal);
        self.meter.alarms_set
    }

    pub fn remove_alarm(&mut self, number: i64) {
        self.meter.alarms.retain(|key, _| key.1 != number);
    }

    fn ring_alarms(&mut self) -> Result<()> {
        while self.meter.alarms.keys().next().is_some_and(|key| key.0 <= self.reading(Limit::Time))
        {
            let (_, goal) = self.meter.alarms.pop_first().expect("the alarm that is due");
            let goal = self.heap.import(&mut self.atoms, &goal);
            self.once(goal)?;
        }
        Ok(())
    }

    /// The memory that counts toward the limit, garbage included.
    pub fn used_bytes(&self) -> usize {
        self.heap.used_bytes() + self.stacks.used_bytes() + self.off_heap_bytes()
    }

    #[inline(always)]
    fn off_heap_bytes(&self) -> usize {
        self.db.bytes() + self.meter.held_bytes + self.atoms.transient_bytes()
    }

    pub(super) fn is_over_memory_limit(&self) -> bool {
        self.used_bytes() > self.memory_limit()
    }

    fn memory_limit(&self) -> usize {
        let is_recovering = self.inferences() < self.meter.recovering_until;
        self.flags.memory_limit.saturating_mul(1 + usize::from(is_recovering)).min(MOST_MEMORY)
    }

    /// Counts memory that is held off the heap toward the limit, or with a minus, stops to.
    pub fn charge(&mut self, bytes: isize) {
        self.meter.held_bytes = self.meter.held_bytes.saturating_add_signed(bytes);
    }

    /// An error unless this many more cells can fit within the memory limit.
    #[inline]
    pub fn reserve(&mut self, cells: usize) -> Result<()> {
        // Much of what is used may be garbage, which cannot be collected within a built-in.
        if cells.saturating_mul(8).saturating_add(self.used_bytes() / 2) > self.memory_limit() {
            return Err(Error::resource("memory"));
        }
        Ok(())
    }

    /// Runs at a call, with `arity` arguments in the registers and nothing else in them live.
    #[cold]
    pub(super) fn poll(&mut self, arity: usize) -> Result<()> {
        self.check_interrupt()?;
        self.check_limit(Limit::Inferences)?;
        self.manage_memory(arity, self.meter.stress)?;
        if let Some(progress) =
            self.progress.as_ref().filter(|_| self.inferences() >= self.meter.report_at)
        {
            progress(self.inferences() as u64);
            self.meter.report_at = self.inferences() + REPORT_EVERY;
        }
        let slice = if self.meter.stress { 1 } else { SLICE };
        let (now, fuel) =
            (self.inferences(), slice.min(self.limit(Limit::Inferences) - self.inferences()));
        (self.meter.slice_end, self.fuel) = (now + fuel, fuel);
        Ok(())
    }

    /// Collects now. Only a control built-in with no arguments may ask for it.
    pub fn collect_garbage(&mut self) -> Result<()> {
        self.manage_memory(0, true)
    }

    /// Frees what earlier runs left behind. No run may be open, and no cell be held.
    pub fn tidy(&mut self) {
        debug_assert!(self.runs.is_empty());
        self.heap.undo(0);
        self.heap.truncate(RESERVED_CELLS);
        // Whatever does not fit is reported to the run that next needs memory.
        _ = self.manage_memory(0, false);
    }

    fn manage_memory(&mut self, arity: usize, forced: bool) -> Result<()> {
        let limit = self.memory_limit();
        let is_full = forced || self.is_over_memory_limit();
        let sweep_atoms = is_full || self.atoms.transient_bytes() > self.meter.sweep_atoms_at;
        if self.codes.ops > self.codes.sweep_at || forced {
            self.sweep_code();
        }
        if !sweep_atoms && self.heap.used_bytes() <= self.meter.collect_at {
            return Ok(());
        }
        let (started, before) = (Instant::now(), self.heap.used_bytes());
        self.collect(arity);
        let (live, stacks) = (self.heap.used_bytes(), self.stacks.used_bytes());
        if sweep_atoms {
            self.sweep_atoms(arity);
            let scanned = self.used_bytes() / 2;
            self.meter.sweep_atoms_at = self.atoms.transient_bytes() + LEAST_GROWTH.max(scanned);
        }
        // Each collection is paid for by growth in proportion to what it had to walk.
        let walked = live - 8 * self.floor() + stacks;
        self.meter.collect_at = live + LEAST_GROWTH.max(3 * walked);
        self.heap.shrink_toward(self.meter.collect_at / 8);
        self.stacks.shrink();
        let statistics = &mut self.meter.statistics;
        statistics.collections += 1;
        statistics.collected_bytes += before - live;
        statistics.collection_time += started.elapsed();
        // With less than this to spare, the machine would do little but collect.
        if is_full && self.used_bytes() > limit - limit / 8 {
            self.meter.collect_at = 0;
            // Unwinding frees no clauses or tables, so the handler needs room to remove them.
            if self.off_heap_bytes() > limit / 2 {
                self.meter.recovering_until = self.inferences() + RECOVERY;
            }
            return Err(Error::resource("memory"));
        }
        Ok(())
    }
}
