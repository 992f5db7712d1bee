//! Built-ins that read and write.

mod arguments;
mod characters;
mod format;
mod lines;
mod opening;
mod operators;
mod properties;
mod read;
mod write;

use crate::machine::Builtin;

pub const TOPICS: &[(&str, &[Builtin])] = &[
    ("Opening and closing streams", opening::BUILTINS),
    ("Stream properties", properties::BUILTINS),
    ("Reading and writing characters", characters::BUILTINS),
    ("Reading text", lines::BUILTINS),
    ("Reading terms", read::BUILTINS),
    ("Writing terms", write::BUILTINS),
    ("Formatted output", format::BUILTINS),
    ("Operators", operators::BUILTINS),
];
