//! The numeric directives of `format/2`.

use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::term::Number;

/// No float has a digit other than zero further than this from its point or its first digit.
const FLOAT_DIGITS: usize = 1100;

/// Digits, with any sign, in groups counted from the right.
pub fn grouped(number: &str, size: usize, separator: char) -> String {
    let sign = usize::from(number.starts_with('-'));
    let mut text = String::with_capacity(number.len() * 4 / 3);
    for (index, digit) in number.char_indices() {
        if index > sign && (number.len() - index).is_multiple_of(size) {
            text.push(separator);
        }
        text.push(digit);
    }
    text
}

/// An integer with a point before its last `places` digits.
pub fn decimal(value: &IBig, places: usize, in_thousands: bool) -> String {
    let mut text = value.to_string();
    let sign = usize::from(text.starts_with('-'));
    text.insert_str(sign, &"0".repeat((places + 1 + sign).saturating_sub(text.len())));
    let fraction = text.split_off(text.len() - places);
    let whole = if in_thousands { grouped(&text, 3, ',') } else { text };
    if places == 0 { whole } else { format!("{whole}.{fraction}") }
}

fn special(value: f64) -> Option<String> {
    (!value.is_finite()).then(|| value.to_string().to_lowercase())
}

/// The number rounded to `places` after the point, exactly.
pub fn fixed(number: &Number, places: usize) -> String {
    let (rounded, known) = match number {
        Number::Float(value) if !value.is_finite() => return special(*value).unwrap_or_default(),
        Number::Float(value) => (format!("{value:.*}", places.min(FLOAT_DIGITS)), FLOAT_DIGITS),
        Number::Rational(value) => {
            let scaled = &**value * RBig::from(IBig::from(10).pow(places));
            (decimal(&scaled.round(), places, false), places)
        }
        integer if places > 0 => (format!("{integer}."), 0),
        integer => (integer.to_string(), 0),
    };
    rounded + &"0".repeat(places.saturating_sub(known))
}

fn mantissa_and_exponent(value: f64, places: usize) -> (String, i32) {
    let text = format!("{value:.*e}", places.min(FLOAT_DIGITS));
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (
        mantissa.to_owned() + &"0".repeat(places.saturating_sub(FLOAT_DIGITS)),
        exponent.parse().unwrap_or(0),
    )
}

/// As C's `%e`.
pub fn scientific(value: f64, places: usize) -> String {
    special(value).unwrap_or_else(|| {
        let (mantissa, exponent) = mantissa_and_exponent(value, places);
        format!("{mantissa}e{exponent:+03}")
    })
}

/// As C's `%g`.
pub fn general(value: f64, significant: usize) -> String {
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
            .to_owned()
    };
    special(value).unwrap_or_else(|| {
        let places = significant.clamp(1, FLOAT_DIGITS) - 1;
        let (mantissa, exponent) = mantissa_and_exponent(value, places);
        match places.checked_add_signed(-exponent as isize) {
            Some(places) if exponent >= -4 => trimmed(&format!("{value:.places$}")),
            _ => format!("{}e{exponent:+03}", trimmed(&mantissa)),
        }
    })
}
