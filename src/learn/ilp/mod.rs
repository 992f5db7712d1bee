//! Inductive logic programming.
