//! From bytes to UTF-8.

use std::io::Read;
use std::str::FromStr;

use encoding_rs::UTF_8;
use opwright::{Error, Result};

/// The encoding of a text file. A byte order mark overrules it. The default is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

impl Default for Encoding {
    fn default() -> Self {
        Self(Some(UTF_8))
    }
}

impl Encoding {
    /// For a file whose words need not be text: any bytes pass as they are.
    pub const ANY: Self = Self(None);

    /// UTF-8 is passed through and checked, where a decoder would replace what is invalid.
    fn decoder(self) -> Option<&'static encoding_rs::Encoding> {
        self.0.filter(|&it| it != UTF_8)
    }

    pub(crate) fn decode<R: Read>(self, bytes: R) -> impl Read + use<R> {
        encoding_rs_io::DecodeReaderBytesBuilder::new()
            .encoding(self.decoder())
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes)
    }

    /// Where `decoded` stops being sound text, if it does, and the name of what it should be.
    pub(crate) fn first_fault(self, decoded: &[u8]) -> Option<(usize, &'static str)> {
        let name = self.0?.name();
        // A decoder marks what it could not read with U+FFFD. UTF-16 without a byte order mark is
        // valid UTF-8, but for its zero bytes.
        let faults = [
            self.decoder().and_then(|_| memchr::memmem::find(decoded, "\u{fffd}".as_bytes())),
            memchr::memchr(0, decoded),
            simdutf8::compat::from_utf8(decoded).err().map(|error| error.valid_up_to()),
        ];
        Some((faults.into_iter().flatten().min()?, name))
    }
}

impl FromStr for Encoding {
    type Err = Error;

    /// Takes the labels of the WHATWG Encoding Standard, also as Python and R spell them.
    fn from_str(label: &str) -> Result<Self> {
        let lower = label.to_lowercase().replacen("utf16", "utf-16", 1);
        let words: Vec<_> =
            lower.split(['-', '_', ' ']).filter(|it| !["sig", "bom"].contains(it)).collect();
        let (first, rest) = words.split_at(words.len().min(1));
        let spellings = [
            lower.clone(),
            words.join("-"),
            words.join("_"),
            words.concat(),
            format!("{}-{}", first.concat(), rest.concat()),
            format!("x-{}", words.join("-")),
        ];
        let by_label = |it: &String| encoding_rs::Encoding::for_label_no_replacement(it.as_bytes());
        let code_page = words.concat().trim_start_matches(char::is_alphabetic).parse().ok();
        let by_number = || codepage::to_encoding_no_replacement(code_page?);
        let encoding = spellings.iter().find_map(by_label).or_else(by_number).ok_or_else(|| {
            Error::value(format!("unknown encoding {label:?}: try utf-8, utf-16le, latin1 or gbk"))
        })?;
        Ok(Self(Some(encoding)))
    }
}
