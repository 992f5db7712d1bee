//! The built-ins that drive the machine itself.

mod attributes;
mod calls;
mod clauses;
mod limits;
mod mutation;
mod relations;
mod tabling;

use crate::machine::Builtin;

pub const TOPICS: &[(&str, &[Builtin])] = &[
    ("Control", calls::BUILTINS),
    ("Unification, comparison and type tests", relations::BUILTINS),
    ("Changing the program", clauses::BUILTINS),
    ("Global variables and mutable terms", mutation::BUILTINS),
    ("Attributed variables", attributes::BUILTINS),
    ("Tables", tabling::BUILTINS),
    ("Limits and memory", limits::BUILTINS),
];
