//! An embeddable Prolog engine that explains its proofs and learns rules.
//!
//! ```
//! let mut engine = hornbook::Engine::new();
//! engine.load_text("grandparent(G, C) :- parent(G, P), parent(P, C).")?;
//! engine.add_facts("parent", [("tom", "bob"), ("bob", "ann")])?;
//!
//! for answer in engine.query("grandparent(G, C)")?.bind("G", "tom")? {
//!     assert_eq!(answer?.get::<String>("C")?, "ann");
//! }
//! # Ok::<(), hornbook::Error>(())
//! ```
//!
//! Start at [`Engine`]. Its proofs are described in [`proof`], and its learners in [`learn`].
#![warn(missing_docs)]

mod arith;
mod builtins;
mod compile;
mod engine;
mod io;
pub mod learn;
mod load;
// Part of the machine is there only for the native tier.
#[cfg_attr(not(feature = "jit"), allow(dead_code, unused_imports))]
mod machine;
#[cfg(feature = "jit")]
mod native;
pub mod proof;
mod syntax;
mod term;

pub use engine::{
    Answer, Builder, Caller, CancelHandle, Engine, Error, ErrorKind, FromArgs, FromTerm, Goal,
    IntoArgs, IntoGoal, IntoTerm, Layout, Limit, Limits, OutputBuffer, Prepared, Query, Result,
    Serde,
};
pub use io::Permissions;
pub use load::Diagnostic;
pub use syntax::{SyntaxError, TokenKind, tokens};
pub use term::{Compound, Number, Term};

/// The Rust examples of the manual run as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/embedding.md")]
    struct Embedding;
    #[doc = include_str!("../README.md")]
    struct Readme;
}
