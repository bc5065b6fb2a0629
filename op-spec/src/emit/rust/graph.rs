//! `add_to`, which makes the op a node of a graph.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::arg_types::{Generic, acc, declare, element};
use super::{Module, arg_name, gather, holder, ident};
use crate::names::{self, Namespace};
use crate::{ArgDef, ArgType, DType};

/// The module's items. `generics` are those of the op's kernel, whose bounds serve here too.
pub(super) fn expand(module: &mut Module<'_>, generics: &[Generic]) -> TokenStream {
    let (op, ty) = (module.op, module.ty);
    let is_used = |&attr: &usize| {
        generics.iter().any(|it| it.attr == attr)
            || op.all_args().any(|arg| arg.ty == ArgType::Attr(attr))
    };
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
        ArgType::Acc(attr) => generics
            .iter()
            .find(|it| it.attr == attr)
            .map_or(quote!(rt::Tensor), |it| acc(&it.name)),
        ty => match kinds.iter().find(|(attr, ..)| ty == ArgType::Attr(*attr)) {
            Some((_, name, _)) => quote!(#name),
            None => quote!(rt::Tensor),
        },
    };

    let (parameters, arguments): (Vec<_>, Vec<_>) = op
        .inputs
        .iter()
        .map(|input| match (arg_name(input), kind_of(input), input.is_list()) {
            (name, kind, _) if input.is_optional() => {
                (quote!(#name: rt::Option<rt::Output<#kind>>), quote!(rt::optional_operand(#name)))
            }
            (name, kind, false) => {
                (quote!(#name: impl rt::IntoOperand<#kind>), quote!(rt::operand(#name)))
            }
            (name, kind, true) => (
                quote!(#name: impl rt::IntoIterator<Item: rt::IntoOperand<#kind>>),
                quote!(rt::operands(#name)),
            ),
        })
        .unzip();
    let handle = |output: &ArgDef| {
        let kind = kind_of(output);
        holder(output, quote!(rt::Output<#kind>))
    };
    let outputs: Vec<&ArgDef> = op.results().iter().collect();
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
            let is_generic = |attr| generics.iter().any(|it| it.attr == attr);
            let shows = |arg: &ArgDef, attr| {
                arg.ty == ArgType::Attr(attr) || arg.ty == ArgType::Acc(attr) && is_generic(attr)
            };
            let used = kinds.iter().filter(|it| outputs.iter().any(|arg| shows(arg, it.0)));
            let declared = used
                .clone()
                .map(|(attr, name, _)| declare(*attr, name, &outputs, is_generic(*attr)));
            let (head, used) = (quote!(#name<#(#declared),*>), used.map(|(_, name, _)| name));
            record = Some(module.record("The outputs of a node.", head, &outputs, handle));
            (quote!(#name<#(#used),*>), gather(call, &name, op.results()))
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
