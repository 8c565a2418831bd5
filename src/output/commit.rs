//! Making finished files durable: flush their bytes, give them their names, and flush the names.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::fault::Fault;
use super::new_file::{NewFile, folder_of};
use super::os::{self, FileId};
use super::stamp::Stamp;
use crate::sync::lock;

/// From this many files on, one flush of their whole file system is quicker than one of each.
/// Fewer are flushed one by one, so that they don't wait for what other programs have written.
pub(super) const MIN_FILES_FOR_VOLUME_FLUSH: usize = 8;

/// The files that this run has published with `--force`. Through a link, two paths can lead to one
/// name, and the later output must not replace the earlier.
#[derive(Debug, Default)]
pub(super) struct Published(Mutex<HashSet<FileId>>);

impl Published {
    /// Gives a file its name, and returns whether it took another's place.
    fn publish(&self, file: &mut NewFile) -> io::Result<bool> {
        if !file.replaces_anything() {
            return file.publish();
        }
        let mut ids = lock(&self.0);
        if let Ok(old) = Stamp::of_path(file.path())
            && old.id().is_some_and(|id| ids.contains(&id))
        {
            return Err(Fault::Clash.into());
        }
        let replaced = file.publish()?;
        if let Ok(new) = Stamp::of_file(file.file()) {
            ids.extend(new.id());
        }
        Ok(replaced)
    }
}

/// Commits files together, and returns a result for each. `folders` have other changes to flush.
pub(super) fn commit(
    files: &mut [NewFile],
    folders: &[PathBuf],
    sync: bool,
    published: &Published,
) -> Vec<io::Result<()>> {
    let finished: Vec<_> = files.iter_mut().map(NewFile::finish).collect();
    if !sync {
        let mut results = Vec::new();
        for (file, finished) in files.iter_mut().zip(finished) {
            results.push(finished.and_then(|()| published.publish(file).map(drop)));
        }
        return results;
    }

    // No file gets its name before its bytes are on disk.
    let volume_file = volume_file(files);
    let volume_flush = volume_file.and_then(|index| os::flush_volume(files[index].file()));
    let mut named = Vec::new();
    for (file, finished) in files.iter_mut().zip(finished) {
        named.push(finished.and_then(|()| {
            flush_unless_covered(file, &volume_flush).map_err(Fault::flush)?;
            published.publish(file)
        }));
    }

    // Then the names are flushed, which a flush of the volume does too.
    let volume_flush = volume_file.and_then(|index| os::flush_volume(files[index].file()));
    let mut changed_folders: Vec<_> = folders.iter().map(PathBuf::as_path).collect();
    for (file, named) in files.iter().zip(&named) {
        if named.is_ok() && volume_flush.is_none() {
            changed_folders.push(folder_of(file.path()));
        }
    }
    let flushed_file = volume_file.filter(|_| volume_flush.is_some());
    let flushed_volume = flushed_file.and_then(|index| os::volume(files[index].file()));
    let folders_flush = flush_folders_outside(flushed_volume, changed_folders);

    // Each file is flushed again, because naming it changed its link count.
    let confirm = |(file, named): (&NewFile, io::Result<bool>)| {
        let replaced = named?;
        let flushed =
            copy_result(&folders_flush).and_then(|()| flush_unless_covered(file, &volume_flush));
        let Err(error) = flushed else { return Ok(()) };
        if !replaced {
            file.unpublish();
        }
        Err(Fault::Flush { error, replaced }.into())
    };
    files.iter().zip(named).map(confirm).collect()
}

/// Flushes the entries of folders, each once.
pub(super) fn flush_folders<'a>(folders: impl IntoIterator<Item = &'a Path>) -> io::Result<()> {
    flush_folders_outside(None, folders)
}

/// The same, but for those on a volume that has just been flushed.
fn flush_folders_outside<'a>(
    flushed_volume: Option<u64>,
    folders: impl IntoIterator<Item = &'a Path>,
) -> io::Result<()> {
    let folders: BTreeSet<_> = folders.into_iter().collect();
    let mut flushed_volumes = BTreeSet::from_iter(flushed_volume);
    for folder in &folders {
        let file = match File::open(folder) {
            // Someone has removed a folder that --rm had emptied, say.
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            // A drop box can be written to but not opened, and so can any folder on Windows.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => continue,
            file => file?,
        };
        if let Some(volume) = os::volume(&file) {
            if flushed_volumes.contains(&volume) {
                continue;
            }
            if folders.len() >= MIN_FILES_FOR_VOLUME_FLUSH
                && let Some(flushed) = os::flush_volume(&file)
            {
                flushed?;
                flushed_volumes.insert(volume);
                continue;
            }
        }
        os::flush(&file)?;
    }
    Ok(())
}

/// If there are many files and all are on one file system, the index of the one to flush it through.
/// That is the first to have been opened, since the system reports only the errors since then.
fn volume_file(files: &[NewFile]) -> Option<usize> {
    if files.len() < MIN_FILES_FOR_VOLUME_FLUSH {
        return None;
    }
    let first = (0..files.len()).min_by_key(|&index| files[index].opened)?;
    let volume = os::volume(files[first].file())?;
    let is_shared = files.iter().all(|file| os::volume(file.file()) == Some(volume));
    if is_shared { Some(first) } else { None }
}

/// Flushes a file, or gives the result of the flush of its volume if there was one.
fn flush_unless_covered(file: &NewFile, volume_flush: &Option<io::Result<()>>) -> io::Result<()> {
    match volume_flush {
        Some(flushed) => copy_result(flushed),
        None => os::flush(file.file()),
    }
}

/// One flush covers many files, and each needs its result. An `io::Error` can't be cloned.
fn copy_result(result: &io::Result<()>) -> io::Result<()> {
    let Err(error) = result else { return Ok(()) };
    match error.raw_os_error() {
        Some(code) => Err(io::Error::from_raw_os_error(code)),
        None => Err(io::Error::new(error.kind(), error.to_string())),
    }
}
