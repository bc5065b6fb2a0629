//! A crate's ops as a Python package. See [`python_module!`](crate::python_module).

#[cfg(feature = "extension")]
pub mod native;

use std::fs;
use std::path::Path;

use op_spec::OpDef;
use op_spec::emit::python::{self, REFRESH_COMMAND};

use crate::attrs::crate_of;
use crate::graph::PRIMITIVES;
use crate::{Error, OpInfo, Result, ensure, registry};

/// Makes the crate's ops a Python package with the given name.
///
/// ```text
/// opwright::python_module!(my_ops);
/// opwright::python_module!(my_ops, crates = [more_ops]);  // and the ops of a dependency
/// ```
///
/// The package lives in `python/my_ops/` beside `Cargo.toml`, with a face for NumPy (`ops`), one for
/// graphs (`graph`) and one for PyTorch (`torch`). The two `__init__.py` are yours. The other files
/// are generated and meant to be committed: this macro adds a test, `python_files`, that
/// fails when they are stale, and rewrites them when `OPWRIGHT_REFRESH` is set.
///
/// The extension itself, `my_ops._native`, is compiled only with the `extension` feature, which
/// `pyproject.toml` turns on. So `cargo test` needs no Python. `opwright new` writes a crate that
/// is set up in this way.
#[macro_export]
macro_rules! python_module {
    ($package:ident $(, crates = [$($dependency:ident),* $(,)?])? $(,)?) => {
        // A crate that the source never names is not linked, and its ops would be missing.
        $($(use $dependency as _;)*)?

        $crate::__private::submit! {
            $crate::python::Package {
                name: ::core::stringify!($package),
                module: ::core::module_path!(),
                crates: &[$($(::core::stringify!($dependency)),*)?],
            }
        }

        #[cfg(test)]
        #[test]
        fn python_files() -> $crate::Result<()> {
            let package = $crate::python::Package::find(::core::stringify!($package))?;
            package.check_files(::core::env!("CARGO_MANIFEST_DIR").as_ref())
        }
    };
}

/// One `python_module!`.
#[doc(hidden)]
#[derive(Debug)]
pub struct Package {
    pub name: &'static str,
    /// Where the macro was called.
    pub module: &'static str,
    /// The other crates whose ops it holds.
    pub crates: &'static [&'static str],
}
inventory::collect!(Package);

impl Package {
    pub fn find(name: &str) -> Result<&'static Self> {
        let package = inventory::iter::<Self>().find(|package| package.name == name);
        package.ok_or_else(|| Error::value(format!("this build has no `python_module!({name})`")))
    }

    /// Its ops, sorted by name.
    fn ops(&self) -> Result<Vec<&'static OpInfo>> {
        let own_crate = crate_of(self.module);
        let mut ops = registry::ops();
        ops.retain(|op| op.crate_name() == own_crate || self.crates.contains(&op.crate_name()));
        for name in self.crates {
            let has_ops = ops.iter().any(|op| op.crate_name() == *name);
            ensure!(
                has_ops,
                "`python_module!` lists `{name}`, but no crate of that name declares an op"
            );
        }
        ensure!(!ops.is_empty(), "`python_module!({})` finds no ops in its crate", self.name);
        ops.sort_by_key(|op| &op.def.name);
        if let Some([first, second]) = ops.array_windows().find(|[a, b]| a.def.name == b.def.name) {
            let (name, first, second) = (&first.def.name, first.module, second.module);
            return Err(Error::value(format!(
                "op {name} is declared in both {first} and {second}"
            )));
        }
        Ok(ops)
    }

    /// Fails if the generated files are stale, or rewrites them if `OPWRIGHT_REFRESH` is set.
    pub fn check_files(&self, crate_root: &Path) -> Result<()> {
        let folder = crate_root.join("python").join(self.name);
        let is_missing = |(name, _): &(&str, String)| !folder.join(name).exists();
        let generated = python::package_files(&defs(&self.ops()?), &defs(&PRIMITIVES));
        for (name, due) in
            generated.into_iter().chain(python::first_files().into_iter().filter(is_missing))
        {
            let path = folder.join(name);
            if fs::read_to_string(&path).is_ok_and(|text| text.replace("\r\n", "\n") == due) {
                continue;
            }
            let may_write = std::env::var_os("OPWRIGHT_REFRESH").is_some_and(|it| it != "0");
            ensure!(may_write, "{} is stale. To refresh it: {REFRESH_COMMAND}", path.display());
            let written = fs::create_dir_all(path.parent().unwrap_or(&folder))
                .and_then(|()| fs::write(&path, due));
            written.map_err(|error| Error::io("write", &path, &error))?;
        }
        Ok(())
    }
}

fn defs(ops: &[&'static OpInfo]) -> Vec<&'static OpDef> {
    ops.iter().map(|op| op.def).collect()
}
