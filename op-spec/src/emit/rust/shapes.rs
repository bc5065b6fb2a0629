//! `infer_shapes`, and the struct that names its results.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Module, arg_name, gather, holder, nested};
use crate::ArgDef;

/// The module's items, and the method of the op's struct.
pub(super) fn expand(module: &mut Module<'_>) -> (TokenStream, TokenStream) {
    let op = module.op;
    let parameters = op.inputs.iter().map(|input| match (arg_name(input), input.is_list()) {
        (name, _) if input.is_optional() => quote!(#name: rt::Option<rt::TensorInfo>),
        (name, false) => quote!(#name: impl rt::Into<rt::TensorInfo>),
        (name, true) => quote!(#name: impl rt::IntoIterator<Item: rt::Into<rt::TensorInfo>>),
    });
    let arguments =
        nested(op.inputs.iter().map(|input| match (arg_name(input), input.is_list()) {
            (name, _) if input.is_optional() => quote!(rt::Maybe(#name)),
            (name, false) => quote!(#name),
            (name, true) => quote!(rt::Many(#name)),
        }));
    let shape = |arg: &ArgDef| holder(arg, quote!(rt::Shape));
    let outputs: Vec<&ArgDef> = op.results().iter().collect();
    let mut record = None;
    let call = quote!(rt::infer_shapes(&self.attrs, #arguments));
    let (result, call) = match outputs[..] {
        [] => (quote!(()), call),
        [only] => (shape(only), call),
        _ => {
            let name = module.claim("Shapes");
            record =
                Some(module.record("The shapes of the outputs.", quote!(#name), &outputs, shape));
            (quote!(#name), gather(call, &name, op.results()))
        }
    };
    let method = quote! {
        /// The shapes of the outputs, from as much as is known of the inputs.
        pub fn infer_shapes(&self, #(#parameters),*) -> rt::Result<#result> {
            #call
        }
    };
    (quote!(#record), method)
}
