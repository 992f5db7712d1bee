//! What the interpreter has seen each step do. Native code is made for those cases only.

use std::ops::BitOr;

use crate::term::Cell;

/// A set of observations. The low two bytes are the tags of the step's two operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seen(pub u32);

impl Seen {
    pub const FAILED: Seen = Seen(1 << 18);
    pub const PASSED: Seen = Seen(1 << 19);
    /// A switch chose this step.
    pub const CHOSEN: Seen = Seen(1 << 20);
    /// The step needed the general routine.
    pub const GENERAL: Seen = Seen(1 << 21);
    /// How a unification or an identity test was settled.
    pub const SAME: Seen = Seen(1 << 22);
    pub const DIFFERENT: Seen = Seen(1 << 23);
    pub const BOUND_LEFT: Seen = Seen(1 << 24);
    pub const BOUND_RIGHT: Seen = Seen(1 << 25);
    pub const JOINED: Seen = Seen(1 << 26);

    /// That an operand (0 or 1) had to be dereferenced.
    #[inline(always)]
    pub const fn indirect(operand: u32) -> Seen {
        Seen(1 << (16 + operand))
    }

    /// That an operand, as it stood in its register, dereferenced to `value`.
    #[inline(always)]
    pub(super) fn operand(operand: u32, held: Cell, value: Cell) -> Seen {
        let indirect = if held == value { 0 } else { Seen::indirect(operand).0 };
        Seen(1 << (8 * operand + value.tag() as u32) | indirect)
    }

    /// How unifying two dereferenced terms is settled.
    #[inline(always)]
    pub(super) fn pair(a: Cell, b: Cell) -> Seen {
        match (a.is_var(), b.is_var()) {
            _ if a == b => Seen::SAME,
            (true, true) => Seen::JOINED,
            (true, false) => Seen::BOUND_LEFT,
            (false, true) => Seen::BOUND_RIGHT,
            _ if a.tag() == b.tag() && a.is_pointer() => Seen::GENERAL,
            _ => Seen::DIFFERENT,
        }
    }
}

impl BitOr for Seen {
    type Output = Seen;

    #[inline(always)]
    fn bitor(self, other: Seen) -> Seen {
        Seen(self.0 | other.0)
    }
}
