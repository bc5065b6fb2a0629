//! `register_op!`: read the chains, check them, and emit each op or its errors.

use op_spec::emit::rust::{self, Declaration};
use op_spec::read::{self, Diagnostic};
use proc_macro2::{Span, TokenStream};
use quote::quote;

pub(crate) fn expand(runtime: &TokenStream, has_graphs: bool, body: TokenStream) -> TokenStream {
    let mut syntax_errors = Vec::new();
    let block = read::rust::block(body, &mut syntax_errors);
    let verdicts = read::check(&block.chains);

    // A chain that fails without errors of its own has a syntax error, which its stand-in needs.
    let mut syntax_errors = compile_errors(&syntax_errors);
    let mut declarations = Vec::new();
    for ((chain, verdict), shape_fn) in block.chains.iter().zip(&verdicts).zip(block.shape_fns) {
        let op = verdict.as_ref().map_err(|errors| match errors.as_slice() {
            [] => syntax_errors.clone(),
            errors => compile_errors(errors),
        });
        declarations.push(Declaration {
            name: chain.name.as_str(),
            span: chain.name.at(),
            op,
            shape_fn,
        });
    }
    if verdicts.iter().any(|verdict| verdict.as_ref().is_err_and(Vec::is_empty)) {
        syntax_errors = TokenStream::new();
    }
    let items = rust::expand(runtime, has_graphs, &declarations);
    quote!(#syntax_errors #items)
}

fn compile_errors(errors: &[Diagnostic<Span>]) -> TokenStream {
    errors.iter().map(|error| syn::Error::new(error.at, error).into_compile_error()).collect()
}
