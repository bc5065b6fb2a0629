//! A file that an example brings with it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use crate::random::Key;
use crate::{Error, Result};

/// It is written to the temporary folder, and removed with its last call.
#[derive(Debug)]
pub(super) struct File {
    pub path: PathBuf,
    pub contents: Vec<u8>,
}

impl File {
    pub fn new(contents: &[u8]) -> Result<Self> {
        let [a, b, c] = Key::from_system()?.into();
        let path = std::env::temp_dir().join(format!("opwright-{:016x}", a ^ b ^ c));
        let written = fs::File::create_new(&path).and_then(|mut it| it.write_all(contents));
        written.map_err(|error| Error::io("write", &path, &error))?;
        Ok(Self { path, contents: contents.into() })
    }

    pub fn name(&self) -> &[u8] {
        self.path.as_os_str().as_encoded_bytes()
    }
}

impl Drop for File {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
