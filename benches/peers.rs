//! Times programs that define `top/0` beside whichever of SWI-Prolog and GNU Prolog are installed.
//!
//! `cargo bench --bench peers` runs those in `benches/programs`; `-- FOLDER` runs others.

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

/// Reads a count, and calls `top/0` that often in a failure-driven loop.
const DRIVER: &str = "
bench_times(N) :- N > 0, ( true ; M is N - 1, bench_times(M) ).
bench_main :- read(N), catch(\\+ ( bench_times(N), \\+ top ), _, fail), !, write(finished), nl, halt.
bench_main :- halt(1).
:- initialization(bench_main).
";
const LEAST_SECONDS: f64 = 0.4;
const RUNS: usize = 3;

/// How long a whole process takes for this many calls, if it can make them.
fn seconds(command: &[&str], calls: u64) -> Option<f64> {
    let started = Instant::now();
    let mut process = Command::new(command[0]);
    process.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = process.spawn().ok()?;
    writeln!(child.stdin.take()?, "{calls}.").ok()?;
    let output = child.wait_with_output().ok()?;
    String::from_utf8_lossy(&output.stdout)
        .contains("finished")
        .then(|| started.elapsed().as_secs_f64())
}

/// The best of a few runs, less start-up and loading.
fn seconds_per_call(command: &[&str]) -> Option<f64> {
    let best = |calls| (0..RUNS).filter_map(|_| seconds(command, calls)).reduce(f64::min);
    let (idle, mut calls) = (best(0)?, 1);
    while seconds(command, calls)? - idle < LEAST_SECONDS {
        calls *= 2;
    }
    Some((best(calls)? - idle) / calls as f64)
}

fn compiles_with_gplc(source: &str, executable: &str) -> bool {
    let sizes = ["--global-size", "1000000", "--local-size", "500000", "--trail-size", "300000"];
    let mut gplc = Command::new("gplc");
    gplc.args(sizes).args(["--no-top-level", "-o", executable, source]);
    gplc.output().is_ok_and(|output| output.status.success())
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

fn main() -> Result<(), Box<dyn Error>> {
    let own_folder = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/programs").to_owned();
    let folder = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or(own_folder);
    let mut programs = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    programs.retain(|path| path.extension().is_some_and(|extension| extension == "pl"));
    programs.sort();

    let scratch = tempfile::tempdir()?;
    let [source, executable] =
        ["program.pl", "program"].map(|name| scratch.path().join(name).display().to_string());
    let hornbook = env!("CARGO_BIN_EXE_hornbook");
    let (mut over_best, mut interpreter_over_swi) = (Vec::new(), Vec::new());
    println!(
        "{:20}{:>12}{:>12}{:>12}{:>12}  (microseconds)",
        "program", "hornbook", "--no-jit", "swipl -O", "gplc"
    );
    for program in &programs {
        fs::write(&source, fs::read_to_string(program)? + DRIVER)?;
        let times @ [native, interpreted, swi, gnu] = [
            seconds_per_call(&[hornbook, "run", &source]),
            seconds_per_call(&[hornbook, "run", "--no-jit", &source]),
            seconds_per_call(&["swipl", "-O", "-q", &source]),
            compiles_with_gplc(&source, &executable)
                .then(|| seconds_per_call(&[&executable]))
                .flatten(),
        ];
        let best = swi.into_iter().chain(gnu).reduce(f64::min);
        over_best.extend(best.zip(native).map(|(peer, own)| peer / own));
        interpreter_over_swi.extend(swi.zip(interpreted).map(|(peer, own)| peer / own));
        let cells = times.map(|time| {
            format!("{:>12}", time.map_or("-".to_owned(), |time| format!("{:.1}", time * 1e6)))
        });
        println!(
            "{:20}{}",
            Path::new(program.file_stem().unwrap_or_default()).display(),
            cells.concat()
        );
    }
    if !over_best.is_empty() {
        println!(
            "{:.2} times the faster peer on each (geometric mean)",
            geometric_mean(&over_best)
        );
        println!("{:.2} times swipl -O with --no-jit", geometric_mean(&interpreter_over_swi));
    }
    Ok(())
}
