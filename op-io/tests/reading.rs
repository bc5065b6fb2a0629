//! Bytes to text, as people save it.

use std::io::{Read, Write};
use std::path::Path;

use op_io::{Blocks, Encoding, read_text};
use opwright::Result;

fn read_with(content: impl AsRef<[u8]>, set: fn(Blocks) -> Blocks, label: &str) -> Result<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    read_text(set(Blocks::open(file.path(), label.parse()?)?))
}

fn read(content: impl AsRef<[u8]>) -> Result<String> {
    read_with(content, |blocks| blocks, "utf-8")
}

fn compressed(ending: &str, text: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("file.{ending}"));
    op_io::replace(&path, |file| file.write_all(text.as_bytes())).unwrap();
    std::fs::read(path).unwrap()
}

#[test]
fn each_compression_is_written_by_name_and_read_by_content() -> Result<()> {
    let text = "some wörds\n".repeat(9000);
    let magics: [&[u8]; 4] = [b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"BZh", b"\xfd7zXZ"];
    for (ending, magic) in ["gz", "ZST", "bz2", "xz"].into_iter().zip(magics) {
        let bytes = compressed(ending, &text);
        assert!(bytes.starts_with(magic) && bytes.len() < text.len() / 20, "{ending}");
        assert!(read(&bytes)? == text, "{ending}");
        assert!(read([&bytes[..], &bytes].concat())? == text.repeat(2), "{ending}");
        assert_eq!(read(compressed(ending, ""))?, "");
        let error = read(&bytes[..bytes.len() - 9]).unwrap_err().to_string();
        assert!(error.starts_with("cannot read"), "{ending}: {error}");
    }
    assert_eq!(op_io::extension(Path::new("a.b/Vectors.BIN.gz")), "bin");
    assert!(compressed("gz-00001-of-00004", &text).starts_with(magics[0]));
    Ok(())
}

#[test]
fn zstd_may_have_its_longest_window() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(31).unwrap();
    encoder.write_all(b"a b\n").unwrap();
    encoder.flush().unwrap();
    assert_eq!(read(encoder.finish().unwrap()).unwrap(), "a b\n");
}

#[test]
fn compression_is_found_in_a_pipe_that_gives_a_byte_at_a_time() {
    struct Slow(std::vec::IntoIter<u8>);
    impl Read for Slow {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.next().as_slice().read(buffer)
        }
    }
    for bytes in [compressed("xz", "BZ"), b"BZ".to_vec()] {
        let source = op_io::decompressed(Slow(bytes.into_iter())).unwrap();
        assert_eq!(std::io::read_to_string(source).unwrap(), "BZ");
    }
}

#[test]
fn encodings_go_by_pythons_and_rs_names_too() {
    for (labels, bytes, text) in [
        (&["utf-8-sig", "utf_8_sig", "UTF-8-BOM", "utf8"][..], &b"\xef\xbb\xbf\xc3\xa9"[..], "é"),
        (&["cp932", "shift-jis", "shift_jis", "ms932", "sjis"], b"\x93\xfa", "日"),
        (&["euc_kr", "cp949"], b"\xc7\xd1", "한"),
        (&["cp936", "gb2312"], b"\xd6\xd0", "中"),
        (&["latin_1", "cp1252", "iso8859_15", "iso_8859_1"], b"\xe9", "é"),
        (&["mac_roman"], b"\x8e", "é"),
        (&["utf_16_le", "utf-16-le", "utf16", "utf_16"], b"\xe9\0", "é"),
        (&["utf-16-be"], b"\0\xe9", "é"),
    ] {
        for label in labels {
            assert_eq!(read_with(bytes, |it| it, label), Ok(format!("{text}\n")), "{label}");
        }
    }
    for label in ["", "-", "morse", "utf-32", "cp437"] {
        assert!(label.parse::<Encoding>().is_err(), "{label}");
    }
}

#[test]
fn the_marks_of_joined_files_change_nothing() -> Result<()> {
    let joined = "\u{feff}a b\r\n\u{feff}c\u{feff}d ｅ\r\n";
    assert_eq!(read(joined)?, "a b\nc\u{feff}d ｅ\n");
    assert_eq!(read_with(joined, Blocks::cut_between_words, "utf-8")?.trim_end(), "a b\ncd ｅ");
    assert_eq!(
        read_with("\u{feff}a\n\u{feff}\n", Blocks::keeping_marks, "utf-8")?,
        "a\n\u{feff}\n"
    );
    let utf16: Vec<u8> = "\u{feff}a\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf16.repeat(2))?, "a\na\n");
    Ok(())
}

#[test]
fn a_cr_means_the_same_however_blocks_are_cut() -> Result<()> {
    let crlf = "ab\r\n".repeat(600_000);
    for (content, text) in [
        ("a\rb\nc\r\n", "a b\nc"),
        ("a\rb\n", "a b"),
        ("a\rb\rc", "a\nb\nc"),
        ("a\rb\rc\n", "a\nb\nc"),
        ("a\rb\rc\r\n", "a\nb\nc"),
        (&format!("x{crlf}"), &format!("x{}", crlf.replace('\r', ""))),
        (
            &format!("{}{crlf}", "a\r".repeat(1 << 20)),
            &("a\n".repeat(1 << 20) + &crlf.replace('\r', "")),
        ),
    ] {
        for set in [|blocks| blocks, Blocks::cut_between_words] {
            assert!(read_with(content, set, "utf-8")?.trim_end() == text.trim_end(), "{text:.9?}");
        }
    }
    Ok(())
}

#[test]
fn another_format_is_named_without_advice_on_encodings() {
    for (content, found) in [
        (&b"\xba\x16\x4f\x2f\x0c\0\0\0"[..], "a fastText model"),
        (b"\n\x0e\n\x05<unk>\x15\0\0\0\0\x18\x02", "a sentencepiece model"),
        (b"\x08\x01\x12\xa4\x01\n", "a SavedModel"),
        (b"PK\x03\x04\x14\0", "a zip archive or a workbook"),
        (b"\x80\x04\x95\0", "a pickle"),
    ] {
        let error = read(content).unwrap_err().to_string();
        assert!(error.contains(found) && error.ends_with("but should be text"), "{error}");
    }
    let error = read_with(b"a\n\xff\n", |it| it.expecting("a list"), "utf-8").unwrap_err();
    assert!(error.to_string().ends_with("line 2: this is not UTF-8 text; it should be a list"));
}
