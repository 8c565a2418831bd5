//! Compressed and padded files: every reader, damage, and frames that break the rules.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use proptest::prelude::*;
use xtink::layers::Layers;
use xtink::{
    CompressionLevel, CreateOptions, Error, ErrorKind, Locks, OnDamage, OpenOptions, Plaintext,
    ReadAt, SegmentSize, Source,
};

use crate::support::frames::*;
use crate::support::*;

const KEY: [u8; 32] = [7; 32];

fn plain(locks: &Locks) -> CreateOptions<'_> {
    options(locks)
}

fn compressing(locks: &Locks) -> CreateOptions<'_> {
    plain(locks).compress(Some(CompressionLevel::default()))
}

fn open_as(file: &[u8], on_damage: OnDamage) -> Plaintext<'_> {
    OpenOptions::new().on_damage(on_damage).threads(3).open(file, &mut keyring()).unwrap()
}

/// What each way to read a whole file gives out, and how it ends.
fn whole_reads(file: &[u8]) -> Vec<(Vec<u8>, Result<(), Error>)> {
    let of_io = |error: io::Error| error.downcast().unwrap();
    let seekable = || open_as(file, OnDamage::Fail);
    let read = |way: &dyn Fn(&mut Vec<u8>) -> _| {
        let mut output = Vec::new();
        let outcome = way(&mut output);
        (output, outcome)
    };
    vec![
        read(&|to| seekable().copy_to(to)),
        read(&|to| piped(file).copy_to(to)),
        read(&|to| piped(file).read_to_end(to).map(drop).map_err(of_io)),
        read(&|to| seekable().copy_range(0..u64::MAX, to).map(drop)),
    ]
}

#[test]
fn every_writer_makes_what_every_reader_reads() {
    let locks = locks();
    for len in [0, 1, 255, 256, 70_000, FRAME - 1, FRAME, FRAME + 1, 4 * FRAME + 999] {
        let (plaintext, options) = (compressible(len), compressing(&locks).pad(len % 2 == 1));
        let mut writer = options.create(Vec::new()).unwrap();
        plaintext.chunks(777_777).for_each(|piece| writer.write_all(piece).unwrap());
        let written = writer.finish().unwrap();
        for file in [
            encrypt_with(options.threads(1), &plaintext),
            encrypt_with(options.threads(3), &plaintext),
        ] {
            assert_eq!(file.len(), written.len());
        }
        let file = encrypt_with(options, &plaintext);
        for (output, outcome) in whole_reads(&file).into_iter().chain(whole_reads(&written)) {
            assert!(outcome.is_ok() && output == plaintext, "{len}: {outcome:?}");
        }
        assert_eq!(open_as(&file, OnDamage::Fail).size().unwrap(), len as u64);
        assert!(piped(&file[..]).verify().unwrap().is_ok());
    }
}

#[test]
fn every_level_and_layer_works() {
    let (locks, plaintext) = (locks(), compressible(600_000));
    let layers = Layers::default().with_armor(true).with_parity("5%".parse().ok());
    for level in (1..=19).map(|level| CompressionLevel::new(level).unwrap()) {
        let file = encrypt_with(plain(&locks).compress(Some(level)).layers(layers), &plaintext);
        assert!(file.len() < 50_000);
        assert_eq!(piped(&file[..]).header().compression(), Some(level));
        assert!(xtink::decrypt(&mut keyring(), &file).unwrap() == plaintext);
    }
    assert!(CompressionLevel::new(0).is_err() && CompressionLevel::new(20).is_err());
}

#[test]
fn the_payload_is_as_the_format_says() {
    let (locks, plaintext) = (locks(), compressible(FRAME + 9));
    let file = encrypt_with(compressing(&locks).pad(true), &plaintext);
    let maker = Maker::of(&file, &KEY);
    let payload = maker.payload(&file);
    let frame = |unit: &Range<usize>| payload[unit.start + LABEL..unit.end].to_vec();
    let frames: Vec<_> = units(&payload).iter().map(frame).zip([FRAME, 9]).collect();
    let zeros = payload.len() - maker.assemble(&frames, &[0]).len();
    assert!(payload == maker.assemble(&frames, &[zeros]));
    assert_eq!(file[10..12], [0b1100, 3]);
}

#[test]
fn what_does_not_compress_is_stored_and_what_only_looks_random_is_not() {
    let (locks, len) = (locks(), 600_000);
    let options = compressing(&locks).segment_size(SegmentSize::default());
    let (random, file) = (noise(len, 1), encrypt_with(options, &noise(len, 1)));
    assert!(file.len() < len + len / 1000 + 200);
    let mut middle = vec![0; 200_000];
    assert_eq!(open_as(&file, OnDamage::Fail).read_at(&mut middle, 100_001).unwrap(), 200_000);
    assert!(middle == random[100_001..300_001]);

    let seven_bits: Vec<u8> = random.iter().map(|byte| byte & 0x7F).collect();
    let with_text = [&random[..500_000], &b"a line of text\n".repeat(6000)].concat();
    let repeated =
        [1, 256, 4096, 70_000, 300_000].map(|period| random[..period].repeat(len / period));
    for plaintext in repeated.into_iter().chain([seven_bits, with_text, pattern(len)]) {
        assert!(encrypt_with(options, &plaintext).len() < plaintext.len() * 9 / 10);
    }
}

#[test]
fn padding_leaves_few_lengths() {
    let locks = locks();
    let payload_len = |options: CreateOptions, plaintext: &[u8]| {
        let file = encrypt_with(options.pad(true), plaintext);
        assert!(xtink::decrypt(&mut keyring(), &file).unwrap() == plaintext);
        Maker::of(&file, &KEY).payload(&file).len()
    };
    for options in [plain(&locks), compressing(&locks)] {
        for len in [0, 1, 17, 500, 880] {
            assert_eq!(payload_len(options, &noise(len, 1)), 1024);
        }
        // From 2^15 to 2^16, Padmé leaves the multiples of 2^11.
        for (len, expected) in [(39_000, 40_960), (40_800, 40_960), (40_900, 43_008)] {
            assert_eq!(payload_len(options, &noise(len, 1)), expected);
        }
    }
    assert_eq!(payload_len(plain(&locks), &[0; 39_000]), 40_960);
}

#[test]
fn a_read_fetches_only_its_frame_and_the_table() {
    let (locks, plaintext) = (locks(), compressible(8 * FRAME));
    let source = Counted::new(encrypt_with(compressing(&locks), &plaintext));
    let units = units(&Maker::of(&source.0, &KEY).payload(&source.0));
    let opened = xtink::open(Source::from_read_at(&source), &mut keyring()).unwrap();
    opened.size().unwrap();
    source.take();
    let mut buffer = [0; 4096];
    // The second frame starts in a segment that has been read already.
    let (first, next) =
        (units[5].end / S - units[5].start / S + 1, units[6].end / S - units[5].end / S);
    for (offset, records) in [(5 * FRAME + 7, first), (5 * FRAME + 999_999, 0), (6 * FRAME, next)] {
        assert_eq!(opened.read_at(&mut buffer, offset as u64).unwrap(), 4096);
        assert!(buffer == plaintext[offset..][..4096] && source.take() == records * R);
    }
    std::thread::scope(|scope| {
        for step in [3, 5, 7, 11] {
            let (opened, plaintext) = (&opened, &plaintext);
            scope.spawn(move || {
                for offset in (0..40).map(|i| i * step * (FRAME / 4) % (8 * FRAME)) {
                    let mut buffer = [0; 4096];
                    assert_eq!(opened.read_at(&mut buffer, offset as u64).unwrap(), 4096);
                    assert!(buffer == plaintext[offset..][..4096]);
                }
            });
        }
    });
}

#[test]
fn a_pipe_skips_forward_and_past_damage() {
    let (locks, plaintext) = (locks(), compressible(3 * FRAME + 100));
    let mut file = encrypt_with(compressing(&locks), &plaintext);
    file[H + 2 * R] ^= 1;
    let (mut pipe, mut output) = (piped(&file[..]), Vec::new());
    let range = 2 * FRAME - 5..2 * FRAME + 5;
    pipe.copy_range(range.start as u64..range.end as u64, &mut output).unwrap();
    assert_eq!(output, plaintext[range]);
    assert_eq!(pipe.seek(SeekFrom::Start(u64::MAX)).unwrap(), plaintext.len() as u64);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn damage_costs_just_the_frames_that_it_touches(
        flips in prop::collection::btree_set(0..42_usize, 0..4),
        cut in prop::option::of(1..41_usize),
        is_padded: bool,
    ) {
        let (locks, plaintext) = (locks(), compressible(4 * FRAME + 300_000));
        let mut file = encrypt_with(compressing(&locks).pad(is_padded), &plaintext);
        let units = units(&Maker::of(&file, &KEY).payload(&file));
        let last = (file.len() - H) / R;
        let (flips, cut) = (flips.range(..=last).collect::<Vec<_>>(), cut.filter(|&cut| cut <= last));
        prop_assume!(!flips.contains(&&0) || cut != Some(1) && flips.len() < cut.unwrap_or(99));
        flips.iter().for_each(|&&segment| file[H + segment * R + 1] ^= 1);
        file.truncate(cut.map_or(file.len(), |cut| H + cut * R + 10));
        let is_bad = |segment| flips.contains(&&segment) || cut.is_some_and(|cut| segment >= cut);
        let is_lost = |unit: &Range<usize>| (unit.start / S..=(unit.end - 1) / S).any(is_bad);
        let is_whole = flips.is_empty() && cut.is_none();

        let report = piped(&file[..]).verify().unwrap();
        prop_assert_eq!(report.is_ok(), is_whole);
        let mut salvaged = Vec::new();
        open_as(&file, OnDamage::Zeros).copy_to(&mut salvaged).unwrap();
        let readers = [OnDamage::Fail, OnDamage::Skip].map(|policy| open_as(&file, policy));
        for ((expected, unit), start) in plaintext.chunks(FRAME).zip(&units).zip((0..).step_by(FRAME)) {
            let is_reported = report.cut.as_ref().is_some_and(|cut| cut.offset <= start)
                || report.damaged.iter().any(|run| (run.offset..run.offset + run.length).contains(&start));
            prop_assert_eq!(is_reported, is_lost(unit), "{} {:?}", start, report);
            let kept = salvaged.chunks(FRAME).nth(start as usize / FRAME).unwrap_or_default();
            let is_right = if is_lost(unit) { kept == vec![0; kept.len()] } else { kept == expected };
            prop_assert!(is_right);
            for reader in &readers {
                let mut buffer = vec![0; FRAME];
                match reader.read_at(&mut buffer, start) {
                    Ok(len) => prop_assert!(!is_lost(unit) && buffer[..len] == *expected),
                    Err(error) => prop_assert!(is_lost(unit), "{}", error),
                }
            }
        }
        for (output, outcome) in &whole_reads(&file)[..3] {
            prop_assert!(plaintext.starts_with(output) && outcome.is_ok() == is_whole);
        }
        for size in readers.iter().filter_map(|reader| reader.size().ok()) {
            prop_assert!(size == plaintext.len() as u64 && !is_bad(last));
        }
    }
}

#[test]
fn frames_are_found_after_lost_bytes() {
    let (locks, plaintext) = (locks(), compressible(3 * FRAME + 100));
    let mut file = encrypt_with(compressing(&locks), &plaintext);
    let start = H + Maker::of(&file, &KEY).segment_in_frame(&file, 1) * R;
    file.drain(start..start + 13);
    let mut salvaged = Vec::new();
    open_as(&file, OnDamage::Zeros).copy_to(&mut salvaged).unwrap();
    assert!(salvaged == [&plaintext[..FRAME], &[0; FRAME], &plaintext[2 * FRAME..]].concat());
}

/// Payloads that a reader must refuse, though every tag is right.
fn invalid_payloads(maker: &Maker) -> Vec<(&'static str, Vec<u8>)> {
    let run = |size: usize| (run_frame(b'x', size, size as u64), size);
    let one = |frame: Vec<u8>, size| maker.assemble(&[(frame, size)], &[]);
    let (good, (short, _)) = (maker.assemble(&[run(FRAME), run(9)], &[]), run(9));
    let (body, full) = (&good[..good.len() - table(&[(0, 0); 5]).len()], run(FRAME).0.len());
    let with_table = |entries: &[(usize, usize)]| [body, &table(entries)].concat();
    let edited = |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();
    let windowed = [&short[..4], &[0xC0, 0xF8], &short[5..]].concat();
    let (label, rest) = ((LABEL, 0), short.len() + LABEL);
    vec![
        ("empty", Vec::new()),
        ("unlabelled", short.clone()),
        ("claims-a-terabyte", one(run_frame(b'x', 9, 1 << 40), 9)),
        ("too-large", one(run(FRAME + 1).0, FRAME + 1)),
        ("expands-past-its-claim", one(run_frame(b'x', 1 << 26, FRAME as u64), FRAME)),
        ("falls-short", one(run_frame(b'x', 8, 9), 9)),
        ("huge-window", one(windowed, 9)),
        ("dictionary", one([&short[..4], &[0xE1, 1], &short[5..]].concat(), 9)),
        ("two-frames-in-one", one([&short[..], &short].concat(), 9)),
        ("short-frame-in-the-middle", maker.assemble(&[run(9), run(9)], &[])),
        ("wrong-mark", edited(8, &[!good[8]])),
        ("wrong-offset", edited(LABEL + full + 24, &(4 * FRAME as u64).to_le_bytes())),
        ("huge-length", edited(32, &[0xFF; 4])),
        ("no-table", body.to_vec()),
        (
            "table-with-wrong-size",
            with_table(&[label, (full, FRAME), label, (short.len(), 8), label]),
        ),
        ("table-hides-a-frame", with_table(&[label, (full, FRAME), label, (rest, 0)])),
        ("table-of-many-entries", edited(good.len() - 9, &[0xFF; 4])),
        ("two-tables", [&good[..], &good[body.len()..]].concat()),
        ("two-payloads", [&good[..], &good].concat()),
        ("endless-padding", maker.assemble(&[run(9)], &[0; 1025])),
    ]
}

#[test]
fn frames_that_break_the_rules_fail_every_whole_read() {
    let maker = Maker::of(&encrypt_with(compressing(&locks()), b""), &KEY);
    for (name, payload) in invalid_payloads(&maker) {
        let file = maker.seal(&payload);
        let verified = (Vec::new(), piped(&file[..]).verify().map(drop));
        for (output, outcome) in whole_reads(&file).into_iter().chain([verified]) {
            assert!(matches!(outcome, Err(Error::InvalidFrames(_))), "{name}: {outcome:?}");
            assert_eq!(outcome.unwrap_err().kind(), ErrorKind::BadFile);
            assert!(output.len() <= FRAME + 9);
        }
    }
}

#[test]
fn a_label_after_damage_cannot_claim_a_huge_gap() {
    let maker = Maker::of(&encrypt_with(compressing(&locks()), b""), &KEY);
    let frame = run_frame(b'x', 9, 9);
    let mut file =
        maker.seal(&[&[0; S][..], &maker.label(1 << 44, frame.len()), &frame, &[0; S]].concat());
    file[H] ^= 1;
    file.pop();
    assert!(matches!(piped(&file[..]).verify(), Err(Error::InvalidFrames(_))));
    let salvaged = open_as(&file, OnDamage::Zeros).copy_to(io::sink());
    assert!(matches!(salvaged, Err(Error::InvalidFrames(_))));
}

#[test]
fn a_failed_input_or_output_never_makes_a_whole_file() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("broken"))
        }
    }
    let (locks, plaintext) = (locks(), compressible(5 * FRAME));
    for threads in [1, 3] {
        let (options, mut file) = (compressing(&locks).threads(threads), Vec::new());
        assert!(matches!(options.encrypt(plaintext.chain(Broken), &mut file), Err(Error::Read(_))));
        assert!(xtink::decrypt(&mut keyring(), &file).is_err());
        let full = options.encrypt(&plaintext[..], &mut [0; 9000][..]);
        assert!(
            matches!(full, Err(Error::Write(error)) if error.kind() == io::ErrorKind::WriteZero)
        );

        let file = encrypt_with(options, &plaintext);
        let opened = OpenOptions::new().threads(threads).open(&file[..], &mut keyring()).unwrap();
        let full = opened.copy_to(&mut vec![0; FRAME + 1][..]);
        assert!(
            matches!(full, Err(Error::Write(error)) if error.kind() == io::ErrorKind::WriteZero)
        );
    }
}
