//! `add_to`, which makes the op a node of a graph.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::arg_types::{Generic, element};
use super::{Module, arg_name, gather, ident};
use crate::names::{self, Namespace};
use crate::{ArgDef, ArgType, DType};

/// The module's items. `generics` are those of the op's kernel, whose bounds serve here too.
pub(super) fn expand(module: &mut Module<'_>, generics: &[Generic]) -> TokenStream {
    let (op, ty) = (module.op, module.ty);
    let is_used = |&attr: &usize| op.all_args().any(|arg| arg.ty == ArgType::Attr(attr));
    let kind = |attr: usize| match generics.iter().find(|generic| generic.attr == attr) {
        Some(Generic { name, bound, .. }) => (attr, name.clone(), quote!(#bound)),
        None => {
            (attr, module.claim(names::upper_camel_case(&op.attrs[attr].name)), quote!(rt::Kind))
        }
    };
    let kinds: Vec<(usize, Ident, TokenStream)> =
        (0..op.attrs.len()).filter(is_used).map(kind).collect();
    let kind_of = |arg: &ArgDef| match arg.ty {
        ArgType::Fixed(DType::String) => quote!(rt::Strings),
        ArgType::Fixed(dtype) if dtype.is_element() => element(dtype),
        ty => match kinds.iter().find(|(attr, ..)| ty == ArgType::Attr(*attr)) {
            Some((_, name, _)) => quote!(#name),
            None => quote!(rt::Tensor),
        },
    };

    let (parameters, arguments): (Vec<_>, Vec<_>) = op
        .inputs
        .iter()
        .map(|input| match (arg_name(input), kind_of(input), input.is_list()) {
            (name, kind, false) => {
                (quote!(#name: impl rt::IntoOperand<#kind>), quote!(rt::operand(#name)))
            }
            (name, kind, true) => (
                quote!(#name: impl rt::IntoIterator<Item: rt::IntoOperand<#kind>>),
                quote!(rt::operands(#name)),
            ),
        })
        .unzip();
    let handle = |output: &ArgDef| match (kind_of(output), output.is_list()) {
        (kind, false) => quote!(rt::Output<#kind>),
        (kind, true) => quote!(rt::Vec<rt::Output<#kind>>),
    };
    let outputs: Vec<&ArgDef> = op.outputs.iter().collect();
    let mut record = None;
    let inputs: Vec<String> = op.inputs.iter().map(|input| names::rust_arg(&input.name)).collect();
    let mut namespace = Namespace::rust(&inputs.iter().map(String::as_str).collect::<Vec<_>>());
    let graph = ident(&namespace.claim("graph".into()));
    let chosen = kinds.iter().map(|(attr, name, _)| quote!((#attr, <#name as rt::Kind>::KNOWN)));
    let add = ident(if outputs.is_empty() { "add_target" } else { "add_node" });
    let call = quote!(rt::#add(#graph, &self.attrs, &[#(#chosen),*], [#(#arguments),*].into()));
    let (result, call) = match outputs[..] {
        [] => (quote!(rt::Node), call),
        [only] => (handle(only), call),
        _ => {
            let name = module.claim("NodeOutputs");
            let used =
                kinds.iter().filter(|it| outputs.iter().any(|arg| arg.ty.attr() == Some(it.0)));
            let used = used.map(|(_, name, _)| name);
            let head = quote!(#name<#(#used),*>);
            record = Some(module.record("The outputs of a node.", head.clone(), &outputs, handle));
            (head, gather(call, &name, &op.outputs))
        }
    };

    let bounds = kinds.iter().map(|(_, name, bound)| quote!(#name: #bound));
    quote! {
        rt::if_graph! {
            #record

            impl #ty {
                /// Adds a node of this op to a graph. Plain values become constants.
                pub fn add_to<#(#bounds),*>(&self, #graph: &rt::Graph, #(#parameters),*) -> rt::Result<#result> {
                    #call
                }
            }
        }
    }
}
