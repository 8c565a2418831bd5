//! The bulk loops of Farfalle (<https://ia.cr/2016/1188>), a batch of `V::WIDTH` blocks at a time.

use std::hint::black_box;

use zeroize::Zeroize;

use super::roll::{Compression, Expansion, Roller};
use super::vector::{Job, MAX_WIDTH, State, Vector};
use super::xoodoo::{BLOCK, load, permute, permute_one, splat, store, xor};

/// Xoofff between two strings.
#[derive(Clone)]
pub(super) struct Farfalle {
    /// The sum of all the blocks so far, each masked and permuted.
    accumulator: State<u32>,
    /// The rolled key: the mask of the next input block, and of every output block.
    mask: State<u32>,
}

impl Farfalle {
    pub(super) fn new(key: &[u8; 32]) -> Self {
        let mut padded = [0; BLOCK];
        padded[..32].copy_from_slice(key);
        padded[32] = 1;
        let mask = permute_one(load((), &padded));
        padded.zeroize();
        Self { accumulator: [0; 12], mask }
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
        let mut batches = self.string.chunks_exact(BLOCK * V::WIDTH);
        for batch in &mut batches {
            input.absorb(V::to_lanes(load(cpu, batch)));
        }
        input.finish(batches.remainder(), self.pad, self.deck);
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
        let mut output = Expander::<V>::new(cpu, self.deck);
        let mut batches = self.data.chunks_exact_mut(BLOCK * V::WIDTH);
        for batch in &mut batches {
            store(xor(V::to_blocks(output.next()), load(cpu, batch)), batch);
        }
        output.finish(batches.into_remainder());
    }
}

/// [`Expand`] and then [`Absorb`] of the result, in one pass over `data`.
pub(super) struct ExpandAndAbsorb<'a> {
    pub deck: &'a mut Farfalle,
    pub data: &'a mut [u8],
    pub pad: u8,
}

impl Job for ExpandAndAbsorb<'_> {
    #[inline(always)]
    fn run<V: Vector>(self, cpu: V::Cpu) {
        let mut output = Expander::<V>::new(cpu, self.deck);
        let mut input = Compressor::<V>::new(cpu, self.deck);
        let mut batches = self.data.chunks_exact_mut(BLOCK * V::WIDTH);
        for batch in &mut batches {
            let lanes = xor(V::to_lanes(load(cpu, batch)), output.next());
            store(V::to_blocks(lanes), batch);
            input.absorb(lanes);
        }
        let rest = batches.into_remainder();
        output.finish(rest);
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
    /// One partial accumulator in each element.
    sums: State<V>,
}

impl<V: Vector> Compressor<V> {
    #[inline(always)]
    fn new(cpu: V::Cpu, deck: &Farfalle) -> Self {
        Self { cpu, masks: Roller::new(&deck.mask), sums: [V::splat(cpu, 0); 12] }
    }

    #[inline(always)]
    fn absorb(&mut self, lanes: State<V>) {
        let masked = xor(lanes, self.masks.next(self.cpu));
        self.sums = xor(self.sums, permute(self.cpu, masked));
    }

    /// Absorbs the end of the string, which is shorter than a batch, and updates `deck`.
    #[inline(always)]
    fn finish(&mut self, rest: &[u8], pad: u8, deck: &mut Farfalle) {
        let cpu = self.cpu;
        let mut batch = [0; BLOCK * MAX_WIDTH];
        batch[..rest.len()].copy_from_slice(rest);
        batch[rest.len()] = pad;
        let blocks = rest.len() / BLOCK + 1;
        let last = permute(cpu, xor(V::to_lanes(load(cpu, &batch)), self.masks.peek(cpu)));

        // The elements past the end of the string must not count.
        let mut unused = [u32::MAX; MAX_WIDTH];
        unused[..blocks].fill(0);
        let unused = V::load_words(cpu, &unused);
        for (sum, lane) in self.sums.iter_mut().zip(last) {
            *sum = sum.xor(unused.and_not(lane));
        }

        // In memory order the partial accumulators are whole blocks, which add up plane by plane.
        store(V::to_blocks(self.sums), &mut batch);
        for block in batch[..BLOCK * V::WIDTH].chunks_exact(BLOCK) {
            deck.accumulator = xor(deck.accumulator, load((), block));
        }
        wipe::<V>(cpu, &mut batch);

        // One mask is left out between two strings.
        deck.mask = self.masks.state_after(blocks + 1);
    }
}

/// The expansion layer, part of the way through its output.
struct Expander<V: Vector> {
    cpu: V::Cpu,
    states: Roller<Expansion, V>,
    mask: State<V>,
}

impl<V: Vector> Expander<V> {
    #[inline(always)]
    fn new(cpu: V::Cpu, deck: &Farfalle) -> Self {
        let states = Roller::new(&permute_one(deck.accumulator));
        Self { cpu, states, mask: splat(cpu, &deck.mask) }
    }

    #[inline(always)]
    fn next(&mut self) -> State<V> {
        xor(permute(self.cpu, self.states.next(self.cpu)), self.mask)
    }

    /// Adds the next output to `rest`, which is shorter than a batch.
    #[inline(always)]
    fn finish(&mut self, rest: &mut [u8]) {
        if rest.is_empty() {
            return;
        }
        let mut batch = [0; BLOCK * MAX_WIDTH];
        store(V::to_blocks(self.next()), &mut batch);
        for (byte, key) in rest.iter_mut().zip(&batch) {
            *byte ^= key;
        }
        wipe::<V>(self.cpu, &mut batch);
    }
}

/// Clears a batch with vector stores: `zeroize` goes byte by byte, which shows in small segments.
#[inline(always)]
fn wipe<V: Vector>(cpu: V::Cpu, batch: &mut [u8]) {
    store([V::splat(cpu, 0); 12], batch);
    black_box(batch);
}
