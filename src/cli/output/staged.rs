//! New files that get their name only once they are whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::os::{self, Doomed};

/// Who may read a new file.
#[derive(Clone, Copy)]
pub enum Access {
    /// Its owner alone: for plaintext and keys.
    Private = 0o600,
    /// Whoever the umask allows: for ciphertext.
    Usual = 0o666,
}

/// The name that a file is waiting for.
pub struct Staged {
    pub path: PathBuf,
    replace: bool,
    /// Its name meanwhile, where the system has no unnamed files.
    temporary: Option<Doomed>,
}

impl Staged {
    pub fn create(path: &Path, access: Access, replace: bool) -> io::Result<(File, Self)> {
        if path.file_name().is_none() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(io::Error::other(
                "that is not the name of a file, or of an existing folder",
            ));
        }
        let folder = folder_of(path);
        // An unnamed file is gone however the process ends, SIGKILL included.
        let (file, temporary) = match os::create_unnamed(folder, access as u32) {
            Some(file) => (file, None),
            None => {
                let (file, name) =
                    Doomed::new(folder, "", |path| os::create_new(path, access as u32))?;
                (file, Some(name))
            }
        };
        Ok((file, Self { path: path.into(), replace, temporary }))
    }

    /// Gives `file` its name in one step, and returns whether it took another file's place.
    pub fn publish(&mut self, file: &File) -> io::Result<bool> {
        let temporary = match self.temporary.take() {
            Some(temporary) => temporary,
            None => match os::link_unnamed(file, &self.path) {
                // A link can't replace, so the whole file needs a name to be renamed from.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && self.replace => {
                    Doomed::new(folder_of(&self.path), "", |path| os::link_unnamed(file, path))?.1
                }
                linked => return linked.map(|()| false),
            },
        };
        if self.replace {
            let replaces = fs::symlink_metadata(&self.path).is_ok();
            return fs::rename(temporary.path(), &self.path).map(|()| replaces);
        }
        rename_new(temporary.path(), &self.path).map(|()| false)
    }
}

/// Renames, unless `to` exists, with the best that the file system has. `from` may be left behind.
fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    let is_unsupported = |error: &io::Error| error.kind() != io::ErrorKind::AlreadyExists;
    let mut result = os::rename_no_replace(from, to);
    if result.as_ref().is_err_and(is_unsupported) {
        result = fs::hard_link(from, to);
    }
    if result.as_ref().is_err_and(is_unsupported) {
        // With neither, claim the name by an exclusive create, and rename over the claim.
        os::create_new(to, Access::Private as u32)?;
        result = fs::rename(from, to).inspect_err(|_| _ = fs::remove_file(to));
    }
    result
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
