//! Derive: Xoodyak in hash mode, over a label and a list of strings.
//!
//! Keys, header tags and slot checks come from a hash rather than from Xoofff, because whoever
//! knows an Xoofff key can find collisions: it couldn't commit to a key or a context.

use zeroize::Zeroizing;

use crate::kernel::{BLOCK, permute_bytes};

/// The bytes absorbed or squeezed for each permutation.
const RATE: usize = 16;

/// Absorbs `label` and each of `strings`, then fills `output`.
pub(crate) fn derive(label: impl AsRef<[u8]>, strings: &[&[u8]], output: &mut [u8]) {
    let mut state = Zeroizing::new([0; BLOCK]);
    for string in [label.as_ref()].iter().chain(strings) {
        // Even an empty string has a first block, and that block marks the start of the string.
        let (first, rest) = string.split_at(string.len().min(RATE));
        state[BLOCK - 1] ^= 1;
        absorb_block(&mut state, first);
        for block in rest.chunks(RATE) {
            absorb_block(&mut state, block);
        }
    }
    for (i, block) in output.chunks_mut(RATE).enumerate() {
        if i > 0 {
            absorb_block(&mut state, &[]);
        }
        block.copy_from_slice(&state[..block.len()]);
    }
}

fn absorb_block(state: &mut [u8; BLOCK], block: &[u8]) {
    for (byte, input) in state.iter_mut().zip(block) {
        *byte ^= input;
    }
    state[block.len()] ^= 1;
    permute_bytes(state);
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use xoodyak::{XoodyakCommon, XoodyakHash};

    use super::derive;

    fn derived(strings: &[Vec<u8>], len: usize) -> Vec<u8> {
        let rest: Vec<&[u8]> = strings[1..].iter().map(Vec::as_slice).collect();
        let mut output = vec![0; len];
        derive(&strings[0], &rest, &mut output);
        output
    }

    #[test]
    fn matches_the_vectors() {
        let unhex = |value: &serde_json::Value| hex::decode(value.as_str().unwrap()).unwrap();
        let rows: Vec<serde_json::Value> =
            serde_json::from_str(include_str!("../../tests/vectors/derive.json")).unwrap();
        assert_eq!(rows.len(), 6);
        for row in rows {
            let strings: Vec<_> = row["strings"].as_array().unwrap().iter().map(unhex).collect();
            let expected = unhex(&row["output"]);
            assert_eq!(derived(&strings, expected.len()), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn matches_the_xoodyak_crate(
            strings in vec(vec(any::<u8>(), 0..70), 1..6),
            len in 1..70usize,
        ) {
            let mut oracle = XoodyakHash::new();
            strings.iter().for_each(|string| oracle.absorb(string));
            prop_assert_eq!(derived(&strings, len), oracle.squeeze_to_vec(len));
        }
    }
}
