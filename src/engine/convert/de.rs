//! Any `Deserialize` value from a term.

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::{nested, snake_case};
use crate::engine::{Error, Result};
use crate::term::{Number, Term};

impl de::Error for Error {
    fn custom<T: std::fmt::Display>(message: T) -> Error {
        Error::new(message)
    }
}

pub fn items(list: &Term) -> Result<Vec<&Term>> {
    list.as_list().ok_or_else(|| Error::wrong_type("list", list))
}

pub fn pair(term: &Term) -> Result<(&Term, &Term)> {
    match term.parts() {
        Some(("-" | "=" | ",", [key, value])) => Ok((key, value)),
        _ => Err(Error::wrong_type("pair", term)),
    }
}

pub fn option(term: &Term) -> Option<&Term> {
    match (term, term.parts()) {
        (Term::Var(_), _) | (_, Some(("none", []))) => None,
        (_, Some(("some", [value]))) => Some(value),
        _ => Some(term),
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'t> {
    term: &'t Term,
    depth: usize,
}

impl<'t> Reader<'t> {
    pub fn new(term: &'t Term) -> Reader<'t> {
        Reader { term, depth: 0 }
    }

    fn inner(self, term: &'t Term) -> Result<Reader<'t>> {
        Ok(Reader { term, depth: nested(self.depth)? })
    }

    fn mismatch<T>(self, expected: &str) -> Result<T> {
        Err(Error::wrong_type(expected, self.term))
    }

    fn sequence<'de, V: Visitor<'de>>(
        self,
        terms: impl IntoIterator<Item = &'t Term>,
        visitor: V,
    ) -> Result<V::Value> {
        let depth = nested(self.depth)?;
        let readers = terms.into_iter().map(|term| Reader { term, depth });
        SeqDeserializer::new(readers).deserialize_any(visitor)
    }

    fn is_named(self, name: &str) -> bool {
        self.term.name().is_some_and(|own| own == name || own == snake_case(name))
    }

    /// The arguments, which must number `arity`.
    fn fields(self, arity: usize) -> Result<&'t [Term]> {
        if self.term.args().len() != arity {
            return self.mismatch(&format!("{}/{arity}", self.term.name().unwrap_or_default()));
        }
        Ok(self.term.args())
    }
}

impl<'de> IntoDeserializer<'de, Error> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident $type:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            let value = match self.term {
                Term::Number(Number::Int(value)) => $type::try_from(*value).ok(),
                Term::Number(Number::Big(value)) => $type::try_from(&**value).ok(),
                _ => return self.mismatch("integer"),
            };
            value.map_or_else(|| self.mismatch(stringify!($type)), |value| visitor.$visit(value))
        }
    )*};
}

macro_rules! same_as {
    ($($method:ident => $other:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.$other(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Error;

    integers!(
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128
    );
    same_as!(
        deserialize_f32 => deserialize_f64, deserialize_char => deserialize_str,
        deserialize_string => deserialize_str, deserialize_identifier => deserialize_str,
        deserialize_bytes => deserialize_seq, deserialize_byte_buf => deserialize_seq
    );

    /// For types that take any shape. A compound is a map from its name to its arguments.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.term {
            Term::Var(_) => visitor.visit_unit(),
            Term::Number(Number::Int(value)) => visitor.visit_i64(*value),
            Term::Number(Number::Big(value)) => match u64::try_from(&**value) {
                Ok(value) => visitor.visit_u64(value),
                Err(_) => self.deserialize_i128(visitor),
            },
            Term::Number(_) => self.deserialize_f64(visitor),
            term if let Some(items) = term.as_list() => self.sequence(items, visitor),
            Term::Atom(name) if matches!(&**name, "true" | "false") => {
                self.deserialize_bool(visitor)
            }
            Term::Atom(_) | Term::String(_) => self.deserialize_str(visitor),
            Term::Compound(compound) => {
                let args = Term::list(compound.args().iter().cloned());
                let entry = (&**compound.name(), self.inner(&args)?);
                MapDeserializer::new([entry].into_iter()).deserialize_any(visitor)
            }
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.term.as_atom() {
            Some(name @ ("true" | "false")) => visitor.visit_bool(name == "true"),
            _ => self.mismatch("bool"),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.term {
            Term::Number(number) => visitor.visit_f64(number.to_f64()),
            _ => self.mismatch("number"),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.term {
            Term::Atom(text) | Term::String(text) => visitor.visit_str(text),
            _ => self.mismatch("text"),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match option(self.term) {
            Some(value) => visitor.visit_some(self.inner(value)?),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_unit_struct("[]", visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value> {
        if self.is_named(name) && self.term.args().is_empty() {
            visitor.visit_unit()
        } else {
            self.mismatch(&snake_case(name))
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.inner(self.term)?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.sequence(items(self.term)?, visitor)
    }

    /// From `A-B-C`, `(A, B, C)` or a list.
    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let (mut parts, mut rest) = (Vec::new(), self.term);
        while let Some(("-" | "=", [front, last])) =
            rest.parts().filter(|_| parts.len() + 1 < length)
        {
            parts.push(last);
            rest = front;
        }
        parts.push(rest);
        parts.reverse();
        let mut readings =
            [Some(parts), Some(self.term.conjuncts()), self.term.as_list()].into_iter();
        match readings.find_map(|parts| parts.filter(|parts| parts.len() == length)) {
            Some(parts) => self.sequence(parts, visitor),
            None => self.mismatch(&format!("tuple of {length}")),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &str,
        arity: usize,
        visitor: V,
    ) -> Result<V::Value> {
        if !self.is_named(name) {
            return self.mismatch(&format!("{}/{arity}", snake_case(name)));
        }
        self.sequence(self.fields(arity)?, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let entries = items(self.term)?.into_iter().map(|entry| {
            let (key, value) = pair(entry)?;
            Ok((self.inner(key)?, self.inner(value)?))
        });
        MapDeserializer::new(entries.collect::<Result<Vec<_>>>()?.into_iter())
            .deserialize_any(visitor)
    }

    /// From a compound, or a list of `Field-Value`.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.term.parts() {
            Some((".", [_, _]) | ("[]", [])) => self.deserialize_map(visitor),
            // `fields` counts aliases too, so the visitor is the one to check the arity.
            _ if self.is_named(name) => self.sequence(self.term.args(), visitor),
            _ => self.deserialize_tuple_struct(name, fields.len(), visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match variants.iter().find(|variant| self.is_named(variant)) {
            Some(name) => visitor.visit_enum(Variant { name, reader: self }),
            None => self.mismatch(&snake_case(name)),
        }
    }
}

struct Variant<'t> {
    name: &'static str,
    reader: Reader<'t>,
}

impl<'de, 't> de::EnumAccess<'de> for Variant<'t> {
    type Error = Error;
    type Variant = Reader<'t>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Reader<'t>)> {
        let name = IntoDeserializer::<Error>::into_deserializer(self.name);
        Ok((seed.deserialize(name)?, self.reader))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        self.fields(0).map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.inner(&self.fields(1)?[0])?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, arity: usize, visitor: V) -> Result<V::Value> {
        self.sequence(self.fields(arity)?, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        self.sequence(self.term.args(), visitor)
    }
}
