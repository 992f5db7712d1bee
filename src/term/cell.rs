//! The tagged 64-bit word that every term on a heap is made of.

use super::Atom;

/// What the low three bits of a [`Cell`] say about the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Tag {
    /// Points at another cell. An unbound variable points at itself.
    Ref = 0,
    /// Points at a functor followed by its arguments.
    Struct = 1,
    /// Points at a head and a tail.
    List = 2,
    /// A 61-bit integer.
    Int = 3,
    /// Points at a blob header and the float's bits.
    Float = 4,
    Atom = 5,
    /// Points at a blob header and the bytes of a big integer, rational or string.
    Blob = 6,
    /// Not a term: a functor, a blob header or one of the machine's marks.
    Header = 7,
}

impl Tag {
    /// The tag as a member of a set of tags.
    #[inline(always)]
    pub const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// One word of a term. Pointers are byte offsets, so a heap may move as it grows.
///
/// Comparing cells compares words: dereference first, and see `Heap::identical` for terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Cell(pub u64);

const HEADER_MASK: u64 = 0b11_111;
const FUNCTOR: u64 = 0b00_111;
const BLOB_HEADER: u64 = 0b01_111;
const MARK: u64 = 0b10_111;
const FORWARD: u64 = 0b11_111;

impl Cell {
    pub const MAX_INT: i64 = (1 << 60) - 1;
    pub const MIN_INT: i64 = -(1 << 60);
    pub const NIL: Cell = Cell::atom(Atom::NIL);
    pub const TRUE: Cell = Cell::atom(Atom::TRUE);
    /// The content of an unbound attributed variable. Its attributes are in the next cell.
    pub const ATTRIBUTED: Cell = Cell(MARK | 1 << 5);
    /// The low bits of a cell that holds a height of the choice stack, shifted left by 8.
    pub const LEVEL_BITS: u64 = MARK;

    #[inline(always)]
    pub const fn tag(self) -> Tag {
        match self.0 & 7 {
            0 => Tag::Ref,
            1 => Tag::Struct,
            2 => Tag::List,
            3 => Tag::Int,
            4 => Tag::Float,
            5 => Tag::Atom,
            6 => Tag::Blob,
            _ => Tag::Header,
        }
    }

    #[inline(always)]
    pub const fn pointer(tag: Tag, address: usize) -> Cell {
        Cell((address as u64) << 3 | tag as u64)
    }

    /// The index of the cell that this one points at.
    #[inline(always)]
    pub const fn address(self) -> usize {
        (self.0 >> 3) as usize
    }

    /// The same pointer into a block of cells that has moved up by `cells`.
    #[inline(always)]
    pub const fn shifted(self, cells: usize) -> Cell {
        Cell(self.0.wrapping_add((cells as u64) << 3))
    }

    #[inline(always)]
    pub(super) const fn shifted_if_pointer(self, cells: usize) -> Cell {
        // The other tags are the odd ones above 1.
        let is_other = self.0 & (self.0 >> 1 | self.0 >> 2) & 1;
        Cell(self.0.wrapping_add((cells as u64) << 3 & is_other.wrapping_sub(1)))
    }

    /// 1 for a blob header, else 0.
    #[inline(always)]
    pub(super) const fn blob_header_bit(self) -> u64 {
        (self.0 & HEADER_MASK ^ BLOB_HEADER).wrapping_sub(1) >> 63
    }

    #[inline(always)]
    pub const fn is_pointer(self) -> bool {
        0b0101_0111 >> (self.0 & 7) & 1 == 1
    }

    /// An integer known to fit in 61 bits, such as a length. Otherwise use `Heap::int`.
    #[inline(always)]
    pub const fn int(value: i64) -> Cell {
        debug_assert!(Cell::MIN_INT <= value && value <= Cell::MAX_INT);
        Cell((value << 3) as u64 | Tag::Int as u64)
    }

    #[inline(always)]
    pub const fn try_int(value: i64) -> Option<Cell> {
        if value << 3 >> 3 == value { Some(Cell::int(value)) } else { None }
    }

    #[inline(always)]
    pub const fn atom(atom: Atom) -> Cell {
        Cell((atom.0 as u64) << 3 | Tag::Atom as u64)
    }

    #[inline(always)]
    pub const fn as_int(self) -> Option<i64> {
        if matches!(self.tag(), Tag::Int) { Some(self.0 as i64 >> 3) } else { None }
    }

    #[inline(always)]
    pub const fn as_atom(self) -> Option<Atom> {
        if matches!(self.tag(), Tag::Atom) { Some(Atom((self.0 >> 3) as u32)) } else { None }
    }

    /// Whether this dereferenced cell is an unbound variable, attributed or not.
    #[inline(always)]
    pub const fn is_var(self) -> bool {
        matches!(self.tag(), Tag::Ref)
    }

    #[inline(always)]
    pub const fn is_compound(self) -> bool {
        matches!(self.tag(), Tag::Struct | Tag::List)
    }

    #[inline(always)]
    pub const fn is_callable(self) -> bool {
        matches!(self.tag(), Tag::Struct | Tag::List | Tag::Atom)
    }

    #[inline(always)]
    pub const fn is_atomic(self) -> bool {
        !self.is_var() && !self.is_compound()
    }

    #[inline(always)]
    pub const fn as_functor(self) -> Option<Functor> {
        if self.0 & HEADER_MASK == FUNCTOR { Some(Functor(self.0)) } else { None }
    }

    pub(super) const fn blob_header(kind: u8, bytes: usize) -> Cell {
        Cell((bytes as u64) << 8 | (kind as u64) << 5 | BLOB_HEADER)
    }

    pub(super) const fn blob_kind(self) -> u8 {
        (self.0 >> 5) as u8 & 7
    }

    pub(super) const fn blob_bytes(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// How many raw words follow this cell: none unless it is a blob header.
    #[inline(always)]
    pub const fn raw_words(self) -> usize {
        if self.0 & HEADER_MASK == BLOB_HEADER { self.blob_bytes().div_ceil(8) } else { 0 }
    }

    /// A cut barrier: the height of the choice stack, in bytes.
    #[inline(always)]
    pub const fn level(height: usize) -> Cell {
        Cell((height as u64) << 8 | Cell::LEVEL_BITS)
    }

    #[inline(always)]
    pub const fn as_level(self) -> Option<usize> {
        if self.0 & 0xff == Cell::LEVEL_BITS { Some((self.0 >> 8) as usize) } else { None }
    }

    /// Stands in a cell while a copy is under way, and holds the pointer to its copy.
    #[inline(always)]
    pub(super) const fn forward(copy: Cell) -> Cell {
        Cell(copy.0 << 5 | FORWARD)
    }

    #[inline(always)]
    pub(super) const fn as_forward(self) -> Option<Cell> {
        if self.0 & HEADER_MASK == FORWARD { Some(Cell(self.0 >> 5)) } else { None }
    }
}

impl From<Atom> for Cell {
    fn from(atom: Atom) -> Cell {
        Cell::atom(atom)
    }
}

/// A name and an arity, packed as the header cell of a structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Functor(pub(super) u64);

impl Functor {
    pub const MAX_ARITY: usize = (1 << 27) - 1;
    pub const LIST: Functor = Functor::new(Atom::DOT, 2);

    #[inline(always)]
    pub const fn new(name: Atom, arity: usize) -> Functor {
        debug_assert!(arity <= Functor::MAX_ARITY);
        Functor((name.0 as u64) << 32 | (arity as u64) << 5 | FUNCTOR)
    }

    #[inline(always)]
    pub const fn name(self) -> Atom {
        Atom((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub const fn arity(self) -> usize {
        (self.0 as u32 >> 5) as usize
    }

    #[inline(always)]
    pub const fn cell(self) -> Cell {
        Cell(self.0)
    }
}
