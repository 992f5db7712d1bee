//! Macros that speed up later calls.
