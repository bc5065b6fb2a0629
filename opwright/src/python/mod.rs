//! A crate's ops as a Python package. See [`python_module!`](crate::python_module).

#[cfg(feature = "testing")]
mod files;
#[cfg(feature = "native")]
pub mod native;

use op_model::convention::admits_kernel;
use op_model::names::type_name;

use crate::call::info::crate_of;
use crate::{Error, OpInfo, Result, ensure, registry};

/// Makes the crate's ops a Python package with the given name.
///
/// ```text
/// opwright::python_module!(my_ops);
/// opwright::python_module!(my_ops, crates = [more_ops]);  // and the ops of a dependency
/// opwright::python_module!(my_ops, without_kernels = [ConcatV2]);
/// ```
///
/// The package lives in `python/my_ops/` beside `Cargo.toml`, with a face for NumPy (`ops`), one for
/// PyTorch (`torch`), one for ONNX (`onnx`) and, with the `sessions` feature, one for graphs (`graph`).
/// The two `__init__.py` are yours. The other files
/// are generated and meant to be committed: this macro adds a test, `python_files`, that
/// fails when they are stale, and rewrites them when `OPWRIGHT_REFRESH` is set. That test needs the
/// `testing` feature.
///
/// A second test, `python_kernels`, fails for an op that has no `register_kernel!`, and so could not be
/// called. List as `without_kernels` any that are meant only for graphs or for their shapes.
///
/// A third [tests each op from its spec](crate::testing). It warns of an op for which it finds no valid call.
///
/// The extension itself, `my_ops._native`, is compiled only with the `native` feature, which
/// `pyproject.toml` turns on. So `cargo test` needs no Python. `opwright new` writes a crate that
/// is set up in this way. Without that feature, the crate's `cdylib` is a plain library of the same ops,
/// which libtorch and ONNX Runtime load.
#[macro_export]
macro_rules! python_module {
    ($package:ident $(, crates = [$($dependency:ident),* $(,)?])? $(, without_kernels = [$($declared:ident),* $(,)?])? $(,)?) => {
        // A crate that the source never names is not linked, and its ops would be missing.
        $($(use $dependency as _;)*)?

        $crate::__private::enlist! {
            $crate::python::PACKAGES,
            $crate::python::Package = $crate::python::Package {
                name: ::core::stringify!($package),
                module: ::core::module_path!(),
                crates: &[$($(::core::stringify!($dependency)),*)?],
                without_kernels: &[$($(::core::stringify!($declared)),*)?],
            }
        }

        #[cfg(test)]
        #[test]
        fn python_files() -> $crate::Result<()> {
            let package = $crate::python::Package::find(::core::stringify!($package))?;
            package.check_files(::core::env!("CARGO_MANIFEST_DIR").as_ref())
        }

        #[cfg(test)]
        #[test]
        fn python_kernels() -> $crate::Result<()> {
            $crate::python::Package::find(::core::stringify!($package))?.check_kernels()
        }

        $crate::test_ops!(@as python_ops_pass_generated_tests, Warn);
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
    /// The ops that need no kernel.
    pub without_kernels: &'static [&'static str],
}

#[doc(hidden)]
#[linkme::distributed_slice]
pub static PACKAGES: [Package];

impl Package {
    pub fn find(name: &str) -> Result<&'static Self> {
        let package = PACKAGES.iter().find(|package| package.name == name);
        package.ok_or_else(|| Error::value(format!("this build has no `python_module!({name})`")))
    }

    #[cfg(not(feature = "testing"))]
    pub fn check_files(&self, _: &std::path::Path) -> Result<()> {
        Err(Error::value(
            "this test needs opwright's feature `testing`: add it under [dev-dependencies]",
        ))
    }

    /// Fails for the ops that could have a kernel but have none.
    pub fn check_kernels(&self) -> Result<()> {
        let lacks_kernel = |op: &&OpInfo| admits_kernel(op.def) && registry::devices(op).is_empty();
        let names = self.ops()?.into_iter().filter(lacks_kernel).map(|op| type_name(&op.def.name));
        let missing: Vec<_> =
            names.filter(|name| !self.without_kernels.contains(&name.as_str())).collect();
        let (all, Some(first)) = (missing.join(", "), missing.first()) else { return Ok(()) };
        Err(Error::value(format!(
            "no kernel is registered for {all}, so a call from Python would fail. After its `impl Run`, add \
             `opwright::register_kernel!({first});`. If it needs no kernel, say so in `python_module!`: \
             `without_kernels = [{all}]`"
        )))
    }

    /// Its ops, sorted by name.
    pub fn ops(&self) -> Result<Vec<&'static OpInfo>> {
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
        ops.sort_unstable_by_key(|op| (&op.def.name, op.module));
        if let Some([first, second]) = ops.array_windows().find(|[a, b]| a.def.name == b.def.name) {
            let (name, first, second) = (&first.def.name, first.module, second.module);
            return Err(Error::value(format!(
                "op {name} is declared in both {first} and {second}"
            )));
        }
        Ok(ops)
    }
}

#[cfg(any(feature = "hosts", feature = "testing"))]
pub(crate) fn defs(ops: &[&'static OpInfo]) -> Vec<&'static op_model::OpDef> {
    ops.iter().map(|op| &**op.def).collect()
}
