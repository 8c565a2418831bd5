//! Telling an output that an earlier run wrote for this input from one that it wrote for another,
//! whose name the disk takes for the same.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::name::composed;

/// The names in each folder that has been looked at, as the disk stores them.
#[derive(Default)]
pub struct Spellings {
    /// `None` for a folder that can be written to but not listed.
    folders: HashMap<PathBuf, Option<HashSet<Vec<u8>>>>,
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
                && !names.contains(&composed(name.as_encoded_bytes()))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn list(folder: &Path) -> io::Result<Option<HashSet<Vec<u8>>>> {
    let entries = match fs::read_dir(Path::new(".").join(folder)) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Ok(None),
        entries => entries?,
    };
    let mut names = HashSet::new();
    for entry in entries {
        names.insert(composed(entry?.file_name().as_encoded_bytes()));
    }
    Ok(Some(names))
}
