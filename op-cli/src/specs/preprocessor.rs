//! Runs the system's C preprocessor, and traces its output back to the user's lines.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{self, Component, Path, PathBuf};
use std::process::Command;

use annotate_snippets::Level;
use anyhow::{Context, Result, ensure};

use super::formats::listing;
use crate::report::{Listing, Mistake};

#[derive(Default, clap::Args)]
#[command(next_help_heading = "C++ files")]
pub struct Preprocessor {
    /// Expand macros with the system's C++ compiler (`c++`, or $CXX). Missing headers are passed over
    #[arg(long)]
    preprocess: bool,
    /// Look for headers in this folder too
    #[arg(short = 'I', value_name = "DIR", requires = "preprocess")]
    include: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", requires = "preprocess")]
    define: Vec<String>,
}

impl Preprocessor {
    pub fn is_on(&self) -> bool {
        self.preprocess
    }

    /// The compiler gets a copy of the text, which has been decoded as any other file's is.
    pub(super) fn expand(&self, path: &Path, source: Listing) -> Result<Expansion> {
        let scratch = tempfile::tempdir()?;
        let copy = scratch.path().join("opwright-input.cc");
        let name = path.display().to_string().replace(['\\', '"', '\n'], "/");
        fs::write(&copy, format!("#line 1 \"{name}\"\n{}", source.text()))?;
        let run = |flags: &[OsString]| self.run(path, &copy, flags);

        // This lists every header, found or not. Each gets an empty stand-in, as the last resort.
        let rule = run(&["-M".into(), "-MG".into()])?.replace("\\\n", " ").replace("\\ ", "\0");
        let headers =
            rule.split_whitespace().skip(1).map(|it| PathBuf::from(it.replace('\0', " ")));
        let stand_ins = stand_ins(scratch.path(), headers.filter(|it| it.is_relative()).collect())?;
        let output = run(&["-E".into(), "-idirafter".into(), stand_ins.into()])?;
        let mut expansion = Expansion::new(&output);
        expansion.files.insert(name, OnceCell::from(Some(source)));
        Ok(expansion)
    }

    fn run(&self, path: &Path, copy: &Path, flags: &[OsString]) -> Result<String> {
        let compiler = std::env::var("CXX").ok().filter(|it| !it.trim().is_empty());
        let compiler = compiler.as_deref().unwrap_or("c++");
        let mut words = compiler.split_whitespace();
        let mut command = Command::new(words.next().unwrap_or(compiler));
        command.args(words).arg("-w").arg("-iquote").arg(path::absolute(path)?.with_file_name(""));
        for folder in &self.include {
            ensure!(folder.is_dir(), "-I names {}, which is not a folder", folder.display());
            command.arg("-I").arg(path::absolute(folder)?);
        }
        command.args(self.define.iter().map(|it| format!("-D{it}"))).args(flags).arg(copy);
        let output = command.output().with_context(|| {
            format!(
                "--preprocess cannot run `{compiler}`: install a C++ compiler, or name one in CXX"
            )
        })?;
        ensure!(
            output.status.success(),
            "the preprocessor refuses {}; it may need a folder of headers (-I) or a macro (-D)\n{}",
            path.display(),
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        Ok(String::from_utf8_lossy(&output.stdout).into())
    }
}

/// Makes empty files of these names, and returns their folder. No `..` leads out of `scratch`.
fn stand_ins(scratch: &Path, headers: Vec<PathBuf>) -> Result<PathBuf> {
    let ups = |it: &PathBuf| it.components().filter(|&it| it == Component::ParentDir).count();
    let folder = scratch.join("_/".repeat(2 + headers.iter().map(ups).max().unwrap_or(0)));
    fs::create_dir_all(&folder)?;
    for header in headers.iter().map(|it| folder.join(it)) {
        // If one cannot be made, the compiler names it.
        let _ = header.parent().map(fs::create_dir_all);
        let _ = fs::File::create_new(header);
    }
    Ok(folder)
}

/// The preprocessor's output, without its line markers.
pub(super) struct Expansion {
    output: Listing,
    /// From each of these lines of the output on: the file, and the line in it.
    origins: Vec<(usize, String, usize)>,
    /// A header is read only to show a mistake in it.
    files: HashMap<String, OnceCell<Option<Listing>>>,
}

impl Expansion {
    fn new(output: &str) -> Self {
        let (mut text, mut origins, mut lines) = (String::new(), Vec::new(), 0);
        for line in output.lines() {
            match marker(line) {
                Some((file, number)) => origins.push((lines + 1, file.to_owned(), number)),
                None => {
                    text.extend([line, "\n"]);
                    lines += 1;
                }
            }
        }
        let files = origins.iter().map(|(_, file, _)| (file.clone(), OnceCell::new())).collect();
        Self { output: Listing::new("the preprocessor's output".into(), text), origins, files }
    }

    pub fn text(&self) -> &str {
        self.output.text()
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.files.keys().map(PathBuf::from).collect()
    }

    pub fn show(&self, level: Level<'_>, mistake: &Mistake) {
        let mut mistake = mistake.clone();
        let Some((file, line)) = self.origin(self.output.line_at(mistake.at.start)) else {
            return self.output.show(level, &mistake);
        };
        let (line, token) = (file.line(line), &self.text()[mistake.at.clone()]);
        let rest = &file.text()[line.start..];
        match (0..line.len()).find(|&at| rest.as_bytes()[at..].starts_with(token.as_bytes())) {
            Some(at) => mistake.at = line.start + at..line.start + at + token.len(),
            // A macro on this line has made the token.
            None => {
                let text = file.text()[line.clone()].trim_end();
                mistake.at =
                    line.start + text.len() - text.trim_start().len()..line.start + text.len();
                mistake.message +=
                    &format!(", in the expansion {}", op_io::excerpt(token.trim_matches('"')));
                mistake.excerpt = None;
            }
        }
        file.show(level, &mistake);
    }

    fn origin(&self, line: usize) -> Option<(&Listing, usize)> {
        let earlier = &self.origins[..self.origins.partition_point(|(start, ..)| *start <= line)];
        let (start, file, number) = earlier.last()?;
        let listing = self.files[file].get_or_init(|| listing(file.as_ref()).ok()).as_ref()?;
        Some((listing, number + line - start))
    }
}

/// The file and the number in a line such as `# 12 "ops.cc" 2`.
fn marker(line: &str) -> Option<(&str, usize)> {
    let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
    let (file, flags) = rest.rsplit_once('"')?;
    let number = number.parse().ok()?;
    flags.bytes().all(|byte| b" 1234".contains(&byte)).then_some((file, number))
}
