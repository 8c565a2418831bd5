//! Adds parity to a file, loses a few sectors of it, and gets every byte back.

use xtink::layers::{Layers, Peeled};
use xtink::parity::Percent;
use xtink::{CreateOptions, Key, Keyring, Locks};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut keyring = Keyring::new();
    keyring.add_key(Key::generate()?);
    let mut locks = Locks::new();
    locks.add_keys_of(&mut keyring)?;

    let original = vec![b'.'; 2_000_000];
    let (mut intact, layers) = (Vec::new(), Layers::default().with_parity(Some(Percent::new(5)?)));
    CreateOptions::new(&locks).layers(layers).encrypt(&original[..], &mut intact)?;

    let mut damaged = intact.clone();
    damaged[500_000..520_000].fill(0);

    // Reading mends the damage as it goes.
    let plaintext = xtink::open(&damaged, &mut keyring)?;
    let (health, mut copy) = (plaintext.health(), Vec::new());
    plaintext.copy_to(&mut copy)?;
    assert!(copy == original && health.is_damaged());

    // Repairing the file itself needs no key.
    let mut repaired = Vec::new();
    println!("{}", Peeled::from_reader(&damaged[..])?.repair(&mut repaired)?);
    assert!(repaired == intact);
    Ok(())
}
