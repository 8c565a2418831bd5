//! Encrypts and decrypts a stream of any length, in constant memory, with a passphrase.

use std::io::{BufRead, Write};

use xtink::{KdfCost, Keyring, Locks, Passphrase, Source};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let passphrase = Passphrase::new("four words at random")?;
    let mut locks = Locks::new();
    locks.add_passphrase(&passphrase, KdfCost::default())?;

    // The output can be any `Write`, such as a file or a socket.
    let mut writer = xtink::create(Vec::new(), &locks)?;
    for number in 1..=100_000 {
        writeln!(writer, "line {number}")?;
    }
    // Without this, the file reads as truncated.
    let file = writer.finish()?;

    let mut keyring = Keyring::new();
    keyring.set_passphrase(passphrase);
    let plaintext = xtink::open(Source::from_reader(&file[..]), &mut keyring)?;

    // Each line is authentic, but only reaching the end shows that they were all there.
    let mut last = String::new();
    for line in plaintext.lines() {
        last = line?;
    }
    assert_eq!(last, "line 100000");
    Ok(())
}
