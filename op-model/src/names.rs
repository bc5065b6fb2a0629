//! What a name in a spec may be, and how it is spelled in Rust, in Python and in each host.
//!
//! There is one rule: a name that is reserved, or already taken, gets a trailing `_`.

use std::collections::HashSet;

const RUST_KEYWORDS: &[&str] = &[
    "_", "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue",
    "crate", "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if",
    "impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub",
    "ref", "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Methods that every op or builder has, which a getter or a setter may not hide.
const RUST_METHODS: &[&str] =
    &["add_to", "attrs", "build", "builder", "clone", "infer_shapes", "kernel", "kernel_of"];

/// `exec` and `print` were keywords in Python 2, and TensorFlow still escapes them.
const PYTHON_KEYWORDS: &[&str] = &[
    "False",
    "None",
    "True",
    "__debug__",
    "and",
    "as",
    "assert",
    "async",
    "await",
    "break",
    "class",
    "continue",
    "def",
    "del",
    "elif",
    "else",
    "except",
    "exec",
    "finally",
    "for",
    "from",
    "global",
    "if",
    "import",
    "in",
    "is",
    "lambda",
    "nonlocal",
    "not",
    "or",
    "pass",
    "print",
    "raise",
    "return",
    "try",
    "while",
    "with",
    "yield",
];

/// Whether `name` could name an attr or an arg.
pub fn is_item_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(is_word_char)
}

/// Whether `c` may stand in a name.
pub fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The name of an op's struct or class: `Addons>Gelu` gives `AddonsGelu`.
pub fn type_name(op: &str) -> String {
    op.chars().filter(|&c| c != '>').map(|c| if is_word_char(c) { c } else { '_' }).collect()
}

fn escape(name: &str, reserved: &[&[&str]]) -> String {
    if reserved.iter().any(|words| words.contains(&name)) {
        format!("{name}_")
    } else {
        name.into()
    }
}

/// The Rust name of an input or an output.
pub fn rust_arg(name: &str) -> String {
    escape(name, &[RUST_KEYWORDS])
}

/// The Rust name of an attr's getter and setter.
pub fn rust_attr(name: &str) -> String {
    escape(name, &[RUST_KEYWORDS, RUST_METHODS])
}

/// The Python name of an input or an attr.
pub fn python_parameter(name: &str) -> String {
    escape(name, &[PYTHON_KEYWORDS, &["infer_shapes", "name", "self"]])
}

/// The name of an attr's getter on a `torch.nn.Module`, which has many names of its own.
pub fn torch_attr(name: &str) -> String {
    const MODULE: &str = "add_module apply bfloat16 buffers children compile cpu cuda double eval \
        extra_repr float forward half modules parameters state_dict to train training type zero_grad";
    escape(&python_parameter(name), &[&MODULE.split_whitespace().collect::<Vec<_>>()])
}

/// The Python name of an output, as a field of a named tuple.
pub fn python_field(name: &str) -> String {
    escape(name, &[PYTHON_KEYWORDS, &["count", "index"]])
}

/// The name of an op's module or function, by TensorFlow's rule: `TopKV2` gives `top_kv2`.
pub fn snake_case(op: &str) -> String {
    let chars: Vec<char> = op.chars().collect();
    let mut name = String::new();
    for (index, &c) in chars.iter().enumerate() {
        if c.is_ascii_uppercase() && index > 0 && chars[index - 1] != '>' {
            let neighbours = [chars.get(index - 1), chars.get(index + 1)];
            if neighbours.into_iter().flatten().any(char::is_ascii_lowercase) {
                name.push('_');
            }
        }
        name.push(if is_word_char(c) { c.to_ascii_lowercase() } else { '_' });
    }
    name
}

/// A type's or a variant's name, made from any text: `max-pool` and `MAX_POOL` give `MaxPool`.
pub fn upper_camel_case(text: &str) -> String {
    let mut name = String::new();
    for word in text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        let (first, rest) = word.split_at(1);
        let is_shouted = !word.contains(|c: char| c.is_ascii_lowercase());
        name += &first.to_ascii_uppercase();
        name += &if is_shouted { rest.to_ascii_lowercase() } else { rest.into() };
    }
    match name.chars().next() {
        None if text.is_empty() => "Empty".into(),
        None => "Symbol".into(),
        Some('0'..='9') => format!("V{name}"),
        Some(_) => name,
    }
}

/// The names in use in one scope of generated code.
#[derive(Clone, Debug)]
pub struct Namespace {
    keywords: &'static [&'static str],
    taken: HashSet<String>,
}

impl Namespace {
    /// A Rust scope in which `taken` are in use.
    pub fn rust(taken: &[&str]) -> Self {
        Self { keywords: RUST_KEYWORDS, taken: taken.iter().map(|&name| name.into()).collect() }
    }

    /// A Python scope in which `taken` are in use.
    pub fn python(taken: &[&str]) -> Self {
        Self { keywords: PYTHON_KEYWORDS, ..Self::rust(taken) }
    }

    /// Takes `name`, with as many trailing `_` as make it free.
    pub fn claim(&mut self, mut name: String) -> String {
        while self.keywords.contains(&name.as_str()) || !self.taken.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}
