//! The procedural halves of `opwright::register_op!` and `opwright::op!`.
//!
//! Each is called by a `macro_rules!` of that name, which passes `$crate` as the first token, so
//! that generated code finds the runtime under whatever name the user gave it.

#![forbid(unsafe_code)]

mod op;
mod register;

use proc_macro2::{TokenStream, TokenTree};

/// See `opwright::register_op!`.
#[proc_macro]
pub fn register_op(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let (runtime, body) = split_runtime(input.into());
    register::expand(&runtime, false, body).into()
}

/// The same, for a runtime that has graphs. A macro cannot see the runtime's features.
#[proc_macro]
pub fn register_op_with_graphs(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let (runtime, body) = split_runtime(input.into());
    register::expand(&runtime, true, body).into()
}

/// See `opwright::op!`.
#[proc_macro]
pub fn op(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let (runtime, call) = split_runtime(input.into());
    op::expand(&runtime, call).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn split_runtime(input: TokenStream) -> (TokenStream, TokenStream) {
    let mut tokens = input.into_iter();
    let runtime: Option<TokenTree> = tokens.next();
    (runtime.into_iter().collect(), tokens.collect())
}
