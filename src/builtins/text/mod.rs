//! Built-ins on atoms, strings and characters.

mod arguments;
mod classes;
mod conversion;
mod joining;
mod slicing;

use crate::machine::Builtin;

pub const TOPICS: &[(&str, &[Builtin])] = &[
    ("Converting text", conversion::BUILTINS),
    ("Joining and splitting text", joining::BUILTINS),
    ("Parts of text", slicing::BUILTINS),
    ("Characters and their case", classes::BUILTINS),
];
