//! Renaming a whole file from its hidden name to its own, with the best that the file system has.

use std::path::Path;
use std::{fs, io};

use tempfile::TempPath;

use super::fault::Fault;
use super::identity::Stamp;
use super::os;
use super::temporary::Temporary;

/// What to do about a file that already has the name.
#[derive(Debug)]
pub(super) enum Existing {
    Refuse,
    Replace,
    /// It holds a key, so only the same bytes may replace it. Those are compared before the rename.
    ReplaceIfEqual,
    /// Replace this file, from which the new one was made, and nothing else.
    ReplaceIfStill(Stamp),
}

/// Returns whether the file took another's place.
pub(super) fn rename(temporary: &Temporary, to: &Path, existing: &Existing) -> io::Result<bool> {
    temporary.uninterrupted(|from, keep| {
        let replaces = fs::symlink_metadata(to).is_ok();
        let renamed = match existing {
            Existing::Refuse => return rename_new(from, to).map(|()| false),
            Existing::Replace | Existing::ReplaceIfEqual => fs::rename(from, to),
            Existing::ReplaceIfStill(old) if old.is_current(to) => swap_with(old, from, to, keep),
            Existing::ReplaceIfStill(_) => return Err(Fault::Superseded.into()),
        };
        let Err(error) = renamed else { return Ok(replaces) };
        // Some network file systems remove the old file first, and then fail to rename.
        if *keep || replaces && fs::symlink_metadata(to).is_err() {
            *keep = true;
            return Err(Fault::Stranded { error, kept: from.into() }.into());
        }
        Err(error)
    })
}

/// Another program may replace `to` between the caller's check and a rename. An exchange shows
/// what was really there, and can be undone.
fn swap_with(old: &Stamp, from: &Path, to: &Path, keep: &mut bool) -> io::Result<()> {
    match os::exchange(from, to) {
        Err(error) if os::is_unsupported(&error) => fs::rename(from, to),
        Err(error) => Err(error),
        Ok(()) if old.is_current(from) => Ok(()),
        Ok(()) => {
            os::exchange(from, to).inspect_err(|_| *keep = true)?;
            Err(Fault::Superseded.into())
        }
    }
}

/// Renames, unless `to` exists.
fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    let mut path = TempPath::try_from_path(from)?;
    path.disable_cleanup(true);
    match path.persist_noclobber(to).map_err(|failure| failure.error) {
        // With neither an exclusive rename nor hard links, look and then rename. Claiming the name
        // with an empty file would close that instant, but a crash would leave the empty file.
        Err(error) if os::may_lack_links(&error) => match fs::symlink_metadata(to) {
            Ok(_) => Err(Fault::Exists.into()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => fs::rename(from, to),
            Err(error) => Err(error),
        },
        result => result,
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
