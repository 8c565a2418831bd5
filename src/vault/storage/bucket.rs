//! A vault under a prefix in a bucket, with the same files as in a folder.
//!
//! Each request costs a round trip. So one listing answers every question about names and sizes, and
//! a small file is fetched whole, once.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;
use std::time::SystemTime;

use super::{FileInfo, NewFile, Place, Storage};
use crate::cache::{self, Cache};
use crate::file::OpenSource;
use crate::output::{self, has_vault_id};
use crate::store::{Depth, Listing, Object, ObjectInfo, Reads, Upload};
use crate::sync::lock;
use crate::vault::layout::{KEYS, README_NAME, VERSIONS};
use crate::vault::{Cause, Error, Result, state};
use crate::{Outputs, Source};

/// A file of at most this size takes hardly longer to fetch than its header does.
const SMALL_FILE: u64 = 1 << 20;
const KEPT_FILES: usize = 32;

pub struct Bucket {
    folder: PathBuf,
    /// Every object under the prefix, with this run's own changes. `None` until it is needed.
    objects: Mutex<Option<BTreeMap<PathBuf, ObjectInfo>>>,
    small_files: Cache<PathBuf, Vec<u8>>,
}

/// Whether a prefix is a vault, however damaged, given what is directly in it.
pub fn is_vault_in_store(folder: &Path, children: &Listing) -> Result<bool> {
    let has_readme = children.files.contains_key(README_NAME);
    let has_keys = children.folders.contains(KEYS);
    if has_readme && has_keys {
        return Ok(true);
    }
    let is_likely = has_readme || has_keys && children.folders.contains(VERSIONS);
    Ok(is_likely && Storage::new(folder, false).is_vault()?)
}

impl Bucket {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            objects: Mutex::default(),
            small_files: cache::counted(KEPT_FILES),
        }
    }

    fn with_objects<T>(&self, look: impl FnOnce(&BTreeMap<PathBuf, ObjectInfo>) -> T) -> Result<T> {
        let mut objects = lock(&self.objects);
        if let Some(objects) = &*objects {
            return Ok(look(objects));
        }
        let listing = Object::at(&self.folder).and_then(|prefix| prefix.list(Depth::All));
        let files = listing.map_err(|error| Error::read(&self.folder, error))?.files;
        let files = files.into_iter().map(|(name, info)| (self.folder.join(name), info));
        Ok(look(objects.insert(files.collect())))
    }

    fn listed(&self, path: &Path) -> Result<Option<ObjectInfo>> {
        self.with_objects(|objects| objects.get(path).copied())
    }

    fn files_with_ids(&self, subfolder: &str) -> Result<Vec<PathBuf>> {
        let mut paths = self.list(&self.folder.join(subfolder))?;
        paths.retain(|path| path.file_name().is_some_and(has_vault_id));
        Ok(paths)
    }

    fn fetch_small(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.small_files.get_or_insert_with(path, || Object::at(path)?.read())
    }
}

impl Place for Bucket {
    fn folder(&self) -> &Path {
        &self.folder
    }

    fn real_folder(&self) -> Option<PathBuf> {
        Some(Object::at(&self.folder).ok()?.url().into())
    }

    /// Nearly every command goes on to read the key files and the newest version, so those are
    /// fetched side by side.
    fn open_folder(&self) -> Result<()> {
        let mut paths = self.files_with_ids(KEYS)?;
        paths.retain(|path| !path.to_string_lossy().ends_with("-label.xtk"));
        let number = |path: &PathBuf| -> Option<u64> {
            path.file_name()?.to_str()?.split_once('-')?.0.parse().ok()
        };
        paths.extend(self.files_with_ids(VERSIONS)?.into_iter().max_by_key(number));
        paths.retain(|path| self.info(path).is_ok_and(|file| file.size <= SMALL_FILE));
        thread::scope(|scope| {
            for path in paths.iter().rev().take(KEPT_FILES / 2) {
                // Whoever opens the file asks again after a failure, and reports it.
                _ = thread::Builder::new().spawn_scoped(scope, || self.fetch_small(path));
            }
        });
        Ok(())
    }

    fn create_folder(&self) -> Result<()> {
        Ok(())
    }

    fn is_vault(&self) -> Result<bool> {
        let has_ids = |subfolder| self.files_with_ids(subfolder).map(|paths| !paths.is_empty());
        Ok(has_ids(KEYS)? && has_ids(VERSIONS)? || self.has_readme()?)
    }

    fn has_readme(&self) -> Result<bool> {
        let path = self.folder.join(README_NAME);
        if self.listed(&path)?.is_none() {
            return Ok(false);
        }
        let mut start = Vec::new();
        let file = self.open_for(&path, Reads::Whole).map_err(|error| Error::at(&path, error))?;
        let read = file.take(output::VAULT_SIGNATURE.len() as u64).read_to_end(&mut start);
        read.map_err(|error| Error::read(&path, error))?;
        Ok(start == output::VAULT_SIGNATURE)
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        self.with_objects(|objects| {
            // Paths are ordered part by part, so a folder's contents come straight after it.
            let after = objects.range(folder.to_owned()..).map(|(path, _)| path);
            let inside = after.map_while(|path| path.strip_prefix(folder).ok());
            let names: BTreeSet<_> = inside.filter_map(|path| path.iter().next()).collect();
            names.into_iter().map(|name| folder.join(name)).collect()
        })
    }

    fn refresh(&self) {
        *lock(&self.objects) = None;
    }

    fn info(&self, path: &Path) -> Result<FileInfo> {
        let missing = || Error::Read(ErrorKind::NotFound.into());
        let ObjectInfo { size, modified } = self.listed(path)?.ok_or_else(missing)?;
        Ok(FileInfo { size, modified: modified.into() })
    }

    fn open_for(&self, path: &Path, reads: Reads) -> Result<OpenSource<'static>> {
        // A file that wasn't listed may have come since, so the store is asked for it all the same.
        if self.listed(path)?.is_some_and(|info| info.size <= SMALL_FILE) {
            return Source::from(self.fetch_small(path).map_err(Error::Read)?).open();
        }
        Object::at(path).and_then(|object| object.open(reads)).map_err(Error::Read)
    }

    /// Nothing is ever replaced. The names are random, so the store's own check is enough.
    fn create(&self, path: &Path) -> Result<NewFile> {
        let upload = Object::at(path).and_then(|object| Upload::new(object, false));
        Ok(NewFile::InBucket(path.into(), upload.map_err(|error| Error::write(path, error))?))
    }

    fn commit(&self, file: NewFile) -> Result<()> {
        let NewFile::InBucket(path, upload) = file else { unreachable!("a bucket made it") };
        let info = ObjectInfo { size: upload.written(), modified: SystemTime::now() };
        upload.finish().map_err(|error| Error::write(&path, error))?;
        if let Some(objects) = &mut *lock(&self.objects) {
            objects.insert(path, info);
        }
        Ok(())
    }

    /// A store can't rename, so the files appear one by one.
    fn write_folder(&self, path: &Path, fill: &mut dyn FnMut(&Path) -> Result<()>) -> Result<()> {
        fill(path)
    }

    fn remove(&self, path: &Path) -> Result<()> {
        let removed = Object::at(path).and_then(|object| object.remove());
        removed.map_err(|error| Error::at(path, Cause::Remove(error)))?;
        self.small_files.remove(path);
        if let Some(objects) = &mut *lock(&self.objects) {
            objects.remove(path);
        }
        Ok(())
    }

    /// A store has no locks, so this is in the user's state folder.
    fn open_lock_file(&self) -> io::Result<File> {
        let state_folder = state::state_folder().ok_or(ErrorKind::NotFound)?;
        let url = Object::at(&self.folder)?.url();
        let path = state::record_path(&state_folder, url.as_ref()).with_extension("lock");
        Outputs::new().sync(false).create_folder(output::folder_of(&path), 0o700)?;
        File::options().write(true).create(true).truncate(false).open(path)
    }
}
