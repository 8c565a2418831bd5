//! What an archive or a vault records of each thing that a walk finds.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::sync::Arc;

use walkdir::DirEntry;

use super::{Entry, Kind, MAX_NAME, NAME_TOO_LONG, TOO_DEEP, Walk, is_too_deep};
use crate::attributes::Inode;

/// Readers refuse a member whose headers are more than twice this.
const MAX_ATTRIBUTES: usize = 4 << 20;
const ATTRIBUTES_TOO_LARGE: &str = "its extended attributes are larger than the limit of 4 MiB";

pub(crate) enum Description {
    Keep(Entry),
    /// It holds no data to keep, for this reason.
    Skip(&'static str),
}

/// Describes what a walk has found, and calls it `name`. `file` is that thing, if it is open.
///
/// It is an error if `metadata` shows that something of another kind has taken its place.
pub(crate) fn describe(
    found: &DirEntry,
    name: &Path,
    metadata: &Metadata,
    file: Option<&File>,
) -> io::Result<Description> {
    if Walk::is_temporary(found) {
        return Ok(Description::Skip("it is an unfinished output of xtink"));
    }
    if found.depth() > 0 && metadata.file_type() != found.file_type() {
        return Err(crate::Error::Changed.into());
    }
    let mut entry = Entry::on_disk(name, found.path(), metadata)?;
    if entry.kind == Kind::Special {
        return Ok(Description::Skip("it is a device, a FIFO or a socket"));
    }
    if entry.name.len().max(entry.target.len()) >= MAX_NAME {
        return Err(io::Error::other(NAME_TOO_LONG));
    }
    if is_too_deep(&entry.name) {
        return Err(io::Error::other(TOO_DEEP));
    }
    let inode = match file {
        Some(file) => Inode::Open(file),
        None if found.depth() == 0 => Inode::At(found.path()),
        None => Inode::NotFollowing(found.path()),
    };
    entry.add_attributes(inode)?;
    Ok(Description::Keep(entry))
}

impl Entry {
    /// Reads the ACLs and extended attributes of an entry that has its mode already.
    pub(crate) fn add_attributes(&mut self, inode: Inode) -> io::Result<()> {
        let attributes = inode.attributes()?;
        if attributes.is_empty() {
            return Ok(());
        }
        let lens = attributes.extended.iter().map(|(name, value)| name.len() + value.len());
        if lens.sum::<usize>() > MAX_ATTRIBUTES {
            return Err(io::Error::other(ATTRIBUTES_TOO_LARGE));
        }
        // A reader that ignores the ACL then widens no one's rights. One that restores it gets the
        // rest of the mode from it.
        self.mode = attributes.narrow(self.mode);
        self.attributes = Some(Arc::new(attributes));
        Ok(())
    }
}
