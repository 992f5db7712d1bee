//! Macros that speed up later goals.
