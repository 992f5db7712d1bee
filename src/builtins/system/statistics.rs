//! What the engine has used so far.

use std::time::Duration;

use crate::arith::State;
use crate::machine::{Machine, builtins};
use crate::term::{Cell, Error, Result};

builtins! {
    /// Value measures Key: `cputime` in seconds; `runtime` and `walltime` as `[Milliseconds,
    /// SinceLastAsked]`, and `real_time` likewise in seconds; `inferences`; `atoms`; `stack` and
    /// `stack_limit` in bytes; `memory` as `[Used, Free]`; `garbage_collection` as `[Count, Freed,
    /// Milliseconds, Free]`; `epoch`, the time stamp of the engine's start.
    effect "statistics"(Key, Value) => statistics;
}

/// What each clock showed when it was last asked.
#[derive(Default)]
struct Readings {
    runtime: i64,
    walltime: i64,
    real_time: Option<i64>,
}

fn milliseconds(time: Duration) -> i64 {
    time.as_millis() as i64
}

fn statistics(m: &mut Machine, [key, value]: [Cell; 2]) -> Result<bool> {
    let name = m.atom_arg(key)?;
    let (used, limit) =
        (m.used_bytes() as i64, m.flags.memory_limit.min(Cell::MAX_INT as usize) as i64);
    let (free, collector, uptime) = ((limit - used).max(0), m.statistics(), m.arith.uptime());
    let epoch = || State::unix_time().saturating_sub(uptime);
    let readings = m.state.get::<Readings>();
    let lap = |last: &mut i64, now: i64| [now, now - std::mem::replace(last, now)].map(Cell::int);
    let found = match m.atoms.text(name) {
        "cputime" | "process_cputime" => m.heap.float(State::cpu_time().as_secs_f64()),
        "epoch" | "process_epoch" => m.heap.float(epoch().as_secs_f64()),
        "runtime" => m.heap.list(&lap(&mut readings.runtime, milliseconds(State::cpu_time()))),
        "walltime" => m.heap.list(&lap(&mut readings.walltime, milliseconds(uptime))),
        "real_time" => {
            let last = readings.real_time.get_or_insert(epoch().as_secs() as i64);
            m.heap.list(&lap(last, State::unix_time().as_secs() as i64))
        }
        "inferences" => Cell::int(m.inferences()),
        "atoms" => Cell::int(m.atoms.count() as i64),
        "stack" | "heapused" => Cell::int(used),
        "stack_limit" => Cell::int(limit),
        "globalused" => Cell::int(m.heap.top_bytes as i64),
        "trailused" => Cell::int((m.heap.used_bytes() - m.heap.top_bytes) as i64),
        "memory" | "core" | "program" => m.heap.list(&[used, free].map(Cell::int)),
        "global_stack" => m.heap.list(&[m.heap.top_bytes as i64, free].map(Cell::int)),
        "collections" => Cell::int(collector.collections as i64),
        "collected" => Cell::int(collector.collected_bytes as i64),
        "garbage_collection" => {
            let (count, freed) = (collector.collections as i64, collector.collected_bytes as i64);
            m.heap
                .list(&[count, freed, milliseconds(collector.collection_time), free].map(Cell::int))
        }
        _ => return Err(Error::domain("statistics_key", key)),
    };
    m.unify(value, found)
}
