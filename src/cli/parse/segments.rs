//! Lists of segments, like `7,2,10-12`.

use std::ops::RangeInclusive;

/// One or more ranges, none of them empty, in the order given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segments(pub Vec<RangeInclusive<u64>>);

pub fn segments(text: &str) -> Result<Segments, &'static str> {
    let mut ranges = Vec::new();
    for item in text.split(',') {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let range = index(first)?..=index(last)?;
        if range.is_empty() {
            return Err("a range must go upwards, like 10-12");
        }
        ranges.push(range);
    }
    Ok(Segments(ranges))
}

fn index(text: &str) -> Result<u64, &'static str> {
    text.trim().parse().map_err(|_| "expected numbers and ranges, like 7,2,10-12")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_keeps_its_order_and_its_repeats() {
        assert_eq!(segments("7, 2,10-12,7"), Ok(Segments(vec![7..=7, 2..=2, 10..=12, 7..=7])));
        for text in ["", "1,", "-1", "1-", "3-2", "1-2-3", "x"] {
            assert!(segments(text).is_err(), "{text}");
        }
    }
}
