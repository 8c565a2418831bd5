#![no_main]

use std::io::{self, BufReader, Write};
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use libfuzzer_sys::arbitrary::{self, Arbitrary};
use xtink::archive::{Archive, Catalog, Extractor};
use xtink::{Decryptor, Header, Keyring, ReadAt};

const INDEX_MARK: &[u8] = b"comment=xtink-index 1 ";

/// The plaintext of the frozen archive, which has one carrier at its end.
static TAR: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (mut file, mut keyring) =
        (&include_bytes!("../../frozen/archive/tree.tar.xtk")[..], Keyring::new());
    keyring.add_key_file(include_bytes!("../../frozen/v1/secret.key")).unwrap();
    let decryptor = Decryptor::new(&Header::read(&mut file).unwrap(), &mut keyring, b"").unwrap();
    let mut tar = Vec::new();
    decryptor.decrypt(file, &mut tar).unwrap();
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
}

libfuzzer_sys::fuzz_target!(|input: Input| match input {
    Input::Index(splices) => {
        let tar = with_index_changed(&splices);
        read_each_member(&tar);
        let [changed, original] =
            [&tar, &*TAR].map(|tar| copied(Extractor::seekable(tar).unwrap()));
        assert!(changed == original);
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
        read_each_member(&tar);
        let members = |catalog: &Catalog| catalog.members().collect::<Vec<_>>();
        let in_order = Catalog::read(BufReader::with_capacity(700, &tar[..]));
        let by_hops = Archive::open_by_headers(&tar).map(|archive| members(archive.catalog()));
        assert_eq!(in_order.ok().as_ref().map(members), by_hops.ok());
        _ = Extractor::seekable(&tar).map(copied);
    }
});

fn with_index_changed(splices: &[Splice]) -> Vec<u8> {
    let mark = TAR.windows(INDEX_MARK.len()).position(|bytes| bytes == INDEX_MARK).unwrap();
    let (carrier, folder) = (mark / 512 * 512 - 512, TAR.len() - 3 * 512);
    let text = TAR[mark + INDEX_MARK.len()..].split(|&byte| byte == b'\n').next().unwrap();
    let mut index = BASE64.decode(text).unwrap();
    for splice in splices {
        let start = usize::from(splice.at) % (index.len() + 1);
        let end = index.len().min(start + usize::from(splice.removes));
        index.splice(start..end, splice.bytes.iter().copied());
    }

    let record = [INDEX_MARK, BASE64.encode(index).as_bytes(), b"\n"].concat();
    let mut tar = TAR[..carrier + 512].to_vec();
    tar[carrier + 124..][..11].copy_from_slice(format!("{:011o}", record.len() + 8).as_bytes());
    mend_checksum(&mut tar[carrier..]);
    tar.extend([format!("{:07} ", record.len() + 8).as_bytes(), &record].concat());
    tar.resize(tar.len().next_multiple_of(512), 0);
    [&tar, &TAR[folder..]].concat()
}

fn mend_checksum(block: &mut [u8]) {
    block[148..156].fill(b' ');
    let sum: u32 = block.iter().copied().map(u32::from).sum();
    block[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
}

fn read_each_member(tar: &[u8]) {
    let Ok(archive) = Archive::open(tar) else { return };
    for member in archive.catalog().members() {
        if let Ok(contents) = archive.contents(&member) {
            let size = contents.size().unwrap();
            assert!(
                contents.read_at(&mut [0; 64], size / 2).ok().is_none_or(|len| len as u64 <= size)
            );
        }
    }
}

/// The first bytes of all the files. A sparse file can claim any length, so there has to be a limit.
fn copied(extractor: Extractor) -> Vec<u8> {
    let mut output = io::Cursor::new(vec![0; 1 << 15].into_boxed_slice());
    _ = extractor.copy_to(&mut output, |_, _| {});
    output.into_inner().into()
}
