//! Syntax, streams and text, as a host program and a Prolog program see them.

mod bad_arguments;
mod formatting;
mod reading;
mod round_trip;
mod streams;
mod support;
mod text;
mod writing;
