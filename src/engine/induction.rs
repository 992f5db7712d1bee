//! Learning clauses from examples.
