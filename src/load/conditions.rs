//! Conditional compilation: which clauses between `:- if(Goal)` and `:- endif` are loaded.

use crate::machine::Source;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    /// No test has succeeded yet.
    Awaited,
    /// An earlier branch was taken, or the whole `if` is in a branch that was not.
    Passed,
}

/// The open `if`s of one file, innermost last.
#[derive(Default)]
pub(super) struct Conditions(Vec<(Branch, Source)>);

impl Conditions {
    pub fn is_skipping(&self) -> bool {
        self.0.last().is_some_and(|(branch, _)| *branch != Branch::Taken)
    }

    pub fn open(&mut self, place: Source) {
        self.0.push((if self.is_skipping() { Branch::Passed } else { Branch::Awaited }, place));
    }

    /// Ends a branch, and tells whether the next may still be taken. `None` outside any `if`.
    pub fn next_branch(&mut self) -> Option<bool> {
        let (branch, _) = self.0.last_mut()?;
        if *branch == Branch::Taken {
            *branch = Branch::Passed;
        }
        Some(*branch == Branch::Awaited)
    }

    pub fn take_branch(&mut self) {
        if let Some((branch, _)) = self.0.last_mut() {
            *branch = Branch::Taken;
        }
    }

    /// Closes the innermost `if`, and gives its place.
    pub fn close(&mut self) -> Option<Source> {
        self.0.pop().map(|(_, place)| place)
    }
}
