//! The exact value of a number, or why it is no cell.

pub const NOT_A_NUMBER: &str = "is not a number";
const FRACTION: &str = "is a fraction, and cells are whole numbers";
const OUT_OF_RANGE: &str = "is outside the 32-bit range, -2147483648 to 2147483647";

pub type Cell = Result<i32, &'static str>;

/// What a number's surroundings allow.
#[derive(Clone, Copy, Default)]
pub struct Notation {
    /// Commas are not what separates the cells, so either mark could group thousands.
    pub has_decimal_commas: bool,
    /// It is source code, where a number can have a suffix or be octal.
    pub is_code: bool,
}

pub fn of_integer(value: impl TryInto<i32>) -> Cell {
    value.try_into().or(Err(OUT_OF_RANGE))
}

pub fn of_float(value: f64) -> Cell {
    match value {
        _ if value.is_nan() => Err(NOT_A_NUMBER),
        _ if value.is_finite() && value.fract() != 0.0 => Err(FRACTION),
        _ => of_integer(value as i64),
    }
}

fn leading_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

fn signed(text: &[u8]) -> (i64, &[u8]) {
    match text {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] => (1, rest),
        _ => (1, text),
    }
}

/// It stops growing far beyond any cell.
fn value_of<'a>(digits: impl Iterator<Item = &'a u8>) -> i64 {
    digits.fold(0, |value, digit| (10 * value + i64::from(digit - b'0')).min(1 << 40))
}

/// Decimal text in any notation.
pub fn of_text(text: &[u8], notation: Notation) -> Cell {
    let (sign, text) = signed(text);
    let (whole, rest) = leading_digits(text);
    let (point, (fraction, mut rest)) = match rest {
        [point @ (b'.' | b','), rest @ ..] => (Some(*point), leading_digits(rest)),
        _ => (None, (&[][..], rest)),
    };
    if whole.is_empty() && fraction.is_empty() {
        return Err(NOT_A_NUMBER);
    }
    let has_exponent = matches!(rest, [b'e' | b'E', ..]);
    let is_grouped = fraction.len() == 3 && (1..=3).contains(&whole.len()) && whole[0] != b'0';
    if is_grouped && !has_exponent && (point == Some(b',') || notation.has_decimal_commas) {
        return Err(
            "may be a fraction or have a thousands separator: save the numbers without separators",
        );
    }
    if notation.is_code && point.is_none() && whole[0] == b'0' && value_of(whole.iter()) > 0 {
        return Err("starts with 0, which may mean octal");
    }
    let mut exponent = 0;
    if has_exponent {
        let (sign, after) = signed(&rest[1..]);
        if let (digits @ [_, ..], after) = leading_digits(after) {
            (exponent, rest) = (sign * value_of(digits.iter()), after);
        }
    }
    let suffix = rest.strip_prefix(b"_").unwrap_or(rest);
    let is_suffix = |known: &str| suffix.eq_ignore_ascii_case(known.as_bytes());
    let has_suffix = || ["l", "ll", "f", "i8", "i16", "i32", "i64"].into_iter().any(is_suffix);
    if !(rest.is_empty() || notation.is_code && has_suffix()) {
        return Err(NOT_A_NUMBER);
    }

    // The exponent moves the point. Whatever is then right of it must be 0.
    let (digits, len) = (whole.iter().chain(fraction), (whole.len() + fraction.len()) as i64);
    let point = whole.len() as i64 + exponent;
    let kept = point.clamp(0, len) as usize;
    if digits.clone().skip(kept).any(|&digit| digit != b'0') {
        return Err(FRACTION);
    }
    let zeros = std::iter::repeat_n(&b'0', (point - len).clamp(0, 11) as usize);
    of_integer(sign * value_of(digits.take(kept).chain(zeros)))
}
