//! The model as a constant expression.

use std::fmt::Debug;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::ident;
use crate::{
    ArgDef, ArgType, AttrDef, AttrValue, DimRule, Expr, Field, FieldValue, Gradient, GradientInput,
    OpDef,
};

pub(super) fn op(op: &OpDef) -> TokenStream {
    let (name, summary, description) = (text(&op.name), text(&op.summary), text(&op.description));
    let (inputs, outputs) = (list(&op.inputs, arg), list(&op.outputs, arg));
    let (attrs, dims) = (list(&op.attrs, attr), list(&op.dims, |name| text(name)));
    let requirements = list(&op.requirements, |requirement| {
        let (text, condition) = (text(&requirement.text), expr(&requirement.condition));
        quote!(rt::Requirement { text: #text, condition: #condition })
    });
    let gradient = option(op.gradient.as_ref(), gradient);
    let flags = list(&op.flags, |flag| variant("Flag", flag));
    let deprecation = option(op.deprecation.as_ref(), |notice| {
        let (version, explanation) = (notice.version, text(&notice.explanation));
        quote!(rt::Deprecation { version: #version, explanation: #explanation })
    });
    quote! {
        rt::OpDef {
            name: #name, summary: #summary, description: #description,
            inputs: #inputs, outputs: #outputs, attrs: #attrs, dims: #dims,
            requirements: #requirements, gradient: #gradient, flags: #flags,
            deprecation: #deprecation,
        }
    }
}

fn gradient(gradient: &Gradient) -> TokenStream {
    let inputs = list(&gradient.inputs, |input| match *input {
        GradientInput::Input(input) => tuple("GradientInput", "Input", index(input)),
        GradientInput::Output(output) => tuple("GradientInput", "Output", index(output)),
        GradientInput::GradientOf(output) => tuple("GradientInput", "GradientOf", index(output)),
    });
    let [outputs, attrs] = [&gradient.outputs, &gradient.attrs].map(|it| list(it, |&it| index(it)));
    let op = text(&gradient.op);
    quote!(rt::Gradient { op: #op, inputs: #inputs, outputs: #outputs, attrs: #attrs })
}

fn arg(arg: &ArgDef) -> TokenStream {
    let (name, description, is_ref) = (text(&arg.name), text(&arg.description), arg.is_ref);
    let ty = match arg.ty {
        ArgType::Fixed(dtype) => tuple("ArgType", "Fixed", variant("DType", &dtype)),
        ArgType::Attr(attr) => tuple("ArgType", "Attr", index(attr)),
        ArgType::AttrList(attr) => tuple("ArgType", "AttrList", index(attr)),
    };
    let count = option(arg.count, index);
    let shape = option(arg.shape.as_deref(), |rule| list(rule, dim));
    quote! {
        rt::ArgDef {
            name: #name, description: #description, ty: #ty, count: #count, is_ref: #is_ref,
            shape: #shape,
        }
    }
}

fn dim(dim: &DimRule) -> TokenStream {
    match dim {
        DimRule::Size(size) => tuple("DimRule", "Size", expr(size)),
        DimRule::Any => variant("DimRule", dim),
        DimRule::Chosen(name) => tuple("DimRule", "Chosen", index(*name)),
        DimRule::Group(name) => tuple("DimRule", "Group", index(*name)),
    }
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

fn attr(attr: &AttrDef) -> TokenStream {
    let (name, description) = (text(&attr.name), text(&attr.description));
    let (kind, is_list) = (variant("AttrKind", &attr.kind), attr.is_list);
    let minimum = option(attr.minimum, |minimum| quote!(#minimum));
    let (allowed, default) = (list(&attr.allowed, value), option(attr.default.as_ref(), value));
    quote! {
        rt::AttrDef {
            name: #name, description: #description, kind: #kind, is_list: #is_list,
            minimum: #minimum, allowed: #allowed, default: #default,
        }
    }
}

fn value(of: &AttrValue) -> TokenStream {
    let (name, content) = match of {
        AttrValue::String(bytes) => {
            let bytes = Literal::byte_string(bytes);
            ("String", quote!(rt::Borrowed(#bytes)))
        }
        AttrValue::Int(int) => ("Int", quote!(#int)),
        AttrValue::Float(x) => ("Float", float(x)),
        AttrValue::Bool(flag) => ("Bool", quote!(#flag)),
        AttrValue::Type(dtype) => ("Type", variant("DType", dtype)),
        AttrValue::Message(message) => {
            let fields = list(&message.fields, field);
            ("Message", quote!(rt::Message { fields: #fields }))
        }
        AttrValue::Ints(ints) => ("Ints", list(ints, |int| quote!(#int))),
        AttrValue::Floats(floats) => ("Floats", list(floats, float)),
        AttrValue::List(values) => ("List", list(values, value)),
    };
    tuple("AttrValue", name, content)
}

fn field(field: &Field) -> TokenStream {
    let name = text(&field.name);
    let value = match &field.value {
        FieldValue::Int(int) => tuple("FieldValue", "Int", quote!(#int)),
        FieldValue::Double(x) if x.is_finite() => tuple("FieldValue", "Double", quote!(#x)),
        FieldValue::Double(x) => {
            let narrow = float(&(*x as f32));
            tuple("FieldValue", "Double", quote!(#narrow as f64))
        }
        FieldValue::Value(inner) => tuple("FieldValue", "Value", value(inner)),
    };
    quote!(rt::Field { name: #name, value: #value })
}

fn float(x: &f32) -> TokenStream {
    match *x {
        f32::INFINITY => quote!(f32::INFINITY),
        f32::NEG_INFINITY => quote!(f32::NEG_INFINITY),
        _ if x.is_nan() => quote!(f32::NAN),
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
    value.map(some).map_or(quote!(None), |value| quote!(Some(#value)))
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
