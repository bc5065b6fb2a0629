//! Args, attrs, shapes, expressions and docs. Each line is a clause, which its first letter picks.

#![no_main]
#![forbid(unsafe_code)]

use op_spec::read::{self, Argument, Chain, Text};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut chain = Chain::new(Text::new("Fuzzed", ()));
    for (letter, content) in text.lines().filter_map(|line| line.split_at_checked(1)) {
        let clauses = ["Input", "Output", "Attr", "Require", "Doc"];
        if let Some(clause) = clauses.into_iter().find(|clause| clause.starts_with(letter)) {
            let content = Text::new(content.replace('\x0b', "\n"), ());
            _ = chain.clause(clause, (), &[Argument::Text(content)]);
        }
    }
    let mut errors = Vec::new();
    fuzz::exercise(&read::check_all(&[chain], &mut errors));
    errors.iter().for_each(|error| drop(error.to_string()));
});
