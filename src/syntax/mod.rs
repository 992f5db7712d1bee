//! Prolog text: tokens, operators, the reader and the writer. Nothing here knows the machine.

mod characters;
mod clause;
mod cycles;
mod declaration;
mod error;
mod lexer;
mod numeral;
mod operators;
mod owned;
mod parser;
mod quoted;
mod reader;
mod scan;
mod settings;
mod spelling;
mod writer;

pub(crate) use characters::{
    is_alphanumeric, is_atom_start, is_symbol, is_variable_name, is_variable_start,
};
pub(crate) use clause::{clause_text, name_variables};
pub(crate) use declaration::{priority_arg, specifier_arg};
pub(crate) use error::Cause;
pub use error::SyntaxError;
pub(crate) use numeral::parse_number;
pub(crate) use operators::{Fixity, Operator, Operators, Specifier};
pub(crate) use reader::{Reader, Variable};
pub(crate) use scan::convert_characters;
pub use scan::{TokenKind, tokens};
pub(crate) use settings::{DoubleQuotes, Lifetime, Syntax};
pub(crate) use spelling::{number_text, quoted_atom, variable_name};
pub(crate) use writer::{Progress, VariableNames, WriteOptions, Writer, term_text};
