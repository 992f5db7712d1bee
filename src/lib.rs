//! An embeddable Prolog engine that explains its proofs and learns rules.

mod arith;
mod builtins;
mod compile;
mod engine;
mod io;
pub mod learn;
mod load;
mod machine;
pub mod proof;
mod syntax;
mod term;

pub use term::{Compound, Number, Term};
