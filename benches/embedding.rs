//! What an embedded engine costs: to make, to ask, and to keep. Run `cargo bench --bench embedding`.

use std::hint::black_box;

use cpu_time::ProcessTime;
use hornbook::{Engine, Result};

const IDLE_ENGINES: usize = 1000;

/// Prints the CPU time of one round.
fn time(name: &str, rounds: u32, mut round: impl FnMut(u32) -> Result<bool>) -> Result<()> {
    let start = ProcessTime::now();
    for number in 0..rounds {
        assert!(black_box(round(number)?), "{name} failed");
    }
    println!("{name:<44} {:>10.2?}", start.elapsed() / rounds);
    Ok(())
}

fn in_use() -> Result<Engine> {
    let mut engine = Engine::new();
    engine.load_text("next(N, M) :- M is N + 1.")?;
    engine.holds("next(1, _), append(_, _, [a])")?;
    Ok(engine)
}

/// As Linux reports it.
fn resident_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix("VmRSS:")?.trim().to_owned()))
}

fn main() -> Result<()> {
    time("new engine, one query", 2000, |_| Engine::new().holds("X is 1 + 1"))?;
    time("new engine, a program, a library predicate", 500, |_| in_use().map(|_| true))?;

    let mut engine = in_use()?;
    let prepared = engine.prepare("next(N, M)")?;
    time("prepared query, one value in", 1_000_000, |n| {
        engine.query(&prepared)?.bind("N", n)?.holds()
    })?;
    time("prepared query, one value in and one out", 1_000_000, |n| {
        let answer = engine.query(&prepared)?.bind("N", n)?.first()?;
        Ok(answer.map(|answer| answer.get("M")).transpose()? == Some(n + 1))
    })?;
    time("query from text", 200_000, |n| engine.query("next(N, M)")?.bind("N", n)?.holds())?;
    time("100,000 facts in bulk", 5, |_| {
        Engine::new().add_facts("square", (0..100_000_i64).map(|n| (n, n * n))).map(|()| true)
    })?;

    let engines = (0..IDLE_ENGINES).map(|_| in_use()).collect::<Result<Vec<_>>>()?;
    if let Some(memory) = resident_memory() {
        println!("{:<44} {memory:>10}", format!("resident with {} idle engines", engines.len()));
    }
    Ok(())
}
