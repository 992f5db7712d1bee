//! Explanation-based learning: a general rule from the proof of one example.
//!
//! `stdlib/proof/ebl` does the generalising. This module turns its results into typed values.

mod cover;
mod lesson;
mod rule;

pub(crate) use self::cover::cover;
pub use self::cover::{Cover, CoveringRule, Declined};
pub(crate) use self::lesson::learn;
pub use self::lesson::{Generalisation, Lesson, Outcome};
pub use self::rule::Rule;
