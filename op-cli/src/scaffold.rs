//! `opwright new`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use op_spec::emit::python;
use op_spec::names::Namespace;

use crate::{output, specs};

/// The names end in `.in`, so that no tool takes the template for a crate or a test.
const TEMPLATE: [(&str, &str); 7] = [
    (".gitattributes", include_str!("../template/gitattributes.in")),
    (".gitignore", include_str!("../template/gitignore.in")),
    ("Cargo.toml", include_str!("../template/Cargo.toml.in")),
    ("README.md", include_str!("../template/README.md.in")),
    ("pyproject.toml", include_str!("../template/pyproject.toml.in")),
    ("src/lib.rs", include_str!("../template/lib.rs.in")),
    ("tests/test_ops.py", include_str!("../template/test_ops.py.in")),
];

#[derive(clap::Args)]
pub struct Args {
    /// The folder to create. Its name becomes that of the crate and of the Python package
    dir: PathBuf,
    /// Where the crate gets opwright from: a checkout or a git URL [default: where this program was built]
    #[arg(long, value_name = "PATH|URL")]
    source: Option<String>,
}

pub fn run(Args { dir, source }: &Args) -> Result<()> {
    let is_free = fs::read_dir(dir).map_or(!dir.exists(), |mut entries| entries.next().is_none());
    ensure!(is_free, "{} exists and is not an empty folder", dir.display());
    let root = std::path::absolute(dir)?;
    let (name, dependency) = (package_name(&root)?, dependency(source.as_deref())?);
    // The dependency goes in last, so that nothing in a path is taken for a placeholder.
    let fill = |text: &str| text.replace("@name@", &name).replace("@dependency@", &dependency);

    let parent = root.parent().unwrap_or(&root);
    let write_all = || -> Result<()> {
        fs::create_dir_all(parent)?;
        let draft = tempfile::tempdir_in(parent)?;
        let write = |path: &str, text: &str| {
            let path = draft.path().join("crate").join(fill(path));
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(path, text)
        };
        TEMPLATE.iter().try_for_each(|(path, text)| write(path, &fill(text)))?;
        let ops = specs::load(&[draft.path().join("crate/src/lib.rs")], &Default::default(), &[])?;
        let ops = specs::defs(ops.ops);
        let primitives = opwright::graph::PRIMITIVES.map(|op| &**op.def);
        let generated = python::package_files(&ops.iter().collect::<Vec<_>>(), Some(&primitives));
        for (file, text) in generated.into_iter().chain(python::first_files(true)) {
            write(&format!("python/@name@/{file}"), &text)?;
        }
        // An empty folder is filled, not replaced, since a shell may be standing in it.
        if !root.exists() {
            return Ok(fs::rename(draft.path().join("crate"), &root)?);
        }
        for entry in fs::read_dir(draft.path().join("crate"))? {
            let entry = entry?;
            fs::rename(entry.path(), root.join(entry.file_name()))?;
        }
        Ok(())
    };
    write_all().with_context(|| format!("cannot create {}", dir.display()))?;
    output::print(
        format!("Created {name} in {}. Its README.md has the next steps.\n", dir.display())
            .as_bytes(),
    )
}

fn package_name(root: &Path) -> Result<String> {
    let folder = root.file_name().unwrap_or_default().to_string_lossy();
    let name = folder.to_lowercase().replace(['-', ' ', '.'], "_");
    let taken = ["core", "numpy", "opwright", "std", "test", "tests"];
    let is_free = |mut namespace: Namespace| namespace.claim(name.clone()) == name;
    ensure!(
        op_spec::names::is_item_name(&name)
            && !name.ends_with('_')
            && is_free(Namespace::rust(&taken))
            && is_free(Namespace::python(&[])),
        "`{folder}` cannot name both a crate and a Python package: use letters, digits and `_`, such as `my_ops`"
    );
    Ok(name)
}

/// The `path = ...` or `git = ...` of the dependency.
fn dependency(source: Option<&str>) -> Result<String> {
    // A JSON string is a TOML string too.
    let entry = |key: &str, value: &str| Ok(format!("{key} = {}", serde_json::to_string(value)?));
    let checkout = match source {
        Some(url) if url.contains("://") => return entry("git", url.trim_start_matches("git+")),
        Some(scp) if scp.starts_with("git@") => {
            return entry("git", &format!("ssh://{}", scp.replacen(':', "/", 1)));
        }
        Some(path) => PathBuf::from(path),
        None => Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("opwright"),
    };
    let is_runtime = |folder: &PathBuf| {
        fs::read_to_string(folder.join("Cargo.toml"))
            .is_ok_and(|it| it.lines().take(3).any(|line| line == "name = \"opwright\""))
    };
    let runtime = [checkout.join("opwright"), checkout.clone()]
        .into_iter()
        .find(is_runtime)
        .with_context(|| {
            format!(
                "{} is not a checkout of Opwright: give --source a checkout or a git URL",
                checkout.display()
            )
        })?;
    entry(
        "path",
        runtime.canonicalize()?.to_str().context("the path of the checkout is not UTF-8")?,
    )
}
