//! Finds the chains in Rust tokens. Places are spans.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Ident, LitInt, LitStr, Token};

use super::{Argument, Chain, Diagnostic, Text};
use crate::limits::MAX_NESTING;

/// The chains of one `register_op!` block.
#[derive(Debug, Default)]
pub struct Block {
    /// The chains, in order.
    pub chains: Vec<Chain<Span>>,
    /// Each chain's `SetShapeFn` argument, unparsed.
    pub shape_fns: Vec<Option<TokenStream>>,
}

/// The bodies of the `register_op!` blocks anywhere in a file.
pub fn find_blocks(file: TokenStream) -> Vec<TokenStream> {
    let mut blocks = Vec::new();
    // A stack of our own, since a file may nest without limit.
    let mut levels = vec![(file.into_iter(), 0)];
    while let Some((tokens, matched)) = levels.last_mut() {
        let Some(token) = tokens.next() else {
            levels.pop();
            continue;
        };
        match (std::mem::take(matched), token) {
            (_, TokenTree::Ident(name)) if name == "register_op" => *matched = 1,
            (1, TokenTree::Punct(mark)) if mark.as_char() == '!' => *matched = 2,
            (2, TokenTree::Group(body)) => blocks.push(body.stream()),
            (_, TokenTree::Group(group)) => levels.push((group.stream().into_iter(), 0)),
            _ => {}
        }
    }
    blocks
}

/// Reads the body of a block. A mistake in one chain does not hide those in the next.
pub fn block(body: TokenStream, errors: &mut Vec<Diagnostic<Span>>) -> Block {
    let mut block = Block::default();
    if let Some(group) = too_deep(body.clone(), MAX_NESTING) {
        let message = format!("this is nested more than {MAX_NESTING} levels deep");
        errors.push(Diagnostic::new(group.span_open(), message));
        return block;
    }
    let tokens: Vec<TokenTree> = body.into_iter().collect();
    for tokens in tokens.split(|token| is_punct(token, ';')).filter(|tokens| !tokens.is_empty()) {
        let mut reader = ChainReader { chain: None, shape_fn: None, errors };
        let parser = |input: ParseStream<'_>| reader.read(input);
        let outcome = parser.parse2(tokens.iter().cloned().collect());
        let ChainReader { mut chain, shape_fn, .. } = reader;
        if let Err(error) = outcome {
            // At the end of the input, syn blames the whole macro call.
            let is_at_end = error.to_string().starts_with("unexpected end of input");
            let at = if is_at_end { tokens[tokens.len() - 1].span() } else { error.span() };
            errors.push(Diagnostic::new(at, error.to_string()));
            chain.iter_mut().for_each(|chain| chain.is_incomplete = true);
        }
        if let Some(chain) = chain {
            block.chains.push(chain);
            block.shape_fns.push(shape_fn);
        }
    }
    block
}

fn too_deep(tokens: TokenStream, levels: usize) -> Option<Group> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Group(group) if levels == 0 => Some(group),
        TokenTree::Group(group) => too_deep(group.stream(), levels - 1),
        _ => None,
    })
}

fn is_punct(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

struct ChainReader<'a> {
    chain: Option<Chain<Span>>,
    shape_fn: Option<TokenStream>,
    errors: &'a mut Vec<Diagnostic<Span>>,
}

impl ChainReader<'_> {
    fn read(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let doc = doc_comment(input)?;
        let start = input.span();
        if !input.parse::<Ident>().is_ok_and(|word| word == "REGISTER_OP") {
            return Err(syn::Error::new(start, "expected `REGISTER_OP(\"Name\")`"));
        }
        let [Argument::Text(name)] = &arguments(parenthesized(input)?)[..] else {
            return Err(syn::Error::new(start, "`REGISTER_OP` takes one string literal"));
        };
        let chain = self.chain.insert(Chain::new(name.clone()));
        chain.doc = doc;
        while !input.is_empty() {
            if input.parse::<Option<Token![.]>>()?.is_none() {
                return Err(input.error("expected `.` and a clause, or `;` to end the chain"));
            }
            let clause: Ident = input.parse()?;
            let tokens = parenthesized(input)?;
            if clause == "SetShapeFn" {
                if let Some(error) = cpp_lambda(&tokens) {
                    self.errors.push(error);
                    continue;
                }
                self.shape_fn = Some(tokens.clone()).filter(|tokens| !tokens.is_empty());
            }
            let outcome = chain.clause(&clause.to_string(), clause.span(), &arguments(tokens));
            self.errors.extend(outcome.err());
        }
        Ok(())
    }
}

fn doc_comment(input: ParseStream<'_>) -> syn::Result<Option<Text<Span>>> {
    let line = |attribute: &Attribute| match &attribute.meta {
        syn::Meta::NameValue(syn::MetaNameValue { path, value: syn::Expr::Lit(value), .. })
            if path.is_ident("doc")
                && let syn::Lit::Str(literal) = &value.lit =>
        {
            let line = literal.value();
            Ok((format!("{}\n", line.strip_prefix(' ').unwrap_or(&line)), literal.span()))
        }
        _ => Err(syn::Error::new(attribute.span(), "only doc comments can stand before a chain")),
    };
    let attributes = Attribute::parse_outer(input)?;
    Ok(Text::concat(attributes.iter().map(line).collect::<syn::Result<Vec<_>>>()?))
}

fn parenthesized(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let content;
    syn::parenthesized!(content in input);
    content.parse()
}

fn cpp_lambda(tokens: &TokenStream) -> Option<Diagnostic<Span>> {
    let Some(TokenTree::Group(captures)) = tokens.clone().into_iter().next() else { return None };
    let help = "write `|c| { ...; Ok(()) }`, or give the args shapes such as `x: float[n, 3]`";
    (captures.delimiter() == Delimiter::Bracket).then(|| {
        Diagnostic::new(captures.span(), "a shape function must be Rust, not a C++ lambda")
            .help(help.to_owned())
    })
}

fn arguments(tokens: TokenStream) -> Vec<Argument<Span>> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let arguments = tokens.split(|token| is_punct(token, ',')).filter(|tokens| !tokens.is_empty());
    arguments.map(argument).collect()
}

fn argument(tokens: &[TokenTree]) -> Argument<Span> {
    let string = |token: &TokenTree| {
        let literal = syn::parse2::<LitStr>(token.clone().into()).ok()?;
        Some((literal.value(), literal.span()))
    };
    let int = || syn::parse2::<LitInt>(tokens.iter().cloned().collect())?.base10_parse();
    match tokens.iter().map(string).collect::<Option<Vec<_>>>().and_then(Text::concat) {
        Some(text) => Argument::Text(text),
        None => int().map_or(Argument::Code(tokens[0].span()), Argument::Int),
    }
}
