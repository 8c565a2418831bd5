#![no_main]

#[path = "../../../src/cli/parse/segments.rs"]
mod segments;
#[path = "../../../src/cli/parse/size.rs"]
mod size;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(bytes) = size::size(text) {
        let number: u128 = text.trim_end_matches(char::is_alphabetic).parse().unwrap();
        let is_scaled = |base: u128| (0..=6).any(|power| number * base.pow(power) == bytes.into());
        assert!(is_scaled(1000) || is_scaled(1024));
        assert_eq!(size::offset(&format!("-{text}")), Ok(size::Offset::FromEnd(bytes)));
    }
    _ = size::offset(text);

    if let Ok(list) = segments::segments(text) {
        let mut printed = Vec::new();
        for segments::SegmentRange { first, last } in &list.0 {
            assert!(last.is_none_or(|last| last >= *first));
            printed.push(last.map_or(format!("{first}-"), |last| format!("{first}-{last}")));
        }
        assert_eq!(segments::segments(&printed.join(",")), Ok(list));
    }
});
