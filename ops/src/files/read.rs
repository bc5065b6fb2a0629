//! Text as people save it: perhaps compressed, perhaps with a byte order mark, with any line ends.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use encoding_rs_io::DecodeReaderBytesBuilder;
use opwright::bstr::{BStr, ByteSlice};
use opwright::process::check_interrupt;
use opwright::{Error, Result, ensure};

/// The path that stands for standard input.
pub const STDIN: &str = "-";

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
const ZSTD_MAGIC: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];

/// The encoding of a text file. The default is UTF-8, or UTF-16 if a byte order mark says so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

impl Encoding {
    /// Where `decoded` stops being sound text, if it does, and what to tell the user.
    pub(crate) fn first_fault(self, decoded: &[u8]) -> Option<(usize, String)> {
        // A decoder marks what it could not read with U+FFFD. UTF-16 without a byte order mark is
        // valid UTF-8, but for its zero bytes.
        let faults = [
            self.0.and_then(|_| memchr::memmem::find(decoded, "\u{fffd}".as_bytes())),
            memchr::memchr(0, decoded),
            simdutf8::compat::from_utf8(decoded).err().map(|error| error.valid_up_to()),
        ];
        let at = faults.into_iter().flatten().min()?;
        let name = self.0.unwrap_or(encoding_rs::UTF_8).name();
        let hint = "name its encoding with --encoding (`encoding=` in Python)";
        Some((at, format!("this is not {name} text; {hint}")))
    }
}

impl FromStr for Encoding {
    type Err = Error;

    /// Takes the labels of the WHATWG Encoding Standard, such as `latin1` or `shift_jis`.
    fn from_str(label: &str) -> Result<Self> {
        let find = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        // Python spells some of them with a hyphen, as in `latin-1`.
        let encoding = find(label).or_else(|| find(&label.replace('-', ""))).ok_or_else(|| {
            Error::value(format!("unknown encoding {label:?}: try utf-8, utf-16le, latin1 or gbk"))
        })?;
        // UTF-8 is passed through and checked, where a decoder would replace what is invalid.
        Ok(Self(Some(encoding).filter(|&it| it != encoding_rs::UTF_8)))
    }
}

/// Opens a file, or standard input for [`STDIN`], and undoes gzip or zstd compression.
pub(crate) fn open_decompressed(path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
    let source: Box<dyn Read + Send> =
        if path == Path::new(STDIN) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut source = BufReader::new(Interruptible(source));
    let start = source.fill_buf()?;
    Ok(if start.starts_with(GZIP_MAGIC) {
        Box::new(BufReader::new(flate2::bufread::MultiGzDecoder::new(source)))
    } else if start.starts_with(ZSTD_MAGIC) {
        Box::new(BufReader::new(zstd::Decoder::with_buffer(source)?))
    } else {
        Box::new(source)
    })
}

/// Lets Ctrl-C stop whatever reads a long file.
struct Interruptible<R>(R);

impl<R: Read> Read for Interruptible<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        check_interrupt().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}

/// The paths in some string attrs, in which the empty string means no file.
pub(crate) fn named<'a>(attrs: impl IntoIterator<Item = &'a BStr>) -> Vec<PathBuf> {
    attrs.into_iter().filter(|it| !it.is_empty()).map(|it| it.to_path_lossy().into()).collect()
}

/// Opens a text file as UTF-8 without a byte order mark. The bytes are not yet validated.
pub fn open(path: &Path, encoding: Encoding) -> Result<impl Read + Send + use<>> {
    let source = open_decompressed(path).map_err(|error| Error::io("read", path, &error))?;
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(decoder
        .encoding(encoding.0)
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source))
}

/// All that [`open`] gives, for files whose words need not be UTF-8.
///
/// Where lines end in CR alone, they come to end in LF.
pub fn read_bytes(path: &Path, encoding: Encoding) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path, encoding)?
        .read_to_end(&mut bytes)
        .map_err(|error| Error::io("read", path, &error))?;
    if !bytes.trim_ascii_end().contains(&b'\n') {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    Ok(bytes)
}

/// The text of a file, or an error with the line that is not UTF-8.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_bytes(path, Encoding::default())?;
    String::from_utf8(bytes).map_err(|error| {
        let line = 1 + count_lines(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        Error::value(format!(
            "{}, line {line}: this is not UTF-8; save it as UTF-8",
            path.display()
        ))
    })
}

pub(crate) fn count_lines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// The lines that are not blank, trimmed, each with its number.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    let line = move |end: usize| text[std::mem::replace(&mut start, end + 1)..end].trim_ascii();
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    (1..).zip(ends.map(line)).filter(|(_, line)| !line.is_empty())
}

/// Lines that may stand above the first row of a table: a title and a header.
pub(crate) const MAX_HEADING_LINES: usize = 8;

/// Of the lines above a table's first sound row, the one that is in truth a broken row.
///
/// That is a line straight under the header, which is a line with as many fields as a row. Each of
/// `heading` is a line's number and its count of fields.
pub(crate) fn broken_row(heading: &[(usize, usize)], row_fields: usize) -> Option<usize> {
    let follows_header = |&[(above, fields), (line, _)]: &[(usize, usize); 2]| {
        fields == row_fields && line == above + 1
    };
    heading
        .array_windows()
        .position(follows_header)
        .map(|header| header + 1)
        .filter(|_| row_fields > 1)
}

/// Finds out before a long job whether its inputs exist, and can each be read once.
pub fn check_readable<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let (piped, files): (Vec<_>, Vec<_>) = paths.into_iter().partition(|it| *it == STDIN);
    ensure!(piped.len() <= 1, "standard input can be only one of the inputs");
    files.into_iter().try_for_each(|path| {
        std::fs::metadata(path).map(drop).map_err(|error| Error::io("read", path, &error))
    })
}

/// What a message calls a file.
pub(crate) fn name(path: &Path) -> String {
    if path == STDIN { "standard input".into() } else { path.display().to_string() }
}

/// The start of a message about a line.
pub(crate) fn at_line(path: &Path, line: usize) -> String {
    format!("{}, line {line}", name(path))
}

/// The start of some text, in quotes, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(60)];
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}

/// ASCII white space. Unlike the standard library's, it includes the vertical tab.
pub(crate) fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}
