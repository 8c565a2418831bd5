//! Encrypts and decrypts bytes in memory, with one call each.

use xtink::{Key, Keyring, Locks};

fn main() -> xtink::Result<()> {
    // `key.encode()` is the line to keep in a key file.
    let key = Key::generate()?;

    let mut locks = Locks::new();
    locks.add_key(key.clone())?;
    let mut file = xtink::encrypt(&locks, b"the door code is 4711")?;

    let mut keyring = Keyring::new();
    keyring.add_key(key);
    assert_eq!(xtink::decrypt(&mut keyring, &file)?, b"the door code is 4711");

    file.pop();
    assert!(xtink::decrypt(&mut keyring, &file).is_err());
    Ok(())
}
