//! The objects under a prefix in a bucket, as the folders and files that they stand for.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use super::mirror::input_of;
use crate::cache::{self, Cache};
use crate::entries::{Entry, Kind};
use crate::file::OpenSource;
use crate::store::{Depth, Listing, Object, Reads, names_folder};
use crate::vault::is_vault_in_store;
use crate::{Error, Result};

/// How long a folder's listing is used, and so how long a server may take to show a new object.
const LISTING_LIFETIME: Duration = Duration::from_secs(30);
const KEPT_LISTINGS: usize = 256;

/// What a path in a store names.
pub(crate) enum InStore {
    /// An object, which may not exist.
    Object,
    Vault,
    /// Any other prefix, with what is directly in it.
    Folder(Listing),
}

impl InStore {
    /// A name that ends in `.xtk` is taken for an object's, so reading one needs no right to list.
    pub(crate) fn look_at(path: &Path) -> Result<Self> {
        if !names_folder(path) && path.file_name().and_then(input_of).is_some() {
            return Ok(Self::Object);
        }
        let children = Object::at(path).and_then(|prefix| prefix.list(Depth::Children));
        let children = children.map_err(Error::Read)?;
        if is_vault_in_store(path, &children)? {
            Ok(Self::Vault)
        } else if names_folder(path) || !children.files.is_empty() || !children.folders.is_empty() {
            Ok(Self::Folder(children))
        } else {
            Ok(Self::Object)
        }
    }
}

/// Every path is relative to the prefix, and is made of plain names.
pub(super) struct Prefix {
    top: PathBuf,
    listings: Cache<PathBuf, (Instant, Arc<Listing>)>,
}

impl Prefix {
    pub(super) fn new(top: &Path) -> io::Result<Self> {
        let prefix = Self { top: top.into(), listings: cache::counted(KEPT_LISTINGS) };
        prefix.listing(Path::new(""))?;
        Ok(prefix)
    }

    pub(super) fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let listing = self.listing(folder)?;
        let files = listing.files.keys().map(|name| (name.into(), Kind::File));
        let folders = listing.folders.iter().map(|name| (name.into(), Kind::Folder));
        Ok(files.chain(folders).collect())
    }

    /// Describes a folder or an object. A store keeps no times for folders, so theirs is now.
    pub(super) fn stat(&self, path: &Path) -> io::Result<Entry> {
        let mut kind = Kind::Folder;
        let mut modified = SystemTime::now();
        if let Some(parent) = path.parent() {
            let listing = self.listing(parent)?;
            let name =
                path.file_name().and_then(|name| name.to_str()).ok_or(ErrorKind::NotFound)?;
            if !listing.folders.contains(name) {
                kind = Kind::File;
                modified = listing.files.get(name).ok_or(ErrorKind::NotFound)?.modified;
            }
        }
        let mut entry = Entry::named(path, kind)?;
        entry.set_time(modified);
        Ok(entry)
    }

    pub(super) fn open(&self, path: &Path, reads: Reads) -> io::Result<OpenSource<'static>> {
        Object::at(&self.top.join(path))?.open(reads)
    }

    /// Every object, and each failure to list a folder. Folders are listed as they are reached.
    pub(super) fn walk(&self) -> impl Iterator<Item = io::Result<PathBuf>> {
        let mut unvisited = vec![(PathBuf::new(), Kind::Folder)];
        std::iter::from_fn(move || {
            loop {
                let (path, kind) = unvisited.pop()?;
                if kind != Kind::Folder {
                    return Some(Ok(path));
                }
                let names = match self.list(&path) {
                    Ok(names) => names,
                    Err(error) => return Some(Err(error)),
                };
                unvisited
                    .extend(names.into_iter().rev().map(|(name, kind)| (path.join(name), kind)));
            }
        })
    }

    fn listing(&self, folder: &Path) -> io::Result<Arc<Listing>> {
        if let Some((listed, listing)) = self.listings.get(folder)
            && listed.elapsed() < LISTING_LIFETIME
        {
            return Ok(listing);
        }
        if self.stat(folder)?.kind != Kind::Folder {
            return Err(ErrorKind::NotFound.into());
        }
        let listing = Arc::new(Object::at(&self.top.join(folder))?.list(Depth::Children)?);
        self.listings.insert(folder.into(), (Instant::now(), Arc::clone(&listing)));
        Ok(listing)
    }
}
