//! Evaluation of arithmetic expressions.
