//! The learners, and the evaluation that they share.

pub mod ebl;
pub mod evaluation;
pub mod ilp;
pub mod macros;
pub mod table;
