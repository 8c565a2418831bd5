//! A vault in a folder.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use same_file::Handle;

use super::{FileInfo, NewFile, Place, is_missing};
use crate::file::OpenSource;
use crate::output::{self, Temporary};
use crate::store::Reads;
use crate::vault::layout::KEYS;
use crate::vault::{Cause, Error, Result};
use crate::{Outputs, Source};

pub struct Folder {
    folder: PathBuf,
    outputs: Outputs,
    /// The folder that was at that path when the vault was opened. Once its disk is unmounted, the
    /// path leads to the bare mount point, or nowhere.
    opened: OnceLock<Handle>,
}

impl Folder {
    pub fn new(folder: &Path, sync: bool) -> Self {
        let outputs = Outputs::new().sync(sync).allow_vaults();
        Self { folder: folder.into(), outputs, opened: OnceLock::new() }
    }

    /// Makes the folders between the vault's own and a file. The vault's own is never made again.
    fn create_subfolders(&self, file: &Path) -> io::Result<()> {
        let folders: Vec<_> = self.subfolders_above(file).collect();
        for folder in folders.into_iter().rev() {
            match fs::create_dir(folder) {
                Ok(()) => self.outputs.note_changed(folder.parent().unwrap_or(&self.folder)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// The folders between a file and the vault's own, from the bottom up.
    fn subfolders_above<'a>(&self, file: &'a Path) -> impl Iterator<Item = &'a Path> {
        file.ancestors().skip(1).take_while(|folder| *folder != self.folder)
    }
}

impl Place for Folder {
    fn folder(&self) -> &Path {
        &self.folder
    }

    fn real_folder(&self) -> Option<PathBuf> {
        self.folder.canonicalize().ok()
    }

    fn open_folder(&self) -> Result<()> {
        let handle = Handle::from_path(&self.folder);
        let handle = handle.map_err(|error| Error::read(&self.folder, error))?;
        self.opened.get_or_init(|| handle);
        Ok(())
    }

    fn create_folder(&self) -> Result<()> {
        self.outputs
            .create_folder(&self.folder, 0o777)
            .map_err(|error| Error::write(&self.folder, error))?;
        self.open_folder()
    }

    fn check_still_there(&self) -> Result<()> {
        match Handle::from_path(&self.folder) {
            Ok(handle) if self.opened.get() == Some(&handle) => Ok(()),
            Err(error) if !is_missing(&error) => Err(Error::read(&self.folder, error)),
            _ => Err(Error::at(&self.folder, Cause::Gone)),
        }
    }

    fn is_vault(&self) -> Result<bool> {
        Ok(output::is_vault(&self.folder))
    }

    fn has_readme(&self) -> Result<bool> {
        Ok(output::has_vault_readme(&self.folder))
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let paths = |entries: fs::ReadDir| entries.map(|entry| Ok(entry?.path())).collect();
        match fs::read_dir(folder).and_then(paths) {
            Ok(paths) => Ok(paths),
            Err(error) if is_missing(&error) => Ok(Vec::new()),
            Err(error) => Err(Error::read(folder, error)),
        }
    }

    fn info(&self, path: &Path) -> Result<FileInfo> {
        let metadata = fs::metadata(path).map_err(Error::Read)?;
        let modified = metadata.modified().map_err(Error::Read)?;
        Ok(FileInfo { size: metadata.len(), modified: modified.into() })
    }

    fn open_for(&self, path: &Path, _: Reads) -> Result<OpenSource<'static>> {
        Source::from(path).open()
    }

    fn create(&self, path: &Path) -> Result<NewFile> {
        self.check_still_there()?;
        self.create_subfolders(path)
            .and_then(|()| self.outputs.create(path, output::USUAL))
            .map(NewFile::OnDisk)
            .map_err(|error| Error::write(path, error))
    }

    fn commit(&self, file: NewFile) -> Result<()> {
        #[allow(irrefutable_let_patterns, reason = "without `s3` there is no other kind")]
        let NewFile::OnDisk(file) = file else { unreachable!("a folder made it") };
        let path = file.path().to_owned();
        self.check_still_there()?;
        self.outputs.commit(file).map_err(|error| Error::write(path, error))
    }

    fn write_folder(&self, path: &Path, fill: &mut dyn FnMut(&Path) -> Result<()>) -> Result<()> {
        let created = Temporary::new(&self.folder, "", |hidden| fs::create_dir(hidden));
        let ((), hidden) = created.map_err(|error| Error::write(&self.folder, error))?;
        fill(hidden.path())?;
        fs::rename(hidden.path(), path).map_err(|error| Error::write(path, error))?;
        self.outputs.note_changed(&self.folder);
        self.flush_folders()
    }

    fn remove(&self, path: &Path) -> Result<()> {
        self.outputs.remove(path).map_err(|error| Error::at(path, Cause::Remove(error)))
    }

    fn flush_folders(&self) -> Result<()> {
        self.outputs.flush_folders().map_err(|error| Error::write(&self.folder, error))?;
        self.check_still_there()
    }

    fn flush_existing(&self, files: &[PathBuf]) -> Result<()> {
        let mut paths: BTreeSet<_> = files.iter().map(PathBuf::as_path).collect();
        // Windows flushes no folders, and only files that are open for writing.
        if cfg!(unix) {
            paths.extend(files.iter().flat_map(|file| self.subfolders_above(file)));
            paths.insert(&self.folder);
        }
        for path in paths {
            let opened = File::options().read(true).write(cfg!(windows)).open(path);
            opened
                .and_then(|file| output::flush(&file))
                .map_err(|error| Error::at(path, Cause::Flush(error)))?;
        }
        Ok(())
    }

    /// Locking a folder adds nothing to the vault. Windows can't do that, and its locks keep readers
    /// out, so there the lock is on an empty file that nothing reads.
    fn open_lock_file(&self) -> io::Result<File> {
        if cfg!(windows) {
            File::options().write(true).create(true).truncate(false).open(self.folder.join(".lock"))
        } else {
            File::open(self.folder.join(KEYS))
        }
    }
}
