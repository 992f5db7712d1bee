//! How atomic terms and variables are written.

use std::borrow::Cow;

use super::characters::{is_alphanumeric, is_atom_start, is_symbol, is_visible};
use super::quoted::CONTROL_ESCAPES;
use crate::term::Number;

pub(super) fn needs_quotes(name: &str) -> bool {
    let is_bare = if name.starts_with(is_atom_start) {
        name.chars().all(is_alphanumeric)
    } else if name.starts_with(is_symbol) {
        name.chars().all(is_symbol) && name != "." && !name.starts_with("/*")
    } else {
        matches!(name, "[]" | "{}" | "!" | ";")
    };
    !is_bare
}

pub(super) fn in_quotes(text: &str, quote: char, iso: bool) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push(quote);
    for c in text.chars() {
        if c == quote || c == '\\' {
            quoted.extend(['\\', c]);
        } else if is_visible(c) {
            quoted.push(c);
        } else if let Some(&(letter, _)) = CONTROL_ESCAPES.iter().find(|escape| escape.1 == c) {
            quoted.extend(['\\', letter]);
        } else if iso {
            quoted.push_str(&format!("\\{:o}\\", c as u32));
        } else {
            quoted.push_str(&format!("\\x{:X}\\", c as u32));
        }
    }
    quoted.push(quote);
    quoted
}

/// The name, in quotes if it would not read back without.
pub fn quoted_atom(name: &str) -> Cow<'_, str> {
    if needs_quotes(name) { in_quotes(name, '\'', false).into() } else { name.into() }
}

/// `A` to `Z`, then `A1` and so on.
pub fn variable_name(number: usize) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { letter.into() } else { format!("{letter}{}", number / 26) }
}

/// The shortest text that reads back as the number.
pub fn number_text(number: &Number) -> String {
    match number {
        Number::Int(value) => value.to_string(),
        Number::Big(value) => value.to_string(),
        Number::Rational(value) => format!("{}r{}", value.numerator(), value.denominator()),
        Number::Float(value) => float_text(*value),
    }
}

fn float_text(value: f64) -> String {
    if value.is_nan() {
        return "1.5NaN".into();
    }
    if value.is_infinite() {
        return if value < 0.0 { "-1.0Inf" } else { "1.0Inf" }.into();
    }
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        return format!("{value:?}");
    }
    let scientific = format!("{value:e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let point = if mantissa.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with('-') { "" } else { "+" };
    format!("{mantissa}{point}e{sign}{exponent}")
}
