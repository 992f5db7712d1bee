//! The predicates written in Rust: a folder for each group of topics, and a file for each topic.

pub mod control;
pub mod data;
pub mod io;
pub mod program;
pub mod system;
pub mod text;
