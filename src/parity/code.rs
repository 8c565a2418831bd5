//! The Reed-Solomon code: the high-rate code of the `reed-solomon-simd` crate.
//!
//! The code treats each 64 bytes of a payload apart from the rest. So a group is coded in strips,
//! each of a few hundred bytes from every page, which stay in the cache as whole pages wouldn't.

use std::ops::Range;

use reed_solomon_simd::engine::{DefaultEngine, Engine, ShardsRefMut, utils};
use reed_solomon_simd::rate::{HighRateDecoder, RateDecoder};

use super::page::{PAYLOAD, Payload};

const LANE: usize = 64;
const STRIP_LANES: usize = 9;
const STRIP: usize = STRIP_LANES * LANE;
const _: () = assert!(PAYLOAD.is_multiple_of(STRIP));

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

/// Fills in the data pages that aren't `known`. The first `data` of `pages` are the data pages and
/// the rest are their parity. At least `data` of them must be known.
pub(super) fn mend(pages: &mut [Payload], data: usize, known: impl Fn(usize) -> bool) {
    let decode = |pages: &mut [Payload]| {
        let parity = pages.len() - data;
        let mut decoder = HighRateDecoder::new(data, parity, STRIP, DefaultEngine::new(), None)?;
        for start in (0..PAYLOAD).step_by(STRIP) {
            let strip = start..start + STRIP;
            for (slot, page) in pages.iter().enumerate().filter(|&(slot, _)| known(slot)) {
                match slot.checked_sub(data) {
                    None => decoder.add_original_shard(slot, &page[strip.clone()])?,
                    Some(index) => decoder.add_recovery_shard(index, &page[strip.clone()])?,
                }
            }
            for (slot, bytes) in decoder.decode()?.restored_original_iter() {
                pages[slot][strip.clone()].copy_from_slice(bytes);
            }
        }
        Ok::<_, reed_solomon_simd::Error>(())
    };
    decode(pages).expect("every group has a size that the code takes, and enough pages are known");
}
