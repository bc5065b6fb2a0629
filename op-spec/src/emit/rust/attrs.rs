//! The builder, the getters, and an enum for each set of strings.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::constraints::index;
use super::{Module, doc, ident, literally, on_unimplemented, prose};
use crate::names::{self, Namespace};
use crate::{AttrDef, AttrKind, print};

/// The module's items, and the methods of the op's struct.
pub(super) fn expand(module: &mut Module<'_>) -> (TokenStream, TokenStream) {
    let (op, ty) = (module.op, module.ty);
    let builder = module.claim("Builder");
    let parameters = op.parameters();
    let enums: Vec<Option<Ident>> = parameters
        .iter()
        .map(|(_, attr)| {
            let is_set = !attr.allowed_strings().is_empty();
            is_set.then(|| module.claim(names::upper_camel_case(&attr.name)))
        })
        .collect();

    // Each required attr has a type parameter that records whether it is set, and a trait whose
    // absence names it. They come first among the parameters, so positions agree.
    let mut items = TokenStream::new();
    let (mut states, mut bounds) = (Vec::new(), Vec::new());
    for (_, attr) in parameters.iter().filter(|(_, attr)| attr.default.is_none()) {
        let name = names::upper_camel_case(&attr.name);
        let (state, bound) =
            (module.claim(format!("{name}State")), module.claim(format!("Has{name}")));
        let message = format!("op {} needs attr `{}`", literally(&op.name), attr.name);
        let hint = on_unimplemented(&message, &format!("`{}` is not set", attr.name));
        items.extend(quote! {
            #[doc(hidden)]
            #hint
            pub trait #bound {}
            impl #bound for rt::Set {}
        });
        states.push(state);
        bounds.push(bound);
    }

    let (mut setters, mut getters) = (TokenStream::new(), TokenStream::new());
    for (position, (&(slot, attr), set)) in parameters.iter().zip(&enums).enumerate() {
        let (name, slot) = (ident(&names::rust_attr(&attr.name)), index(slot));
        let doc = doc(&prose::attr(attr));
        let Signature { takes, setter, gives } = signature(attr, set.as_ref());
        let after = states.iter().enumerate().map(|(index, state)| match index == position {
            true => quote!(rt::Set),
            false => quote!(#state),
        });
        setters.extend(quote! {
            #doc
            pub fn #name(self, value: #takes) -> #builder<#(#after),*> {
                #builder(rt::Draft::#setter(self.0, #slot, value), rt::PhantomData)
            }
        });
        getters.extend(quote! {
            #doc
            pub fn #name(&self) -> #gives {
                rt::Attrs::get(&self.attrs, #slot)
            }
        });
        items.extend(set.as_ref().map(|name| string_set(name, attr)));
    }

    let builder_doc = doc(&format!("Sets the attrs of a [`{ty}`]."));
    items.extend(quote! {
        #builder_doc
        #[must_use]
        pub struct #builder<#(#states = rt::Unset),*>(rt::Draft, rt::PhantomData<(#(#states,)*)>);

        impl<#(#states),*> #builder<#(#states),*> {
            #setters

            /// Checks the attrs against the spec.
            pub fn build(self) -> rt::Result<#ty> where #(#states: #bounds),* {
                rt::Draft::build(self.0)
            }
        }
    });
    let deprecated = prose::deprecation(op).map(|note| quote!(#[deprecated = #note]));
    let methods = quote! {
        /// Starts from the defaults. To have literals checked by the compiler, use `op!`.
        #deprecated
        pub fn builder() -> #builder {
            #builder(rt::Draft::of::<Self>(), rt::PhantomData)
        }

        #getters
    };
    (items, methods)
}

struct Signature {
    takes: TokenStream,
    setter: TokenStream,
    gives: TokenStream,
}

fn signature(attr: &AttrDef, set: Option<&Ident>) -> Signature {
    let (target, gives) = match attr.kind {
        AttrKind::String if set.is_some() => (quote!(#set), quote!(#set)),
        AttrKind::String => (quote!(rt::BString), quote!(&rt::BStr)),
        AttrKind::Int => (quote!(i64), quote!(i64)),
        AttrKind::Float => (quote!(f32), quote!(f32)),
        AttrKind::Double => (quote!(f64), quote!(f64)),
        AttrKind::Bool => (quote!(bool), quote!(bool)),
        AttrKind::Type => (quote!(rt::DType), quote!(rt::DType)),
        AttrKind::Shape => (quote!(rt::Shape), quote!(rt::Shape)),
        AttrKind::Tensor => (quote!(rt::Tensor), quote!(rt::Result<rt::Tensor>)),
        AttrKind::Func => (quote!(rt::Func), quote!(rt::Func)),
    };
    let is_packed = attr.kind.is_number();
    let is_plain = is_packed || matches!(attr.kind, AttrKind::Bool | AttrKind::Type);
    let (takes, setter) = match (attr.is_list, is_plain) {
        (false, true) => (target, quote!(set)),
        (false, false) => (quote!(impl rt::IntoAttr<#target>), quote!(set)),
        (true, true) => (quote!(impl rt::AsRef<[#target]>), quote!(set_slice)),
        (true, false) => {
            (quote!(impl rt::IntoIterator<Item: rt::IntoAttr<#target>>), quote!(set_list))
        }
    };
    let gives = match (attr.is_list, is_packed) {
        (false, _) => gives,
        (true, true) => quote!(&[#gives]),
        (true, false) => quote!(rt::Vec<#gives>),
    };
    Signature { takes, setter, gives }
}

fn string_set(name: &Ident, attr: &AttrDef) -> TokenStream {
    let mut namespace = Namespace::rust(&[]);
    let (mut variants, mut members) = (Vec::new(), Vec::new());
    for bytes in attr.allowed_strings() {
        let variant =
            ident(&namespace.claim(names::upper_camel_case(&String::from_utf8_lossy(bytes))));
        let doc = doc(&prose::code(&print::quoted(bytes, '\'')));
        let bytes = Literal::byte_string(bytes);
        variants.push(quote!(#doc #variant));
        members.push(quote!((Self::#variant, #bytes)));
    }
    let doc = doc(&format!("The values of attr `{}`.", attr.name));
    quote! {
        #doc
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum #name { #(#variants),* }

        impl rt::StringSet for #name {
            const MEMBERS: &'static [(Self, &'static [u8])] = &[#(#members),*];
        }
    }
}
