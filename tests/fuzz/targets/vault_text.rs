#![no_main]
#![allow(dead_code)]

#[path = "../../../src/vault/text.rs"]
mod text;
#[path = "../../../src/vault/version.rs"]
mod version;

use libfuzzer_sys::arbitrary::{self, Arbitrary};
use text::Members::Keep;

const HASH: &str = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

#[derive(Arbitrary, Debug)]
enum Line<'a> {
    Folder(&'a [u8]),
    File(&'a [u8], u64, u64),
    Symlink(&'a [u8], &'a [u8]),
    Raw(&'a [u8]),
}

impl Line<'_> {
    fn text(&self) -> Vec<u8> {
        let (kind, name, rest) = match *self {
            Self::Folder(name) => ("folder", name, Vec::new()),
            Self::File(name, size, offset) => {
                ("file", name, format!("\t0\t{size}\t{HASH}\t{:016}\t{offset}", 1).into())
            }
            Self::Symlink(name, target) => ("symlink", name, [b"\t", target].concat()),
            Self::Raw(bytes) => return [bytes, b"\n"].concat(),
        };
        let stat = b"\t644\t0\t0\t1.000000000\t1.000000000\t1\t-";
        [kind.as_bytes(), b"\tt", name, stat, &rest, b"\n"].concat()
    }
}

libfuzzer_sys::fuzz_target!(|lines: Vec<Line>| {
    let body = lines.iter().flat_map(Line::text).chain(*b"end\n").collect::<Vec<_>>();
    _ = text::read_version(&body[..], Keep);
    _ = text::PruneRecord::read(&[b"xtink-prune\t1\n", &body[..]].concat()[..]);

    let head = format!(
        "xtink-version\t1\nid\t1-{0:016}\nparent\t-\ntime\t1.000000000\nhost\th\nsource\t/t\n\
         counts\t0\t0\t0\t0\t0\t0\t0\npack\t{0:016}\t{HASH}\t1\t1\t1\n",
        1
    );
    let Ok(version) = text::read_version(&[head.as_bytes(), &body].concat()[..], Keep) else {
        return;
    };
    for (index, item) in version.items.iter().enumerate() {
        assert_eq!(version.find(version.path(item)), Some(index));
        assert!(item.is_folder() || version.below(index).is_empty());
        assert!(version.name(item).split(|&byte| byte == b'/').all(|step| step != b".."));
    }
    let children = (0..version.items.len()).flat_map(|folder| version.children(folder));
    assert_eq!(children.count(), version.items.len() - 1);

    let write = |version: &version::Version| {
        let mut written = Vec::new();
        text::write_version(&version.head, version, |_| true, &mut written).unwrap();
        written
    };
    let written = write(&version);
    assert_eq!(write(&text::read_version(&written[..], Keep).unwrap()), written);
});
