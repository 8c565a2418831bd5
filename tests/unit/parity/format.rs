//! The pages that are written, against docs/format.md and the frozen samples.

use std::io::{self, Write};

use crate::layers::Layers;
use crate::parity::Percent;
use crate::{Error, Header, Keyring};
use reed_solomon_simd::engine::DefaultEngine;
use reed_solomon_simd::rate::{HighRateEncoder, RateEncoder};

use super::support::*;

/// The code as docs/format.md defines it, with no tables and no transforms.
mod oracle {
    const BASIS: [u16; 16] = [
        0x0001, 0xACCA, 0x3C0E, 0x163E, 0xC582, 0xED2E, 0x914C, 0x4012, 0x6C98, 0x10D8, 0x6A72,
        0xB900, 0xFDB8, 0xFB34, 0xFF38, 0x991E,
    ];

    fn multiply(a: u16, b: u16) -> u16 {
        let double = |x: u16| x << 1 ^ if x >> 15 == 1 { 0x002D } else { 0 };
        (0..16).rev().fold(0, |sum, bit| double(sum) ^ if b >> bit & 1 == 1 { a } else { 0 })
    }

    fn e(number: usize) -> u16 {
        (0..16).filter(|bit| number >> bit & 1 == 1).fold(0, |sum, bit| sum ^ BASIS[bit])
    }

    /// The field element at a position of a payload.
    pub fn element(payload: &[u8], position: usize) -> u16 {
        let at = position / 32 * 64 + position % 32;
        e(usize::from(u16::from_le_bytes([payload[at], payload[at + 32]])))
    }

    /// What each data page is multiplied by, for parity page `j` of `m`.
    pub fn factors(data_pages: usize, m: usize, j: usize) -> Vec<u16> {
        let size = m.next_power_of_two();
        let others: Vec<_> = (0..size).filter(|&u| u != j).map(e).collect();
        let factor = |x: u16| others.iter().fold(1, |product, u| multiply(product, x ^ u));
        (0..data_pages).map(|i| factor(e(size + i))).collect()
    }

    pub fn parity(data: &[&[u8]], factors: &[u16], position: usize) -> u16 {
        let terms = data.iter().zip(factors).map(|(page, &f)| multiply(element(page, position), f));
        terms.fold(0, |sum, term| sum ^ term)
    }
}

fn assert_coded(group: &[u8], data_pages: usize) {
    let payloads: Vec<_> = group.chunks(PAGE).map(|page| &page[64..]).collect();
    let (data, parity) = payloads.split_at(data_pages);
    for j in [0, 1, parity.len() / 2, parity.len() - 1] {
        let factors = oracle::factors(data.len(), parity.len(), j);
        for position in (0..PAYLOAD / 2).step_by(65) {
            let expected = oracle::parity(data, &factors, position);
            assert_eq!(oracle::element(parity[j], position), expected, "{j} at {position}");
        }
    }
    let mut encoder =
        HighRateEncoder::new(data.len(), parity.len(), PAYLOAD, DefaultEngine::new(), None)
            .unwrap();
    data.iter().for_each(|page| encoder.add_original_shard(page).unwrap());
    assert!(encoder.encode().unwrap().recovery_iter().eq(parity.iter().copied()));
}

#[test]
fn the_oracle_the_crate_and_the_writer_agree() {
    for (data, percent, parity) in
        [(1, 5, 2), (2, 100, 2), (11, 25, 3), (300, 4, 12), (65, 100, 65)]
    {
        let sample = Sample::new(data * PAYLOAD - 100, percent);
        assert_eq!(sample.pages(), data + parity);
        assert_coded(&sample.file, data);
    }
    assert_coded(&LARGE.file[span(0..STRIDE)], 4096);
    assert_coded(&LARGE.file[span(STRIDE..2 * STRIDE)], 4096);
    assert_coded(&LARGE.file[2 * STRIDE * PAGE..], 300);
}

#[test]
fn each_frame_is_as_documented() {
    let sample = Sample::new(PAYLOAD + 5, 30);
    let expected = [(0, PAYLOAD), (0, 5), (1, PAYLOAD + 5), (1, PAYLOAD + 5)];
    assert_eq!(sample.pages(), expected.len());
    for (number, (kind, length)) in expected.into_iter().enumerate() {
        let written = &sample.file[page(number)];
        let mut rebuilt = [
            &b"\x89XTK\r\n\x1a\n"[..],
            &[2, 30, kind, 0],
            &(length as u32).to_le_bytes(),
            &sample.file[16..32],
            &(number as u64).to_le_bytes(),
            &[0xff; 24],
            &written[64..],
        ]
        .concat();
        reseal(&mut rebuilt);
        assert_eq!(written, rebuilt);
    }
    assert_eq!(sample.file[page(1)][64..], [&sample.inner[PAYLOAD..], &[0; PAYLOAD - 5]].concat());
    assert_ne!(sample.file[16..32], Sample::new(PAYLOAD + 5, 30).file[16..32], "the id is new");
}

#[test]
fn pages_are_numbered_straight_through_the_groups() {
    for (number, page) in LARGE.file.chunks(PAGE).enumerate() {
        let (kind, length) = match (number / STRIDE, number % STRIDE) {
            (0 | 1, ..4096) | (2, ..299) => (0, PAYLOAD),
            (0 | 1, _) => (1, GROUP),
            (_, 299) => (0, 7),
            _ => (1, 299 * PAYLOAD + 7),
        };
        assert_eq!((page[10], &page[12..16]), (kind, &(length as u32).to_le_bytes()[..]));
        assert_eq!(page[32..40], (number as u64).to_le_bytes());
    }
}

#[test]
fn every_length_round_an_edge_comes_back() {
    let small = [0, 1, PAYLOAD - 1, PAYLOAD, 64 * PAYLOAD - 1, 64 * PAYLOAD, 64 * PAYLOAD + 1];
    let pages = [3, 3, 3, 4, 68, 69, 69, STRIDE, STRIDE + 1 + REACH, STRIDE + 1 + REACH];
    for (len, pages) in small.into_iter().chain([GROUP - 1, GROUP, GROUP + 1]).zip(pages) {
        let sample = Sample::new(len, 5);
        assert_eq!(sample.file.len(), pages * PAGE, "{len}");
        let positional = seekable(&sample.file);
        assert!(read_all_at(&positional).unwrap() == sample.inner, "{len}");
        assert!(!positional.health().is_damaged());
        assert!(check(&sample.file).is_intact());

        // The short page tells the size when no parity is left, and the parity when it is lost.
        let parity = check(&sample.file).reach as usize;
        sample.assert_mended(&sample.file[span(0..pages - parity)]);
        sample.assert_mended(&sample.edited(|file| file[page(pages - parity - 1)].fill(0)));
    }
}

#[test]
fn the_size_of_each_write_changes_nothing() {
    let inner = noise(70 * PAYLOAD, 2);
    for step in [1, 1000, PAYLOAD, PAYLOAD + 1, 64 * PAYLOAD] {
        let mut writer = layers(10).writer(Vec::new()).unwrap();
        for piece in inner.chunks(step) {
            writer.write_all(piece).and_then(|()| writer.flush()).unwrap();
        }
        let file = writer.finish().unwrap();
        assert!(check(&file).is_intact());
        assert!(read_all(in_order(Trickle::new(&file, step)).unwrap()).unwrap() == inner);
    }
}

#[test]
fn data_pages_go_out_as_they_fill() {
    let mut file = Vec::new();
    layers(5).writer(&mut file).unwrap().write_all(&[1; 3 * PAYLOAD + 10]).unwrap();
    assert_eq!(file.len(), 3 * PAGE);
}

#[test]
fn five_percent_costs_under_eight_from_100_mb_up() {
    struct Count(usize);
    impl Write for Count {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    // A last group that is nearly empty still has all its parity, so this is near the worst case.
    let mut writer = layers(5).writer(Count(0)).unwrap();
    (0..100).for_each(|_| writer.write_all(&LARGE.inner[..1_000_000]).unwrap());
    assert!(writer.finish().unwrap().0 < 107_900_000);
}

#[test]
fn a_percentage_is_read_with_or_without_its_sign() {
    for (text, percent) in [("1", 1), ("5%", 5), ("100%", 100)] {
        assert_eq!(text.parse::<Percent>().unwrap().get(), percent);
    }
    for text in ["", "%", "0", "101", "256", "-5", "2.5%", "5%%", "five"] {
        assert!(text.parse::<Percent>().unwrap_err().to_string().contains("1 to 100"), "{text}");
    }
    assert_eq!(Percent::default().to_string(), "5%");
}

#[test]
fn a_reader_of_version_1_calls_it_too_new() {
    let mut file = Sample::of(encrypt(b"text"), 5).file;
    assert!(matches!(Header::read(&file[..]), Err(Error::TooNew(_))));
    assert!(matches!(Header::read_damaged(&file[..]), Err(Error::TooNew(_))));
    file[8] = 1;
    assert!(matches!(Header::read_damaged(&file[..]), Err(Error::DamagedHeader(_))));
}

#[test]
fn frozen_samples_open_and_are_written_again_byte_for_byte() {
    let read = |name: &str| std::fs::read(fixture("frozen").join(name)).unwrap();
    let mut keyring = Keyring::new();
    keyring.add_key_file(&read("v1/secret.key")).unwrap();
    for (name, percent, len) in [("key.xtk", 5, 2500), ("30-percent.xtk", 30, 40_000)] {
        let file = read(&format!("v2/{name}"));
        assert_eq!(seekable(&file).layers(), layers(percent));
        let inner = read_all(seekable(&file)).unwrap();
        assert_eq!(decrypt_with(&inner, &mut keyring, b"").unwrap(), pattern(len));
        let sample = Sample { inner, file };
        sample.assert_mended(&sample.file[2 * PAGE..]);
    }
    let mut repaired = Vec::new();
    seekable(read("v2/30-percent.damaged")).repair(&mut repaired).unwrap();
    assert!(repaired == read("v2/30-percent.xtk"));
    assert_eq!(seekable(read("v1/key.xtk")).layers(), Layers::default());
}
