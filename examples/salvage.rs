//! Loses some bytes from the middle of a file, and saves every segment that they weren't in.

use xtink::{Key, Keyring, Locks, OnDamage, OpenOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut keyring = Keyring::new();
    keyring.add_key(Key::generate()?);
    let mut locks = Locks::new();
    locks.add_keys_of(&mut keyring)?;

    let original = vec![b'.'; 5_000_000];
    let mut file = xtink::encrypt(&locks, &original)?;
    file.drain(1_000_000..1_001_000);
    assert!(xtink::decrypt(&mut keyring, &file).is_err());

    let mut saved = Vec::new();
    OpenOptions::new().on_damage(OnDamage::Zeros).open(&file, &mut keyring)?.copy_to(&mut saved)?;

    // One segment reads as zeros, and all the others are at their own offsets.
    assert_eq!(saved.len(), original.len());
    assert_eq!(saved.iter().filter(|&&byte| byte == 0).count(), 64 * 1024);
    Ok(())
}
