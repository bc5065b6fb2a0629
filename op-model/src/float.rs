//! Floats as TensorFlow reads them, in defaults and in count files.

use std::str::FromStr;

/// Parses a decimal float, `inf`, `nan` or a C hex float such as `0x1.8p-2`, rounding once.
pub fn parse_float<F: FromStr>(text: &str) -> Option<F> {
    text.parse().ok().or_else(|| format!("{:e}", parse_hex(text)?).parse().ok())
}

/// Says so if rounding to `f32` would turn a number into 0 or into infinity.
pub fn lost_in_f32(value: f64) -> Option<String> {
    let rounded = value as f32;
    let is_lost = f64::from(rounded) != value && (rounded == 0.0 || rounded.is_infinite());
    is_lost.then(|| {
        let size = if rounded == 0.0 { "small" } else { "large" };
        format!("{value:e} is too {size} for float32, which would make it {rounded}")
    })
}

fn parse_hex(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let body = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X"))?;
    let (mantissa, exponent) = body.split_once(['p', 'P']).unwrap_or((body, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    let digits = u128::from_str_radix(&digits, 16).ok()? as f64;
    let scale = f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64;
    let magnitude = if digits == 0.0 { 0.0 } else { digits * scale.exp2() };
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}
