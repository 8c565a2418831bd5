#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../../../src/vault/piece_list.rs"]
mod piece_list;
#[path = "../../../src/vault/text/mod.rs"]
mod text;
#[path = "../../../src/vault/version.rs"]
mod version;

/// Where the library has it.
mod vault {
    pub(crate) use crate::version;
}

/// The library's own also has the system's calls.
mod attributes {
    #[derive(Default, PartialEq, Eq, Hash)]
    pub struct Attributes {
        pub access_acl: Option<Vec<u8>>,
        pub default_acl: Option<Vec<u8>>,
        pub extended: std::collections::BTreeMap<Vec<u8>, Vec<u8>>,
    }

    impl Attributes {
        pub fn is_empty(&self) -> bool {
            *self == Self::default()
        }
    }
}

use libfuzzer_sys::arbitrary::{self, Arbitrary};
use text::Kind;

const HASH: &str = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";
const PACK: &str = "0000000000000001";

#[derive(Arbitrary, Debug)]
enum Line<'a> {
    Folder(&'a [u8]),
    /// With the offset and the length of each run. One with no offset is a hole.
    File(&'a [u8], Vec<(Option<u64>, u64)>),
    Symlink(&'a [u8], &'a [u8]),
    Pieces(u64, u64),
    Attribute(&'a [u8]),
    Acl(&'a [u8]),
    Missing(&'a [u8]),
    Raw(&'a [u8]),
}

impl Line<'_> {
    fn text(&self, format: u8) -> Vec<u8> {
        let entry = |kind: &str, name: &[u8], rest: &[u8]| {
            let stat = b"\t644\t0\t0\t1.000000000\t1.000000000\t1\t-";
            [kind.as_bytes(), b"\tt", name, stat, rest, b"\n"].concat()
        };
        match self {
            Self::Folder(name) => entry("folder", name, b""),
            Self::File(name, runs) => entry("file", name, rest_of_file(runs, format).as_bytes()),
            Self::Symlink(name, target) => entry("symlink", name, &[b"\t", *target].concat()),
            Self::Pieces(offset, len) => format!("pieces\t{PACK}\t{offset}\t{len}\n").into(),
            Self::Attribute(name) => [b"attribute\t", *name, b"\tAAE\n"].concat(),
            Self::Acl(acl) => [b"acl\t", *acl, b"\n"].concat(),
            Self::Missing(name) => [b"missing\t", *name, b"\n"].concat(),
            Self::Raw(bytes) => [*bytes, b"\n"].concat(),
        }
    }
}

fn rest_of_file(runs: &[(Option<u64>, u64)], format: u8) -> String {
    let size = runs.iter().map(|&(_, len)| len).fold(0, u64::wrapping_add);
    let Some(&(first_offset, _)) = runs.first() else { return "\t0\t0".into() };
    let mut rest = format!("\t0\t{size}\t{HASH}");
    if format == 1 {
        return format!("{rest}\t{PACK}\t{}", first_offset.unwrap_or(0));
    }
    for (offset, len) in runs {
        rest += &match offset {
            Some(offset) => format!("\nrun\t{PACK}\t{offset}\t{len}"),
            None => format!("\nhole\t{len}"),
        };
    }
    rest
}

fn head(format: u8) -> String {
    let (source, more_counts) = match format {
        1 => ("source\t/t", ""),
        _ => ("level\t3\nsource\tt\t/t\ncommand\ttt", "\t0\t0"),
    };
    format!(
        "xtink-version\t{format}\nid\t1-{PACK}\nparent\t-\ntime\t1.000000000\nhost\th\n{source}\n\
         counts\t0\t0\t0\t0\t0\t0\t0{more_counts}\npack\t{PACK}\t{HASH}\t1\t1\t1\n"
    )
}

/// A list of pieces is refused, or covers a file's runs exactly.
fn check_piece_list(piece_lens: &[u8], run_lens: &[u8], stray_bytes: &[u8]) {
    let mut list = Vec::new();
    for &len in piece_lens {
        piece_list::add_to_list(&mut list, len.into(), [len; 16]);
    }
    list.extend(stray_bytes);
    let run = |&len: &u8| version::Run { pack: 0, offset: 7, len: len.into() };
    let runs: Vec<_> = run_lens.iter().map(run).collect();
    if let Some(pieces) = piece_list::locate(&list, &runs) {
        let covered = pieces.iter().flat_map(|piece| piece.run.offset..piece.run.end());
        assert!(covered.eq(runs.iter().flat_map(|run| run.offset..run.end())));
    }
}

libfuzzer_sys::fuzz_target!(|input: (bool, Vec<Line>, [Vec<u8>; 3])| {
    let (is_old, lines, [piece_lens, run_lens, stray_bytes]) = input;
    check_piece_list(&piece_lens, &run_lens, &stray_bytes);
    let format = if is_old { 1 } else { 2 };
    let body: Vec<_> = lines.iter().flat_map(|line| line.text(format)).chain(*b"end\n").collect();
    _ = text::read_version(&body[..], Kind::Checkpoint);
    _ = text::PruneRecord::read(&[b"xtink-prune\t1\n", &body[..]].concat()[..]);
    let head = head(format);
    let (start, _) = head.split_once("source").unwrap();
    _ = text::read_head(&[start.as_bytes(), &body].concat()[..]);

    let Ok(version) = text::read_version(&[head.as_bytes(), &body].concat()[..], Kind::Version)
    else {
        return;
    };
    for (index, item) in version.items.iter().enumerate() {
        assert_eq!(version.find(version.name(item)), Some(index));
        assert!(item.is_folder() || version.below(index).is_empty());
        assert!(version.name(item).split(|&byte| byte == b'/').all(|step| step != b".."));
        let runs = item.contents().map_or(&[][..], |contents| version.runs(contents));
        assert_eq!(runs.iter().map(|run| run.len).sum::<u64>(), item.stat.size);
    }
    let folders = (0..version.items.len()).map(Some).chain([None]);
    assert_eq!(folders.flat_map(|folder| version.children(folder)).count(), version.items.len());

    let write = |version: &version::Version| {
        let mut written = Vec::new();
        text::write_version(Kind::Version, &version.head, version, |_| true, &mut written).unwrap();
        written
    };
    let written = write(&version);
    assert_eq!(write(&text::read_version(&written[..], Kind::Version).unwrap()), written);
});
