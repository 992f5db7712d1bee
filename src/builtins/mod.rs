//! The predicates written in Rust, one file a topic.
