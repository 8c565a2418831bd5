//! Working out parity, in the high-rate Reed-Solomon code of the `reed-solomon-simd` crate.
//!
//! The code treats each 64 bytes of a payload apart from the rest. So a group is coded in strips,
//! each of a few hundred bytes from every page, which stay in the cache as whole pages wouldn't.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::Mutex;
use std::thread;

use reed_solomon_simd::engine::{DefaultEngine, Engine, ShardsRefMut, utils};

use super::page::{PAYLOAD, Payload};
use crate::sync::lock;

/// The bytes that the code treats apart from the rest.
pub(super) const LANE: usize = 64;
const STRIP_LANES: usize = 9;
const STRIP: usize = STRIP_LANES * LANE;
const _: () = assert!(PAYLOAD.is_multiple_of(STRIP));

/// Encoding this many pages takes ten times as long as starting a thread.
const MANY_PAGES: usize = 512;

/// Works out a group's parity from its data pages as they come.
///
/// The crate's `HighRateEncoder` wants the whole group at once. But the code is a sum: the pages
/// are taken in chunks, the inverse transforms of the chunks are added up, and the parity is the
/// transform of the total. Doing those steps here needs room for only two chunks, and leaves little
/// to do when the group ends.
pub(super) struct Encoder {
    engine: DefaultEngine,
    parity_pages: usize,
    /// The pages of a chunk: the least power of two that is at least `parity_pages`.
    chunk_pages: usize,
    /// The data pages that the group has had so far.
    pushed: usize,
    /// Both hold a chunk: the first strip of every page, then the second of every page, and so on.
    chunk: Vec<[u8; LANE]>,
    total: Vec<[u8; LANE]>,
}

impl Encoder {
    pub(super) fn new(parity_pages: usize) -> Self {
        let chunk_pages = parity_pages.next_power_of_two();
        let room = || vec![[0; LANE]; chunk_pages * PAYLOAD / LANE];
        let engine = DefaultEngine::new();
        Self { engine, parity_pages, chunk_pages, pushed: 0, chunk: room(), total: room() }
    }

    /// Adds the next data page. The first one after [`finish`](Self::finish) starts a new group.
    pub(super) fn push(&mut self, payload: &Payload) {
        if self.pushed == 0 {
            self.total.fill([0; LANE]);
        }
        let lanes = lanes_of(self.pushed % self.chunk_pages);
        let strips = self.chunk.chunks_exact_mut(self.chunk_pages * STRIP_LANES);
        for (strip, bytes) in strips.zip(payload.chunks_exact(STRIP)) {
            strip[lanes.clone()].as_flattened_mut().copy_from_slice(bytes);
        }
        self.pushed += 1;
        if self.pushed.is_multiple_of(self.chunk_pages) {
            self.add_chunk(self.chunk_pages);
        }
    }

    /// Ends the group, after which its [`parity`](Self::parity) can be read.
    pub(super) fn finish(&mut self) {
        let size = self.chunk_pages;
        if !self.pushed.is_multiple_of(size) {
            self.add_chunk(self.pushed % size);
        }
        for total in self.total.chunks_exact_mut(size * STRIP_LANES) {
            let mut shards = ShardsRefMut::new(size, STRIP_LANES, total);
            self.engine.fft(&mut shards, 0, size, self.parity_pages, 0);
        }
        self.pushed = 0;
    }

    /// Copies out one of the finished group's parity pages.
    pub(super) fn parity(&self, index: usize, payload: &mut Payload) {
        let strips = self.total.chunks_exact(self.chunk_pages * STRIP_LANES);
        for (strip, bytes) in strips.zip(payload.chunks_exact_mut(STRIP)) {
            bytes.copy_from_slice(strip[lanes_of(index)].as_flattened());
        }
    }

    fn add_chunk(&mut self, pages: usize) {
        let size = self.chunk_pages;
        // The parity has the code's first `size` points, and the data pages those that follow.
        let first_point = self.pushed.next_multiple_of(size);
        let strips = self.chunk.chunks_exact_mut(size * STRIP_LANES);
        for (strip, total) in strips.zip(self.total.chunks_exact_mut(size * STRIP_LANES)) {
            let mut shards = ShardsRefMut::new(size, STRIP_LANES, strip);
            shards.zero(pages..);
            self.engine.ifft(&mut shards, 0, size, pages, first_point);
            utils::xor(total, strip);
        }
    }
}

/// Where a page lies in one strip of a chunk.
fn lanes_of(page: usize) -> Range<usize> {
    page * STRIP_LANES..(page + 1) * STRIP_LANES
}

/// Starts building the crate's tables, which takes as long as encoding a group, on another thread.
pub(super) fn prepare_tables() {
    _ = thread::Builder::new().spawn(DefaultEngine::new);
}

/// A finished encoder for a group whose data pages are all at hand. Each half has its own thread.
pub(super) fn encode(pages: &[Payload], parity_pages: usize) -> Encoder {
    let encode_from = |first: usize, pages: &[Payload]| {
        let mut encoder = Encoder { pushed: first, ..Encoder::new(parity_pages) };
        pages.iter().for_each(|page| encoder.push(page));
        encoder
    };
    let chunk_pages = parity_pages.next_power_of_two();
    let middle = pages.len() / 2 / chunk_pages * chunk_pages;
    // A few pages aren't worth a thread, and a second pair of huge chunks isn't worth the memory.
    let mut encoder = if middle < MANY_PAGES || chunk_pages > MANY_PAGES {
        encode_from(0, pages)
    } else {
        let halves = [(0, &pages[..middle]), (middle, &pages[middle..])];
        let [front, mut back] = side_by_side(halves, |(first, pages)| encode_from(first, pages));
        utils::xor(&mut back.total, &front.total);
        back
    };
    encoder.finish();
    encoder
}

/// Does two pieces of work at once, or one after the other if the system has no thread to give.
pub(super) fn side_by_side<T: Send, U: Send>(
    [first, second]: [T; 2],
    work: impl Fn(T) -> U + Sync,
) -> [U; 2] {
    let second = Mutex::new(Some(second));
    let do_second = || lock(&second).take().map(&work);
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, do_second);
        let first = work(first);
        let joined = helper.ok().and_then(|it| it.join().unwrap_or_else(|p| resume_unwind(p)));
        [first, joined.or_else(do_second).expect("one of the two threads has done it")]
    })
}
