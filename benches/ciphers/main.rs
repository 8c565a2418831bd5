//! Xoofff-Tink on each back end, beside its ceiling and other ciphers, on one core.
//!
//! `benches/commands.py ciphers` prints Markdown tables; `--quick` runs one round, to check that it
//! works. The `portable` back end is the `xoofff` crate.

mod peers;
mod race;

use std::io;

use peers::{Cipher, RIVAL, peers};
use race::{Race, timed};
use xtink::{Backend, CreateOptions, Key, Keyring, Locks, OpenOptions, SegmentSize, Tink};

const ROUNDS: usize = 51;

/// A case takes short messages one after another from this many bytes, as a batch of a file does.
const BATCH: usize = 256 << 10;

const WRAP_1K: &str = "wrap 1 KiB";
const UNWRAP_1K: &str = "unwrap 1 KiB";
const WRAP_64K: &str = "wrap 64 KiB";
const UNWRAP_64K: &str = "unwrap 64 KiB";
const WRAP_4M: &str = "wrap 4 MiB";
const TAG_ONLY: &str = "tag only, 64 KiB";
const CEILING: &str = "ceiling";
const COLUMNS: [&str; 7] = [WRAP_1K, UNWRAP_1K, WRAP_64K, UNWRAP_64K, WRAP_4M, TAG_ONLY, CEILING];

fn main() -> xtink::Result<()> {
    let ours: Vec<_> = (Backend::available().into_iter())
        .map(|b| (format!("xtink, {b:?}"), b, Tink::with_backend(b, &[1; 32], b"header")))
        .collect();
    let stream = format!("xtink, {:?}, a stream", Backend::current()?);
    let peers = peers();

    let mut race = Race::default();
    let mut rows = vec![&stream[..]];
    add_stream(&mut race, &stream)?;
    for (row, backend, tink) in &ours {
        rows.push(row);
        add_cipher(&mut race, row, tink);
        add_yardsticks(&mut race, row, *backend, tink);
    }
    for (row, cipher) in &peers {
        rows.push(row);
        add_cipher(&mut race, row, &**cipher);
    }
    let rounds = if std::env::args().any(|arg| arg == "--quick") { 1 } else { ROUNDS };
    (0..rounds).for_each(|_| race.run_round());

    println!("| GB/s | {} |\n|---|{}", COLUMNS.join(" | "), "--:|".repeat(COLUMNS.len()));
    for row in rows {
        let cell = |column| race.speed(row, column).map_or(String::new(), |s| s.to_string());
        println!("| {row} | {} |", COLUMNS.map(cell).join(" | "));
    }
    print_targets(&race, &stream);
    Ok(())
}

fn add_cipher<'a>(race: &mut Race<'a>, row: &'a str, cipher: &'a dyn Cipher) {
    let messages = |size: usize| (vec![1; size.max(BATCH)], vec![[0; 32]; BATCH.div_ceil(size)]);
    let wrap = move |data: &mut [u8], tags: &mut [[u8; 32]]| {
        data.chunks_mut(data.len() / tags.len()).zip(tags).for_each(|(m, tag)| cipher.wrap(m, tag));
    };
    for (column, size) in [(WRAP_1K, 1 << 10), (WRAP_64K, 64 << 10), (WRAP_4M, 4 << 20)] {
        let (mut data, mut tags) = messages(size);
        race.add((row, column), data.len(), move || timed(|| wrap(&mut data, &mut tags)));
    }
    for (column, size) in [(UNWRAP_1K, 1 << 10), (UNWRAP_64K, 64 << 10)] {
        let (mut data, mut tags) = messages(size);
        race.add((row, column), data.len(), move || {
            // Unwrapping uses up its input, so it follows a wrap that isn't timed.
            wrap(&mut data, &mut tags);
            timed(|| data.chunks_mut(size).zip(&tags).for_each(|(m, tag)| cipher.unwrap(m, tag)))
        });
    }
}

/// Checking a tag alone, and the bare permutations.
fn add_yardsticks<'a>(race: &mut Race<'a>, row: &'a str, backend: Backend, tink: &'a Tink) {
    const SIZE: usize = 64 << 10;
    let mut data = vec![1; SIZE];
    let tag = tink.wrap_in_place(0, &mut data);
    race.add((row, TAG_ONLY), SIZE, move || timed(|| tink.verify(0, &data, &tag).unwrap()));
    race.add((row, CEILING), SIZE, move || timed(|| backend.permutation_ceiling(SIZE)));
}

/// A whole file of 1 KiB segments on one thread. Unlike the bare ciphers, this also pays for a
/// header and for a copy of its input.
fn add_stream<'a>(race: &mut Race<'a>, row: &'a str) -> xtink::Result<()> {
    const SIZE: usize = 4 << 20;
    let (key, mut locks, mut keyring) = (Key::generate()?, Locks::new(), Keyring::new());
    locks.add_key(key.clone())?;
    keyring.add_key(key);
    let (plaintext, segment_size) = (vec![1; SIZE], SegmentSize::new(1 << 10)?);
    let encrypt = move |output: &mut (dyn io::Write + Send)| {
        let options = CreateOptions::new(&locks).segment_size(segment_size).threads(1);
        options.encrypt(&plaintext[..], output)
    };
    let mut file = Vec::new();
    encrypt(&mut file)?;
    let mut decrypt =
        move || OpenOptions::new().threads(1).open(&file, &mut keyring)?.copy_to(io::sink());
    race.add((row, WRAP_1K), SIZE, move || timed(|| encrypt(&mut io::sink()).unwrap()));
    race.add((row, UNWRAP_1K), SIZE, move || timed(|| decrypt().unwrap()));
    Ok(())
}

fn print_targets(race: &Race, stream: &str) {
    println!("\n| ratio of speeds | target | measured | met |\n|---|--:|--:|---|");
    let target = |ours: (&str, &str), other: (&str, &str), beside: &str, least: f64| {
        let speed = |(row, column)| race.speed(row, column);
        // A back end that this CPU lacks has no row.
        let (Some(a), Some(b)) = (speed(ours), speed(other)) else { return };
        let ((row, column), ratio) = (ours, a.median / b.median);
        let met = if ratio >= least { "yes" } else { "**no**" };
        println!("| {row}, {column} / {beside} | ≥ {least} | {ratio:.2} | {met} |");
    };
    for (row, lead) in [("xtink, avx512", 2.0), ("xtink, avx2", 1.15)] {
        for column in [WRAP_64K, UNWRAP_64K] {
            target((row, column), (row, CEILING), "its ceiling", 0.9);
            target((row, column), (RIVAL, column), RIVAL, lead);
        }
    }
    for column in [WRAP_1K, UNWRAP_1K] {
        target((stream, column), (RIVAL, column), RIVAL, 1.0);
    }
}
