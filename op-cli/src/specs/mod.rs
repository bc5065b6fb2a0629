//! Reads files of specs, in any of the four formats.

mod formats;
mod preprocessor;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use op_spec::OpDef;
use proc_macro2::TokenStream;

use self::formats::File;
pub use self::preprocessor::Preprocessor;
use crate::report;

/// A checked op.
pub struct Spec {
    pub def: OpDef,
    /// The argument of its `SetShapeFn`, if it was written in Rust.
    pub shape_fn: Option<TokenStream>,
}

pub fn defs(specs: Vec<Spec>) -> Vec<OpDef> {
    specs.into_iter().map(|spec| spec.def).collect()
}

/// What some files hold.
pub struct Specs {
    pub ops: Vec<Spec>,
    /// The files, and the headers that they include.
    pub inputs: Vec<PathBuf>,
}

/// The ops of all `paths`. Every mistake in every file is reported before this fails.
///
/// If `wanted` names any ops, and they are all sound, mistakes in other ops are passed over.
pub fn load(paths: &[PathBuf], preprocessor: &Preprocessor, wanted: &[String]) -> Result<Specs> {
    let files: Vec<Result<File>> =
        paths.iter().map(|path| File::read(path, preprocessor)).collect();
    let is_sound = |name: &String| {
        let namesakes =
            files.iter().flatten().flat_map(|file| &file.ops).filter(|it| it.0 == *name);
        matches!(namesakes.collect::<Vec<_>>()[..], [(_, Some(_))])
    };
    let heeds_all = wanted.is_empty() || !wanted.iter().all(is_sound);

    let mut specs = Specs { ops: Vec::new(), inputs: paths.to_vec() };
    let (mut homes, mut error_count) = (HashMap::new(), 0);
    for (path, file) in paths.iter().zip(files) {
        let Ok(file) = file.map_err(|error| report::error(&format!("{error:#}"))) else {
            error_count += 1;
            continue;
        };
        file.show_lost_docs(wanted);
        error_count += if heeds_all { file.show_errors() } else { 0 };
        specs.inputs.extend(file.headers());
        for spec in file.ops.into_iter().filter_map(|(_, spec)| spec) {
            let name = &spec.def.name;
            match homes.insert(name.clone(), path.display()) {
                Some(home) if heeds_all => {
                    let again = path.display();
                    report::error(&format!(
                        "op `{name}` is declared in {home} and again in {again}"
                    ));
                    error_count += 1;
                }
                Some(_) => {}
                None => specs.ops.push(spec),
            }
        }
    }
    ensure!(error_count == 0, "found {}", report::count(error_count, "error"));
    ensure!(
        !specs.ops.is_empty(),
        "found no ops: expected `REGISTER_OP` chains or an OpList. If C++ macros declare them, pass --preprocess, with -I and -D"
    );
    Ok(specs)
}
