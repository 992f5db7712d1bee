//! Any `Serialize` value as a term.

use dashu_int::IBig;
use serde::ser::{self, Serialize};

use super::{nested, snake_case};
use crate::engine::{Error, Result};
use crate::term::Term;

impl ser::Error for Error {
    fn custom<T: std::fmt::Display>(message: T) -> Error {
        Error::new(message)
    }
}

pub fn option(value: Option<Term>) -> Term {
    value.map_or_else(|| Term::atom("none"), |value| Term::compound("some", [value]))
}

#[derive(Clone, Copy, Default)]
pub struct Writer {
    depth: usize,
}

/// A term whose parts are still being written.
pub struct Parts {
    inner: Writer,
    shape: Shape,
    parts: Vec<Term>,
}

enum Shape {
    List,
    /// `A-B-C`.
    Tuple,
    Compound(&'static str),
}

impl Writer {
    fn inner(self) -> Result<Writer> {
        Ok(Writer { depth: nested(self.depth)? })
    }

    fn open(self, shape: Shape) -> Result<Parts> {
        Ok(Parts { inner: self.inner()?, shape, parts: Vec::new() })
    }
}

impl Parts {
    fn push(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.parts.push(value.serialize(self.inner)?);
        Ok(())
    }

    fn close(self) -> Result<Term> {
        Ok(match self.shape {
            Shape::List => Term::list(self.parts),
            Shape::Tuple => (self.parts.into_iter())
                .reduce(|left, right| Term::compound("-", [left, right]))
                .unwrap_or_else(|| Term::list([])),
            Shape::Compound(name) => Term::compound(snake_case(name), self.parts),
        })
    }
}

macro_rules! scalars {
    ($($($method:ident($type:ty)),* => $make:expr;)*) => {$($(
        fn $method(self, value: $type) -> Result<Term> {
            Ok($make(value.into()))
        }
    )*)*};
}

impl ser::Serializer for Writer {
    type Ok = Term;
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    scalars! {
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64),
        serialize_u8(u8), serialize_u16(u16), serialize_u32(u32) => Term::int;
        serialize_u64(u64), serialize_i128(i128), serialize_u128(u128)
            => |value: IBig| Term::Number(value.into());
        serialize_f32(f32), serialize_f64(f64) => Term::float;
        serialize_char(char) => |text: String| Term::atom(text);
        serialize_str(&str) => Term::Atom;
    }

    fn serialize_bool(self, value: bool) -> Result<Term> {
        Ok(Term::atom(if value { "true" } else { "false" }))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Term> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<Term> {
        Ok(option(None))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Term> {
        Ok(option(Some(value.serialize(self.inner()?)?)))
    }

    fn serialize_unit(self) -> Result<Term> {
        Ok(Term::list([]))
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result<Term> {
        Ok(Term::atom(snake_case(name)))
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &'static str) -> Result<Term> {
        self.serialize_unit_struct(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<Term> {
        value.serialize(self.inner()?)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Term> {
        Ok(Term::compound(snake_case(variant), [value.serialize(self.inner()?)?]))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts> {
        self.open(Shape::List)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts> {
        self.open(Shape::List)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts> {
        self.open(Shape::Tuple)
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Result<Parts> {
        self.open(Shape::Compound(name))
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Parts> {
        self.open(Shape::Compound(name))
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Parts> {
        self.open(Shape::Compound(name))
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Parts> {
        self.open(Shape::Compound(name))
    }
}

macro_rules! collectors {
    ($($trait:ident::$method:ident($($key:ty)?)),*) => {$(
        impl ser::$trait for Parts {
            type Ok = Term;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result<()> {
                self.push(value)
            }

            // Fields are known by their place, so a skipped one must still take its own.
            $(fn skip_field(&mut self, _: $key) -> Result<()> {
                self.push(&None::<()>)
            })?

            fn end(self) -> Result<Term> {
                self.close()
            }
        }
    )*};
}

collectors!(
    SerializeSeq::serialize_element(),
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(&'static str),
    SerializeStructVariant::serialize_field(&'static str)
);

impl ser::SerializeMap for Parts {
    type Ok = Term;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.push(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.push(value)?;
        let entry = self.parts.split_off(self.parts.len().saturating_sub(2));
        self.parts.push(Term::compound("-", entry));
        Ok(())
    }

    fn end(self) -> Result<Term> {
        self.close()
    }
}
