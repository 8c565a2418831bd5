//! Telling an output that an earlier run wrote for this input from one that it wrote for another,
//! whose name the disk takes for the same.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;

/// The names in each folder that has been looked at, as the disk stores them.
#[derive(Default)]
pub struct Spellings {
    /// `None` for a folder that can be written to but not listed.
    folders: HashMap<PathBuf, Option<HashSet<String>>>,
}

impl Spellings {
    /// Whether an existing path is stored under just these names, from below `top` on. The user's
    /// own spelling of `top` doesn't matter. With no `top`, only the last name is checked.
    pub fn is_exact(&mut self, path: &Path, top: Option<&Path>) -> io::Result<bool> {
        let inside = top.and_then(|top| path.strip_prefix(top).ok());
        let depth = inside.map_or(1, |inside| inside.iter().count());
        for path in path.ancestors().take(depth) {
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { break };
            if !self.folders.contains_key(folder) {
                self.folders.insert(folder.into(), list(folder)?);
            }
            if let Some(names) = &self.folders[folder]
                && !names.contains(&composed(name))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn list(folder: &Path) -> io::Result<Option<HashSet<String>>> {
    let entries = match fs::read_dir(Path::new(".").join(folder)) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Ok(None),
        entries => entries?,
    };
    let mut names = HashSet::new();
    for entry in entries {
        names.insert(composed(&entry?.file_name()));
    }
    Ok(Some(names))
}

/// What is left of a path without the differences that some disk ignores.
pub(super) fn folded(path: &Path) -> Vec<String> {
    let fold = |name| composed(name).to_uppercase().trim_end_matches(['.', ' ']).to_owned();
    path.iter().map(fold).collect()
}

/// macOS may store a name's accents in another form than it was given.
fn composed(name: &OsStr) -> String {
    name.to_string_lossy().nfc().collect()
}
