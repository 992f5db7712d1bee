//! Ctrl-C outside the REPL: it cancels the engine, so that output and cleanup are not lost.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use hornbook::CancelHandle;

/// The status that a shell shows for a command stopped by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// Standard input. Cancelling does not end a wait for input, so there Ctrl-C ends the process.
#[derive(Clone, Default)]
pub struct Interruptible(Arc<Flags>);

#[derive(Default)]
struct Flags {
    is_reading: AtomicBool,
    was_interrupted: AtomicBool,
}

impl Interruptible {
    /// A second Ctrl-C ends the process whatever it is doing.
    pub fn on_ctrl_c(&self, engine: CancelHandle) -> Result<(), ctrlc::Error> {
        let flags = self.0.clone();
        ctrlc::set_handler(move || {
            if flags.was_interrupted.swap(true, SeqCst) || flags.is_reading.load(SeqCst) {
                std::process::exit(INTERRUPTED.into());
            }
            engine.cancel();
        })
    }

    fn was_interrupted(&self) -> bool {
        self.0.was_interrupted.load(SeqCst)
    }
}

impl Read for Interruptible {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.is_reading.store(true, SeqCst);
        if self.was_interrupted() {
            std::process::exit(INTERRUPTED.into());
        }
        let read = io::stdin().read(buffer);
        self.0.is_reading.store(false, SeqCst);
        read
    }
}
