//! Adds parity to a file, loses a few sectors of it, and gets every byte back.

use xtink::layers::{Layers, Peeled};
use xtink::parity::Percent;
use xtink::{Decryptor, Encryptor, Header, Key, Keyring, Locks};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut keyring = Keyring::new();
    keyring.add_key(Key::generate()?);
    let mut locks = Locks::new();
    locks.add_keys_of(&mut keyring)?;

    let original = vec![b'.'; 2_000_000];
    let mut pages = Layers::default().with_parity(Some(Percent::new(5)?)).writer(Vec::new())?;
    Encryptor::new(&locks).encrypt(&original[..], &mut pages)?;
    let intact = pages.finish()?;

    let mut damaged = intact.clone();
    damaged[500_000..520_000].fill(0);

    // Reading mends the damage as it goes.
    let mut file = Peeled::from_reader(&damaged[..])?;
    let decryptor = Decryptor::new(&Header::read(&mut file)?, &mut keyring, b"")?;
    let mut plaintext = Vec::new();
    decryptor.decrypt(&mut file, &mut plaintext)?;
    assert!(plaintext == original && file.health().is_damaged());

    // Repairing the file itself needs no key.
    let mut repaired = Vec::new();
    println!("{}", Peeled::from_reader(&damaged[..])?.repair(&mut repaired)?);
    assert!(repaired == intact);
    Ok(())
}
