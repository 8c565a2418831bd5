#![no_main]

#[path = "../../../src/http/range.rs"]
mod range;

libfuzzer_sys::fuzz_target!(|input: (u64, u8, &str)| {
    let size = input.0 >> (input.1 % 64);
    for field in [input.2, &format!("bytes={}", input.2), &format!("bytes {}", input.2)] {
        if let range::Requested::Part(part) = range::requested(field, size) {
            assert!(part.start < part.end && part.end <= size);
        }
        if let Some(range::ContentRange { bytes: Some(part), size }) = range::content_range(field) {
            assert!(part.start < part.end && size.is_none_or(|size| part.end <= size));
        }
    }
});
