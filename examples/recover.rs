//! Puts a plaintext together from two copies of its file, each damaged in another place.

use std::io::Cursor;

use xtink::layers::Peeled;
use xtink::{Decryptor, Header, Key, Keyring, Locks};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut keyring = Keyring::new();
    keyring.add_key(Key::generate()?);
    let mut locks = Locks::new();
    locks.add_keys_of(&mut keyring)?;

    let original = vec![b'.'; 5_000_000];
    let file = xtink::encrypt(&locks, &original)?;

    let mut copies = [file.clone(), file];
    copies[0].truncate(3_000_000);
    copies[1].drain(1_000..2_000);

    let open = |i: usize| Ok(Peeled::from_read_at(&copies[i])?.forgiving());
    let unlock = |_, header: &Header| Decryptor::for_recovery(header, &mut keyring, b"");
    let mut recovery = Decryptor::find_and_recover(copies.len(), open, unlock)?;
    let mut plaintext = Cursor::new(Vec::new());
    recovery.write_to(&mut plaintext)?;

    // A segment that no copy had would be zeros in the plaintext, and listed in the report.
    assert!(recovery.report().is_ok());
    assert!(plaintext.into_inner() == original);
    Ok(())
}
