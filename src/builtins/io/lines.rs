//! Reading runs of text.

use super::arguments::{Data, input_arg};
use crate::io::{consume_until, peek_char, peek_text, take_char, text_arg, text_term};
use crate::machine::{Machine, builtins};
use crate::syntax::DoubleQuotes;
use crate::term::{Atom, Cell, Result};

builtins! {
    /// Reads Length characters, or all that are left if Length is unbound.
    effect "read_string"(Stream, Length, String) => read_string;
    /// Reads up to one of Separators, whose code is Found (-1 at the end), and strips Pad from both ends.
    effect "read_string"(Stream, Separators, Pad, Found, String) => read_field;
    /// String is the next Length characters, or as many as there are, which are left to be read.
    effect "peek_string"(Stream, Length, String) => peek_string;
    /// Reads a line without its ending, or `end_of_file`.
    effect "read_line_to_string"(Stream, String) => read_line_to_string;
    /// Reads the codes of a line without its ending, or `end_of_file`.
    effect "read_line_to_codes"(Stream, Codes) => read_line_to_codes;
}

fn read_string(m: &mut Machine, [stream, length, string]: [Cell; 3]) -> Result<bool> {
    let id = input_arg(m, Some(stream), Data::Text)?;
    let mut text = String::new();
    if length.is_var() {
        text = consume_until(m, id, |_| false)?;
        m.unify(length, Cell::int(text.chars().count() as i64))?;
    } else {
        for _ in 0..m.natural_arg(length)? {
            let Some(c) = take_char(m, id)? else { break };
            text.push(c);
            m.reserve(text.len() / 8)?;
        }
    }
    let text = text_term(m, &text, DoubleQuotes::String)?;
    m.unify(string, text)
}

fn peek_string(m: &mut Machine, [stream, length, string]: [Cell; 3]) -> Result<bool> {
    let id = input_arg(m, Some(stream), Data::Text)?;
    let text = peek_text(m, id, m.natural_arg(length)?)?;
    let text = text_term(m, &text, DoubleQuotes::String)?;
    m.unify(string, text)
}

fn read_field(
    m: &mut Machine,
    [stream, separators, pad, found, string]: [Cell; 5],
) -> Result<bool> {
    let id = input_arg(m, Some(stream), Data::Text)?;
    let (separators, pad) = (text_arg(m, separators)?, text_arg(m, pad)?);
    if !pad.is_empty() {
        consume_until(m, id, |c| !pad.contains(c))?;
    }
    let text = consume_until(m, id, |c| separators.contains(c))?;
    let separator = take_char(m, id)?.map_or(-1, |c| c as i64);
    let text = text_term(m, text.trim_end_matches(|c| pad.contains(c)), DoubleQuotes::String)?;
    Ok(m.unify(found, Cell::int(separator))? && m.unify(string, text)?)
}

fn read_line(m: &mut Machine, [stream, result]: [Cell; 2], form: DoubleQuotes) -> Result<bool> {
    let id = input_arg(m, Some(stream), Data::Text)?;
    let line = consume_until(m, id, |c| c == '\n')?;
    // The end of a last line that has no line break is left for the next read to find.
    let is_ended = (line.is_empty() || peek_char(m, id)?.is_some()) && take_char(m, id)?.is_some();
    let line = if is_ended || !line.is_empty() {
        text_term(m, line.strip_suffix('\r').unwrap_or(&line), form)?
    } else {
        Atom::END_OF_FILE.into()
    };
    m.unify(result, line)
}

fn read_line_to_string(m: &mut Machine, args: [Cell; 2]) -> Result<bool> {
    read_line(m, args, DoubleQuotes::String)
}

fn read_line_to_codes(m: &mut Machine, args: [Cell; 2]) -> Result<bool> {
    read_line(m, args, DoubleQuotes::Codes)
}
