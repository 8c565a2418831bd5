//! Paths that name a place in an object store, as `s3://BUCKET/KEY`.
//!
//! They travel as ordinary paths, so that a vault's or a mirror's names are joined and shown in one
//! way. Whoever opens, lists or writes a path asks [`is_in_store`] first.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;

#[cfg(not(feature = "s3"))]
pub(crate) use self::absent::{Object, Upload, abort_uploads, on_delay};
#[cfg(feature = "s3")]
pub(crate) use crate::remote::store::{Object, Upload, abort_uploads, on_delay};

pub(crate) const SCHEME: &str = "s3://";

pub(crate) fn is_in_store(path: &Path) -> bool {
    let start = path.as_os_str().as_encoded_bytes().get(..SCHEME.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(SCHEME.as_bytes()))
}

/// Whether a path in a store can only be a folder: it ends in a slash, or is a bucket alone.
pub(crate) fn names_folder(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    is_in_store(path) && (bytes.ends_with(b"/") || path.iter().count() <= 2)
}

/// How an object is going to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reads {
    /// From its start to its end.
    Whole,
    /// At any offset, and perhaps on from there.
    Ranges,
    /// In large blocks, by threads that fetch ahead by themselves. Each read is one request.
    Blocks,
}

/// How much of a prefix is listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// The objects and the folders directly in it.
    Children,
    /// Every object, under names that may have slashes in them.
    All,
}

/// What lies under a prefix, by names that are relative to it.
#[derive(Default)]
pub(crate) struct Listing {
    pub files: BTreeMap<String, ObjectInfo>,
    pub folders: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ObjectInfo {
    pub size: u64,
    pub modified: SystemTime,
}

/// Without the feature no object can be named, so callers need no `cfg` of their own.
#[cfg(not(feature = "s3"))]
mod absent {
    use std::io::{self, Write};
    use std::path::Path;

    use super::{Depth, Listing, Reads};
    use crate::file::OpenSource;

    #[derive(Clone)]
    pub enum Object {}

    pub enum Upload {}

    pub fn abort_uploads() {}

    pub fn on_delay(_: fn(&str, &str)) {}

    impl Object {
        pub fn at(_: &Path) -> io::Result<Self> {
            Err(io::Error::other("this xtink was built without the `s3` feature"))
        }

        pub fn url(&self) -> String {
            match *self {}
        }

        #[cfg(feature = "http")]
        pub fn remote(&self, _: Reads) -> io::Result<crate::remote::Remote> {
            match *self {}
        }

        pub fn open(&self, _: Reads) -> io::Result<OpenSource<'static>> {
            match *self {}
        }

        pub fn read(&self) -> io::Result<Vec<u8>> {
            match *self {}
        }

        pub fn exists(&self) -> io::Result<bool> {
            match *self {}
        }

        pub fn list(&self, _: Depth) -> io::Result<Listing> {
            match *self {}
        }

        pub fn remove(&self) -> io::Result<()> {
            match *self {}
        }
    }

    impl Upload {
        pub fn new(object: Object, _: bool) -> io::Result<Self> {
            match object {}
        }

        pub fn rewrite(object: Object) -> io::Result<Self> {
            match object {}
        }

        pub fn expect(&mut self, _: u64) {}

        pub fn written(&self) -> u64 {
            match *self {}
        }

        pub fn finish(self) -> io::Result<()> {
            match self {}
        }
    }

    impl Write for Upload {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            match *self {}
        }

        fn flush(&mut self) -> io::Result<()> {
            match *self {}
        }
    }
}
