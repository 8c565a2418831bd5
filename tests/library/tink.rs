//! Xoofff-Tink on every back end, against the vectors and against the `xoofff` crate.

use proptest::collection::vec;
use proptest::prelude::*;
use xoofff::Xoofff;
use xtink::{Backend, Error, Tink};

use crate::support::*;

/// The algorithm as docs/format.md states it, directly on the `xoofff` crate.
fn oracle(key: &[u8; 32], header: &[u8], counter: u64, plaintext: &[u8]) -> Vec<u8> {
    let mut deck = Xoofff::new(key);
    deck.absorb(header);
    deck.finalize(0, 0, 0);
    deck.restart();
    deck.absorb(&counter.to_le_bytes());
    deck.finalize(plaintext.is_empty().into(), 1, 0);
    let mut ciphertext = vec![0; plaintext.len()];
    if !plaintext.is_empty() {
        deck.squeeze(&mut ciphertext);
        ciphertext.iter_mut().zip(plaintext).for_each(|(x, p)| *x ^= p);
        deck.restart();
        deck.absorb(&ciphertext);
        deck.finalize(1, 1, 0);
    }
    let mut tag = [0; 32];
    deck.squeeze(&mut tag);
    [&ciphertext[..], &counter.to_le_bytes(), &tag].concat()
}

fn assert_matches_oracle(key: &[u8; 32], header: &[u8], counter: u64, plaintext: &[u8]) {
    let (expected, len) = (oracle(key, header, counter, plaintext), plaintext.len());
    for backend in Backend::available() {
        let tink = Tink::with_backend(backend, key, header);
        assert!(tink.wrap(counter, plaintext) == expected, "{backend:?}, {len} bytes");
        assert!(tink.unwrap(&expected).unwrap() == (counter, plaintext.to_vec()), "{backend:?}");
        tink.verify(counter, &expected[..len], expected.last_chunk().unwrap()).unwrap();
    }
}

#[test]
fn every_vector_passes_on_every_back_end() {
    let rows = vector_rows("xoofff-tink.json");
    assert!(rows.len() > 20);
    for (row, backend) in
        rows.iter().flat_map(|r| Backend::available().into_iter().map(move |b| (r, b)))
    {
        let bytes = |field: &str| hex::decode(row[field].as_str().unwrap()).unwrap();
        let tink = Tink::with_backend(backend, &bytes("key").try_into().unwrap(), &bytes("header"));
        let counter = row["counter"].as_u64().unwrap();
        let plaintext = pattern(row["length"].as_u64().unwrap() as usize);

        let mut data = plaintext.clone();
        let tag = tink.wrap_in_place(counter, &mut data);
        assert_eq!(tag[..], bytes("tag"), "{backend:?} {row}");
        assert_eq!(data[..data.len().min(32)], bytes("ciphertext_start"));
        tink.unwrap_in_place(counter, &mut data, &tag).unwrap();
        assert!(data == plaintext);
    }
}

#[test]
fn lengths_round_every_block_batch_and_segment_boundary_match() {
    // Two of the widest batches and a block cover every position of the padding.
    let segments = (10..=22).flat_map(|log2| [(1 << log2) - 1, 1 << log2, (1 << log2) + 1]);
    for len in (0..=2 * 16 * 48 + 49).chain(segments) {
        assert_matches_oracle(&[1; 32], b"header", len as u64, &pattern(len));
    }
}

#[test]
fn any_change_is_refused_and_leaves_the_data_alone() {
    for backend in Backend::available() {
        let tink = Tink::with_backend(backend, &[1; 32], b"header");
        for len in [0, 900] {
            let cryptogram = tink.wrap(5, &pattern(len));
            for i in 0..cryptogram.len() {
                let mut changed = cryptogram.clone();
                changed[i] ^= 0x80;
                assert!(matches!(tink.unwrap(&changed), Err(Error::NotAuthentic)));
                assert!(matches!(tink.unwrap(&cryptogram[..i]), Err(Error::NotAuthentic)));
            }
            let mut data = cryptogram[..len].to_vec();
            assert!(tink.unwrap_in_place(6, &mut data, cryptogram.last_chunk().unwrap()).is_err());
            assert_eq!(data, cryptogram[..len]);
            assert!(Tink::with_backend(backend, &[1; 32], b"other").unwrap(&cryptogram).is_err());
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn random_keys_headers_and_counters_match(
        key: [u8; 32],
        header in vec(any::<u8>(), 0..1000),
        counter in prop_oneof![any::<u64>(), Just(u64::MAX), (0..64).prop_map(|bit| 1u64 << bit)],
        plaintext in vec(any::<u8>(), 0..4000),
    ) {
        assert_matches_oracle(&key, &header, counter, &plaintext);
    }
}
