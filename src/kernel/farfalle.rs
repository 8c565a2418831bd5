//! The bulk loops of Farfalle (<https://ia.cr/2016/1188>), a batch of `V::WIDTH` blocks at a time.

use std::hint::black_box;

use zeroize::{Zeroize, zeroize_bytes};

use super::roll::{Compression, Expansion, Feedback, Roller};
use super::single::permute_one;
use super::vector::{Job, MAX_WIDTH, State, Vector};
use super::xoodoo::{
    BLOCK, first_half, load, permute, permute_before_rho_east, rho_east, second_half, splat, store,
    xor,
};

/// Xoofff between two strings.
#[derive(Clone)]
pub(super) struct Farfalle {
    /// The sum of all the blocks so far, each masked and permuted.
    pub accumulator: State<u32>,
    /// The rolled key: the mask of the next input block, and of every output block.
    pub mask: State<u32>,
}

impl Farfalle {
    pub(super) fn new(key: &[u8; 32]) -> Self {
        let mut padded = [0; BLOCK];
        padded[..32].copy_from_slice(key);
        padded[32] = 1;
        let mask = permute_one(load((), &padded));
        zeroize_bytes(&mut padded);
        Self { accumulator: [0; 12], mask }
    }

    /// [`Absorb`] for a string that is shorter than a block, such as a counter.
    pub(super) fn absorb_short(&mut self, string: &[u8], pad: u8) {
        let mut block = [0; BLOCK];
        block[..string.len()].copy_from_slice(string);
        block[string.len()] = pad;
        self.accumulator = xor(self.accumulator, permute_one(xor(load((), &block), self.mask)));
        // One mask is left out between two strings.
        self.mask = Compression::roll((), &Compression::roll((), &self.mask));
    }

    /// [`Expand`] for data that is shorter than a block, such as a tag.
    pub(super) fn expand_short(&self, data: &mut [u8]) {
        let mut block = [0; BLOCK];
        store(xor(permute_one(permute_one(self.accumulator)), self.mask), &mut block);
        add(data, &block);
        zeroize_bytes(&mut block);
    }
}

impl Drop for Farfalle {
    fn drop(&mut self) {
        self.accumulator.zeroize();
        self.mask.zeroize();
    }
}

/// Absorbs one whole string, which `pad` ends.
pub(super) struct Absorb<'a> {
    pub deck: &'a mut Farfalle,
    pub string: &'a [u8],
    pub pad: u8,
}

impl Job for Absorb<'_> {
    #[inline(always)]
    fn run<V: Vector>(self, cpu: V::Cpu) {
        let mut input = Compressor::<V>::new(cpu, self.deck);
        let rest = input.absorb(self.string);
        input.finish(rest, self.pad, self.deck);
    }
}

/// Adds the deck's output to `data`.
pub(super) struct Expand<'a> {
    pub deck: &'a Farfalle,
    pub data: &'a mut [u8],
}

impl Job for Expand<'_> {
    #[inline(always)]
    fn run<V: Vector>(self, cpu: V::Cpu) {
        Expander::<V>::new(cpu, self.deck).add_to(self.data);
    }
}

/// [`Expand`] and then [`Absorb`] of the result, in one pass over `data`.
///
/// The two take turns, on stretches that stay in the first-level cache. One loop for both would
/// save no arithmetic, and would take twice the room in the micro-op cache.
pub(super) struct ExpandAndAbsorb<'a> {
    pub deck: &'a mut Farfalle,
    pub data: &'a mut [u8],
    pub pad: u8,
}

/// The bytes that [`ExpandAndAbsorb`] takes at each turn: whole batches, at any width.
const STRETCH: usize = 16 * BLOCK * MAX_WIDTH;

impl Job for ExpandAndAbsorb<'_> {
    #[inline(always)]
    fn run<V: Vector>(self, cpu: V::Cpu) {
        let mut output = Expander::<V>::new(cpu, self.deck);
        let mut input = Compressor::<V>::new(cpu, self.deck);
        let mut rest = &[][..];
        for stretch in self.data.chunks_mut(STRETCH) {
            output.add_to(stretch);
            rest = input.absorb(stretch);
        }
        input.finish(rest, self.pad, self.deck);
    }
}

/// The permutations that [`ExpandAndAbsorb`] needs for `len` bytes, and nothing else.
pub(super) struct Ceiling {
    pub len: usize,
}

impl Job for Ceiling {
    #[inline(always)]
    fn run<V: Vector>(self, cpu: V::Cpu) {
        // Each permutation starts from memory, so that the next need not wait for it.
        let mut start = [V::splat(cpu, 0); 12];
        for _ in 0..2 * self.len.div_ceil(BLOCK * V::WIDTH) {
            black_box(permute(cpu, *black_box(&mut start)));
        }
    }
}

/// The compression layer, part of the way through a string.
struct Compressor<V: Vector> {
    cpu: V::Cpu,
    masks: Roller<Compression, V>,
    /// One partial accumulator in each element, short of its last rho-east.
    sums: State<V>,
}

impl<V: Vector> Compressor<V> {
    #[inline(always)]
    fn new(cpu: V::Cpu, deck: &Farfalle) -> Self {
        Self { cpu, masks: Roller::new(cpu, &deck.mask), sums: [V::splat(cpu, 0); 12] }
    }

    /// Absorbs the whole batches of `bytes`, and returns what is left.
    #[inline(always)]
    fn absorb<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        let mut batches = bytes.chunks_exact(BLOCK * V::WIDTH);
        let mut next = self.take(batches.next());
        while let Some(masked) = next {
            let halfway = first_half(self.cpu, masked);
            if V::OVERLAPS {
                next = self.take(batches.next());
            }
            self.sums = xor(self.sums, second_half(self.cpu, halfway));
            if !V::OVERLAPS {
                next = self.take(batches.next());
            }
        }
        batches.remainder()
    }

    /// Masks a batch, if there is one, and moves on to the masks of the next.
    #[inline(always)]
    fn take(&mut self, batch: Option<&[u8]>) -> Option<State<V>> {
        let masked = self.masked(batch?);
        self.masks.advance();
        Some(masked)
    }

    #[inline(always)]
    fn masked(&self, batch: &[u8]) -> State<V> {
        xor(V::load_lanes(self.cpu, batch), self.masks.peek())
    }

    /// Absorbs the end of the string, which is shorter than a batch, and updates `deck`.
    #[inline(always)]
    fn finish(&mut self, rest: &[u8], pad: u8, deck: &mut Farfalle) {
        let cpu = self.cpu;
        let mut batch = [0; BLOCK * MAX_WIDTH];
        batch[..rest.len()].copy_from_slice(rest);
        batch[rest.len()] = pad;
        let blocks = rest.len() / BLOCK + 1;
        let last = permute_before_rho_east(cpu, self.masked(&batch));

        // The elements past the end of the string must not count.
        let mut unused = [[0xff; 4]; MAX_WIDTH];
        unused[..blocks].fill([0; 4]);
        let unused = V::load(cpu, unused.as_flattened());
        for (sum, lane) in self.sums.iter_mut().zip(last) {
            *sum = sum.xor(unused.and_not(lane));
        }

        // In memory order the partial accumulators are whole blocks, which add up plane by plane.
        store(V::to_blocks(rho_east(self.sums)), &mut batch);
        for block in batch[..BLOCK * V::WIDTH].chunks_exact(BLOCK) {
            deck.accumulator = xor(deck.accumulator, load((), block));
        }
        zeroize_bytes(&mut batch[..BLOCK * V::WIDTH]);

        // One mask is left out between two strings.
        deck.mask = Compression::roll((), &self.masks.state_after(blocks));
    }
}

/// The expansion layer, part of the way through its output.
struct Expander<V: Vector> {
    cpu: V::Cpu,
    states: Roller<Expansion, V>,
    /// The mask in memory order, over and over. Three vectors hold a whole number of blocks.
    mask: [V; 3],
}

impl<V: Vector> Expander<V> {
    #[inline(always)]
    fn new(cpu: V::Cpu, deck: &Farfalle) -> Self {
        let states = Roller::new(cpu, &permute_one(deck.accumulator));
        let [a, b, c, ..] = V::to_blocks(splat(cpu, &deck.mask));
        Self { cpu, states, mask: [a, b, c] }
    }

    /// Adds the next output to `data`. Only the last call may end part of the way through a batch.
    #[inline(always)]
    fn add_to(&mut self, data: &mut [u8]) {
        // The output that has yet to be added, and its place.
        let mut pending = ([V::splat(self.cpu, 0); 12], &mut [][..]);
        for batch in data.chunks_mut(BLOCK * V::WIDTH) {
            let states = self.states.peek();
            self.states.advance();
            let halfway = first_half(self.cpu, states);
            if V::OVERLAPS {
                self.add_batch(pending.0, pending.1);
            }
            pending = (rho_east(second_half(self.cpu, halfway)), batch);
            if !V::OVERLAPS {
                self.add_batch(pending.0, pending.1);
            }
        }
        if V::OVERLAPS {
            self.add_batch(pending.0, pending.1);
        }
    }

    /// Adds permuted states and the mask to a batch, which may be short or empty.
    #[inline(always)]
    fn add_batch(&self, permuted: State<V>, batch: &mut [u8]) {
        let blocks = V::to_blocks(permuted);
        if batch.len() == BLOCK * V::WIDTH {
            self.add_masked(blocks, batch);
        } else if !batch.is_empty() {
            let mut whole = [0; BLOCK * MAX_WIDTH];
            self.add_masked(blocks, &mut whole[..BLOCK * V::WIDTH]);
            add(batch, &whole);
            zeroize_bytes(&mut whole[..BLOCK * V::WIDTH]);
        }
    }

    /// The mask goes on last, where three-input logic adds it for nothing.
    #[inline(always)]
    fn add_masked(&self, blocks: State<V>, batch: &mut [u8]) {
        for (i, bytes) in batch.chunks_exact_mut(4 * V::WIDTH).enumerate() {
            blocks[i].xor3(self.mask[i % 3], V::load(self.cpu, bytes)).store(bytes);
        }
    }
}

/// Adds the start of `output` to `data`.
#[inline(always)]
pub(super) fn add(data: &mut [u8], output: &[u8]) {
    for (byte, other) in data.iter_mut().zip(output) {
        *byte ^= other;
    }
}
