//! What a user may say about how a table is written.

use std::str::FromStr;

use opwright::{Error, Result};

/// How a table is written. Whatever is not given is settled from the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct Dialect {
    /// What stands between cells: a character, `tab` or `space`
    #[cfg_attr(feature = "clap", arg(long, value_name = "MARK"))]
    pub separator: Option<Separator>,
    /// Whether a row of names stands above the data
    #[cfg_attr(feature = "clap", arg(long, value_name = "yes|no", hide_possible_values = true))]
    #[cfg_attr(feature = "clap", arg(value_parser = clap::builder::BoolishValueParser::new()))]
    pub header: Option<bool>,
    /// The decimal mark: `.` or `,`
    #[cfg_attr(feature = "clap", arg(long, value_name = "MARK"))]
    pub decimal: Option<Decimal>,
}

impl Dialect {
    /// Reads the two marks as a user types them. An empty one is not given.
    pub fn new(separator: &str, header: Option<bool>, decimal: &str) -> Result<Self> {
        Ok(Self {
            separator: (!separator.is_empty()).then(|| separator.parse()).transpose()?,
            header,
            decimal: (!decimal.is_empty()).then(|| decimal.parse()).transpose()?,
        })
    }
}

/// What stands between the cells of a row. A space stands for any run of spaces and tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Separator(pub(super) u8);

impl FromStr for Separator {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.as_bytes() {
            b"tab" | b"\\t" | b"\t" => Ok(Self(b'\t')),
            b"space" | b" " => Ok(Self(b' ')),
            &[mark] if mark.is_ascii_punctuation() && mark != b'"' => Ok(Self(mark)),
            _ => Err(Error::value(format!(
                "a separator is one mark, such as `;`, or `tab` or `space`, but not {text:?}"
            ))),
        }
    }
}

/// What stands before the fraction of a number. The other of the two may set off thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "." => Ok(Self::Point),
            "," => Ok(Self::Comma),
            _ => Err(Error::value(format!("a decimal mark is `.` or `,`, but not {text:?}"))),
        }
    }
}
