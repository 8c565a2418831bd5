#![no_main]

use std::io::{self, Read};

use xtink::{OnDamage, ReadAt, Source};
use xtink_fuzz::{Edit, edit, open};

const PAGE: usize = 4096;
/// No forged page may make a reader give more than this, from so small a file.
const MAX_SIZE: u64 = 100 << 20;

/// Eleven data pages and four of parity.
const FILE: &[u8] = include_bytes!("../../frozen/v2/30-percent.xtk");
const LEN: usize = 40_000;

/// A page, an offset in its frame, and the bytes to put there.
type Forgery = (u8, u8, Vec<u8>);

/// Changes a frame and puts its checksum right, which a fuzzer would never manage alone.
fn forge(page: &mut [u8], at: usize, bytes: &[u8]) {
    page[at..60].iter_mut().zip(bytes).for_each(|(old, new)| *old = *new);
    let checksum = crc32fast::hash(&[&page[..60], &page[64..]].concat());
    page[60..64].copy_from_slice(&checksum.to_le_bytes());
}

libfuzzer_sys::fuzz_target!(|input: (Vec<Forgery>, Vec<Edit>)| {
    let (forgeries, edits) = input;
    let pages: Vec<_> = FILE.chunks(PAGE).collect();
    let mut forged = FILE.to_vec();
    for (page, at, bytes) in forgeries.iter().take(8) {
        let start = usize::from(*page) % pages.len() * PAGE;
        forge(&mut forged[start..][..PAGE], usize::from(at % 40), bytes);
    }
    let file = edit(&forged, &edits, &pages);
    let plaintext: Vec<u8> = (0..LEN).map(|i| (i % 251) as u8).collect();

    let mut was_streamed = false;
    if let Ok(mut piped) = open(Source::from_reader(&file[..]), OnDamage::Fail) {
        let mut streamed = Vec::new();
        was_streamed = piped.read_to_end(&mut streamed).is_ok();
        assert!(plaintext.starts_with(&streamed));
        assert!(!was_streamed || streamed == plaintext);
        if was_streamed && forgeries.is_empty() && piped.layers().parity().is_some() {
            assert_eq!(piped.health().is_damaged(), file != FILE);
        }
    }
    assert!(was_streamed || file != FILE);

    let mut sought = Vec::new();
    let copied =
        open(&file, OnDamage::Fail).and_then(|mut it| it.copy_range(0..MAX_SIZE, &mut sought));
    assert!(plaintext.starts_with(&sought));
    assert!(copied.is_err() || sought == plaintext);
    if was_streamed && forgeries.is_empty() {
        assert!(copied.is_ok());
    }

    // A reader that goes past damage fills in the pages that are missing.
    if let Ok(salvaged) = open(&file, OnDamage::Zeros)
        && let Ok(size) = salvaged.size()
    {
        assert!(size <= LEN as u64);
        _ = salvaged.copy_to(io::sink());
    }
    if let Ok(piped) = open(Source::from_reader(&file[..]), OnDamage::Skip)
        && let Ok(report) = piped.verify()
    {
        assert!(report.damaged.iter().all(|run| run.offset + run.length < MAX_SIZE));
    }
});
