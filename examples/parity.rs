//! Adds parity to a file, loses a few sectors of it, and gets every byte back.

use xtink::layers::Layers;
use xtink::parity::Percent;
use xtink::{CreateOptions, Key, Keyring, Locks};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut keyring = Keyring::new();
    keyring.add_key(Key::generate()?);
    let mut locks = Locks::new();
    locks.add_keys_of(&mut keyring)?;

    let original = vec![b'.'; 2_000_000];
    let layers = Layers::default().with_parity(Some(Percent::new(5)?));
    let mut file = Vec::new();
    CreateOptions::new(&locks).layers(layers).encrypt(&original[..], &mut file)?;

    file[500_000..520_000].fill(0);

    // Reading mends the damage as it goes. `xtink repair` would mend the file itself.
    let plaintext = xtink::open(&file, &mut keyring)?;
    let health = plaintext.health();
    let mut copy = Vec::new();
    plaintext.copy_to(&mut copy)?;
    assert!(copy == original);
    assert!(health.is_damaged());
    Ok(())
}
