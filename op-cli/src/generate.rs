//! `opwright gen`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use op_io::{Blocks, Encoding};
use op_spec::emit::rust::Declaration;
use op_spec::proto::OpList;
use op_spec::{emit, print};
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::quote;

use crate::output;
use crate::specs::{self, Preprocessor, Spec, Specs};

#[derive(clap::Args)]
pub struct Args {
    /// What to write
    kind: Kind,
    /// Files of specs: .rs, .cc, .pbtxt or .pb
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Take only these ops, whatever mistakes the others have
    #[arg(long, value_name = "OP,OP", value_delimiter = ',')]
    only: Vec<String>,
    /// Write nothing, and fail if the file at --output is not what would be written
    #[arg(long, requires = "output")]
    check: bool,
    #[command(flatten)]
    preprocessor: Preprocessor,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A `register_op!` block
    Spec,
    /// The Rust that `register_op!` generates
    Rust,
    /// A Python stub (.pyi)
    Stubs,
    /// A Markdown reference
    Docs,
    /// An OpList for TensorFlow: text, or binary if --output ends in .pb
    Opdef,
    /// The model, as JSON
    Json,
}

pub fn run(args: &Args) -> Result<()> {
    let only: Vec<String> = args.only.iter().map(|name| name.trim().to_owned()).collect();
    let Specs { ops, inputs } = specs::load(&args.files, &args.preprocessor, &only)?;
    let bytes = render(select(ops, only, args.kind)?, args)?;
    let path = args.output.as_deref().unwrap_or(op_io::STDOUT.as_ref());
    if args.check {
        // Git may have checked the file out with other line ends.
        let text = || Blocks::open(path, Encoding::ANY)?.read_all();
        let is_current = op_io::read_bytes(path)? == bytes || text().is_ok_and(|it| it == bytes);
        ensure!(is_current, "{} is stale: run this again without --check", path.display());
        return Ok(());
    }
    op_io::check_is_no_input(path, inputs)?;
    output::unless_unwanted(op_io::replace(path, |file| file.write_all(&bytes)), path)
}

fn select(mut specs: Vec<Spec>, mut wanted: Vec<String>, kind: Kind) -> Result<Vec<Spec>> {
    if wanted.is_empty() {
        return Ok(specs);
    }
    let mut next = 0;
    while let Some(name) = wanted.get(next) {
        let spec = specs.iter().find(|spec| spec.def.name == *name);
        let spec =
            spec.with_context(|| format!("--only names `{name}`, but there is no such op"))?;
        // A block must declare the gradients of its ops. Other kinds stand without them.
        let gradient =
            spec.def.gradient.as_ref().map(|it| &*it.op).filter(|_| matches!(kind, Kind::Spec));
        wanted
            .extend(gradient.filter(|name| !wanted.iter().any(|it| it == name)).map(str::to_owned));
        next += 1;
    }
    specs.retain(|spec| wanted.iter().any(|name| *name == spec.def.name));
    Ok(specs)
}

fn render(specs: Vec<Spec>, args: &Args) -> Result<Vec<u8>> {
    let is_binary = |path: &PathBuf| matches!(&*op_io::extension(path), "pb" | "binpb");
    let text = match args.kind {
        Kind::Spec => {
            let chain = |spec: &Spec| {
                print::chain(&spec.def, spec.shape_fn.as_ref().map(source_text).as_deref())
            };
            print::block(specs.iter().map(chain))
        }
        Kind::Rust => expansion(&specs)?,
        Kind::Stubs => {
            let ops: Vec<_> = specs.iter().map(|spec| &spec.def).collect();
            match args.output.as_ref().is_some_and(|it| it.with_extension("py").is_file()) {
                true => emit::python::stub_of_module(&ops),
                false => emit::python::stub(&ops),
            }
        }
        Kind::Docs => emit::markdown::reference(&specs::defs(specs)),
        Kind::Json => serde_json::to_string_pretty(&specs::defs(specs))? + "\n",
        Kind::Opdef if args.output.as_ref().is_some_and(is_binary) => {
            return Ok(OpList::from_ops(&specs::defs(specs)).to_bytes());
        }
        Kind::Opdef => OpList::from_ops(&specs::defs(specs)).to_text(),
    };
    Ok(text.into_bytes())
}

fn source_text(tokens: &TokenStream) -> String {
    syn::spanned::Spanned::span(tokens).source_text().unwrap_or_else(|| tokens.to_string())
}

fn expansion(specs: &[Spec]) -> Result<String> {
    fn declare(Spec { def, shape_fn }: &Spec) -> Declaration<'_> {
        Declaration {
            name: &def.name,
            span: Span::call_site(),
            op: Ok(def),
            shape_fn: shape_fn.clone(),
        }
    }
    let declarations: Vec<_> = specs.iter().map(declare).collect();
    let mut file: syn::File =
        syn::parse2(split_docs(emit::rust::expand(&quote!(::opwright), true, &declarations)))
            .context("the argument of a `SetShapeFn` is not a Rust expression")?;
    // A macro's body would be printed as bare tokens, so it poses as a module meanwhile.
    for item in &mut file.items {
        let syn::Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) = item else { continue };
        for item in items {
            if let syn::Item::Macro(syn::ItemMacro { mac: syn::Macro { tokens, .. }, .. }) = item {
                *item = syn::parse_quote!(mod if_graph { #tokens });
            }
        }
    }
    Ok(format!(
        "// Written by `opwright gen rust`. Edit the specs, not this file.\n\n{}",
        prettyplease::unparse(&file).replace("\n    mod if_graph {", "\n    rt::if_graph! {")
    ))
}

/// Gives each line of docs its own attribute, which prints as `///`. The macro does not, since
/// that would cost compile time.
fn split_docs(tokens: TokenStream) -> TokenStream {
    let split = |token| {
        let TokenTree::Group(group) = token else { return token.into() };
        let mut inside = group.stream().into_iter();
        if matches!(inside.next(), Some(TokenTree::Ident(name)) if name == "doc")
            && let Some(Ok(text)) = inside.nth(1).map(|it| syn::parse2::<syn::LitStr>(it.into()))
        {
            let text = text.value();
            let attributes = text.split('\n').map(str::trim_end).map(|line| quote!(#[doc = #line]));
            // The first `#` has been passed on already.
            return attributes.flatten().skip(1).collect();
        }
        TokenStream::from(TokenTree::from(Group::new(
            group.delimiter(),
            split_docs(group.stream()),
        )))
    };
    tokens.into_iter().map(split).collect()
}
