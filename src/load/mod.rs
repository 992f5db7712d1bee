//! Loading source files and libraries.
