//! Atomic terms too large for one cell: floats, big integers, rationals and strings.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{Cell, Heap, Number, Tag, Text, text};

const FLOAT: u8 = 0;
const INTEGER: u8 = 1;
const RATIONAL: u8 = 2;
const STRING: u8 = 3;

impl Cell {
    pub const FLOAT_HEADER: Cell = Cell::blob_header(FLOAT, 8);
}

impl Heap {
    fn blob(&mut self, kind: u8, bytes: &[u8]) -> Cell {
        let header = Cell::blob_header(kind, bytes.len());
        let address = self.allocate(1 + header.raw_words());
        // Padding is zero, so that equal blobs have equal words.
        self.set(address + header.raw_words(), Cell(0));
        self.set(address, header);
        let words = self.slice_mut(address + 1, header.raw_words());
        // SAFETY: the words hold at least `bytes.len()` bytes, and any bytes make valid cells.
        unsafe { words.as_mut_ptr().cast::<u8>().copy_from(bytes.as_ptr(), bytes.len()) };
        Cell::pointer(Tag::Blob, address)
    }

    fn blob_of(&self, cell: Cell, kind: u8) -> Option<&[u8]> {
        if cell.tag() != Tag::Blob || self.get(cell.address()).blob_kind() != kind {
            return None;
        }
        let words = self.blob_words(cell);
        // SAFETY: the words after the header hold that many bytes.
        Some(unsafe {
            std::slice::from_raw_parts(words[1..].as_ptr().cast(), words[0].blob_bytes())
        })
    }

    /// The header and raw words of a cell tagged [`Tag::Float`] or [`Tag::Blob`].
    #[inline]
    pub fn blob_words(&self, cell: Cell) -> &[Cell] {
        self.slice(cell.address(), 1 + self.get(cell.address()).raw_words())
    }

    #[inline]
    pub fn int(&mut self, value: i64) -> Cell {
        Cell::try_int(value).unwrap_or_else(|| self.blob(INTEGER, &IBig::from(value).to_le_bytes()))
    }

    #[inline]
    pub fn float(&mut self, value: f64) -> Cell {
        let address = self.allocate(2);
        self.set(address, Cell::FLOAT_HEADER);
        self.set(address + 1, Cell(value.to_bits()));
        Cell::pointer(Tag::Float, address)
    }

    #[inline]
    pub fn number(&mut self, number: &Number) -> Cell {
        match number {
            Number::Int(value) => self.int(*value),
            Number::Float(value) => self.float(*value),
            Number::Big(value) => self.blob(INTEGER, &value.to_le_bytes()),
            Number::Rational(value) => {
                let numerator = value.numerator().to_le_bytes();
                let length = (numerator.len() as u64).to_le_bytes();
                let denominator = value.denominator().to_le_bytes();
                self.blob(RATIONAL, &[&length[..], &numerator, &denominator].concat())
            }
        }
    }

    pub fn string(&mut self, text: &str) -> Cell {
        match text::index(text).as_slice() {
            [] => self.blob(STRING, text.as_bytes()),
            index => self.blob(STRING, &[text.as_bytes(), index].concat()),
        }
    }

    #[inline(always)]
    pub fn as_float(&self, cell: Cell) -> Option<f64> {
        let cell = self.deref(cell);
        (cell.tag() == Tag::Float).then(|| f64::from_bits(self.get(cell.address() + 1).0))
    }

    #[inline]
    pub fn as_number(&self, cell: Cell) -> Option<Number> {
        let cell = self.deref(cell);
        match cell.tag() {
            Tag::Int => cell.as_int().map(Number::Int),
            Tag::Float => self.as_float(cell).map(Number::Float),
            Tag::Blob => self.as_big_number(cell),
            _ => None,
        }
    }

    fn as_big_number(&self, cell: Cell) -> Option<Number> {
        if let Some(bytes) = self.blob_of(cell, INTEGER) {
            return Some(IBig::from_le_bytes(bytes).into());
        }
        let (length, parts) = self.blob_of(cell, RATIONAL)?.split_first_chunk()?;
        let (numerator, denominator) = parts.split_at(u64::from_le_bytes(*length) as usize);
        Some(
            RBig::from_parts(IBig::from_le_bytes(numerator), UBig::from_le_bytes(denominator))
                .into(),
        )
    }

    #[inline]
    pub fn as_string(&self, cell: Cell) -> Option<&str> {
        self.as_text(cell).map(|indexed| indexed.text)
    }

    /// A string with its index.
    #[inline]
    pub fn as_text(&self, cell: Cell) -> Option<Text<'_>> {
        let (bytes, index) = text::split(self.blob_of(self.deref(cell), STRING)?);
        // SAFETY: string blobs are only made from a `str` and its index.
        Some(Text::new(unsafe { str::from_utf8_unchecked(bytes) }, index))
    }

    /// Whether the term is an integer of any size.
    #[inline]
    pub fn is_integer(&self, cell: Cell) -> bool {
        let cell = self.deref(cell);
        cell.tag() == Tag::Int || self.blob_of(cell, INTEGER).is_some()
    }

    #[inline]
    pub fn is_number(&self, cell: Cell) -> bool {
        let cell = self.deref(cell);
        matches!(cell.tag(), Tag::Int | Tag::Float | Tag::Blob) && self.as_string(cell).is_none()
    }
}
