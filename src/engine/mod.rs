//! The embedding API.

mod induction;
mod macros;
mod proofs;
mod tables;
