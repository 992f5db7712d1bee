//! Streams, the sandbox, and the text that passes between terms and the outside world.

mod encoding;
mod errors;
mod files;
mod input;
mod output;
mod position;
mod reading;
mod sandbox;
mod streams;
mod text;
mod writing;

pub(crate) use encoding::Encoding;
pub(crate) use errors::{error_with_message, file_error, io_error, syntax_error, syntax_error_in};
pub(crate) use files::{resolve, set_working_directory, working_directory};
pub(crate) use input::{EofAction, Input};
pub(crate) use output::{Buffering, Output};
pub(crate) use position::Position;
pub(crate) use reading::{Clause, consume_until, peek_char, peek_text, read_clause, take_char};
pub use sandbox::Permissions;
pub(crate) use sandbox::{Access, require};
pub(crate) use streams::{Channel, Stream, StreamId, Streams};
pub(crate) use text::{
    Item, atomic_text, char_arg, code_arg, list_text, text_arg, text_of, text_term,
};
pub(crate) use writing::{
    Sink, capture, flush, has_portray, render, term_string, write_term, write_text,
};
