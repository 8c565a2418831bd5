//! Puts a plaintext together from two copies of its file, each damaged in another place.

use std::io::Cursor;

use xtink::{Decryptor, Encryptor, Header, Key, Keyring, Locks};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut keyring = Keyring::new();
    keyring.add_key(Key::generate()?);
    let mut locks = Locks::new();
    locks.add_keys_of(&mut keyring)?;

    let original = vec![b'.'; 5_000_000];
    let mut file = Vec::new();
    Encryptor::new(&locks).encrypt(&original[..], &mut file)?;

    let mut copies = [file.clone(), file];
    copies[0].truncate(3_000_000);
    copies[1].drain(1_000..2_000);

    let header = Header::read_damaged(&copies[0][..])?;
    let decryptor = Decryptor::for_recovery(&header, &mut keyring, b"")?;
    let mut recovery = decryptor.recover(copies.len(), |i| Ok(&copies[i][..]))?;
    let mut plaintext = Cursor::new(Vec::new());
    recovery.write_to(&mut plaintext)?;

    // A segment that no copy had would be zeros in the plaintext, and listed in the report.
    assert!(recovery.report().is_ok());
    assert!(plaintext.into_inner() == original);
    Ok(())
}
