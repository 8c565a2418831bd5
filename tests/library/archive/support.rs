//! The ways to get members out of a tar.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;
use xtink::Error;
use xtink::archive::Packer;
use xtink::tree::{Entry, Tree};
use xtink::{CreateOptions, Outputs, SegmentSize, Source};

pub use super::tars::*;
use crate::support::{Counted, S, keyring, locks};

pub fn pack(folder: &Path) -> Vec<u8> {
    let mut tar = Vec::new();
    Packer::new(folder).unwrap().read_to_end(&mut tar).unwrap();
    tar
}

/// An archive in segments of `S`, which don't end where reads of a tar do.
pub fn seal(tar: &[u8]) -> Vec<u8> {
    let locks = locks();
    let options = CreateOptions::new(&locks).segment_size(SegmentSize::new(S as u64).unwrap());
    let mut file = Vec::new();
    options.encrypt(tar, &mut file).unwrap();
    file
}

/// Opens an archive from a path, whose name says that it is one even if its start doesn't.
pub fn from_file(file: &[u8]) -> Tree {
    let scratch = TempDir::new().unwrap();
    let path = scratch.path().join("a.tar.xtk");
    std::fs::write(&path, file).unwrap();
    Tree::open(path, keyring()).unwrap()
}

pub fn from_pipe(file: &[u8]) -> Tree {
    Tree::open(Source::from_reader(Cursor::new(file.to_vec())), keyring()).unwrap()
}

/// An archive of `tar`, and a count of the bytes that are read from it.
pub fn counted(tar: &[u8]) -> (Tree, Arc<Counted<Vec<u8>>>) {
    let file = Arc::new(Counted::new(xtink::encrypt(&locks(), tar).unwrap()));
    let tree = Tree::open(Source::from_read_at(file.clone()), keyring()).unwrap();
    file.take();
    (tree, file)
}

pub fn seekable(tar: &[u8]) -> Tree {
    from_file(&seal(tar))
}

pub fn piped(tar: &[u8]) -> Tree {
    from_pipe(&seal(tar))
}

/// The same tar as a file and as a pipe.
pub fn both_ways(tar: &[u8]) -> [Tree; 2] {
    [seekable(tar), piped(tar)]
}

pub fn name_of(entry: &Entry) -> String {
    String::from_utf8_lossy(entry.name()).into()
}

pub fn names(tree: &Tree) -> Vec<String> {
    tree.entries().unwrap().iter().map(name_of).collect()
}

pub fn contents(tree: &Tree, name: &str) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    tree.file(name)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A restore into `out`, which lies in a scratch folder.
pub struct Run {
    #[cfg_attr(windows, expect(dead_code, reason = "dropping it removes the folder"))]
    pub scratch: TempDir,
    pub out: PathBuf,
    pub failures: Vec<(String, Error)>,
    /// What may have hidden members from it, or forged some.
    pub error: Option<Error>,
}

impl Run {
    pub fn new(tree: Tree) -> Self {
        Self::within(TempDir::new().unwrap(), tree, false)
    }

    pub fn within(scratch: TempDir, tree: Tree, force: bool) -> Self {
        let out = scratch.path().join("out");
        let outputs = Outputs::new().force(force).sync(false);
        let mut failures = Vec::new();
        let restored = tree.restore(&out, &outputs, |entry, error| {
            failures.push((name_of(entry), error));
        });
        failures.sort_by(|a, b| a.0.cmp(&b.0));
        Self { scratch, out, failures, error: restored.err() }
    }

    pub fn failed(&self) -> Vec<&str> {
        self.failures.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// The members that were found by searching, and weren't written since no index confirms them.
    pub fn unconfirmed(&self) -> Vec<String> {
        let withheld =
            self.failures.iter().filter(|(_, error)| matches!(error, Error::Unconfirmed));
        withheld.map(|(name, _)| name.clone()).collect()
    }

    pub fn has_met_damage(&self) -> bool {
        self.error.as_ref().is_some_and(|error| error.kind() == xtink::ErrorKind::BadFile)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.out.join(name)).unwrap()
    }
}
