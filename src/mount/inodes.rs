//! The inodes that the kernel holds.
//!
//! An inode's number is a hash of what it stands for. So it can be dropped when the kernel forgets
//! it and still come back under the same number, and hard links need no table.

use std::collections::HashMap;
use std::fs::Metadata;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;

use fuser::{FileAttr, INodeNo};

/// Tells the files apart that one path holds over time. Each is an inode of its own, so the kernel
/// never mixes their pages. What can't change has the default revision.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Revision {
    stored_inode: u64,
    stored_size: u64,
    changed: (i64, i64),
}

impl Revision {
    /// No file has this one.
    pub(super) const STAND_IN: Self =
        Self { stored_inode: 0, stored_size: u64::MAX, changed: (0, 0) };

    pub(super) fn of(stored: &Metadata) -> Self {
        let changed = (stored.ctime(), stored.ctime_nsec());
        Self { stored_inode: stored.ino(), stored_size: stored.len(), changed }
    }
}

pub(super) struct Inode {
    pub path: Arc<Path>,
    pub revision: Revision,
    pub attributes: FileAttr,
    /// The salt of the encrypted file, once that has been opened. All its bytes must come from that.
    pub salt: Option<Box<[u8; 32]>>,
    /// How many times the kernel has been given it, less those that it has forgotten.
    lookups: u64,
}

#[derive(Default)]
pub(super) struct Inodes {
    by_number: HashMap<INodeNo, Box<Inode>>,
    /// It has a random key, so that no archive can be made to have names that collide.
    hasher: RandomState,
}

impl Inodes {
    pub(super) fn number(&self, path: &Path, revision: Revision) -> INodeNo {
        if path.as_os_str().is_empty() {
            return INodeNo::ROOT;
        }
        let mut attempt = 0u64;
        loop {
            // The number is never 0 or the root's 1, and stays positive if a program makes it signed.
            let hash = self.hasher.hash_one((path, revision, attempt));
            let number = INodeNo((hash >> 1) | 2);
            match self.by_number.get(&number) {
                Some(inode) if *inode.path != *path || inode.revision != revision => attempt += 1,
                _ => return number,
            }
        }
    }

    pub(super) fn get(&mut self, number: INodeNo) -> Option<&mut Inode> {
        self.by_number.get_mut(&number).map(|inode| &mut **inode)
    }

    /// Counts a lookup of an inode, if the kernel holds it already.
    pub(super) fn look_up_again(&mut self, path: &Path, revision: Revision) -> Option<FileAttr> {
        let inode = self.get(self.number(path, revision))?;
        inode.lookups += 1;
        Some(inode.attributes)
    }

    /// Counts a lookup of an inode, and returns the attributes with its number in them.
    pub(super) fn insert(&mut self, path: &Path, revision: Revision, new: FileAttr) -> FileAttr {
        let attributes = FileAttr { ino: self.number(path, revision), ..new };
        let first = || Inode { path: path.into(), revision, attributes, salt: None, lookups: 0 };
        let inode = self.by_number.entry(attributes.ino).or_insert_with(|| first().into());
        inode.lookups += 1;
        // Once a file has been opened, its size is known better than `new` knows it.
        if inode.salt.is_none() {
            inode.attributes = attributes;
        }
        inode.attributes
    }

    /// Undoes some lookups. If none are left, it drops the inode and returns true.
    pub(super) fn forget(&mut self, number: INodeNo, lookups: u64) -> bool {
        let Some(inode) = self.get(number) else { return false };
        inode.lookups = inode.lookups.saturating_sub(lookups);
        if inode.lookups > 0 || number == INodeNo::ROOT {
            return false;
        }
        self.by_number.remove(&number);
        true
    }
}
