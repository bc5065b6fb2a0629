//! Finds the chains in a C++ file. Places are byte ranges.

mod constants;

use std::ops::Range;

use pest::Parser;

use self::constants::Constants;
use super::{Argument, Chain, Diagnostic};

mod lexer {
    #[derive(pest_derive::Parser)]
    #[grammar = "read/cpp/lexer.pest"]
    pub(super) struct Lexer;
}
use lexer::{Lexer, Rule};

type Token<'a> = pest::iterators::Pair<'a, Rule>;
type Error = Diagnostic<Range<usize>>;

const STARTERS: [&str; 2] = ["REGISTER_OP", "REGISTER_SYSTEM_OP"];
/// The help for a mistake that a macro or a header could be behind: before the preprocessor, and after.
const MACRO_HELP: &str = "if a macro or a header supplies this, pass --preprocess";
const HEADER_HELP: &str =
    "if a header supplies this, name its folder with -I; or define it with -D";

/// What a file holds.
#[derive(Debug, Default)]
pub struct Scan {
    /// Its chains. One that cannot be read is among the errors, and is never dropped in silence.
    pub chains: Vec<Chain<Range<usize>>>,
    /// Its mistakes.
    pub errors: Vec<Error>,
    /// The docs that could not be read, which cost no op.
    pub lost_docs: Vec<Error>,
}

/// The chains in `source`. Its mistakes are added to `errors`.
pub fn chains(source: &str, errors: &mut Vec<Error>) -> Vec<Chain<Range<usize>>> {
    let scan = scan(source, false);
    errors.extend(scan.errors);
    scan.chains
}

/// Reads a file, or the preprocessor's output.
pub fn scan(source: &str, is_preprocessed: bool) -> Scan {
    let (mut scan, mut tokens, mut disabled_depth) = (Scan::default(), Vec::new(), 0);
    let file = Lexer::parse(Rule::file, source).expect("any character is a token");
    for token in file.flat_map(Token::into_inner) {
        if token.as_rule() == Rule::directive {
            disabled_depth = track_disabled(token.as_str(), disabled_depth);
            scan.errors.extend(chain_in_macro(&token).filter(|_| disabled_depth == 0));
        }
        if disabled_depth == 0 {
            tokens.push(token);
        }
    }
    let (mut constants, mut rest) = (Constants::new(is_preprocessed), tokens.as_slice());
    while let Some(token) = rest.first() {
        match after_starter(rest) {
            Some(after) => {
                rest = after;
                let outcome = scan.chain(token, &mut rest, &constants);
                scan.errors.extend(outcome.err());
            }
            None => constants.pass(&mut rest),
        }
    }
    for error in scan.errors.iter_mut().chain(&mut scan.lost_docs) {
        error
            .help
            .iter_mut()
            .filter(|it| is_preprocessed && *it == MACRO_HELP)
            .for_each(|it| *it = HEADER_HELP.into());
    }
    scan
}

/// Takes these tokens, if they come next.
fn take(rest: &mut &[Token<'_>], texts: &[&str]) -> bool {
    let is_next = rest.iter().map(Token::as_str).take(texts.len()).eq(texts.iter().copied());
    is_next && rest.split_off(..texts.len()).is_some()
}

fn after_starter<'a>(mut rest: &'a [Token<'a>]) -> Option<&'a [Token<'a>]> {
    match constants::path(&mut rest)[..] {
        [name] if STARTERS.contains(&name) => Some(rest),
        // What `REGISTER_OP` expands to, where the preprocessor has found TensorFlow's headers.
        [.., "register_op", "OpDefBuilderWrapper"] => {
            take(&mut rest, &["<", "true", ">"]);
            rest.first().is_some_and(|next| next.as_str() == "(").then_some(rest)
        }
        _ => None,
    }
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
    Some(for_macros(error))
}

fn place(token: &Token<'_>) -> Range<usize> {
    token.as_span().start()..token.as_span().end()
}

fn for_macros(error: Error) -> Error {
    error.help(MACRO_HELP.to_owned())
}

impl Scan {
    fn chain<'a>(
        &mut self,
        starter: &Token<'_>,
        rest: &mut &'a [Token<'a>],
        constants: &Constants<'a>,
    ) -> Result<(), Error> {
        let [Argument::Text(name)] = &arguments(starter, rest, constants)?[..] else {
            let problem = "an op's name must be a string or a constant";
            return Err(for_macros(Diagnostic::new(place(starter), problem)));
        };
        let mut chain = Chain::new(name.clone());
        let outcome = self.clauses(&mut chain, starter, rest, constants);
        chain.is_incomplete |= outcome.is_err();
        self.chains.push(chain);
        outcome
    }

    fn clauses<'a>(
        &mut self,
        chain: &mut Chain<Range<usize>>,
        starter: &Token<'_>,
        rest: &mut &'a [Token<'a>],
        constants: &Constants<'a>,
    ) -> Result<(), Error> {
        while let [dot, clause, tail @ ..] = *rest
            && (dot.as_str(), clause.as_rule()) == (".", Rule::word)
        {
            *rest = tail;
            let (name, arguments) = (clause.as_str(), arguments(clause, rest, constants)?);
            if let ("Doc", [Argument::Code(code)]) = (name, &arguments[..]) {
                let loss = format!("op `{}` is read without these docs", chain.name.as_str());
                self.lost_docs.push(for_macros(Diagnostic::new(code.clone(), loss)));
            } else if let Err(error) = chain.clause(name, place(clause), &arguments) {
                let may_be_macro = error.at != place(clause) || !name.contains(char::is_lowercase);
                self.errors.push(if may_be_macro { for_macros(error) } else { error });
            }
        }
        if rest.first().is_some_and(|end| end.as_str() == ";") {
            return Ok(());
        }
        let next = rest.first().unwrap_or(starter);
        let message = format!("expected a clause or `;` in the chain of `{}`", chain.name.as_str());
        let error = Diagnostic::new(place(next), message);
        let may_be_macro = matches!(next.as_rule(), Rule::word | Rule::directive)
            && !STARTERS.contains(&next.as_str());
        Err(if may_be_macro { for_macros(error) } else { error })
    }
}

/// Takes the parenthesised arguments that follow `callee`.
fn arguments<'a>(
    callee: &Token<'_>,
    rest: &mut &'a [Token<'a>],
    constants: &Constants<'a>,
) -> Result<Vec<Argument<Range<usize>>>, Error> {
    let error =
        |problem| Diagnostic::new(place(callee), format!("`{}` {problem}", callee.as_str()));
    if rest.first().is_none_or(|token| token.as_str() != "(") {
        return Err(for_macros(error("needs `(` after it")));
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
            arguments.extend(constants.argument(&tokens[start..index])?);
            start = index + 1;
        }
        if depth == 0 {
            *rest = &tokens[start..];
            return Ok(arguments);
        }
    }
    Err(error("has no closing `)`"))
}
