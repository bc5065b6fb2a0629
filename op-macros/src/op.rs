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
        let constant = constant(&written);
        if constant.is_some() {
            check_floats(attr, &written)?;
        }
        let (operand, members) = constant.unwrap_or((quote!(__rt::Value::Unknown), vec![]));
        given.push(quote! {
            __rt::Given { name: #attr, value: #operand, members: &[#(#members),*], text: #text }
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

/// rustc would round a tiny literal to 0 without a word.
fn check_floats(attr: &str, written: &[TokenTree]) -> syn::Result<()> {
    written.iter().try_for_each(|token| match token {
        TokenTree::Group(list) if list.delimiter() == Delimiter::Bracket => {
            check_floats(attr, &tokens(&list.stream()))
        }
        TokenTree::Literal(literal)
            if let Lit::Float(float) = Lit::new(literal.clone())
                && let Some(loss) = float.base10_parse().ok().and_then(lost_in_f32) =>
        {
            Err(syn::Error::new(literal.span(), format!("attr `{attr}`: {loss}")))
        }
        _ => Ok(()),
    })
}

/// The tokens of an expression, without the invisible groups that `macro_rules!` puts around it.
fn tokens(expression: &TokenStream) -> Vec<TokenTree> {
    let unwrap = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => tokens(&group.stream()),
        token => vec![token],
    };
    expression.clone().into_iter().flat_map(unwrap).collect()
}

/// The value of a constant expression and the strings in it, if the expression is one.
fn constant(written: &[TokenTree]) -> Option<(TokenStream, Vec<TokenStream>)> {
    match written {
        [TokenTree::Ident(word), TokenTree::Group(block)] if word == "const" => {
            Some((quote!(__rt::Constant(&#block).value()), Vec::new()))
        }
        [TokenTree::Punct(mark), rest @ ..] if mark.as_char() == '&' => constant(rest),
        [TokenTree::Ident(word), TokenTree::Punct(_), list @ TokenTree::Group(_)]
            if word == "vec" =>
        {
            constant(std::slice::from_ref(list))
        }
        [TokenTree::Group(list)] if list.delimiter() == Delimiter::Bracket => {
            let items =
                Punctuated::<Lit, Token![,]>::parse_terminated.parse2(list.stream()).ok()?;
            let len = items.len();
            let strings = items.iter().filter(|item| matches!(item, Lit::Str(_) | Lit::ByteStr(_)));
            Some((quote!(__rt::Value::List(#len)), strings.filter_map(literal).collect()))
        }
        _ => Some((literal(&syn::parse2(written.iter().cloned().collect()).ok()?)?, Vec::new())),
    }
}

fn literal(literal: &Lit) -> Option<TokenStream> {
    let float = |digits: &str| {
        digits.parse().ok().filter(|x: &f32| x.is_finite()).map(|x| quote!(Float(#x)))
    };
    let string = |bytes: &[u8]| Some(Literal::byte_string(bytes)).map(|it| quote!(String(#it)));
    let value = match literal {
        Lit::Int(int) if int.suffix() == "f32" => float(int.base10_digits()),
        Lit::Int(int) => int.base10_parse::<i64>().ok().map(|int| quote!(Int(#int))),
        Lit::Float(x) => float(x.base10_digits()),
        Lit::Bool(flag) => Some(quote!(Bool(#flag))),
        Lit::Str(text) => string(text.value().as_bytes()),
        Lit::ByteStr(bytes) => string(&bytes.value()),
        _ => None,
    }?;
    Some(quote!(__rt::Value::#value))
}
