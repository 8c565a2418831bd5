//! Giving a file a new header, and leaving its records as they are.
//!
//! A header of the same size is written over the old one, which takes no longer for a larger file.
//! Otherwise the file is copied.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::layers::{LayerReader, Layers};
use crate::output::{self, Fault, PRIVATE};
use crate::{Error, Header, Outputs, ReadAt, Result, read_at};

/// Where a file's old header is kept while the new one is written over it.
pub(crate) fn saved_header(file: &Path) -> PathBuf {
    let mut path = file.as_os_str().to_owned();
    path.push(".old-header");
    path.into()
}

/// Writes the records behind a new header, in the layers that they had.
pub(crate) fn copy(
    header: &Header,
    mut records: LayerReader<impl Read + ReadAt>,
    output: impl Write,
) -> Result<()> {
    records.refuse_other_text();
    let mut writer = records.layers().writer(output)?;
    read_at::copy(header.as_bytes().chain(records), &mut writer)?;
    writer.finish().map(drop)
}

/// A file that is open for writing, and that the caller has locked.
pub(crate) struct InPlace<'a> {
    pub file: &'a File,
    pub path: &'a Path,
    /// The header that it has now.
    pub old: &'a Header,
    pub outputs: &'a Outputs,
}

impl InPlace<'_> {
    /// Whether [`overwrite`](Self::overwrite) can give it this header. Old parity would bring the
    /// old one back, and armor has no fixed place for one.
    pub(crate) fn can_take(&self, new: &Header, layers: Layers) -> bool {
        let lookup = saved_header(self.path).try_exists();
        let is_name_too_long = lookup.is_err_and(|it| it.kind() == io::ErrorKind::InvalidFilename);
        layers.is_bare() && new.size() == self.old.size() && !is_name_too_long
    }

    /// A crash can tear the write, so the old header is on disk beside the file for as long as it
    /// could. Returns whether the file got the time `modified`, which only its owner may set.
    pub(crate) fn overwrite(&self, new: &Header, modified: Option<SystemTime>) -> Result<bool> {
        let saved = saved_header(self.path);
        self.save_old_header(&saved).map_err(|error| Error::at(&saved, Error::Write(error)))?;

        let is_dated = match self.write(new, modified) {
            Ok(is_dated) => is_dated,
            Err(error) if self.write(self.old, modified).is_ok() => {
                _ = fs::remove_file(&saved);
                return Err(Fault::HeaderNotWritten { error, saved: None }.into());
            }
            Err(error) => return Err(Fault::HeaderNotWritten { error, saved: Some(saved) }.into()),
        };
        self.remove(&saved)?;
        if !output::has_name(self.file, self.path) {
            return Err(Fault::Superseded.into());
        }
        Ok(is_dated)
    }

    /// Removes what an interrupted rekey left. The file's own header is sound, so the copy serves
    /// only to keep older keys working.
    pub(crate) fn remove_stale_header(&self) -> Result<()> {
        let saved = saved_header(self.path);
        if fs::symlink_metadata(&saved).is_err() {
            return Ok(());
        }
        let is_own_header = |file: File| {
            let Ok(header) = Header::read(&file) else { return false };
            let has_nothing_else = file.metadata().is_ok_and(|it| it.len() == header.size());
            has_nothing_else && header.is_for_same_file(self.old)
        };
        if !(saved.is_file() && File::open(&saved).is_ok_and(is_own_header)) {
            return Err(Error::at(&saved, Fault::NotOwnHeader));
        }
        // The header that was read may not have reached the disk before the interruption.
        output::flush(self.file).map_err(|error| Fault::Flush { error, replaced: false })?;
        self.remove(&saved)
    }

    fn save_old_header(&self, path: &Path) -> io::Result<()> {
        let mut saved = self.outputs.create(path, PRIVATE)?;
        saved.write_all(self.old.as_bytes())?;
        self.outputs.commit(saved)
    }

    fn write(&self, header: &Header, modified: Option<SystemTime>) -> io::Result<bool> {
        let mut file = self.file;
        file.rewind()?;
        file.write_all(header.as_bytes())?;
        let is_dated = modified.is_some_and(|time| output::set_modified(file, time).is_ok());
        output::check_close(file)?;
        if self.outputs.syncs() {
            output::flush(file)?;
        }
        Ok(is_dated)
    }

    fn remove(&self, saved: &Path) -> Result<()> {
        let removed = self.outputs.remove(saved).and_then(|()| self.outputs.flush_folders());
        removed.map_err(|error| Error::at(saved, Fault::OldHeaderKept(error)))
    }
}
