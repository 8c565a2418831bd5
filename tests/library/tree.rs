//! A folder, a mirror, an archive and a single file, each through the one `Tree`.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use tempfile::TempDir;
use xtink::archive::Packer;
use xtink::tree::{Kind, Tree};
use xtink::{CreateOptions, Outputs, Source};

use crate::support::*;

const FILES: [(&str, &str); 3] =
    [("top/a.txt", "one"), ("top/d/b", "and two"), ("top/d/empty", "")];

fn write_all(folder: &Path, suffix: &str, encode: impl Fn(&[u8]) -> Vec<u8>) {
    fs::create_dir_all(folder.join("top/d")).unwrap();
    for (name, text) in FILES {
        fs::write(folder.join(format!("{name}{suffix}")), encode(text.as_bytes())).unwrap();
    }
}

fn archive_of(folder: &Path) -> Vec<u8> {
    let mut file = Vec::new();
    CreateOptions::new(&locks()).encrypt(Packer::new(folder).unwrap(), &mut file).unwrap();
    file
}

fn listing(tree: &Tree) -> Vec<String> {
    let entries = tree.entries().unwrap();
    entries.iter().map(|it| format!("{} {}", it.name().escape_ascii(), it.size())).collect()
}

#[test]
fn every_kind_lists_reads_and_restores_alike() {
    let scratch = TempDir::new().unwrap();
    let (plain, mirror) = (scratch.path().join("plain"), scratch.path().join("mirror"));
    write_all(&plain, "", <[u8]>::to_vec);
    write_all(&mirror, ".xtk", encrypt);
    let trees = [
        Tree::of_folder(&plain).unwrap(),
        Tree::open(&mirror, keyring()).unwrap(),
        Tree::open(archive_of(&plain.join("top")), keyring()).unwrap(),
    ];
    for tree in trees {
        assert_eq!(
            listing(&tree),
            ["top/ 0", "top/a.txt 3", "top/d/ 0", "top/d/b 7", "top/d/empty 0"]
        );
        assert_eq!(tree.entry("top/d").unwrap().kind(), Kind::Folder);
        assert_eq!(tree.file("top/d").unwrap_err().kind(), ErrorKind::IsADirectory);
        for missing in ["top/none", "../plain/top/a.txt"] {
            assert_eq!(tree.file(missing).unwrap_err().kind(), ErrorKind::NotFound);
            assert_eq!(tree.entry(missing).unwrap_err().kind(), ErrorKind::NotFound);
        }
        let restored = TempDir::new().unwrap();
        tree.restore(restored.path(), &Outputs::new().sync(false), |_, error| panic!("{error}"))
            .unwrap();
        for (name, text) in FILES {
            assert_eq!(io::read_to_string(tree.file(name).unwrap()).unwrap(), text);
            assert_eq!(fs::read_to_string(restored.path().join(name)).unwrap(), text);
        }
        let mut refused = 0;
        tree.restore(restored.path(), &Outputs::new(), |_, _| refused += 1).unwrap();
        assert_eq!(refused, FILES.len());
    }
    let single = Tree::open(mirror.join("top/a.txt.xtk"), keyring()).unwrap();
    assert_eq!(listing(&single), ["a.txt 3"]);
    let in_mirror = Tree::open(&mirror, keyring()).unwrap().entry("top/a.txt").unwrap();
    assert_eq!(single.entry("a.txt").unwrap().modified(), in_mirror.modified());
}

#[test]
#[cfg(feature = "vault")]
fn a_vault_opens_at_its_newest_version() {
    let mut keyring = xtink::Keyring::new();
    keyring.add_key_file(&fs::read(fixture("frozen/v1/secret.key")).unwrap()).unwrap();
    let tree = Tree::open(fixture("frozen/vault/docs"), keyring).unwrap();
    let mut bytes = Vec::new();
    io::copy(&mut tree.file("docs/moved/pattern").unwrap(), &mut bytes).unwrap();
    assert_eq!(bytes, pattern(2500));
    assert_eq!(tree.entry("docs/pattern").unwrap_err().kind(), ErrorKind::NotFound);
    let refusal = Tree::open(fixture("frozen/vault/docs"), xtink::Keyring::new()).unwrap_err();
    assert!(matches!(refusal.cause(), xtink::Error::WrongKey));
}

#[test]
fn a_list_that_is_not_complete_is_an_error() {
    let scratch = TempDir::new().unwrap();
    write_all(scratch.path(), "", |text| text.repeat(20_000));
    let mut archive = archive_of(&scratch.path().join("top"));
    let piped =
        Tree::open(Source::from_reader(io::Cursor::new(archive.clone())), keyring()).unwrap();
    assert_eq!(listing(&piped).len(), 5);
    assert!(piped.entries().is_err());

    archive.truncate(100_000);
    assert!(Tree::open(archive, keyring()).unwrap().entries().is_err());
    fs::write(scratch.path().join("cut.xtk"), &encrypt(b"text")[..20]).unwrap();
    assert!(Tree::open(scratch.path(), keyring()).unwrap().entries().is_err());
}
