//! Farfalle on several messages of one length, with a message in each element of the vectors.
//!
//! The loops of [`farfalle`](super::farfalle) fill a vector with consecutive blocks of one message.
//! A short message leaves its last batch partly empty, and its counter and tag take permutations
//! that fill no vector at all. Here every permutation is full, however short the messages are.

use std::hint::black_box;
use std::ops::Range;

use zeroize::zeroize_bytes;

use super::farfalle::{Farfalle, add};
use super::roll::{Compression, Expansion, Feedback};
use super::vector::{Job, MAX_WIDTH, Vector};
use super::xoodoo::{BLOCK, load, permute, permute_before_rho_east, rho_east, splat, store, xor};

/// A block for each element of the widest vector, in memory order.
type Batch = [[u8; BLOCK]; MAX_WIDTH];

/// The same columns of each row of a table.
pub(crate) struct Rows<B> {
    bytes: B,
    /// This type is narrow so that the compiler sees that no row's offset overflows.
    stride: u32,
    columns: Range<usize>,
}

impl<B> Rows<B> {
    /// A row starts at every `stride` bytes.
    pub(crate) fn new(bytes: B, stride: usize, columns: Range<usize>) -> Self {
        Self { bytes, stride: stride.try_into().expect("rows are short"), columns }
    }

    #[inline(always)]
    fn start(&self, row: usize) -> usize {
        row * self.stride as usize
    }
}

/// Decks that have taken strings of the same lengths, and so have rolled the key equally far.
#[derive(Clone)]
pub(super) struct MultiDeck {
    /// The mask of them all, and the sum of the blocks that they took as one deck.
    common: Farfalle,
    /// The sum of each deck's blocks since then: twelve vectors, as [`store`] writes them.
    sums: [u8; BLOCK * MAX_WIDTH],
}

impl MultiDeck {
    pub(super) fn new(deck: &Farfalle) -> Self {
        Self { common: deck.clone(), sums: [0; _] }
    }
}

impl Drop for MultiDeck {
    fn drop(&mut self) {
        zeroize_bytes(&mut self.sums);
    }
}

/// Absorbs one whole string into each deck. `pad` ends each of them.
pub(super) struct AbsorbRows<'a> {
    pub decks: &'a mut MultiDeck,
    pub strings: Rows<&'a [u8]>,
    pub pad: u8,
}

impl Job for AbsorbRows<'_> {
    #[inline(always)]
    fn run<V: Vector>(self, cpu: V::Cpu) {
        let Range { start, end } = self.strings.columns;
        let mut sums = [V::splat(cpu, 0); 12];
        let mut batch: Batch = [[0; _]; _];
        self.strings.gather(start, self.pad, &mut batch[..V::WIDTH]);

        let mask = &mut self.decks.common.mask;
        for column in (start..end + 1).step_by(BLOCK) {
            let masked = xor(V::load_lanes(cpu, batch.as_flattened()), splat(cpu, mask));
            // The next batch is gathered before this permutation, because a vector load that spans
            // pending stores stalls. Its mask goes to memory, from where a broadcast is free.
            if column + BLOCK <= end {
                self.strings.gather(column + BLOCK, self.pad, &mut batch[..V::WIDTH]);
            }
            *mask = Compression::roll((), mask);
            black_box(&mut *mask);
            sums = xor(sums, permute_before_rho_east(cpu, masked));
        }

        // One mask is left out between two strings.
        *mask = Compression::roll((), mask);
        store(xor(rho_east(sums), load(cpu, &self.decks.sums)), &mut self.decks.sums);
    }
}

impl Rows<&[u8]> {
    /// Copies each row's block at `column`, with the padding if the string ends there.
    #[inline(always)]
    fn gather(&self, column: usize, pad: u8, blocks: &mut [[u8; BLOCK]]) {
        if column + BLOCK > self.columns.end {
            return self.gather_ends(column, pad, blocks);
        }
        let bytes = &self.bytes[column..][..self.start(blocks.len() - 1) + BLOCK];
        for (i, block) in blocks.iter_mut().enumerate() {
            block.copy_from_slice(&bytes[self.start(i)..self.start(i) + BLOCK]);
        }
    }

    #[cold]
    fn gather_ends(&self, column: usize, pad: u8, blocks: &mut [[u8; BLOCK]]) {
        for (i, block) in blocks.iter_mut().enumerate() {
            let end = &self.bytes[self.start(i)..][column..self.columns.end];
            block.fill(0);
            block[..end.len()].copy_from_slice(end);
            block[end.len()] = pad;
        }
    }
}

/// Adds each deck's output to its row of `data`.
pub(super) struct ExpandRows<'a> {
    pub decks: &'a MultiDeck,
    pub data: Rows<&'a mut [u8]>,
}

impl Job for ExpandRows<'_> {
    #[inline(always)]
    fn run<V: Vector>(mut self, cpu: V::Cpu) {
        let MultiDeck { common, sums } = self.decks;
        let mut states = permute(cpu, xor::<V>(load(cpu, sums), splat(cpu, &common.accumulator)));
        let mask = splat(cpu, &common.mask);
        let mut batch: Batch = [[0; _]; _];
        for column in self.data.columns.clone().step_by(BLOCK) {
            let output = xor(permute(cpu, states), mask);
            store(V::to_blocks(output), batch.as_flattened_mut());
            states = Expansion::roll(cpu, &states);
            self.data.add(column, &batch[..V::WIDTH]);
        }
        zeroize_bytes(batch.as_flattened_mut());
    }
}

impl Rows<&mut [u8]> {
    /// Adds a block to each row at `column`, or as much of it as the row has room for.
    #[inline(always)]
    fn add(&mut self, column: usize, blocks: &[[u8; BLOCK]]) {
        if column + BLOCK > self.columns.end {
            return self.add_ends(column, blocks);
        }
        let stride = self.start(1);
        let last = self.start(blocks.len() - 1);
        let bytes = &mut self.bytes[column..][..last + BLOCK];
        for (i, block) in blocks.iter().enumerate() {
            let data = &mut bytes[i * stride..i * stride + BLOCK];
            store(xor::<u32>(load((), data), load((), block)), data);
        }
    }

    #[cold]
    fn add_ends(&mut self, column: usize, blocks: &[[u8; BLOCK]]) {
        for (i, block) in blocks.iter().enumerate() {
            let start = self.start(i);
            add(&mut self.bytes[start..][column..self.columns.end], block);
        }
    }
}
