//! Computing parity and mending pages, in the high-rate code of the `reed-solomon-simd` crate.
//!
//! The code treats each 64 bytes of a payload apart from the rest. So a group is coded in strips,
//! each of a few hundred bytes from every page, which stay in the cache as whole pages wouldn't.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::Mutex;
use std::thread;

use reed_solomon_simd::engine::{
    DefaultEngine, Engine, GF_MODULUS, GF_ORDER, ShardsRefMut, tables, utils,
};
use reed_solomon_simd::rate::{HighRateDecoder, RateDecoder};

use super::page::{PAYLOAD, Payload};
use crate::sync::lock;

/// The bytes that the code treats apart from the rest.
const LANE: usize = 64;
const STRIP_LANES: usize = 9;
const STRIP: usize = STRIP_LANES * LANE;
const _: () = assert!(PAYLOAD.is_multiple_of(STRIP));

/// Encoding this many pages takes ten times as long as starting a thread.
const PAGES_WORTH_A_THREAD: usize = 512;

/// The crate's decoder takes the same time however many pages are lost. In that time, about this
/// many can be mended one by one.
const MAX_MENDED_ONE_BY_ONE: usize = 16;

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

/// Builds the crate's tables on another thread, since that takes as long as encoding a group.
pub(super) fn prepare_tables() {
    _ = thread::Builder::new().spawn(DefaultEngine::new);
}

/// A finished encoder for a group whose data pages are all at hand. Each half has its own thread.
pub(super) fn encode(pages: &[Payload], parity_pages: usize) -> Encoder {
    let encode_from = |first: usize, pages: &[Payload]| {
        let mut encoder = Encoder { pushed: first, ..Encoder::new(parity_pages) };
        for page in pages {
            encoder.push(page);
        }
        encoder
    };
    let chunk_pages = parity_pages.next_power_of_two();
    let middle = pages.len() / 2 / chunk_pages * chunk_pages;
    // A few pages aren't worth a thread, and a second pair of huge chunks isn't worth the memory.
    let mut encoder = if middle < PAGES_WORTH_A_THREAD || chunk_pages > PAGES_WORTH_A_THREAD {
        encode_from(0, pages)
    } else {
        let halves = [(0, &pages[..middle]), (middle, &pages[middle..])];
        let [front, mut back] =
            run_on_two_threads(halves, |(first, pages)| encode_from(first, pages));
        utils::xor(&mut back.total, &front.total);
        back
    };
    encoder.finish();
    encoder
}

/// Does two pieces of work at once, or one after the other if no thread can be started.
fn run_on_two_threads<T: Send, U: Send>(
    [first, second]: [T; 2],
    work: impl Fn(T) -> U + Sync,
) -> [U; 2] {
    let second = Mutex::new(Some(second));
    let do_second = || lock(&second).take().map(&work);
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, do_second);
        let first = work(first);
        let second = match helper {
            Ok(helper) => helper.join().unwrap_or_else(|panic| resume_unwind(panic)),
            Err(_) => do_second(),
        };
        [first, second.expect("only one of the two threads takes it")]
    })
}

/// Fills in the data pages that aren't `known`. The first `data` of `pages` are the data pages and
/// the rest are their parity. At least `data` of them must be known.
pub(super) fn mend(pages: &mut [Payload], data: usize, known: impl Fn(usize) -> bool + Sync) {
    if (0..data).filter(|&slot| !known(slot)).count() <= MAX_MENDED_ONE_BY_ONE {
        mend_one_by_one(pages, data, known);
    } else {
        mend_all_at_once(pages, data, known);
    }
}

/// Mends each lost page by a sum of its own.
///
/// Each page has a point in the field. For any polynomial whose degree is below the number of parity
/// points, the pages add up to zero when each is multiplied by the polynomial's value at its point.
/// Take the one whose roots are all the unknown points but one, and that sum gives the one page.
fn mend_one_by_one(pages: &mut [Payload], data: usize, known: impl Fn(usize) -> bool) {
    // The parity points that have no page count as unknown.
    let parity_points = (pages.len() - data).next_power_of_two();
    let point = |slot: usize| slot.checked_sub(data).unwrap_or(parity_points + slot);
    let (sources, unknown): (Vec<_>, Vec<_>) = (0..pages.len()).partition(|&slot| known(slot));

    // This becomes, at each point, the logarithm of the product of its distances from the unknown
    // points, its own left out. A distance in this field is an exclusive or.
    let mut products = [0; GF_ORDER];
    products[..parity_points + data].fill(1);
    for &slot in &sources {
        products[point(slot)] = 0;
    }
    DefaultEngine::eval_poly(&mut products, parity_points + data);

    let engine = DefaultEngine::new();
    let log = &tables::get_exp_log().log;
    for &lost in unknown.iter().filter(|&&slot| slot < data) {
        let mut sum = [0; PAYLOAD];
        for &source in &sources {
            let from = point(source);
            let to = point(lost);
            let weight = divide(divide(products[from], log[from ^ to]), products[to]);
            let mut term = pages[source];
            engine.mul(term.as_chunks_mut().0, weight);
            utils::xor(sum.as_chunks_mut().0, term.as_chunks().0);
        }
        pages[lost] = sum;
    }
}

/// Divides in the field, from logarithms to a logarithm.
fn divide(dividend: u16, divisor: u16) -> u16 {
    (i32::from(dividend) - i32::from(divisor)).rem_euclid(GF_MODULUS.into()) as u16
}

/// Mends all lost pages with the crate's decoder, half of each payload on each of two threads.
fn mend_all_at_once(pages: &mut [Payload], data: usize, known: impl Fn(usize) -> bool + Sync) {
    /// Narrower than the encoder's, since each of two threads needs room for 8,192 of them.
    const WIDTH: usize = 3 * LANE;
    const _: () = assert!(PAYLOAD.is_multiple_of(WIDTH));

    let parity = pages.len() - data;
    let decode = |mut strips: Vec<&mut [u8]>, decoder: &mut HighRateDecoder<DefaultEngine>| {
        for (slot, strip) in strips.iter().enumerate().filter(|&(slot, _)| known(slot)) {
            match slot.checked_sub(data) {
                None => decoder.add_original_shard(slot, strip)?,
                Some(index) => decoder.add_recovery_shard(index, strip)?,
            }
        }
        for (slot, bytes) in decoder.decode()?.restored_original_iter() {
            strips[slot].copy_from_slice(bytes);
        }
        Ok::<_, reed_solomon_simd::Error>(())
    };
    let decode_all = |mut parts: Vec<&mut [u8]>| {
        let mut decoder = HighRateDecoder::new(data, parity, WIDTH, DefaultEngine::new(), None)?;
        for start in (0..parts[0].len()).step_by(WIDTH) {
            let strips = parts.iter_mut().map(|part| &mut part[start..][..WIDTH]).collect();
            decode(strips, &mut decoder)?;
        }
        Ok::<_, reed_solomon_simd::Error>(())
    };
    let middle = PAYLOAD / WIDTH / 2 * WIDTH;
    let (left, right) = pages.iter_mut().map(|page| page.split_at_mut(middle)).unzip();
    for result in run_on_two_threads([left, right], decode_all) {
        result.expect("every group has a size that the code takes, and enough pages are known");
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::subsequence;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::parity::page::GROUP_PAGES;

    fn group(data: usize, parity: usize) -> Vec<Payload> {
        let byte = |page: usize, at: usize| ((page * PAYLOAD + at) as u64).pow(2) % 65_521;
        let page = |page| std::array::from_fn(|at| byte(page, at) as u8);
        let mut pages: Vec<Payload> = (0..data + parity).map(page).collect();
        let encoder = encode(&pages[..data], parity);
        pages[data..].iter_mut().enumerate().for_each(|(index, page)| encoder.parity(index, page));
        pages
    }

    fn assert_both_ways_mend(data: usize, parity: usize, lost: &[usize]) {
        let whole = group(data, parity);
        let known = |slot| !lost.contains(&slot);
        for mend in [mend_one_by_one, mend_all_at_once] {
            let mut pages = whole.clone();
            lost.iter().for_each(|&slot| pages[slot].fill(0xa5));
            mend(&mut pages, data, known);
            assert!(pages[..data] == whole[..data], "{data} + {parity} pages without {lost:?}");
        }
    }

    /// A reader mends as soon as it can, so most of the parity is unknown to it.
    #[test]
    fn a_full_group_is_mended_with_no_page_to_spare() {
        for parity in [41, 205, 256, GROUP_PAGES] {
            let unread = GROUP_PAGES + 3..GROUP_PAGES + parity;
            let lost: Vec<_> = [0, 2000, GROUP_PAGES - 1].into_iter().chain(unread).collect();
            assert_both_ways_mend(GROUP_PAGES, parity, &lost);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 48,
            rng_seed: RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn any_loss_within_reach_is_mended(
            (data, parity, lost) in (1..40usize, 1..40usize).prop_flat_map(|(data, parity)| {
                let slots: Vec<_> = (0..data + parity).collect();
                (Just(data), Just(parity), subsequence(slots, 1..=parity))
            })
        ) {
            assert_both_ways_mend(data, parity, &lost);
        }
    }
}
