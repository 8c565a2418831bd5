//! Lists of segments, like `7,2,10-12` or `44-`.

/// One or more ranges, none of them empty, in the order given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segments(pub Vec<SegmentRange>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SegmentRange {
    pub first: u64,
    /// `None` for the file's last segment.
    pub last: Option<u64>,
}

pub fn segments(text: &str) -> Result<Segments, &'static str> {
    let mut ranges = Vec::new();
    for item in text.split(',') {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let first = index(first)?;
        let last = if last.trim().is_empty() { None } else { Some(index(last)?) };
        if last.is_some_and(|last| last < first) {
            return Err("a range must go upwards, like 10-12");
        }
        ranges.push(SegmentRange { first, last });
    }
    Ok(Segments(ranges))
}

fn index(text: &str) -> Result<u64, &'static str> {
    text.trim().parse().map_err(|_| "expected numbers and ranges, like 7,2,10-12 or 44-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_keeps_its_order_and_its_repeats() {
        let ranges = [(7, Some(7)), (2, None), (10, Some(12)), (7, Some(7))];
        let ranges = ranges.map(|(first, last)| SegmentRange { first, last });
        assert_eq!(segments("7, 2-,10-12,7"), Ok(Segments(ranges.into())));
        for text in ["", "1,", "-1", "-", "3-2", "1-2-3", "x"] {
            assert!(segments(text).is_err(), "{text}");
        }
    }
}
