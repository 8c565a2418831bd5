//! The `Range` and `Content-Range` fields of RFC 9110, section 14.

use std::ops::Range;

/// What a `Range` field asks for.
#[derive(Debug, PartialEq, Eq)]
pub enum Wanted {
    /// The field is to be ignored: it is malformed, has another unit or lists several ranges.
    Whole,
    /// These bytes, of which there is at least one.
    Part(Range<u64>),
    /// It starts past the end.
    Unsatisfiable,
}

/// Applies a `Range` field to a resource of `size` bytes.
pub fn wanted(field: &str, size: u64) -> Wanted {
    match single_range(field) {
        // The suffix of an empty resource is satisfiable, but no `Content-Range` can express it.
        Some((None, Some(1..))) if size == 0 => Wanted::Whole,
        Some((None, Some(suffix))) => part(size.saturating_sub(suffix)..size),
        Some((Some(first), None)) => part(first..size),
        Some((Some(first), Some(last))) if first <= last => {
            part(first..size.min(last.saturating_add(1)))
        }
        _ => Wanted::Whole,
    }
}

/// The bytes in a reply, and the size of the whole, from its `Content-Range` field.
pub fn content_range(field: &str) -> Option<(Range<u64>, u64)> {
    let (unit, rest) = field.trim().split_once(' ')?;
    let (range, size) = rest.split_once('/')?;
    let (first, last) = range.split_once('-')?;
    let (first, last, size) = (number(first)?, number(last)?, number(size)?);
    let valid = unit.eq_ignore_ascii_case("bytes") && first <= last && last < size;
    valid.then(|| (first..last + 1, size))
}

fn part(range: Range<u64>) -> Wanted {
    if range.is_empty() { Wanted::Unsatisfiable } else { Wanted::Part(range) }
}

/// The numbers before and after the dash.
fn single_range(field: &str) -> Option<(Option<u64>, Option<u64>)> {
    let (unit, list) = field.trim().split_once('=')?;
    let mut ranges = list.split(',').map(str::trim).filter(|range| !range.is_empty());
    let (first, last) = ranges.next()?.split_once('-')?;
    if !unit.eq_ignore_ascii_case("bytes") || ranges.next().is_some() {
        return None;
    }
    let optional = |text: &str| if text.is_empty() { Some(None) } else { number(text).map(Some) };
    Some((optional(first)?, optional(last)?))
}

/// Any number of digits, as the RFC asks: too large a value is just past every end.
fn number(text: &str) -> Option<u64> {
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| text.parse().unwrap_or(u64::MAX))
}

#[cfg(test)]
mod tests {
    use super::Wanted::{Part, Unsatisfiable, Whole};
    use super::*;

    #[test]
    fn ranges_follow_the_rfc() {
        for (field, size, expected) in [
            ("bytes=0-0", 100, Part(0..1)),
            ("Bytes=10-", 100, Part(10..100)),
            ("bytes=90-99999999999999999999999", 100, Part(90..100)),
            ("bytes=-10", 100, Part(90..100)),
            ("bytes=-1000", 100, Part(0..100)),
            ("bytes=, 5-6 ,", 100, Part(5..7)),
            ("bytes=100-", 100, Unsatisfiable),
            ("bytes=99999999999999999999999-", 100, Unsatisfiable),
            ("bytes=-0", 100, Unsatisfiable),
            ("bytes=0-", 0, Unsatisfiable),
            ("bytes=-5", 0, Whole),
            ("bytes=5-4", 100, Whole),
            ("bytes=-", 100, Whole),
            ("bytes=+1-2", 100, Whole),
            ("bytes=0-1,5-6", 100, Whole),
            ("items=0-1", 100, Whole),
        ] {
            assert_eq!(wanted(field, size), expected, "{field}");
        }
    }

    #[test]
    fn a_content_range_must_lie_within_a_known_size() {
        assert_eq!(content_range("bytes 5-9/10"), Some((5..10, 10)));
        for field in ["bytes 5-10/10", "bytes 6-5/10", "bytes 0-1/*", "bytes */10", "items 0-1/2"] {
            assert_eq!(content_range(field), None, "{field}");
        }
    }
}
