//! Bounds on the work that a call may do, and stopping it from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Engine;
use crate::builtins::program::MemoryCeiling;
use crate::machine::{self, Machine};

/// What each call on an engine may use. A query has one allowance for all its answers.
///
/// A program can neither lift these nor carry on past them by catching the exception.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Calls of predicates. The count is the same on every run, with or without native code.
    pub inferences: Option<u64>,
    /// Time on the clock, from the start of the call or query.
    pub time: Option<Duration>,
    /// Bytes of terms, stacks, clauses and tables. If `None` it is 1 GiB, and the program may
    /// change that with the `stack_limit` flag.
    pub memory: Option<usize>,
}

/// One of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Limits::inferences`].
    Inferences,
    /// [`Limits::time`].
    Time,
    /// [`Limits::memory`].
    Memory,
}

impl Limits {
    /// Starts the allowances afresh, and forgets a cancellation that came between calls.
    pub(super) fn arm(&self, m: &mut Machine) {
        m.interrupt.store(false, Ordering::Relaxed);
        let allowances = [
            (machine::Limit::Inferences, self.inferences.map(u128::from)),
            (machine::Limit::Time, self.time.as_ref().map(Duration::as_micros)),
        ];
        for (limit, allowance) in allowances {
            let allowance = allowance.and_then(|allowance| i64::try_from(allowance).ok());
            let end = allowance
                .map_or(machine::Limit::NONE, |more| m.reading(limit).saturating_add(more));
            if end != m.limit(limit) {
                m.set_limit(limit, end);
            }
        }
    }
}

/// Stops an engine's work from any thread.
#[derive(Clone, Debug)]
pub struct CancelHandle(Arc<AtomicBool>);

impl CancelHandle {
    /// Ends the call or query that is under way with
    /// [`ErrorKind::Cancelled`](super::ErrorKind::Cancelled), which no `catch/3` stops. It does
    /// nothing to those that start later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Engine {
    /// Replaces the limits for all later calls.
    pub fn set_limits(&mut self, limits: Limits) {
        if limits.memory != self.limits.memory {
            self.machine.flags.memory_limit = limits.memory.unwrap_or(DEFAULT_MEMORY);
            self.machine.state.get::<MemoryCeiling>().0 = limits.memory;
        }
        self.limits = limits;
    }

    /// A handle that stops this engine's work from another thread.
    pub fn cancel_handle(&self) -> CancelHandle {
        CancelHandle(self.machine.interrupt.clone())
    }
}

const DEFAULT_MEMORY: usize = 1 << 30;
