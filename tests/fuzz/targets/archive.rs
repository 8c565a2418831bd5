#![no_main]

use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, process};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use libfuzzer_sys::arbitrary::{self, Arbitrary};
use xtink::tree::{Entry, Tree};
use xtink::{Keyring, Locks, Outputs, ReadAt, Source};

const KEY: &[u8] = include_bytes!("../../frozen/v1/secret.key");
const INDEX_MARK: &[u8] = b"comment=xtink-index 1 ";

/// The plaintext of the frozen archive, which has one carrier at its end.
static TAR: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let file = include_bytes!("../../frozen/archive/tree.tar.xtk");
    let mut tar = Vec::new();
    xtink::open(&file[..], &mut keyring()).unwrap().read_to_end(&mut tar).unwrap();
    tar
});

/// Bytes that replace others.
#[derive(Arbitrary, Debug)]
struct Splice<'a> {
    at: u16,
    removes: u8,
    bytes: &'a [u8],
}

#[derive(Arbitrary, Debug)]
enum Input<'a> {
    /// Changes to the index, under headers that stay as they were.
    Index(Vec<Splice<'a>>),
    /// Bytes written over the tar, after which the blocks that they start in get good checksums.
    Headers(Vec<(u16, bool, &'a [u8])>),
    /// An ACL's text, and the name and value of an extended attribute, for the first member.
    Attributes(&'a [u8], &'a [u8], &'a [u8]),
}

libfuzzer_sys::fuzz_target!(|input: Input| match input {
    Input::Index(splices) => {
        let tar = with_index_changed(&splices);
        read_each_member(&seekable(&tar));
        assert_eq!(listing(&seekable(&tar)), listing(&piped(&TAR)));
        restore(&seekable(&tar));
    }
    Input::Headers(changes) => {
        let mut tar = TAR.clone();
        for (at, mends, bytes) in changes {
            let at = usize::from(at) % tar.len();
            _ = (&mut tar[at..]).write(bytes);
            if mends {
                mend_checksum(&mut tar[at / 512 * 512..][..512]);
            }
        }
        read_each_member(&seekable(&tar));
        // A damaged header fails only the listing that needs it.
        if let Some(in_order) = listing(&piped(&tar))
            && let Some(at_offsets) = listing(&seekable(&tar))
            && !in_order.is_empty()
        {
            assert_eq!(in_order, at_offsets);
        }
        restore(&seekable(&tar));
        restore(&piped(&tar));
    }
    Input::Attributes(acl, name, value) => {
        let mut records = record(&[b"SCHILY.acl.access=", acl].concat());
        records.extend(record(&[b"SCHILY.xattr.", name, b"=", value].concat()));
        restore(&piped(&[extended_header(&records), TAR.clone()].concat()));
    }
});

fn keyring() -> Keyring {
    let mut keyring = Keyring::new();
    keyring.add_key_file(KEY).unwrap();
    keyring
}

fn seal(tar: &[u8]) -> Vec<u8> {
    let mut locks = Locks::new();
    locks.add_key_file(KEY).unwrap();
    xtink::encrypt(&locks, tar).unwrap()
}

fn seekable(tar: &[u8]) -> Tree {
    Tree::open(seal(tar), keyring()).unwrap()
}

fn piped(tar: &[u8]) -> Tree {
    Tree::open(Source::from_reader(Cursor::new(seal(tar))), keyring()).unwrap()
}

fn listing(tree: &Tree) -> Option<Vec<Entry>> {
    tree.entries().ok()
}

fn record(key_and_value: &[u8]) -> Vec<u8> {
    [format!("{:07} ", key_and_value.len() + 9).as_bytes(), key_and_value, b"\n"].concat()
}

/// A pax header like the carrier's, with these records.
fn extended_header(records: &[u8]) -> Vec<u8> {
    let mut header = TAR[index_mark() / 512 * 512 - 512..][..512].to_vec();
    header[124..][..11].copy_from_slice(format!("{:011o}", records.len()).as_bytes());
    mend_checksum(&mut header);
    header.extend_from_slice(records);
    header.resize(header.len().next_multiple_of(512), 0);
    header
}

fn index_mark() -> usize {
    memchr::memmem::find(&TAR, INDEX_MARK).unwrap()
}

fn with_index_changed(splices: &[Splice]) -> Vec<u8> {
    let mark = index_mark();
    let text = TAR[mark + INDEX_MARK.len()..].split(|&byte| byte == b'\n').next().unwrap();
    let mut index = BASE64.decode(text).unwrap();
    for splice in splices {
        let start = usize::from(splice.at) % (index.len() + 1);
        let end = index.len().min(start + usize::from(splice.removes));
        index.splice(start..end, splice.bytes.iter().copied());
    }

    let comment = record(&[INDEX_MARK, BASE64.encode(index).as_bytes()].concat());
    let members = &TAR[..mark / 512 * 512 - 512];
    let folder_and_end = &TAR[TAR.len() - 3 * 512..];
    [members, &extended_header(&comment), folder_and_end].concat()
}

fn mend_checksum(block: &mut [u8]) {
    block[148..156].fill(b' ');
    let sum: u32 = block.iter().copied().map(u32::from).sum();
    block[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
}

fn read_each_member(tree: &Tree) {
    for entry in listing(tree).unwrap_or_default() {
        if let Ok(file) = tree.file(&*String::from_utf8_lossy(entry.name())) {
            let size = file.size().unwrap();
            let read = file.read_at(&mut [0; 64], size / 2);
            assert!(read.ok().is_none_or(|len| len as u64 <= size));
        }
    }
}

/// Restores into a scratch folder, and checks that nothing appears beside it.
fn restore(tree: &Tree) {
    let scratch = env::temp_dir().join(format!("xtink-fuzz-{}", process::id()));
    fs::create_dir(&scratch).unwrap();
    _ = tree.restore(scratch.join("out"), &Outputs::new().sync(false), |_, _| {});
    assert!(fs::read_dir(&scratch).unwrap().flatten().all(|entry| entry.file_name() == "out"));
    remove(&scratch);
}

/// Removes a folder, whatever modes those in it have.
fn remove(folder: &Path) {
    use std::os::unix::fs::PermissionsExt;

    fs::set_permissions(folder, fs::Permissions::from_mode(0o700)).unwrap();
    for entry in fs::read_dir(folder).unwrap().flatten() {
        if entry.file_type().unwrap().is_dir() {
            remove(&entry.path());
        }
    }
    fs::remove_dir_all(folder).unwrap();
}
