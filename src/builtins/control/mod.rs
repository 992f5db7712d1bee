//! The built-ins that drive the machine itself.

mod attributes;
mod calls;
mod clauses;
mod limits;
mod mutation;
mod relations;

use crate::machine::Builtin;

pub const TOPICS: &[(&str, &[Builtin])] = &[
    ("Control", calls::BUILTINS),
    ("Unification, comparison and type tests", relations::BUILTINS),
    ("Changing the program", clauses::BUILTINS),
    ("Global variables and mutable terms", mutation::BUILTINS),
    ("Attributed variables", attributes::BUILTINS),
    ("Limits and memory", limits::BUILTINS),
];
