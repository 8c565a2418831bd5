//! Packs a folder into one encrypted file, lists it, and reads one member without the rest.

use std::fs;

use xtink::archive::{Archive, Packer};
use xtink::{Decryptor, Encryptor, Header, Key, Keyring, Locks, ReadAt};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut keyring = Keyring::new();
    keyring.add_key(Key::generate()?);
    let mut locks = Locks::new();
    locks.add_keys_of(&mut keyring)?;

    let temporary = tempfile::tempdir()?;
    let folder = temporary.path().join("trip");
    fs::create_dir(&folder)?;
    fs::write(folder.join("film.raw"), vec![0; 5_000_000])?;
    fs::write(folder.join("notes.txt"), "it rained")?;

    let mut file = Vec::new();
    Encryptor::new(&locks).encrypt(Packer::new(&folder)?, &mut file)?;

    let decryptor = Decryptor::new(&Header::read(&file[..])?, &mut keyring, b"")?;
    let plaintext = decryptor.seekable(&file)?;
    let archive = Archive::open(&plaintext)?;
    for member in archive.catalog().members() {
        println!("{:>8} {}", member.size(), String::from_utf8_lossy(member.name()));
    }

    let notes = archive.catalog().find(b"trip/notes.txt").ok_or("no notes")?;
    let mut text = [0; 64];
    let len = archive.contents(&notes)?.read_at(&mut text, 0)?;
    assert_eq!(&text[..len], b"it rained");
    Ok(())
}
