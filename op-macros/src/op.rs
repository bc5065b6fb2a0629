//! `op!`: a builder chain, after one compile-time check for each constant value.
//!
//! The checks are free `const` items, the only kind that `cargo check` evaluates.

use op_spec::lost_in_f32;
use op_spec::names::rust_attr;
use proc_macro2::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Ident, Lit, Token};

/// `name (value)`, as the `macro_rules!` front arranges it. The shorthand `name` has no value.
struct Setting {
    /// The attr's name in the spec.
    attr: String,
    setter: Ident,
    value: TokenStream,
}

impl Parse for Setting {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let written = Ident::parse_any(input)?;
        let value = input.parse::<Group>()?.stream();
        let name = written.unraw().to_string();
        let stem = name.strip_suffix('_').filter(|stem| rust_attr(stem) == name);
        let attr = stem.unwrap_or(&name).to_owned();
        let setter = Ident::new(&rust_attr(&attr), written.span());
        Ok(Self { attr, setter, value: if value.is_empty() { quote!(#written) } else { value } })
    }
}

pub(crate) fn expand(runtime: &TokenStream, call: TokenStream) -> syn::Result<TokenStream> {
    let parser = |input: ParseStream<'_>| {
        Ok((
            input.parse::<Group>()?.stream(),
            Punctuated::<Setting, Token![,]>::parse_terminated(input)?,
        ))
    };
    let (op, settings) = parser.parse2(call)?;
    let op_span = tokens(&op).last().map_or_else(Span::call_site, TokenTree::span);

    let (mut given, mut checks) =
        (Vec::new(), vec![check(op_span, quote_spanned!(op_span=> None))]);
    for (position, Setting { attr, setter, value }) in settings.iter().enumerate() {
        if settings.iter().take(position).any(|earlier| earlier.attr == *attr) {
            return Err(syn::Error::new(setter.span(), format!("attr `{attr}` is given twice")));
        }
        let written = tokens(value);
        let text = match &written[..] {
            [TokenTree::Punct(sign), number] => format!("{sign}{number}"),
            _ => value.to_string(),
        };
        let constant = Constant::of(&written);
        let literals = constant.as_ref().map_or(&[][..], Constant::literals);
        let operand =
            constant.as_ref().and_then(Constant::value).unwrap_or(quote!(__rt::Value::Unknown));
        let members = literals.iter().filter(|it| matches!(it, Lit::Str(_) | Lit::ByteStr(_)));
        let members =
            members.filter(|_| matches!(constant, Some(Constant::List(_)))).filter_map(literal);
        // rustc would round a tiny literal to 0 without a word.
        let loss = literals.iter().find_map(|it| lost_in_f32(real(it)?)).unwrap_or_default();
        given.push(quote! {
            __rt::Given { name: #attr, value: #operand, loss: #loss, members: &[#(#members),*], text: #text }
        });
        let span = written.last().map_or(op_span, TokenTree::span);
        checks.push(check(span, quote_spanned!(span=> Some(#position))));
    }

    let (setters, values): (Vec<_>, Vec<_>) =
        settings.iter().map(|it| (&it.setter, &it.value)).unzip();
    let build = Ident::new("build", op_span);
    Ok(quote! {{
        const _: () = {
            use #runtime::__private as __rt;
            const __OP: &__rt::Constraints = &<#op as __rt::Op>::CONSTRAINTS;
            const __GIVEN: &[__rt::Given<'static>] = &[#(#given),*];
            #(#checks)*
        };
        <#op>::builder() #(.#setters(#values))* .#build()
    }})
}

fn check(span: Span, culprit: TokenStream) -> TokenStream {
    let span = Span::call_site().located_at(span);
    quote_spanned!(span=> const _: () = __rt::assert_given(__OP, __GIVEN, __rt::#culprit);)
}

/// The tokens of an expression, without the invisible groups that `macro_rules!` puts around it.
fn tokens(expression: &TokenStream) -> Vec<TokenTree> {
    let unwrap = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => tokens(&group.stream()),
        token => vec![token],
    };
    expression.clone().into_iter().flat_map(unwrap).collect()
}

/// A constant expression, in the forms that can be told from their tokens.
enum Constant {
    Block(Group),
    List(Vec<Lit>),
    One(Lit),
}

impl Constant {
    fn of(written: &[TokenTree]) -> Option<Self> {
        match written {
            [TokenTree::Ident(word), TokenTree::Group(block)] if word == "const" => {
                Some(Self::Block(block.clone()))
            }
            [TokenTree::Punct(mark), rest @ ..] if mark.as_char() == '&' => Self::of(rest),
            [TokenTree::Ident(word), TokenTree::Punct(_), list @ TokenTree::Group(_)]
                if word == "vec" =>
            {
                Self::of(std::slice::from_ref(list))
            }
            [TokenTree::Group(list)] if list.delimiter() == Delimiter::Bracket => {
                let items = Punctuated::<Lit, Token![,]>::parse_terminated.parse2(list.stream());
                Some(Self::List(items.ok()?.into_iter().collect()))
            }
            _ => syn::parse2(written.iter().cloned().collect()).ok().map(Self::One),
        }
    }

    fn literals(&self) -> &[Lit] {
        match self {
            Self::Block(_) => &[],
            Self::List(items) => items,
            Self::One(literal) => std::slice::from_ref(literal),
        }
    }

    /// Its `Value`, in which any floats are doubles.
    fn value(&self) -> Option<TokenStream> {
        let items = match self {
            Self::Block(block) => return Some(quote!(__rt::Constant(&#block).value())),
            Self::One(one) => return literal(one),
            Self::List(items) => items,
        };
        let numbers = if let Some(reals) = items.iter().map(real).collect::<Option<Vec<_>>>() {
            quote!(Doubles(__rt::Borrowed(&[#(#reals),*])))
        } else if let Some(ints) = items.iter().map(int).collect::<Option<Vec<_>>>() {
            quote!(Ints(__rt::Borrowed(&[#(#ints),*])))
        } else {
            let len = items.len();
            return Some(quote!(__rt::Value::List(#len)));
        };
        Some(quote!(__rt::Value::Items(&__rt::AttrValue::#numbers)))
    }
}

fn int(literal: &Lit) -> Option<i64> {
    if let Lit::Int(int) = literal { int.base10_parse().ok() } else { None }
}

fn real(literal: &Lit) -> Option<f64> {
    let digits = match literal {
        Lit::Int(int) if int.suffix().starts_with('f') => int.base10_digits(),
        Lit::Float(float) => float.base10_digits(),
        _ => return None,
    };
    digits.parse().ok().filter(|x: &f64| x.is_finite())
}

fn literal(literal: &Lit) -> Option<TokenStream> {
    let string = |bytes: &[u8]| Some(Literal::byte_string(bytes)).map(|it| quote!(String(#it)));
    let value = match literal {
        _ if let Some(real) = real(literal) => Some(quote!(Double(#real))),
        Lit::Bool(flag) => Some(quote!(Bool(#flag))),
        Lit::Str(text) => string(text.value().as_bytes()),
        Lit::ByteStr(bytes) => string(&bytes.value()),
        _ => int(literal).map(|int| quote!(Int(#int))),
    }?;
    Some(quote!(__rt::Value::#value))
}
