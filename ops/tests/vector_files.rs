//! Word vectors as other programs write them.

use std::fs;

use ops::word2vec::{Format, Model};
use opwright::ndarray::array;
use opwright::{Result, Strings};

fn load(name: &str, content: impl AsRef<[u8]>) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), content).unwrap();
    Model::load(&folder.path().join(name))
}

#[test]
fn any_other_name_is_text_and_a_format_overrules_the_name() -> Result<()> {
    for name in ["graph.emb", "vectors", "glove.6B.50d"] {
        assert_eq!(load(name, "1 2\na 1 2\n")?.vectors(), array![[1.0, 2.0]]);
    }
    let model = Model::new(Strings::from_iter(["a", "b"]), array![[0.1, 0.2], [3.0, 4.0]].into())?;
    let folder = tempfile::tempdir().unwrap();
    for format in [Format::Text, Format::Binary, Format::Checkpoint] {
        for path in ["m.bin", "m.emb.xz"].map(|it| folder.path().join(it)) {
            model.save_as(&path, format)?;
            assert_eq!(Model::load_as(&path, format)?.vectors(), model.vectors());
        }
    }
    let path = folder.path().join("m.w2v");
    model.save_as(&path, Format::Binary)?;
    assert!(Model::load(&path).unwrap_err().to_string().contains("--format"));
    let path = folder.path().join("m.bin.gz");
    model.save(&path)?;
    assert!(
        fs::read(&path).unwrap().starts_with(b"\x1f\x8b")
            && Model::load(&path)?.vectors() == model.vectors()
    );
    Ok(())
}

#[test]
fn the_last_fields_are_the_numbers_and_the_rest_is_the_word() -> Result<()> {
    let words = [". . .", "", "7", "route 66", "a\u{a0}b", "x"];
    for turn in [0, 1, 2] {
        let words = [&words[turn..], &words[..turn]].concat();
        let rows: String = words.iter().map(|word| format!("{word} 0.5 -1e-2 3 \n")).collect();
        for content in [format!("6 3\n{rows}"), rows] {
            let model = load("m.txt", &content)?;
            assert_eq!(model.words(), &words.iter().collect(), "{content}");
            assert!(model.vectors().rows().into_iter().all(|row| row == array![0.5, -0.01, 3.0]));
        }
    }
    for (content, message) in [
        ("3 1\na 1 2\nb 3 4\nc 5 6\n", "line 2: expected a word and 1 numbers, found more"),
        ("a 1\nb 3 4\nc 5 6\n", "line 2: expected a word and 1 numbers, found more"),
        ("a 1 2\n7 3\n", "line 2: expected a word and 2 numbers, found 1"),
    ] {
        assert!(load("m.txt", content).unwrap_err().to_string().contains(message), "{content}");
    }
    Ok(())
}

#[test]
fn a_word_that_is_listed_twice_keeps_its_first_vector() -> Result<()> {
    let binary = b"3 1\na \0\0\x80\x3fa \0\0\0\x40b \0\0\x40\x40";
    for model in [load("m.txt", "3 1\na 1\na 2\nb 3\n")?, load("m.bin", binary)?] {
        assert!(model.words().iter().eq(["a", "b"]) && model.vectors() == array![[1.0], [3.0]]);
        assert_eq!(model.nearest("a", 9)?, [("b".into(), 1.0)]);
    }
    Ok(())
}

#[test]
fn a_mark_is_dropped_from_joined_files_and_kept_in_a_saved_word() -> Result<()> {
    assert!(load("m.txt", "\u{feff}a 1\n\u{feff}b 2\n")?.words().iter().eq(["a", "b"]));
    assert!(load("m.txt", "2 1\na 1\n\u{feff}a 2\n")?.words().iter().eq(["a", "\u{feff}a"]));
    Ok(())
}

#[test]
fn a_fasttext_model_is_told_from_vectors() {
    for (name, due) in
        [("m.bin", "binary format"), ("m.vec", "text format"), ("m.safetensors", "checkpoint")]
    {
        let error = load(name, b"\xba\x16\x4f\x2f\x0c\0\0\0\x64\0\0\0").unwrap_err().to_string();
        assert!(
            error.contains("is a fastText model, but should be") && error.contains(due),
            "{error}"
        );
    }
}
