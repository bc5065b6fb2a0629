//! The limit on nesting, for the text format and for the spec strings that borrow its syntax.

use op_model::limits::MAX_NESTING;

/// Finds brackets nested so deeply that a recursive parser could exhaust the stack.
pub fn check_nesting(text: &str, is_text_format: bool) -> Result<(), usize> {
    let mut depth = 0_usize;
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'\'' | b'"' => {
                while let Some((_, next)) = bytes.next().filter(|&(_, next)| next != byte) {
                    if next == b'\\' {
                        bytes.next();
                    }
                }
            }
            b'#' | b'<' | b'>' if !is_text_format => {}
            b'#' => _ = bytes.find(|&(_, next)| next == b'\n'),
            b'(' | b'[' | b'{' | b'<' if depth == MAX_NESTING => return Err(offset),
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}
