//! Finds the chains in a C++ file. Places are byte ranges.

use std::ops::Range;

use pest::Parser;

use super::grammar::unescape;
use super::{Argument, Chain, Diagnostic, Text};

mod lexer {
    #[derive(pest_derive::Parser)]
    #[grammar = "read/cpp.pest"]
    pub(super) struct Lexer;
}
use lexer::{Lexer, Rule};

type Token<'a> = pest::iterators::Pair<'a, Rule>;
type Error = Diagnostic<Range<usize>>;

const STARTERS: [&str; 2] = ["REGISTER_OP", "REGISTER_SYSTEM_OP"];
const PREPROCESSOR_HELP: &str = "write the chain out, or expand the macros first";

/// The chains in `source`. One that cannot be read is reported in `errors`, never dropped.
pub fn chains(source: &str, errors: &mut Vec<Error>) -> Vec<Chain<Range<usize>>> {
    let file = Lexer::parse(Rule::file, source).expect("any character is a token");
    let tokens: Vec<Token<'_>> = file.flat_map(Token::into_inner).collect();
    let mut chains = Vec::new();
    let mut rest = tokens.as_slice();
    let mut disabled_depth = 0_usize;
    while let Some(token) = rest.split_off_first() {
        if token.as_rule() == Rule::directive {
            disabled_depth = track_disabled(token.as_str(), disabled_depth);
            errors.extend(chain_in_macro(token).filter(|_| disabled_depth == 0));
        } else if disabled_depth == 0 && STARTERS.contains(&token.as_str()) {
            match chain(token, &mut rest, errors) {
                Ok(chain) => chains.push(chain),
                Err(error) => errors.push(error),
            }
        }
    }
    chains
}

/// Follows `#if 0`, the one condition that is known without a compiler's settings.
fn track_disabled(directive: &str, depth: usize) -> usize {
    let mut words = directive[1..].split_whitespace();
    match (words.next().unwrap_or_default(), depth) {
        ("if", 0) => usize::from(words.next() == Some("0")),
        (_, 0) | ("else" | "elif", 1) => 0,
        ("if" | "ifdef" | "ifndef", _) => depth + 1,
        ("endif", _) => depth - 1,
        _ => depth,
    }
}

fn chain_in_macro(directive: &Token<'_>) -> Option<Error> {
    let body = directive.as_str()[1..].trim_start().strip_prefix("define")?;
    let start = place(directive).end - body.len();
    let tokens =
        Lexer::parse(Rule::file, &body.replace('#', " ")).ok()?.flatten().find_map(|token| {
            (token.as_rule() == Rule::word && STARTERS.contains(&token.as_str()))
                .then(|| place(&token))
        })?;
    let error = Diagnostic::new(
        start + tokens.start..start + tokens.end,
        "this chain is built by a preprocessor macro",
    );
    Some(error.help(PREPROCESSOR_HELP.to_owned()))
}

fn place(token: &Token<'_>) -> Range<usize> {
    token.as_span().start()..token.as_span().end()
}

fn chain(
    starter: &Token<'_>,
    rest: &mut &[Token<'_>],
    errors: &mut Vec<Error>,
) -> Result<Chain<Range<usize>>, Error> {
    let [Argument::Text(name)] = &arguments(starter, rest)?[..] else {
        let error = Diagnostic::new(place(starter), "an op's name must be a string literal");
        return Err(error.help(PREPROCESSOR_HELP.to_owned()));
    };
    let mut chain = Chain::new(name.clone());
    loop {
        match *rest {
            [end, ..] if end.as_str() == ";" => return Ok(chain),
            [dot, clause, tail @ ..] if dot.as_str() == "." && clause.as_rule() == Rule::word => {
                *rest = tail;
                let arguments = arguments(clause, rest)?;
                errors.extend(chain.clause(clause.as_str(), place(clause), &arguments).err());
            }
            _ => {
                let next = rest.first().unwrap_or(starter);
                let is_macro = matches!(next.as_rule(), Rule::word | Rule::directive)
                    && !STARTERS.contains(&next.as_str());
                let message =
                    format!("expected a clause or `;` in the chain of `{}`", name.as_str());
                let help = is_macro.then(|| PREPROCESSOR_HELP.to_owned());
                return Err(Diagnostic::new(place(next), message).help(help));
            }
        }
    }
}

/// Takes the parenthesised arguments that follow `callee`.
fn arguments(
    callee: &Token<'_>,
    rest: &mut &[Token<'_>],
) -> Result<Vec<Argument<Range<usize>>>, Error> {
    let error =
        |problem| Diagnostic::new(place(callee), format!("`{}` {problem}", callee.as_str()));
    if rest.first().is_none_or(|token| token.as_str() != "(") {
        return Err(error("needs `(` after it"));
    }
    let (tokens, mut arguments) = (*rest, Vec::new());
    let (mut depth, mut start) = (0, 1);
    for (index, token) in tokens.iter().enumerate() {
        match token.as_str() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            word if STARTERS.contains(&word) => break,
            _ => {}
        }
        if depth == 0 || depth == 1 && token.as_str() == "," {
            arguments.extend(argument(&tokens[start..index])?);
            start = index + 1;
        }
        if depth == 0 {
            *rest = &tokens[start..];
            return Ok(arguments);
        }
    }
    Err(error("has no closing `)`"))
}

fn argument(tokens: &[Token<'_>]) -> Result<Option<Argument<Range<usize>>>, Error> {
    let is_string = |token: &&Token<'_>| matches!(token.as_rule(), Rule::string | Rule::raw_string);
    if let Some(code) = tokens.iter().find(|token| !is_string(token)) {
        let int = code.as_str().parse().ok().filter(|_| tokens.len() == 1);
        return Ok(Some(int.map_or(Argument::Code(place(code)), Argument::Int)));
    }
    let literals = tokens.iter().map(|token| Ok((string_value(token)?, place(token))));
    Ok(Text::concat(literals.collect::<Result<Vec<_>, Error>>()?).map(Argument::Text))
}

fn string_value(token: &Token<'_>) -> Result<String, Error> {
    let body = token.clone().into_inner().as_str();
    if token.as_rule() == Rule::raw_string {
        return Ok(body.replace("\r\n", "\n"));
    }
    let error = |message| Diagnostic::new(place(token), message);
    let bytes = unescape(&body.replace("\\\r\n", "").replace("\\\n", ""))
        .map_err(|_| error("this string has an invalid escape"))?;
    String::from_utf8(bytes).map_err(|_| error("this string is not UTF-8"))
}
