//! Packs a folder into one encrypted file, lists it, and reads one member without the rest.

use std::{fs, io};

use xtink::archive::Packer;
use xtink::tree::Tree;
use xtink::{CreateOptions, Key, Keyring, Locks};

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
    CreateOptions::new(&locks).encrypt(Packer::new(&folder)?, &mut file)?;

    // The source could as well be a path, a mirror, or `xtink::http::Remote::open(url)?`.
    let tree = Tree::open(file, keyring)?;
    for entry in tree.entries()? {
        println!("{:>8} {}", entry.size(), entry.name().escape_ascii());
    }
    assert_eq!(io::read_to_string(tree.file("trip/notes.txt")?)?, "it rained");
    Ok(())
}
