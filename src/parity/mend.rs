//! Making up lost pages from the rest of their group.

use reed_solomon_simd::engine::{DefaultEngine, Engine, GF_MODULUS, GF_ORDER, tables, utils};
use reed_solomon_simd::rate::{HighRateDecoder, RateDecoder};

use super::code::{LANE, side_by_side};
use super::page::{PAYLOAD, Payload};

/// The crate's decoder takes as long for one page as for all, and about as long as this many take
/// one by one.
const FEW_PAGES: usize = 16;

/// Fills in the data pages that aren't `known`. The first `data` of `pages` are the data pages and
/// the rest are their parity. At least `data` of them must be known.
pub(super) fn mend(pages: &mut [Payload], data: usize, known: impl Fn(usize) -> bool + Sync) {
    if (0..data).filter(|&slot| !known(slot)).count() <= FEW_PAGES {
        one_by_one(pages, data, known);
    } else {
        all_at_once(pages, data, known);
    }
}

/// Each page has a point in the field. For any polynomial whose degree is below the number of parity
/// points, the pages add up to zero when each is multiplied by the polynomial's value at its point.
/// Take the one whose roots are all the unknown points but one, and that sum gives the one page.
fn one_by_one(pages: &mut [Payload], data: usize, known: impl Fn(usize) -> bool) {
    // The parity points that have no page count as unknown.
    let parity_points = (pages.len() - data).next_power_of_two();
    let point = |slot: usize| slot.checked_sub(data).unwrap_or(parity_points + slot);
    let (sources, unknown): (Vec<_>, Vec<_>) = (0..pages.len()).partition(|&slot| known(slot));

    // This becomes, at each point, the logarithm of the product of its distances from the unknown
    // points, its own left out. A distance in this field is an exclusive or.
    let mut products = [0; GF_ORDER];
    products[..parity_points + data].fill(1);
    sources.iter().for_each(|&slot| products[point(slot)] = 0);
    DefaultEngine::eval_poly(&mut products, parity_points + data);

    let (engine, log) = (DefaultEngine::new(), &tables::get_exp_log().log);
    for &lost in unknown.iter().filter(|&&slot| slot < data) {
        let mut sum = [0; PAYLOAD];
        for &source in &sources {
            let (from, to) = (point(source), point(lost));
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

fn all_at_once(pages: &mut [Payload], data: usize, known: impl Fn(usize) -> bool + Sync) {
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
        (0..parts[0].len()).step_by(WIDTH).try_for_each(|start| {
            decode(parts.iter_mut().map(|part| &mut part[start..][..WIDTH]).collect(), &mut decoder)
        })
    };
    let middle = PAYLOAD / WIDTH / 2 * WIDTH;
    let (left, right) = pages.iter_mut().map(|page| page.split_at_mut(middle)).unzip();
    for result in side_by_side([left, right], decode_all) {
        result.expect("every group has a size that the code takes, and enough pages are known");
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::subsequence;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::parity::code::encode;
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
        let (whole, known) = (group(data, parity), |slot| !lost.contains(&slot));
        for mend in [one_by_one, all_at_once] {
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
