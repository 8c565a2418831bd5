//! `open` and `create`: every job, through every set of layers, from every kind of source.

use std::io::{Read, Seek, SeekFrom, Write};

use xtink::layers::Layers;
use xtink::parity::Percent;
use xtink::{
    CreateOptions, ErrorKind, OnDamage, OpenOptions, Plaintext, ReadAt, SegmentSize, Source,
};

use crate::support::*;

fn every_set_of_layers() -> impl Iterator<Item = Layers> {
    let parities = [None, Some(Percent::new(10).unwrap())];
    let with_armor =
        move |armor| parities.map(|it| Layers::default().with_armor(armor).with_parity(it));
    [false, true].into_iter().flat_map(with_armor)
}

fn create(plaintext: &[u8], layers: Layers) -> Vec<u8> {
    let locks = locks();
    let options = CreateOptions::new(&locks).segment_size(SegmentSize::new(S as u64).unwrap());
    let mut writer = options.layers(layers).create(Vec::new()).unwrap();
    writer.write_all(plaintext).unwrap();
    writer.finish().unwrap()
}

fn open(file: &[u8], as_pipe: bool, on_damage: OnDamage) -> Plaintext<'_> {
    let source = if as_pipe { Source::from_reader(file) } else { file.into() };
    OpenOptions::new().on_damage(on_damage).open(source, &mut keyring()).unwrap()
}

#[test]
fn every_job_works_through_any_layers_from_any_source() {
    let original = pattern(9 * S + 5);
    for (layers, as_pipe) in every_set_of_layers().flat_map(|it| [(it, false), (it, true)]) {
        let file = create(&original, layers);
        let open = || open(&file, as_pipe, OnDamage::Fail);
        assert_eq!(open().layers(), layers);
        assert!(open().verify().unwrap().is_ok());

        let (mut plaintext, mut start, mut copy) = (open(), [0; 7], Vec::new());
        plaintext.read_exact(&mut start).unwrap();
        assert_eq!(plaintext.copy_range(3000..5000, &mut copy).unwrap(), 2000);
        assert_eq!(plaintext.seek(SeekFrom::Current(100)).unwrap(), 5100);
        plaintext.copy_to(&mut copy).unwrap();
        assert_eq!(start, original[..7]);
        assert_eq!(copy, [&original[3000..5000], &original[5100..]].concat());

        let (mut plaintext, is_seekable) = (open(), !as_pipe && !layers.has_armor());
        assert_eq!(plaintext.is_seekable(), is_seekable);
        assert_eq!(plaintext.size().ok(), is_seekable.then_some(original.len() as u64));
        plaintext.seek(SeekFrom::Start(9)).unwrap();
        assert_eq!(plaintext.rewind().is_ok(), is_seekable);
    }
}

#[test]
fn a_path_and_an_open_file_are_sources() {
    let mut stored = tempfile::NamedTempFile::new().unwrap();
    stored.write_all(&encrypt(b"text")).unwrap();
    for source in [Source::from(stored.path()), stored.reopen().unwrap().into()] {
        let plaintext = xtink::open(source, &mut keyring()).unwrap();
        assert_eq!(plaintext.size().unwrap(), 4);
        assert_eq!(std::io::read_to_string(plaintext).unwrap(), "text");
    }
    let missing = xtink::open(stored.path().join("none"), &mut keyring());
    assert_eq!(missing.unwrap_err().kind(), ErrorKind::Failed);
}

#[test]
fn one_option_decides_what_lost_bytes_cost() {
    let original = pattern(9 * S + 5);
    let mut file = create(&original, Layers::default());
    file.drain(2 * S + S / 2..2 * S + S / 2 + 10);
    let segment = |on_damage, index: usize| {
        let (mut bytes, range) = (Vec::new(), (index * S) as u64..(index * S + S) as u64);
        open(&file, false, on_damage).copy_range(range, &mut bytes).ok().map(|_| bytes)
    };
    let (later, zeros) = (Some(original[5 * S..6 * S].to_vec()), Some(vec![0; S]));
    assert_eq!([2, 5].map(|index| segment(OnDamage::Fail, index)), [None, None]);
    assert_eq!([2, 5].map(|index| segment(OnDamage::Skip, index)), [None, later.clone()]);
    assert_eq!([2, 5].map(|index| segment(OnDamage::Zeros, index)), [zeros, later]);

    let mut filled = Vec::new();
    open(&file, false, OnDamage::Zeros).read_to_end(&mut filled).unwrap();
    assert_eq!(filled, [&original[..2 * S], &[0; S], &original[3 * S..]].concat());
    for on_damage in [OnDamage::Fail, OnDamage::Skip] {
        assert!(open(&file, false, on_damage).read_to_end(&mut Vec::new()).is_err());
        assert!(!open(&file, true, on_damage).verify().unwrap().is_ok());
    }
}
