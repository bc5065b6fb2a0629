//! Keeps a package's generated files current.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use op_model::digest::REFRESH_COMMAND;
use op_spec::emit::python;

use super::{Package, defs};
use crate::{Error, Result, ensure};

impl Package {
    /// Fails if the generated files are stale, or rewrites them if `OPWRIGHT_REFRESH` is set.
    pub fn check_files(&self, crate_root: &Path) -> Result<()> {
        let folder = crate_root.join("python").join(self.name);
        let may_write = std::env::var_os("OPWRIGHT_REFRESH").is_some_and(|it| it != "0");
        if may_write && let Err(lack) = self.check_kernels() {
            // A refresh runs no other test, and `eprintln!` would be hidden since this one passes.
            _ = writeln!(io::stderr(), "warning: {lack}");
        }
        let is_missing = |(name, _): &(&str, String)| !folder.join(name).exists();
        #[cfg(feature = "sessions")]
        let primitives = Some(defs(&crate::graph::PRIMITIVES));
        #[cfg(not(feature = "sessions"))]
        let primitives: Option<Vec<_>> = None;
        let generated = python::package_files(&defs(&self.ops()?), primitives.as_deref());
        for (name, due) in generated
            .into_iter()
            .chain(python::first_files(primitives.is_some()).into_iter().filter(is_missing))
        {
            let path = folder.join(name);
            let text = fs::read_to_string(&path).ok();
            if text.as_ref().is_some_and(|text| text.replace("\r\n", "\n") == due) {
                continue;
            }
            ensure!(
                text.is_none_or(
                    |text| text.is_empty() || text.contains("Opwright writes this file")
                ),
                "Opwright generates {}, but a file of yours is in the way. Give that another name",
                path.display()
            );
            ensure!(may_write, "{} is stale. To refresh it: {REFRESH_COMMAND}", path.display());
            let written = fs::create_dir_all(path.parent().unwrap_or(&folder))
                .and_then(|()| fs::write(&path, due));
            written.map_err(|error| Error::io("write", &path, &error))?;
        }
        Ok(())
    }
}
