//! Standard output, shared by the commands and the program that they run.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

use miette::{IntoDiagnostic, WrapErr};

/// The status that a shell shows for a command whose reader has gone.
const CLOSED_PIPE: i32 = 141;
/// An unfinished line longer than this is no prompt, and only its start is kept.
const LONGEST_PROMPT: usize = 1024;

/// Remembers the unfinished last line, and ends the process quietly if the pipe is closed.
#[derive(Clone, Default)]
pub struct Screen {
    open_line: Arc<Mutex<Vec<u8>>>,
}

impl Screen {
    pub fn print(&self, text: &str) -> miette::Result<()> {
        let written = self.clone().write_all(text.as_bytes());
        written.into_diagnostic().wrap_err("cannot write to standard output")
    }

    /// What was written since the last line break. The caller is about to end that line.
    pub fn take_open_line(&self) -> String {
        let mut line = self.open_line.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(&std::mem::take(&mut *line)).into_owned()
    }

    /// Makes sure that what comes next starts a line.
    pub fn fresh_line(&self) -> miette::Result<()> {
        if self.take_open_line().is_empty() { Ok(()) } else { self.print("\n") }
    }
}

impl Write for Screen {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut out = io::stdout().lock();
        match out.write_all(bytes).and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                std::process::exit(CLOSED_PIPE)
            }
            written => written?,
        }
        let mut line = self.open_line.lock().unwrap_or_else(PoisonError::into_inner);
        let tail = bytes.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        if tail.len() < bytes.len() {
            line.clear();
        }
        let room = LONGEST_PROMPT - line.len();
        line.extend(tail.iter().take(room));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
