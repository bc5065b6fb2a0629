//! The Rust that a spec generates: the spec packed into bytes, and thin typed wrappers over the runtime.
//!
//! Compile time grows with every function body, so each body here is a line or two, and all logic
//! stays in the runtime. Generated code reaches everything through `rt`, which is
//! `opwright::__private`, so no name of the user's can get in its way.

mod arg_types;
mod attrs;
mod constraints;
mod graph;
mod kernel;
mod shapes;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use super::prose;
use crate::names::{self, Namespace};
use crate::{ArgDef, OpDef, packed};

/// One chain of a block.
#[derive(Debug)]
pub struct Declaration<'a> {
    /// The op's name.
    pub name: &'a str,
    /// Where that name stands.
    pub span: Span,
    /// The op, or the `compile_error!`s to put in its place.
    pub op: Result<&'a OpDef, TokenStream>,
    /// The argument of its `SetShapeFn`.
    pub shape_fn: Option<TokenStream>,
}

/// The items that a block declares. `runtime` is the path of the `opwright` crate, and
/// `has_graphs` is false if that is known to have no graphs.
pub fn expand(runtime: &TokenStream, has_graphs: bool, block: &[Declaration<'_>]) -> TokenStream {
    let mut namespace = Namespace::rust(&["alloc", "core", "opwright", "std"]);
    let mut items = TokenStream::new();
    let mut types = Vec::new();
    for Declaration { name, span, op, shape_fn } in block {
        let mut claim = |name: String| {
            let is_word = name.starts_with(|c: char| !c.is_ascii_digit());
            Ident::new(&namespace.claim(if is_word { name } else { format!("_{name}") }), *span)
        };
        let (ty, module) = (claim(names::type_name(name)), claim(names::snake_case(name)));
        items.extend(match op {
            Ok(op) => {
                types.push(ty.clone());
                expand_op(runtime, has_graphs, op, &ty, &module, shape_fn.as_ref())
            }
            // rustc keeps quiet about names that it cannot find in a module that has an error,
            // so the op's users add no errors of their own.
            Err(errors) => quote! {
                #[allow(missing_docs)]
                pub mod #module { #errors }
                #[allow(unused_imports)]
                pub use #module::#ty;
            },
        });
    }
    quote! {
        #items
        #runtime::__private::enlist! {
            #runtime::__private::BLOCKS,
            &[#runtime::__private::Declared] = &[#(#runtime::__private::Declared::of::<#types>()),*]
        }
    }
}

fn expand_op(
    runtime: &TokenStream,
    has_graphs: bool,
    op: &OpDef,
    ty: &Ident,
    module: &Ident,
    shape_fn: Option<&TokenStream>,
) -> TokenStream {
    let mut scope = Module { op, ty, names: Namespace::rust(&["DEF", "rt", &ty.to_string()]) };
    let (shapes, infer_shapes) = shapes::expand(&mut scope);
    let (kernel, generics) = kernel::expand(&mut scope);
    let (builder, accessors) = attrs::expand(&mut scope);
    let graph = has_graphs.then(|| graph::expand(&mut scope, &generics));
    let (packed, constraints) =
        (Literal::byte_string(&packed::pack(op)), constraints::expand(runtime, op));
    let module_doc = doc(&format!("The builder and the kernel types of [`{ty}`]."));
    let type_doc = doc(&prose::paragraphs(prose::reference_parts(op, "#")));
    let shape_fn = shape_fn.map_or(quote!(None), |function| quote!(Some(#function)));
    quote! {
        #module_doc
        #[allow(dead_code, missing_debug_implementations, nonstandard_style, unreachable_pub)]
        #[allow(clippy::all, clippy::pedantic, rustdoc::all)]
        pub mod #module {
            use #runtime::__private as rt;

            #type_doc
            #[derive(Clone, Debug)]
            pub struct #ty {
                pub(super) attrs: rt::Attrs,
            }

            impl #ty {
                #accessors
                #infer_shapes
            }

            #builder
            #shapes
            #kernel
            #graph

            pub(super) static DEF: rt::LazyDef = rt::LazyDef::new(#packed);
        }

        #[allow(unreachable_pub)]
        #[doc(inline)]
        pub use #module::#ty;

        impl #runtime::Op for #ty {
            const INFO: &'static #runtime::OpInfo = &#runtime::OpInfo {
                def: &#module::DEF,
                module: ::core::module_path!(),
                shape_fn: ::core::option::Option::#shape_fn,
            };
            #constraints

            fn attrs(&self) -> &#runtime::Attrs {
                &self.attrs
            }

            fn from_attrs(attrs: #runtime::Attrs) -> Self {
                Self { attrs }
            }
        }
    }
}

/// The module of one op, while its items are being named.
struct Module<'a> {
    op: &'a OpDef,
    ty: &'a Ident,
    names: Namespace,
}

impl Module<'_> {
    fn claim(&mut self, name: impl Into<String>) -> Ident {
        ident(&self.names.claim(name.into()))
    }

    /// A struct with a documented public field for each arg.
    fn record(
        &self,
        summary: &str,
        head: TokenStream,
        args: &[&ArgDef],
        field_type: impl Fn(&ArgDef) -> TokenStream,
    ) -> TokenStream {
        self.record_with(summary, head, args, field_type, None)
    }

    /// The same, with one more field after those.
    fn record_with(
        &self,
        summary: &str,
        head: TokenStream,
        args: &[&ArgDef],
        field_type: impl Fn(&ArgDef) -> TokenStream,
        last_field: Option<TokenStream>,
    ) -> TokenStream {
        let summary = doc(summary);
        let fields = args.iter().map(|arg| {
            let (doc, name, ty) = (doc(&prose::arg(self.op, arg)), arg_name(arg), field_type(arg));
            quote!(#doc pub #name: #ty)
        });
        let fields = fields.chain(last_field);
        quote!(#summary pub struct #head { #(#fields),* })
    }
}

fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// Items as `(a, (b, ()))`, a form that the runtime takes at any length.
fn nested(items: impl DoubleEndedIterator<Item = TokenStream>) -> TokenStream {
    items.rfold(quote!(()), |rest, first| quote!((#first, #rest)))
}

/// The parameters that are named after the op's inputs, as one argument. To only move them is
/// quicker to compile than to convert each.
fn arguments_of(op: &OpDef) -> TokenStream {
    nested(op.inputs.iter().map(|input| match (arg_name(input), input.is_optional()) {
        (name, false) => quote!(#name),
        (name, true) => quote!(rt::optional(#name)),
    }))
}

/// The type that holds an arg's tensors by value, given that of one.
fn holder(arg: &ArgDef, tensor: TokenStream) -> TokenStream {
    if arg.is_list() { quote!(rt::Vec<#tensor>) } else { optional_if(arg, tensor) }
}

fn optional_if(arg: &ArgDef, tensor: TokenStream) -> TokenStream {
    if arg.is_optional() { quote!(rt::Option<#tensor>) } else { tensor }
}

/// A call of the runtime, whose results go into the struct `record` if there are several.
fn gather(call: TokenStream, record: &Ident, outputs: &[ArgDef]) -> TokenStream {
    if outputs.len() < 2 {
        return call;
    }
    let fields: Vec<Ident> = outputs.iter().map(arg_name).collect();
    let pattern = nested(fields.iter().map(|field| quote!(#field)));
    quote! {
        match #call {
            rt::Ok(#pattern) => rt::Ok(#record { #(#fields),* }),
            rt::Err(error) => rt::Err(error),
        }
    }
}

fn arg_name(arg: &ArgDef) -> Ident {
    ident(&names::rust_arg(&arg.name))
}

/// A doc attribute. An op's docs serve Python too, so code in them is never run as a doctest.
fn doc(text: &str) -> TokenStream {
    let visible = text.replace(|c: char| !"\n'\"\\".contains(c) && c.is_control(), " ");
    let lines = format!(" {}", visible.replace('\n', "\n "));
    if ["```", "~~~", "    "].iter().any(|code| visible.contains(code)) {
        quote!(#[cfg_attr(not(doctest), doc = #lines)])
    } else {
        quote!(#[doc = #lines])
    }
}

/// Makes an unmet bound on the trait that follows print `message` and `label`.
fn on_unimplemented(message: &str, label: &str) -> TokenStream {
    quote!(#[diagnostic::on_unimplemented(message = #message, label = #label)])
}

/// `text` as part of an `on_unimplemented` message, where braces name type parameters.
fn literally(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
