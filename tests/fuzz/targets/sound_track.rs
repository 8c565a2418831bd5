#![no_main]

#[path = "../../../src/serve/sound.rs"]
mod sound;

libfuzzer_sys::fuzz_target!(|input: (u64, &[u8])| {
    let (claimed_size, file) = input;
    let read = |offset: u64| file.get(usize::try_from(offset).ok()?..)?.first_chunk().copied();
    for size in [file.len() as u64, claimed_size] {
        if sound::is_present(file, size, &read) {
            assert!(
                [&b"soun"[..], b"A_"].iter().any(|it| file.windows(it.len()).any(|w| w == *it))
            );
        }
    }
});
