//! The reference page, as a Markdown renderer sees it.

use op_spec::{OpDef, emit};
use proptest::prelude::*;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

fn page(description: &str) -> String {
    let op = |name: &str| OpDef { name: name.to_owned().into(), ..OpDef::default() };
    emit::markdown::reference(&[
        OpDef { description: description.to_owned().into(), ..op("A") },
        op("B"),
    ])
}

/// The text that shows, after a check that there is no HTML and that the last op has its heading.
fn shown(page: &str, options: Options) -> String {
    let (_, page) = page.split_once("-->").unwrap();
    let events: Vec<Event> = Parser::new_ext(page, options).collect();
    assert!(!events.iter().any(|it| matches!(it, Event::Html(_) | Event::InlineHtml(_))), "{page}");
    let is_heading = |pair: &[Event]| matches!(pair, [Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }), Event::Code(name)] if &**name == "B");
    assert!(events.windows(2).any(is_heading), "{page}");
    let text = |event: &Event| match event {
        Event::Text(text) | Event::Code(text) => text.to_string(),
        _ => String::new(),
    };
    events.iter().map(text).collect()
}

#[test]
fn code_and_tags_show_as_written() {
    for (description, text) in [
        ("Like this:\n\n    if a < b", "if a < b"),
        ("Like this:\n\n    ```\n    a < b", "```\na < b"),
        ("- item\n\n  ```\n  a < b", "a < b"),
        ("~~~~\na < b\n~~~", "a < b\n~~~"),
        ("`a <\nb` and <b>bold</b>", "a < b and <b>bold</b>"),
        ("<div>\n`a<b`\n\\<i> \\\\<i>", "<div>a<b<i> \\<i>"),
    ] {
        assert!(shown(&page(description), Options::empty()).contains(text), "{description}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_text_lets_html_through_or_swallows_an_op(
        description in r"(```|~~~|`|<b>|<!--|<pre>|\n|\n\n|\r|    |  |\t|- |> |\||\n-\|-\n|\\|\[a\]|\(|\)|: |a){0,14}"
    ) {
        for options in [Options::empty(), Options::ENABLE_TABLES] {
            shown(&page(&description), options);
        }
    }
}
