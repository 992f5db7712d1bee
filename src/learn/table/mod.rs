//! Determinations and decision trees.
