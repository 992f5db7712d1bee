//! Goals that compare a number with a constant, whose thresholds one sort can find.

use crate::Number;
use crate::learn::ilp::values::{Value, Values};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// The same term.
    Same,
}

/// What a background goal such as `gteq(X, Y)` was found to do when it was tried on samples.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub operator: Operator,
    /// Whether it does so for integers, and for floats.
    pub integers: bool,
    pub floats: bool,
}

impl Operator {
    pub const ALL: [Operator; 5] =
        [Operator::Less, Operator::AtMost, Operator::Greater, Operator::AtLeast, Operator::Same];

    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Operator::Less => left < right,
            Operator::AtMost => left <= right,
            Operator::Greater => left > right,
            Operator::AtLeast => left >= right,
            Operator::Same => left == right,
        }
    }
}

impl Comparison {
    /// The value as a number, if it is of a kind for which the goal is known to compare.
    pub fn number(self, values: &Values, value: Value) -> Option<f64> {
        match values.number(value)? {
            Number::Int(integer) if self.integers && integer.unsigned_abs() < 1 << 53 => {
                Some(integer as f64)
            }
            Number::Float(float) if self.floats && float.is_finite() => Some(float),
            _ => None,
        }
    }

    /// Whether `value` is on the accepted side of `last`, the furthest value that is accepted.
    pub fn holds(self, values: &Values, value: Value, last: Value) -> bool {
        if self.operator == Operator::Same {
            return value == last;
        }
        let numbers = self.number(values, value).zip(self.number(values, last));
        numbers.is_some_and(|(value, last)| self.direction() * value <= self.direction() * last)
    }

    /// 1 if small values are accepted, and -1 if large ones are.
    pub fn direction(self) -> f64 {
        if matches!(self.operator, Operator::Less | Operator::AtMost) { 1.0 } else { -1.0 }
    }

    /// The constant to print: a short number midway between the `last` value that is accepted and
    /// the `next`, which is not. They are the same if the data has none beyond.
    pub fn threshold(self, last: &Number, next: &Number) -> Number {
        let strict = matches!(self.operator, Operator::Less | Operator::Greater);
        if let (&Number::Int(last), &Number::Int(next)) = (last, next) {
            let steps = (next - last).abs().max(1);
            let step = if strict { (steps + 1) / 2 } else { steps / 2 };
            return Number::Int(last + self.direction() as i64 * step);
        }
        let (last, next) = (last.to_f64(), next.to_f64());
        if last == next {
            let beyond = if self.direction() > 0.0 { last.next_up() } else { last.next_down() };
            return Number::Float(if strict { beyond } else { last });
        }
        let (middle, gap) = (last / 2.0 + next / 2.0, (next - last).abs());
        let rounded = (0..16).filter_map(|digits| format!("{middle:.digits$}").parse::<f64>().ok());
        let mut near = rounded
            .filter(|&short| (short - middle).abs() < gap / 4.0 && short != last && short != next);
        Number::Float(near.next().unwrap_or(if strict { next } else { last }) + 0.0)
    }
}
