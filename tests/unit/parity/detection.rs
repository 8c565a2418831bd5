//! Inputs without parity, which must cost next to nothing and come through unchanged.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};

use crate::layers::{LayerWriter, Layers};
use crate::{Error, Header, ReadAt};

use super::support::*;

#[test]
fn every_vector_comes_through_unchanged() {
    for entry in std::fs::read_dir(fixture("vectors/files")).unwrap() {
        let file = std::fs::read(entry.unwrap().path()).unwrap();
        assert!(seekable(&file).layers().is_bare());
        assert_eq!(read_all(seekable(&file)).unwrap(), file);
        assert_eq!(read_all_at(&seekable(&file)).unwrap(), file);
        assert_eq!(read_all(in_order(Trickle::new(&file, 999)).unwrap()).unwrap(), file);
    }
}

#[test]
fn a_bare_file_costs_its_first_page_and_that_only_once() {
    let source = Counted::new(encrypt(&pattern(100_000)));
    let mut reader = seekable(&source);
    Header::read(&mut reader).unwrap();
    assert_eq!(read_range(&reader, 0..PAGE).unwrap(), source.0[..PAGE]);
    assert_eq!(source.take(), PAGE);
}

#[test]
fn a_bare_pipe_is_not_waited_on_past_its_header() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("this read would never return");
        }
    }
    let file = encrypt(b"text");
    let reader = in_order(Trickle::new(&file[..H], 10).take(H as u64).chain(Silent));
    assert_eq!(Header::read(reader.unwrap()).unwrap().as_bytes(), &file[..H]);
}

#[test]
fn little_is_read_of_something_else() {
    let source = Counted::new(&LARGE.inner);
    assert!(matches!(Header::read(seekable(&source)), Err(Error::NotXtink(_))));
    assert!(source.take() < 1200 << 10);
    let mut endless = io::repeat(b'y').take(u64::MAX);
    let reader = in_order(&mut endless).unwrap();
    assert!(matches!(Header::read(reader), Err(Error::NotXtink(_))));
    assert!(u64::MAX - endless.limit() <= 4 << 20);
}

#[test]
fn pages_appended_to_a_bare_file_do_not_take_its_place() {
    for len in [10, PAGE - H - 4 * 40] {
        let file = [encrypt(&pattern(len)), Sample::new(10, 5).file].concat();
        assert!(seekable(&file).layers().is_bare());
        assert!(in_order(&file[..]).unwrap().layers().is_bare());
    }
}

#[test]
fn a_file_cut_inside_its_first_page_is_not_called_too_new() {
    let file = &Sample::new(10, 5).file[..1000];
    for error in [in_order(file).err().unwrap(), stored(file).err().unwrap()] {
        assert!(error.to_string().contains("not one page of it is sound"), "{error}");
    }
}

#[test]
fn vectored_calls_pass_through_a_bare_file() {
    let file = encrypt(&pattern(20_000));
    let mut reader = in_order(&file[..]).unwrap();
    reader.read_exact(&mut [0; 2 * PAGE]).unwrap();
    let (first, second) = (&mut [0; 10], &mut [0; 10]);
    let slices = &mut [IoSliceMut::new(first), IoSliceMut::new(second)];
    assert_eq!(reader.read_vectored(slices).unwrap(), 20);

    let mut writer = Layers::default().writer(Vec::new()).unwrap();
    assert_eq!(writer.write_vectored(&[IoSlice::new(b"a"), IoSlice::new(b"b")]).unwrap(), 2);
    assert_eq!(writer.finish().unwrap(), b"ab");
}

#[test]
fn armor_says_why_it_cannot_seek() {
    let text = armor(&encrypt(b"text"));
    let error = seekable(&text).size().unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::NotSeekable);
    assert!(error.to_string().contains("armor"));
}

#[test]
fn readers_and_writers_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync>(_: &T) {}
    let writer: LayerWriter<Vec<u8>> = layers(5).writer(Vec::new()).unwrap();
    is_shareable(&writer);
    let file = writer.finish().unwrap();
    is_shareable(&seekable(&file));
    assert!(seekable(&file).prefers_order() && !seekable(encrypt(b"")).prefers_order());
}

#[test]
fn a_lost_first_frame_is_noticed_however_the_reads_are_split() {
    struct ShortReads(Vec<u8>);

    impl ReadAt for ShortReads {
        fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
            let len = buffer.len().min(1000);
            self.0.read_at(&mut buffer[..len], offset)
        }

        fn size(&self) -> io::Result<u64> {
            self.0.size()
        }
    }

    let inner = crate::unit_tests::support::encrypt(&[7; 20_000]);
    let damaged = Sample::of(inner.clone(), 5).edited(|file| _ = file.drain(..64));
    assert!(read_all_at(&seekable(ShortReads(damaged))).unwrap() == inner);
}
