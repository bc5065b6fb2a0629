//! `opwright word2vec`, as a user runs it.

mod common;

use std::fs::{self, File};

use common::Folder;

fn folder() -> Folder {
    let corpus = "the cat sees the dog\nthe dog hears a cat\nun café crème\n".repeat(200);
    Folder::new().with("corpus.txt", corpus)
}

#[test]
fn a_model_is_trained_queried_and_scored() {
    let folder = folder().with("questions.txt", ": pets\ncat dog sees hears\ncat dog up down\n");
    let log = folder.ok("word2vec train corpus.txt -o model.bin --epochs 2 --eval questions.txt");
    assert!(
        log.starts_with("epoch 1: 2600 words, mean loss 0.") && log.contains("\nepoch 2: "),
        "{log}"
    );
    assert!(
        log.ends_with(&folder.ok("word2vec eval model.bin questions.txt"))
            && log.contains("of 1, 1 skipped)")
    );
    assert_eq!(folder.ok("word2vec nearest model.bin café -n 3").lines().count(), 3);
    assert_eq!(folder.ok("word2vec analogy model.bin cat dog sees").lines().count(), 6);
    assert!(
        folder
            .err("word2vec nearest model.bin mouse")
            .contains("\"mouse\" is not in the vocabulary")
    );
}

#[test]
fn files_stdin_encodings_and_tensorflows_flags_all_give_one_model() {
    let folder = folder();
    let text = fs::read_to_string(folder.path("corpus.txt")).unwrap();
    let (first, second) = text.split_at(text.len() / 2);
    let folder = folder.with("first.txt", first.trim_end()).with("second.txt", second);
    let folder = folder.with("latin.txt", text.chars().map(|c| c as u8).collect::<Vec<_>>());
    let model = |args: &str| {
        let stdin = File::open(folder.path("corpus.txt")).unwrap();
        assert!(
            folder
                .command(&format!("word2vec train {args}"))
                .stdin(stdin)
                .output()
                .unwrap()
                .status
                .success(),
            "{args}"
        );
        fs::read_to_string(folder.path("m.txt")).unwrap()
    };
    let flags = "-o m.txt --dim 8 --window 2 --negative 3 --epochs 1 --threads 1";
    let due = model(&format!("corpus.txt {flags}"));
    for corpus in ["first.txt second.txt", "-", "latin.txt --encoding latin-1"] {
        assert_eq!(model(&format!("{corpus} {flags}")), due, "{corpus}");
    }
    let theirs = "--train_data=corpus.txt --save_path=m.txt --embedding_size=8 --window_size=2 --num_neg_samples=3 \
                  --epochs_to_train=1 --concurrent_steps=1 --min_count=5 --learning_rate=0.025";
    assert_eq!(model(theirs), due);
    assert_ne!(model(&format!("corpus.txt {flags} --seed 2")), due);
    assert!(
        folder
            .err(&format!("word2vec train latin.txt {flags}"))
            .contains("latin.txt, line 3: this is not UTF-8")
    );
    assert!(
        folder
            .err(&format!("word2vec train latin.txt {flags} --encoding shift_jis"))
            .contains("not Shift_JIS")
    );
}

#[test]
fn a_failed_run_keeps_the_earlier_output() {
    let folder = folder().with("model.bin", "earlier");
    for (args, words) in [
        ("corpus.txt -o model.bin --learning-rate 1e6 --subsample 0", "diverged"),
        ("corpus.txt -o model.bin --min-count 9999", "the vocabulary is empty"),
        ("corpus.txt missing.txt -o model.bin", "cannot read missing.txt"),
        ("corpus.txt -o model.bin --resume model.bin", "does not start with"),
        ("corpus.txt -o nowhere/model.bin", "cannot write nowhere/model.bin"),
        ("corpus.txt -o model", "must end in"),
        ("corpus.txt -o corpus.txt", "is one of the inputs"),
    ] {
        assert!(folder.err(&format!("word2vec train {args}")).contains(words), "{args}");
    }
    assert_eq!(fs::read(folder.path("model.bin")).unwrap(), b"earlier");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_full_disk_keeps_the_earlier_output() {
    let folder = folder().with("model.bin", "earlier");
    // A limit on file size fails a write just as a full disk does, once its signal is ignored.
    let script = "trap '' XFSZ; ulimit -f 1; \"$0\" word2vec train corpus.txt -o model.bin";
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", script, env!("CARGO_BIN_EXE_opwright")])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("cannot write model.bin")
            && !output.status.success()
    );
    assert_eq!(fs::read(folder.path("model.bin")).unwrap(), b"earlier");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn a_flag_that_is_typed_must_agree_with_the_checkpoint_even_at_its_default() {
    let folder = folder();
    folder.ok("word2vec train corpus.txt -o at.safetensors --dim 200 --window 2 --epochs 1");
    let resume = "word2vec train corpus.txt -o m.bin --resume at.safetensors --epochs 2";
    for (flag, words) in [
        ("--dim 100", "`dim` is 100, but the checkpoint was trained with 200"),
        ("--window_size 5", "`window` is 5, but the checkpoint was trained with 2"),
    ] {
        assert!(folder.err(&format!("{resume} {flag}")).contains(words));
    }
    assert!(folder.ok(&format!("{resume} --dim 200 --negative 5")).starts_with("epoch 2: "));
}

#[test]
fn a_run_that_trains_no_pair_fails_and_says_why() {
    let folder = folder().with("commas.txt", "a,b,c\nb,c,d\n".repeat(50));
    let folder = folder.with("rare.txt", (0..50).map(|it| format!("a {it}\n")).collect::<String>());
    for (args, words) in [
        ("commas.txt", "no pair was trained, since no line has two words"),
        ("rare.txt", "no line has two words that occur `min_count` = 5 times"),
        ("corpus.txt --subsample 1e-20", "no pair was trained, since `subsample` = 1e-20 dropped"),
        ("corpus.txt --subsample 1e-60", "too small for float32"),
    ] {
        let run = folder.run(&format!("word2vec train {args} -o m.bin --checkpoint c.safetensors"));
        let error = String::from_utf8(run.stderr).unwrap();
        assert!(!run.status.success() && error.contains(words), "{args}: {error}");
        assert!(!folder.path("m.bin").exists() && !folder.path("c.safetensors").exists());
    }
}
