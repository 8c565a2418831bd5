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
pub(super) const MANY: usize = 8;

/// The files that this run has published with `--force`. Through a link, two paths can lead to one
/// name, and the later output must not replace the earlier.
#[derive(Debug, Default)]
pub(super) struct Published(Mutex<HashSet<FileId>>);

impl Published {
    fn publish(&self, file: &mut NewFile) -> io::Result<bool> {
        if !file.replaces_anything() {
            return file.publish();
        }
        let id = |stamp: io::Result<Stamp>| stamp.ok()?.id();
        let mut ids = lock(&self.0);
        if id(Stamp::of_path(file.path())).is_some_and(|there| ids.contains(&there)) {
            return Err(Fault::Clash.into());
        }
        file.publish().inspect(|_| ids.extend(id(Stamp::of_file(file.file()))))
    }
}

/// Commits files together, and returns a result for each. `folders` have other changes to flush.
pub(super) fn commit(
    files: &mut [NewFile],
    folders: &[PathBuf],
    sync: bool,
    published: &Published,
) -> Vec<io::Result<()>> {
    let mut results: Vec<_> = files.iter_mut().map(NewFile::finish).collect();
    if !sync {
        let finished = files.iter_mut().zip(results);
        return finished
            .map(|(file, result)| result.and_then(|()| published.publish(file).map(drop)))
            .collect();
    }

    let volume = shared_volume(files);
    let flushed = volume.and_then(|first| os::flush_volume(files[first].file()));
    let mut replaced = vec![false; files.len()];
    for ((file, result), replaced) in files.iter_mut().zip(&mut results).zip(&mut replaced) {
        if result.is_ok() {
            let flushed = flushed.as_ref().map_or_else(|| os::flush(file.file()), copy_of);
            *result =
                flushed.map_err(Fault::flush).and_then(|()| published.publish(file)).map(|did| {
                    *replaced = did;
                });
        }
    }

    let on_volume = volume.and_then(|first| os::flush_volume(files[first].file()));
    let named = files.iter().zip(&results).filter(|(_, result)| result.is_ok());
    let parents = named.map(|(file, _)| folder_of(file.path())).filter(|_| on_volume.is_none());
    let names = flush_folders(parents.chain(folders.iter().map(PathBuf::as_path)));
    for ((file, result), replaced) in files.iter().zip(&mut results).zip(replaced) {
        // The file is flushed again, because naming it changed its link count.
        let again = || on_volume.as_ref().map_or_else(|| os::flush(file.file()), copy_of);
        if result.is_ok()
            && let Err(error) = copy_of(&names).and_then(|()| again())
        {
            if !replaced {
                file.unpublish();
            }
            *result = Err(Fault::Flush { error, replaced }.into());
        }
    }
    results
}

/// Flushes the entries of folders, each once.
pub(super) fn flush_folders<'a>(folders: impl Iterator<Item = &'a Path>) -> io::Result<()> {
    let folders: BTreeSet<_> = folders.collect();
    let mut flushed_volumes = BTreeSet::new();
    for folder in &folders {
        let file = match File::open(folder) {
            // Someone has removed a folder that --rm had emptied, say.
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            // A drop box can be written to but not opened, and so can any folder on Windows.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => continue,
            file => file?,
        };
        let volume = os::volume(&file).filter(|_| folders.len() >= MANY);
        if volume.is_some_and(|volume| flushed_volumes.contains(&volume)) {
            continue;
        }
        match volume.and_then(|_| os::flush_volume(&file)) {
            Some(flushed) => flushed.map(|()| flushed_volumes.extend(volume))?,
            None => os::flush(&file)?,
        }
    }
    Ok(())
}

/// If there are many files and all are on one file system, the one to flush it through. That is the
/// first to have been opened, since the system reports only the errors since then.
fn shared_volume(files: &[NewFile]) -> Option<usize> {
    let first =
        (0..files.len()).min_by_key(|&i| files[i].opened).filter(|_| files.len() >= MANY)?;
    let volume = os::volume(files[first].file())?;
    files.iter().all(|file| os::volume(file.file()) == Some(volume)).then_some(first)
}

/// One flush's result, for each of the files that it covered.
fn copy_of(result: &io::Result<()>) -> io::Result<()> {
    result.as_ref().copied().map_err(|error| match error.raw_os_error() {
        Some(code) => io::Error::from_raw_os_error(code),
        None => io::Error::new(error.kind(), error.to_string()),
    })
}
