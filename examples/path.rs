//! Encrypts and decrypts files by name. As with the command, an output is whole and flushed before
//! it has its name, and replaces nothing unless it is told to.

use std::fs;

use xtink::{Key, Keyring, Locks, Outputs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut keyring = Keyring::new();
    keyring.add_key(Key::generate()?);
    let mut locks = Locks::new();
    locks.add_keys_of(&mut keyring)?;

    let folder = tempfile::tempdir()?;
    let plain = folder.path().join("notes.txt");
    let sealed = folder.path().join("notes.txt.xtk");
    fs::write(&plain, "first draft")?;
    xtink::encrypt_file(&locks, &plain, &sealed, &Outputs::new())?;

    fs::write(&plain, "second thoughts")?;
    assert!(xtink::decrypt_file(&mut keyring, &sealed, &plain, &Outputs::new()).is_err());
    xtink::decrypt_file(&mut keyring, &sealed, &plain, &Outputs::new().force(true))?;
    assert_eq!(fs::read(&plain)?, b"first draft");
    Ok(())
}
