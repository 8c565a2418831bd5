//! The `Range` and `Content-Range` fields of RFC 9110, section 14.

use std::ops::Range;

/// What a `Range` field asks for.
#[derive(Debug, PartialEq, Eq)]
pub enum Requested {
    /// The field is to be ignored: it is malformed, has another unit or lists several ranges.
    Whole,
    /// These bytes, of which there is at least one.
    Part(Range<u64>),
    /// It starts past the end.
    Unsatisfiable,
}

/// Applies a `Range` field to a resource of `size` bytes.
pub fn requested(field: &str, size: u64) -> Requested {
    match single_range(field) {
        // The suffix of an empty resource is satisfiable, but no `Content-Range` can express it.
        Some((None, Some(1..))) if size == 0 => Requested::Whole,
        Some((None, Some(suffix))) => part(size.saturating_sub(suffix)..size),
        Some((Some(first), None)) => part(first..size),
        Some((Some(first), Some(last))) if first <= last => {
            part(first..size.min(last.saturating_add(1)))
        }
        _ => Requested::Whole,
    }
}

/// What a `Content-Range` field says. It may write either half as `*`.
#[derive(Debug, PartialEq, Eq)]
pub struct ContentRange {
    /// The bytes in the reply, of which there is at least one.
    pub bytes: Option<Range<u64>>,
    /// The size of the whole.
    pub size: Option<u64>,
}

/// Parses a `Content-Range` field. `None` if it isn't valid.
pub fn content_range(field: &str) -> Option<ContentRange> {
    let (unit, rest) = field.trim().split_once(' ')?;
    let (bytes, size) = rest.split_once('/')?;
    let size = if size == "*" { None } else { Some(number(size)?) };
    let bytes = match bytes.split_once('-') {
        Some((first, last)) => Some(number(first)?..number(last)?.checked_add(1)?),
        None if bytes == "*" && size.is_some() => None,
        None => return None,
    };
    let fits = |bytes: &Range<u64>| !bytes.is_empty() && size.is_none_or(|size| bytes.end <= size);
    let is_valid = unit.eq_ignore_ascii_case("bytes") && bytes.as_ref().is_none_or(fits);
    is_valid.then_some(ContentRange { bytes, size })
}

fn part(range: Range<u64>) -> Requested {
    if range.is_empty() { Requested::Unsatisfiable } else { Requested::Part(range) }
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
    use super::Requested::{Part, Unsatisfiable, Whole};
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
            assert_eq!(requested(field, size), expected, "{field}");
        }
    }

    #[test]
    fn a_content_range_may_leave_out_its_bytes_or_its_size() {
        for (field, bytes, size) in [
            ("bytes 5-9/10", Some(5..10), Some(10)),
            ("bytes 0-1/*", Some(0..2), None),
            ("bytes */10", None, Some(10)),
        ] {
            assert_eq!(content_range(field), Some(ContentRange { bytes, size }));
        }
        for field in ["bytes 5-10/10", "bytes 6-5/10", "bytes */*", "bytes 5/10", "items 0-1/2"] {
            assert_eq!(content_range(field), None, "{field}");
        }
    }
}
