//! What a name in a spec may be.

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
