//! How far a stream has been read or written.

use super::Encoding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub chars: usize,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 0, with a tab stop every 8.
    pub column: usize,
    pub bytes: usize,
}

impl Default for Position {
    fn default() -> Position {
        Position { chars: 0, line: 1, column: 0, bytes: 0 }
    }
}

impl Position {
    #[inline]
    pub fn advance(&mut self, text: &str, encoding: Encoding) {
        let chars_before = self.chars;
        for c in text.chars() {
            self.chars += 1;
            self.line += usize::from(c == '\n');
            self.column = match c {
                '\n' | '\r' => 0,
                '\t' => (self.column | 7) + 1,
                '\x08' => self.column.saturating_sub(1),
                _ => self.column + 1,
            };
        }
        self.bytes +=
            if encoding == Encoding::Utf8 { text.len() } else { self.chars - chars_before };
    }
}
