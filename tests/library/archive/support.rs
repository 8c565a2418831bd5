//! Tars made block by block, and the ways to get members out of one.

use std::io::Read;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use xtink::Outputs;
use xtink::archive::{Catalog, Error, Extractor, Outcome, Packer, Selection};

pub fn pack(folder: &Path) -> Vec<u8> {
    let mut tar = Vec::new();
    Packer::new(folder).unwrap().read_to_end(&mut tar).unwrap();
    tar
}

pub fn names(catalog: &Catalog) -> Vec<String> {
    catalog.members().map(|member| String::from_utf8_lossy(member.name()).into()).collect()
}

/// A tar that may say anything at all.
#[derive(Default)]
pub struct Tar(pub Vec<u8>);

impl Tar {
    /// Adds a header, as `edit` leaves it, and data.
    pub fn with(
        mut self,
        flag: u8,
        name: &str,
        data: &[u8],
        edit: impl Fn(&mut tar::Header),
    ) -> Self {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.as_old_mut().linkflag = [flag];
        header.set_mode(0o755);
        header.set_size(data.len() as u64);
        edit(&mut header);
        header.set_cksum();
        self.0.extend(header.as_bytes().iter().chain(data));
        self.0.resize(self.0.len().next_multiple_of(512), 0);
        self
    }

    pub fn add(self, flag: u8, name: &str, data: impl AsRef<[u8]>) -> Self {
        self.with(flag, name, data.as_ref(), |_| {})
    }

    pub fn file(self, name: &str, data: impl AsRef<[u8]>) -> Self {
        self.add(b'0', name, data)
    }

    pub fn symlink(self, name: &str, target: &str) -> Self {
        self.pax(&[("linkpath", target)]).add(b'2', name, "")
    }

    pub fn hard_link(self, name: &str, target: &str) -> Self {
        self.pax(&[("linkpath", target)]).add(b'1', name, "")
    }

    pub fn pax(self, records: &[(&str, &str)]) -> Self {
        let record = |(key, value): &(&str, &str)| {
            format!("{:07} {key}={value}\n", 10 + key.len() + value.len())
        };
        self.add(b'x', "pax", records.iter().map(record).collect::<String>())
    }

    /// Ends it as tar does, with two zero blocks and padding to twenty.
    pub fn end(mut self) -> Vec<u8> {
        self.0.resize((self.0.len() + 1024).next_multiple_of(10_240), 0);
        self.0
    }
}

/// Changes the header at `offset`, and mends its checksum.
pub fn edit_header(tar: &mut [u8], offset: u64, edit: impl Fn(&mut tar::Header)) {
    let block = &mut tar[offset as usize..][..512];
    let mut header = tar::Header::from_byte_slice(block).clone();
    edit(&mut header);
    header.set_cksum();
    block.copy_from_slice(header.as_bytes());
}

/// The same tar as a file and as a pipe.
pub fn both_ways(tar: &[u8]) -> [Extractor<'_>; 2] {
    // Pieces that don't end on a block are the harder case.
    [Extractor::seekable(tar).unwrap(), Extractor::new(std::io::BufReader::with_capacity(700, tar))]
}

pub fn only(names: &[&str]) -> Selection {
    Selection::new(names)
}

/// An extraction into `out`, which lies in a scratch folder.
pub struct Run {
    #[cfg_attr(windows, expect(dead_code, reason = "dropping it removes the folder"))]
    pub scratch: TempDir,
    pub out: PathBuf,
    pub failures: Vec<(String, Error)>,
    pub outcome: Outcome,
}

impl Run {
    pub fn new(extractor: Extractor) -> Self {
        Self::within(TempDir::new().unwrap(), extractor, false)
    }

    pub fn within(scratch: TempDir, extractor: Extractor, force: bool) -> Self {
        let (out, mut failures) = (scratch.path().join("out"), Vec::new());
        let outputs = Outputs::new().force(force).sync(false);
        let outcome = extractor.unpack(&out, &outputs, |member, error| {
            failures.push((String::from_utf8_lossy(member.name()).into_owned(), error));
        });
        failures.sort_by(|a, b| a.0.cmp(&b.0));
        Self { scratch, out, failures, outcome: outcome.unwrap() }
    }

    pub fn failed(&self) -> Vec<&str> {
        self.failures.iter().map(|(name, _)| name.as_str()).collect()
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.out.join(name)).unwrap()
    }
}
