//! Where the program's results go, under a shell's redirections.

#![cfg(target_os = "linux")]

mod common;

use std::fs;
use std::os::unix::fs::symlink;
use std::process::{Command, Output};

use common::Folder;

const SPEC: &str = "REGISTER_OP(\"A\").Input(\"x: float\");\n";

fn folder() -> Folder {
    let folder = Folder::new()
        .with("a.cc", SPEC)
        .with("corpus.txt", "a b ab\n".repeat(300))
        .with("vocab", "<unk>\n<s>\n</s>\n▁\na\nb\n");
    for (name, target) in [("stdout", "/proc/self/fd/1"), ("full", "/dev/full")] {
        symlink(target, folder.path(name)).unwrap();
    }
    folder
}

/// Runs a script in which `$0` is the program.
fn shell(folder: &Folder, script: &str) -> Output {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_opwright")]).current_dir(folder.path(""));
    shell.output().unwrap()
}

fn text(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

#[test]
fn a_link_to_standard_output_is_written_to() {
    let folder = folder().with("log", "earlier\n");
    let (spec, twice) =
        (folder.ok("gen spec a.cc"), "$0 gen spec a.cc -o stdout; $0 gen spec a.cc -o -");
    assert!(
        shell(&folder, &format!("({twice}) >> log; ({twice}; echo end) > new")).status.success()
    );
    assert_eq!(text(&folder, "log"), format!("earlier\n{spec}{spec}"));
    assert_eq!(text(&folder, "new"), format!("{spec}{spec}end\n"));
    assert!(folder.path("stdout").is_symlink() && !folder.path("-").exists());
}

#[test]
fn a_report_stays_out_of_a_result_on_standard_output() {
    let folder = folder();
    let train = "word2vec train corpus.txt --threads 1 --dim 2 --subsample 0 --format text";
    for job in [train, "wpm records --vocab vocab --source corpus.txt"] {
        let report = folder.ok(&format!("{job} -o file"));
        let run = shell(&folder, &format!("$0 {job} -o stdout > piped"));
        assert_eq!(run.stderr, report.replace("wrote file", "wrote stdout").as_bytes());
        assert!(fs::read(folder.path("piped")).unwrap() == fs::read(folder.path("file")).unwrap());
    }
}

#[test]
fn an_output_that_is_an_input_is_refused_under_any_name() {
    let folder = folder().with("m.txt", "a 1\nb 2\n").with("b.cc", "#include \"a.cc\"\n");
    folder.ok("wpm records --vocab vocab --source corpus.txt -o records");
    fs::hard_link(folder.path("corpus.txt"), folder.path("hard.safetensors")).unwrap();
    let contents = || {
        ["a.cc", "corpus.txt", "vocab", "m.txt", "records"]
            .map(|it| fs::read(folder.path(it)).unwrap())
    };
    let before = contents();
    for job in [
        "word2vec train - -o corpus.txt < corpus.txt",
        "word2vec train corpus.txt -o hard.safetensors",
        "word2vec train corpus.txt -o m.bin --checkpoint hard.safetensors",
        "word2vec train corpus.txt -o m.bin >> corpus.txt",
        "word2vec nearest m.txt a >> m.txt",
        "wpm encode --vocab vocab corpus.txt >> corpus.txt",
        "wpm encode --vocab vocab -o stdout < corpus.txt >> corpus.txt",
        "wpm decode --vocab vocab corpus.txt >> vocab",
        "wpm records --vocab vocab --source - -o corpus.txt < corpus.txt",
        "wpm show records >> records",
        "gen spec a.cc >> a.cc",
        "gen spec b.cc --preprocess -o a.cc",
        "check a.cc >> a.cc",
    ] {
        let run = shell(&folder, &format!("ulimit -f 999; $0 {job}"));
        let error = String::from_utf8_lossy(&run.stderr);
        assert!(
            run.status.code() == Some(1) && error.contains("is one of the inputs"),
            "{job}: {error}"
        );
        assert!(contents() == before, "{job}");
    }
}

#[test]
fn a_compressed_output_reads_back() {
    let folder = folder();
    folder.ok("gen opdef a.cc -o ops.pb.gz");
    folder.ok("gen opdef a.cc -o ops.pb.gz --check");
    assert_eq!(folder.ok("gen spec ops.pb.gz"), folder.ok("gen spec a.cc"));
    folder.ok("wpm encode --vocab vocab corpus.txt -o ids.gz");
    assert!(shell(&folder, "gzip -t ops.pb.gz ids.gz").status.success());
    assert_eq!(folder.ok("wpm decode --vocab vocab ids.gz"), text(&folder, "corpus.txt"));
}

#[test]
fn a_full_or_closed_stream_causes_no_panic() {
    let folder = folder()
        .with("bad.cc", SPEC.replace("float", "flaot"))
        .with("long", "a b\n".repeat(99_999));
    for job in ["check bad.cc 2> full", "check a.cc > full", "gen spec a.cc -o full 2> full"] {
        assert_eq!(shell(&folder, &format!("$0 {job}")).status.code(), Some(1), "{job}");
    }
    let run = shell(&folder, "($0 wpm encode --vocab vocab long; echo $? >&2) | head -n 1");
    assert_eq!((&*run.stdout, &*run.stderr), (&b"3 4 3 5\n"[..], &b"0\n"[..]));
}

#[test]
fn training_under_a_memory_cap_fails_with_a_message() {
    let words: String = (0..1_000_000).map(|it| format!("w{it}{}", [" ", "\n"][it % 2])).collect();
    let folder = folder().with("many.txt", words);
    let mut refusals = 0;
    for megabytes in (60..).step_by(35) {
        let job = "word2vec train many.txt -o m.bin --min-count 1 --dim 1 --epochs 1 --window 1 --threads 2";
        let run =
            shell(&folder, &format!("ulimit -d {megabytes}000; RAYON_NUM_THREADS=2 $0 {job}"));
        if run.status.success() {
            break;
        }
        let error = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.code() == Some(1) && error.contains("not enough memory"), "{error}");
        refusals += 1;
        assert!(refusals < 30);
    }
    assert!(refusals >= 2);
}
