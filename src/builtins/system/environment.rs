//! Environment variables, other programs, and waiting.

use std::ffi::OsString;
use std::path::is_separator;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use indexmap::IndexMap;

use super::unify_atom;
use crate::io::{Access, Streams, file_error, flush, require, text_arg, working_directory};
use crate::machine::{Machine, builtins};
use crate::term::{Cell, Error, Result};

builtins! {
    /// The environment variable Name has this Value.
    effect "getenv"(Name, Value) => getenv;
    /// Sets an environment variable, for this engine and the programs that it starts.
    effect "setenv"(Name, Value) => setenv;
    /// Removes an environment variable, for this engine and the programs that it starts.
    effect "unsetenv"(Name) => unsetenv;
    /// Runs Command in the system's shell, and succeeds if its exit status is 0.
    effect "shell"(Command) => shell;
    /// Runs Command in the system's shell, which exits with Status.
    effect "shell"(Command, Status) => shell_with_status;
    /// Waits for a number of Seconds. An interrupt or a time limit ends the wait.
    effect "sleep"(Seconds) => sleep;
}

/// What the program has set or removed. The environment of the process is never changed.
#[derive(Default)]
struct Overrides(IndexMap<String, Option<String>>);

fn variable(m: &mut Machine, name: &str, culprit: Cell) -> Result<Option<String>> {
    require(m, Access::Environment, culprit)?;
    let lossy = |value: OsString| value.to_string_lossy().into_owned();
    Ok(match m.state.get::<Overrides>().0.get(name) {
        Some(value) => value.clone(),
        None => std::env::var_os(name).map(lossy),
    })
}

/// Replaces a leading `~` and each `$NAME` or `${NAME}`.
pub(super) fn expand_variables(m: &mut Machine, text: &str, culprit: Cell) -> Result<String> {
    let text = match text.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(is_separator) => {
            format!("${{HOME}}{rest}")
        }
        _ => text.to_owned(),
    };
    let mut pieces = text.split('$');
    let mut expanded = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let braced = piece.strip_prefix('{').and_then(|inner| inner.split_once('}'));
        let (name, rest) = braced.unwrap_or((&piece[..piece.len() - rest.len()], rest));
        if name.is_empty() {
            expanded.extend(["$", piece]);
            continue;
        }
        let Some(value) = variable(m, name, culprit)? else {
            return Err(Error::existence("variable", m.atoms.transient(name).into()));
        };
        m.reserve((expanded.len() + value.len()) / 8)?;
        expanded.extend([&value, rest]);
    }
    Ok(expanded)
}

fn getenv(m: &mut Machine, [name, value]: [Cell; 2]) -> Result<bool> {
    let found = variable(m, &text_arg(m, name)?, name)?;
    found.map_or(Ok(false), |found| unify_atom(m, value, &found))
}

fn set_variable(m: &mut Machine, name: Cell, value: Option<String>) -> Result<bool> {
    let text = text_arg(m, name)?;
    require(m, Access::Environment, name)?;
    if text.is_empty() || text.contains(['=', '\0']) {
        return Err(Error::domain("variable_name", name));
    }
    m.state.get::<Overrides>().0.insert(text, value);
    Ok(true)
}

fn setenv(m: &mut Machine, [name, value]: [Cell; 2]) -> Result<bool> {
    set_variable(m, name, Some(text_arg(m, value)?))
}

fn unsetenv(m: &mut Machine, [name]: [Cell; 1]) -> Result<bool> {
    set_variable(m, name, None)
}

fn shell(m: &mut Machine, [command]: [Cell; 1]) -> Result<bool> {
    shell_with_status(m, [command, Cell::int(0)])
}

fn shell_with_status(m: &mut Machine, [command, status]: [Cell; 2]) -> Result<bool> {
    let text = text_arg(m, command)?;
    require(m, Access::Processes, command)?;
    let mut child =
        start(m, &text).map_err(|error| file_error(m, &error, "execute", "shell", command))?;
    let ended = wait_for(m, || child.try_wait().transpose()).inspect_err(|_| {
        // The interrupt is what the caller must hear of, whether or not the child is still there.
        child.kill().and_then(|()| child.wait()).ok();
    })?;
    let ended = ended.map_err(|error| file_error(m, &error, "execute", "shell", command))?;
    m.unify(status, Cell::int(ended.code().unwrap_or(-1).into()))
}

fn start(m: &mut Machine, text: &str) -> std::io::Result<Child> {
    let (program, switch) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
    let mut command = Command::new(program);
    command.args([switch, text]).current_dir(working_directory(m)?);
    for (name, value) in &m.state.get::<Overrides>().0 {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    m.state.get::<Streams>().flush_all()?;
    command.spawn()
}

fn sleep(m: &mut Machine, [seconds]: [Cell; 1]) -> Result<bool> {
    let wanted = m.heap.as_number(seconds).ok_or_else(|| Error::expected("number", seconds))?;
    let length = Duration::try_from_secs_f64(wanted.to_f64().max(0.0)).unwrap_or(Duration::MAX);
    // What was written before the pause should show during it.
    let output = m.state.get::<Streams>().user_output();
    flush(m, output)?;
    let started = Instant::now();
    wait_for(m, || (started.elapsed() >= length).then_some(())).map(|()| true)
}

/// Polls until there is an outcome, or the engine is interrupted.
fn wait_for<T>(m: &mut Machine, mut outcome: impl FnMut() -> Option<T>) -> Result<T> {
    const PAUSE: Duration = Duration::from_millis(1);
    loop {
        if let Some(outcome) = outcome() {
            return Ok(outcome);
        }
        m.check_interrupt()?;
        std::thread::sleep(PAUSE);
    }
}
