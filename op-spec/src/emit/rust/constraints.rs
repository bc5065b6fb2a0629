//! What `op!` checks, as a constant expression.

use std::fmt::Debug;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::ident;
use crate::{AttrDef, AttrKind, AttrValue, Expr, OpDef, Value};

/// The op's `CONSTRAINTS`, unless it has none.
pub(super) fn expand(runtime: &TokenStream, op: &OpDef) -> Option<TokenStream> {
    let is_limited = |it: &AttrDef| {
        it.minimum.is_some() || !it.allowed.is_empty() || it.kind == AttrKind::Double
    };
    let attrs = op.attrs.iter().enumerate().filter_map(|(index, it)| {
        let is_given = !op.is_inferred(index);
        // A `Require` finds attrs by their positions, and needs their defaults.
        match (op.requirements.is_empty(), is_given) {
            (true, _) => (is_given && is_limited(it)).then(|| attr(it, &it.allowed, None)),
            (false, true) => Some(attr(it, &it.allowed, it.default.as_ref())),
            (false, false) => Some(attr(it, &[], None)),
        }
    });
    let (name, attrs) = (&op.name, attrs.collect::<Vec<_>>());
    let requirements = op.requirements.iter().map(|requirement| {
        let (text, condition) = (text(&requirement.text), expr(&requirement.condition));
        quote!(rt::Requirement { text: #text, condition: #condition })
    });
    (attrs.len() + requirements.len() > 0).then(|| {
        quote! {
            const CONSTRAINTS: #runtime::__private::Constraints = {
                use #runtime::__private as rt;
                rt::Constraints { op: #name, attrs: &[#(#attrs),*], requirements: &[#(#requirements),*] }
            };
        }
    })
}

fn expr(node: &Expr) -> TokenStream {
    match node {
        Expr::Literal(literal) => tuple("Expr", "Literal", value(literal)),
        Expr::Attr(attr) => tuple("Expr", "Attr", index(*attr)),
        Expr::Len(attr) => tuple("Expr", "Len", index(*attr)),
        Expr::Dim(name) => tuple("Expr", "Dim", index(*name)),
        Expr::Apply(operator, operands) => {
            let (operator, operands) = (variant("Operator", operator), list(operands, expr));
            tuple("Expr", "Apply", quote!(#operator, #operands))
        }
    }
}

fn attr(attr: &AttrDef, allowed: &[AttrValue], default: Option<&AttrValue>) -> TokenStream {
    let (name, kind, is_list) = (text(&attr.name), variant("AttrKind", &attr.kind), attr.is_list);
    let minimum = option(attr.minimum, |minimum| quote!(#minimum));
    // No expression can look into a shape, a tensor or a function.
    let default = option(default.filter(|it| it.operand() != Value::Unknown), value);
    let allowed = list(allowed, value);
    quote! {
        rt::AttrDef {
            name: #name, description: rt::Borrowed(""), kind: #kind, is_list: #is_list,
            minimum: #minimum, allowed: #allowed, default: #default,
        }
    }
}

/// A value, as far as an expression sees it. Of a list of other things than numbers, that is the length.
fn value(of: &AttrValue) -> TokenStream {
    let (name, content) = match of {
        AttrValue::String(bytes) => {
            let bytes = Literal::byte_string(bytes);
            ("String", quote!(rt::Borrowed(#bytes)))
        }
        AttrValue::Int(int) => ("Int", quote!(#int)),
        AttrValue::Float(x) => ("Float", real(*x)),
        AttrValue::Double(x) => ("Double", real(*x)),
        AttrValue::Bool(flag) => ("Bool", quote!(#flag)),
        AttrValue::Type(dtype) => ("Type", variant("DType", dtype)),
        AttrValue::Ints(ints) => ("Ints", list(ints, |int| quote!(#int))),
        AttrValue::Floats(floats) => ("Floats", list(floats, |&x| real(x))),
        AttrValue::Doubles(doubles) => ("Doubles", list(doubles, |&x| real(x))),
        AttrValue::List(values) => ("Ints", list(values, |_| quote!(0))),
        AttrValue::Message(_) => unreachable!("messages are left out"),
    };
    tuple("AttrValue", name, content)
}

fn real<F: Copy + Into<f64> + ToTokens>(x: F) -> TokenStream {
    let (ty, wide) = (ident(&format!("f{}", 8 * size_of::<F>())), x.into());
    match wide {
        f64::INFINITY => quote!(::core::primitive::#ty::INFINITY),
        f64::NEG_INFINITY => quote!(::core::primitive::#ty::NEG_INFINITY),
        _ if wide.is_nan() => quote!(::core::primitive::#ty::NAN),
        _ => quote!(#x),
    }
}

pub(super) fn index(index: usize) -> TokenStream {
    let literal = Literal::usize_unsuffixed(index);
    quote!(#literal)
}

fn text(text: &str) -> TokenStream {
    quote!(rt::Borrowed(#text))
}

fn list<T>(items: &[T], item: impl Fn(&T) -> TokenStream) -> TokenStream {
    let items = items.iter().map(item);
    quote!(rt::Borrowed(&[#(#items),*]))
}

fn option<T>(value: Option<T>, some: impl Fn(T) -> TokenStream) -> TokenStream {
    value.map(some).map_or(quote!(rt::None), |value| quote!(rt::Some(#value)))
}

/// A variant without fields, whose `Debug` form is its name.
fn variant(ty: &str, value: &impl Debug) -> TokenStream {
    let (ty, name) = (ident(ty), ident(&format!("{value:?}")));
    quote!(rt::#ty::#name)
}

fn tuple(ty: &str, name: &str, fields: TokenStream) -> TokenStream {
    let (ty, name) = (ident(ty), ident(name));
    quote!(rt::#ty::#name(#fields))
}
