//! How the characters of a stream are stored as bytes.

use std::borrow::Cow;
use std::io;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    /// A byte a character, as in binary streams and Latin-1.
    Octet,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Encoding::Utf8 => "utf8",
            Encoding::Octet => "octet",
        }
    }

    pub fn from_name(name: &str) -> Option<Encoding> {
        match name {
            "utf8" | "UTF-8" | "utf-8" | "text" | "default" => Some(Encoding::Utf8),
            "octet" | "iso_latin_1" | "ISO-8859-1" | "ascii" => Some(Encoding::Octet),
            _ => None,
        }
    }

    pub(super) fn encode(self, text: &str) -> io::Result<Cow<'_, [u8]>> {
        if self == Encoding::Utf8 || text.is_ascii() {
            return Ok(text.as_bytes().into());
        }
        let bytes: Result<Vec<u8>, _> = text.chars().map(u8::try_from).collect();
        bytes
            .map(Cow::from)
            .map_err(|_| io::Error::other("the stream's encoding lacks this character"))
    }

    /// Moves the whole characters at the front of `bytes` to `text`. Bytes that are no character
    /// are dropped with an error once they are at the front.
    pub(super) fn decode(
        self,
        bytes: &mut Vec<u8>,
        text: &mut String,
        is_last: bool,
    ) -> io::Result<()> {
        if self == Encoding::Octet {
            text.extend(bytes.drain(..).map(char::from));
            return Ok(());
        }
        let valid = match str::from_utf8(bytes) {
            Ok(all) => all,
            Err(error) if error.valid_up_to() == 0 && (is_last || error.error_len().is_some()) => {
                bytes.drain(..error.error_len().unwrap_or(bytes.len()));
                let cause =
                    "the text is not UTF-8; open it with encoding(iso_latin_1) or type(binary)";
                return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
            }
            Err(_) => bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()),
        };
        text.push_str(valid);
        bytes.drain(..valid.len());
        Ok(())
    }
}
