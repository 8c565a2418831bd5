//! Reads a few bytes from the middle of a large file, and decrypts only their segment.

use std::io::{self, Read, Seek, SeekFrom};

use xtink::{CreateOptions, Key, Keyring, Locks};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut keyring = Keyring::new();
    keyring.add_key(Key::generate()?);
    let mut locks = Locks::new();
    locks.add_keys_of(&mut keyring)?;

    let hay = || io::repeat(b'.').take(10_000_000);
    let mut file = tempfile::tempfile()?;
    CreateOptions::new(&locks).encrypt(hay().chain(&b"needle"[..]).chain(hay()), &file)?;

    file.rewind()?;
    // The source could as well be a path, a slice or a file on a web server.
    let mut plaintext = xtink::open(file, &mut keyring)?;
    plaintext.seek(SeekFrom::Start(10_000_000))?;
    let mut found = [0; 6];
    plaintext.read_exact(&mut found)?;
    assert_eq!(&found, b"needle");
    Ok(())
}
