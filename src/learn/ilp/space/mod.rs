//! The space of clauses: the language of one head, clause bodies, and the refinement operator.

mod body;
mod language;
mod refine;
mod render;

pub use body::{Arg, Body, Literal, VarSet, members};
pub use language::{Form, Kind, Language};
pub use refine::refinements;
pub use render::LearnedClause;
