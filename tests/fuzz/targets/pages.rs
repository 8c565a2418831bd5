#![no_main]

use std::io::{self, Read, Write};
use std::sync::LazyLock;

use xtink::ReadAt;
use xtink::layers::{Layers, Peeled};
use xtink_fuzz::{Edit, edit};

const PAGE: usize = 4096;
/// No forged page may make a reader give more than this, from so small a file.
const MAX_SIZE: u64 = 100 << 20;

/// Three data pages and two of parity, with a fixed id so that a finding can be run again.
static SAMPLE: LazyLock<(Vec<u8>, Vec<u8>)> = LazyLock::new(|| {
    let inner: Vec<u8> = (0..10_000).map(|i| (i % 251) as u8).collect();
    let layers = Layers::default().with_parity(Some(Default::default()));
    let mut writer = layers.writer(Vec::new()).unwrap();
    writer.write_all(&inner).unwrap();
    let mut file = writer.finish().unwrap();
    file.chunks_mut(PAGE).for_each(|page| forge(page, 16, &[7; 16]));
    (inner, file)
});

/// Changes a frame and puts its checksum right, which a fuzzer would never manage alone.
fn forge(page: &mut [u8], at: usize, bytes: &[u8]) {
    page[at..60].iter_mut().zip(bytes).for_each(|(old, new)| *old = *new);
    let checksum = crc32fast::hash(&[&page[..60], &page[64..]].concat());
    page[60..64].copy_from_slice(&checksum.to_le_bytes());
}

fn read_all_at(source: &impl ReadAt) -> io::Result<Vec<u8>> {
    let (mut bytes, mut buffer) = (Vec::new(), [0; 5000]);
    while let len @ 1.. = source.read_at(&mut buffer, bytes.len() as u64)? {
        bytes.extend(&buffer[..len]);
    }
    Ok(bytes)
}

libfuzzer_sys::fuzz_target!(|input: (Vec<(u8, u8, Vec<u8>)>, Vec<Edit>)| {
    let ((forgeries, edits), (inner, original)) = (input, &*SAMPLE);
    let mut forged = original.clone();
    for (page, at, bytes) in forgeries.iter().take(8) {
        forge(&mut forged[usize::from(page % 5) * PAGE..][..PAGE], usize::from(at % 40), bytes);
    }
    let file = edit(&forged, &edits, &original.chunks(PAGE).collect::<Vec<_>>());
    let piped = || Peeled::from_reader(&file[..]);
    let Ok(Some(report)) = piped().and_then(|mut peeled| peeled.check()) else { return };

    let (mut streamed, mut repaired) = (Vec::new(), Vec::new());
    let was_streamed = piped().unwrap().read_to_end(&mut streamed).is_ok();
    let was_repaired = piped().unwrap().repair(&mut repaired).is_ok();
    let positional = Peeled::from_read_at(&file).unwrap();
    let at_offsets = read_all_at(&positional).ok();
    if forgeries.is_empty() {
        assert_eq!(report.is_intact(), file == *original);
        assert!(was_streamed == report.is_repairable() && was_repaired == was_streamed);
        assert!(inner.starts_with(&streamed));
        assert!(!was_repaired || streamed == *inner && repaired == *original);
        assert!(at_offsets.map_or(!was_repaired, |bytes| bytes == *inner));
    } else if was_repaired {
        assert!(Peeled::from_reader(&repaired[..]).unwrap().check().unwrap().unwrap().is_intact());
    }

    let positional = positional.forgiving();
    let size = positional.size().unwrap();
    assert!(size < MAX_SIZE);
    positional.read_at(&mut [0; 100], size / 2).unwrap();
    assert!(io::copy(&mut piped().unwrap().forgiving(), &mut io::sink()).unwrap() < MAX_SIZE);
});
