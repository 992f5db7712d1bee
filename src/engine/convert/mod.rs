//! Between Rust values and terms.

mod de;
mod ser;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, Result};
use crate::term::{Number, Term};

/// A value that can be given to Prolog.
///
/// Text becomes an atom, a `Vec` a list, a pair `Key-Value`, and an `Option` `none` or `some(X)`.
/// For your own types, see [`Serde`].
pub trait IntoTerm {
    /// Converts the value.
    fn into_term(self) -> Result<Term>;
}

/// A value that can be read from a term. It undoes [`IntoTerm`].
///
/// Text may also come from a string, a float from any number, and `None` from a variable.
pub trait FromTerm: Sized {
    /// Converts the term, or says what it should have been with [`Error::wrong_type`].
    fn from_term(term: &Term) -> Result<Self>;
}

/// Converts any type through its serde implementation.
///
/// A struct or enum variant is a compound with its name in snake case and its fields in order.
/// A map is a list of `Key-Value`.
///
/// ```
/// use hornbook::{IntoTerm, Serde};
///
/// #[derive(serde::Serialize)]
/// struct LineItem { part: &'static str, count: u32 }
///
/// let term = Serde(LineItem { part: "bolt", count: 4 }).into_term()?;
/// assert_eq!(term.to_string(), "line_item(bolt,4)");
/// # Ok::<(), hornbook::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Serde<T>(pub T);

/// The arguments of a goal: a tuple of values, or a single value.
pub trait IntoArgs {
    /// How many arguments there are.
    const ARITY: usize;
    /// Converts each argument.
    fn into_args(self) -> Result<Vec<Term>>;
}

/// Values read from the arguments of a goal: a tuple, or a single value.
pub trait FromArgs: Sized {
    /// How many arguments there are.
    const ARITY: usize;
    /// Converts exactly [`Self::ARITY`] arguments.
    fn from_args(args: &[Term]) -> Result<Self>;
}

impl<T: Serialize> IntoTerm for Serde<T> {
    fn into_term(self) -> Result<Term> {
        self.0.serialize(ser::Writer::default())
    }
}

impl<T: DeserializeOwned> FromTerm for Serde<T> {
    fn from_term(term: &Term) -> Result<Self> {
        T::deserialize(de::Reader::new(term)).map(Serde)
    }
}

/// Reads named terms as the fields of a struct or the entries of a map.
pub(super) fn from_bindings<'t, T: DeserializeOwned>(
    bindings: impl Iterator<Item = (String, &'t Term)>,
) -> Result<T> {
    let entries = bindings.map(|(name, value)| (name, de::Reader::new(value)));
    T::deserialize(serde::de::value::MapDeserializer::new(entries))
}

impl IntoTerm for Term {
    fn into_term(self) -> Result<Term> {
        Ok(self)
    }
}

impl IntoTerm for &Term {
    fn into_term(self) -> Result<Term> {
        Ok(self.clone())
    }
}

impl FromTerm for Term {
    fn from_term(term: &Term) -> Result<Term> {
        Ok(term.clone())
    }
}

impl IntoTerm for Number {
    fn into_term(self) -> Result<Term> {
        Ok(Term::Number(self))
    }
}

impl FromTerm for Number {
    fn from_term(term: &Term) -> Result<Number> {
        match term {
            Term::Number(number) => Ok(number.clone()),
            _ => Err(Error::wrong_type("number", term)),
        }
    }
}

impl<T: IntoTerm> IntoTerm for Vec<T> {
    fn into_term(self) -> Result<Term> {
        Ok(Term::list(self.into_iter().map(T::into_term).collect::<Result<Vec<_>>>()?))
    }
}

impl<T: IntoTerm, const N: usize> IntoTerm for [T; N] {
    fn into_term(self) -> Result<Term> {
        Vec::from(self).into_term()
    }
}

impl<T: IntoTerm + Clone> IntoTerm for &[T] {
    fn into_term(self) -> Result<Term> {
        self.to_vec().into_term()
    }
}

impl<T: FromTerm> FromTerm for Vec<T> {
    fn from_term(term: &Term) -> Result<Vec<T>> {
        de::items(term)?.into_iter().map(T::from_term).collect()
    }
}

impl<T: IntoTerm> IntoTerm for Option<T> {
    fn into_term(self) -> Result<Term> {
        Ok(ser::option(self.map(T::into_term).transpose()?))
    }
}

impl<T: FromTerm> FromTerm for Option<T> {
    fn from_term(term: &Term) -> Result<Option<T>> {
        de::option(term).map(T::from_term).transpose()
    }
}

impl<K: IntoTerm, V: IntoTerm> IntoTerm for (K, V) {
    fn into_term(self) -> Result<Term> {
        Ok(Term::compound("-", [self.0.into_term()?, self.1.into_term()?]))
    }
}

impl<K: FromTerm, V: FromTerm> FromTerm for (K, V) {
    fn from_term(term: &Term) -> Result<(K, V)> {
        let (key, value) = de::pair(term)?;
        Ok((K::from_term(key)?, V::from_term(value)?))
    }
}

// A blanket implementation for single values would overlap with that for pairs.
macro_rules! single_into_args {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<$($generics)*> IntoArgs for $type {
            const ARITY: usize = 1;
            fn into_args(self) -> Result<Vec<Term>> {
                (self,).into_args()
            }
        }
    )*};
}

macro_rules! single_args {
    ($([$($parameter:ident: $into:ident $from:ident)?] $type:ty),*) => {$(
        single_into_args!([$($parameter: $into)?] $type);
        impl<$($parameter: $from)?> FromArgs for $type {
            const ARITY: usize = 1;
            fn from_args(args: &[Term]) -> Result<Self> {
                <(Self,)>::from_args(args).map(|(value,)| value)
            }
        }
    )*};
}

macro_rules! through_serde {
    ($($type:ty),*; $($borrowed:ty),*) => {
        through_serde!(@into $($type,)* $($borrowed),*);
        single_args!($([] $type),*);
        single_into_args!($([] $borrowed),*);
        $(impl FromTerm for $type {
            fn from_term(term: &Term) -> Result<Self> {
                Serde::from_term(term).map(|Serde(value)| value)
            }
        })*
    };
    (@into $($type:ty),*) => {$(
        impl IntoTerm for $type {
            fn into_term(self) -> Result<Term> {
                Serde(self).into_term()
            }
        }
    )*};
}

through_serde!(
    bool, char, String, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize;
    &str, &String
);
single_args!(
    [] Term, [] Number, [T: IntoTerm FromTerm] Vec<T>, [T: IntoTerm FromTerm] Option<T>,
    [T: Serialize DeserializeOwned] Serde<T>
);
single_into_args!([] & Term);

macro_rules! tuple_args {
    ($($arity:literal ($($value:ident: $type:ident),*))*) => {$(
        impl<$($type: IntoTerm),*> IntoArgs for ($($type,)*) {
            const ARITY: usize = $arity;
            fn into_args(self) -> Result<Vec<Term>> {
                let ($($value,)*) = self;
                Ok(vec![$($value.into_term()?),*])
            }
        }

        impl<$($type: FromTerm),*> FromArgs for ($($type,)*) {
            const ARITY: usize = $arity;
            fn from_args(args: &[Term]) -> Result<Self> {
                let [$($value),*] = args else {
                    return Err(Error::new(concat!("expected ", $arity, " arguments")));
                };
                Ok(($($type::from_term($value)?,)*))
            }
        }
    )*};
}

tuple_args! {
    0 ()
    1 (a: A)
    2 (a: A, b: B)
    3 (a: A, b: B, c: C)
    4 (a: A, b: B, c: C, d: D)
    5 (a: A, b: B, c: C, d: D, e: E)
    6 (a: A, b: B, c: C, d: D, e: E, f: F)
    7 (a: A, b: B, c: C, d: D, e: E, f: F, g: G)
    8 (a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H)
}

/// serde recurses on the Rust stack, so nesting is capped. Lists may be any length.
const MAX_NESTING: usize = 256;

fn nested(depth: usize) -> Result<usize> {
    if depth == MAX_NESTING {
        return Err(Error::new(format!("a value is nested more than {MAX_NESTING} deep")));
    }
    Ok(depth + 1)
}

/// The Prolog spelling of a Rust type's or a Prolog variable's name: `HTTPGet` is `http_get`.
pub(super) fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut spelled = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let starts_word = letter.is_uppercase()
            && letters[..index].last().is_some_and(|before| {
                before.is_lowercase()
                    || before.is_alphanumeric()
                        && letters.get(index + 1).is_some_and(|after| after.is_lowercase())
            });
        spelled.extend(starts_word.then_some('_'));
        spelled.extend(letter.to_lowercase());
    }
    spelled
}
