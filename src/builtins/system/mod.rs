//! Built-ins.

pub const TOPICS: &[(&str, &[crate::machine::Builtin])] = &[];
