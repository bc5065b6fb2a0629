#![allow(dead_code, reason = "each test file uses some of this")]

use std::path::PathBuf;
use std::process::{Command, Output};

/// A scratch folder in which to run the program.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().display().to_string()).collect();
        names.sort();
        names
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_opwright"));
        command.args(args.split_whitespace()).current_dir(&self.0).env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, args: &str) -> Output {
        self.command(args).output().unwrap()
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &str) -> String {
        let output = self.run(args);
        assert!(output.status.success(), "{args}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The standard error of a command that must fail, and print no result.
    #[track_caller]
    pub fn err(&self, args: &str) -> String {
        let output = self.run(args);
        assert_eq!((output.status.code(), &*output.stdout), (Some(1), &b""[..]), "{args}");
        String::from_utf8(output.stderr).unwrap()
    }
}
