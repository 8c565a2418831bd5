//! Sizes and offsets, as coreutils reads them.

const EXPECTED: &str = "expected a whole number with an optional unit, like 4096, 64K, 1MiB or 1MB";
const TOO_LARGE: &str = "the size is too large";

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offset {
    FromStart(u64),
    FromEnd(u64),
}

/// `K` and `KiB` are 1024, and `KB` is 1000; so on up to `E`, in either case.
pub fn size(text: &str) -> Result<u64, &'static str> {
    let (digits, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    if digits.is_empty() {
        return Err(EXPECTED);
    }
    let multiplier = match unit.to_ascii_uppercase().as_bytes() {
        [] => 1,
        [letter] | [letter, b'I', b'B'] => 1024_u64.pow(power(*letter)?),
        [letter, b'B'] => 1000_u64.pow(power(*letter)?),
        _ => return Err(EXPECTED),
    };
    let number = digits.parse().map_err(|_| TOO_LARGE)?;
    multiplier.checked_mul(number).ok_or(TOO_LARGE)
}

pub fn offset(text: &str) -> Result<Offset, &'static str> {
    match text.strip_prefix('-') {
        Some(text) => size(text).map(Offset::FromEnd),
        None => size(text).map(Offset::FromStart),
    }
}

fn power(letter: u8) -> Result<u32, &'static str> {
    let index = b"KMGTPE".iter().position(|&unit| unit == letter).ok_or(EXPECTED)?;
    Ok(index as u32 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_read_as_in_coreutils() {
        for (text, bytes) in [
            ("0", 0),
            ("4096", 4096),
            ("64K", 65536),
            ("64kib", 65536),
            ("1m", 1 << 20),
            ("1MB", 1_000_000),
            ("15E", 15 << 60),
        ] {
            assert_eq!(size(text), Ok(bytes), "{text}");
        }
        for text in ["", "K", "-1", "+1", "1.5M", "1 K", "1Ki", "1B", "1X", "1é"] {
            assert_eq!(size(text), Err(EXPECTED), "{text}");
        }
        for text in ["16E", "18446744073709551616"] {
            assert_eq!(size(text), Err("the size is too large"));
        }
        assert_eq!(offset("-1K"), Ok(Offset::FromEnd(1024)));
        assert_eq!(offset("7"), Ok(Offset::FromStart(7)));
    }
}
