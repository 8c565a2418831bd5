//! Telling an output that an earlier run wrote for this input from one that it wrote for another,
//! whose name the disk takes for the same.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// The names in each folder that has been looked at, as the disk stores them.
#[derive(Default)]
pub(super) struct Spellings(HashMap<PathBuf, HashSet<String>>);

impl Spellings {
    /// Whether an existing path is stored under just these names, from below `top` on. The user's
    /// own spelling of `top` doesn't matter.
    pub(super) fn is_exact(&mut self, path: &Path, top: Option<&Path>) -> bool {
        let depth = top.and_then(|top| path.strip_prefix(top).ok()).map_or(1, |p| p.iter().count());
        path.ancestors().take(depth).all(|path| {
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return true };
            let list = || fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            let names = self.0.entry(folder.into());
            let names = names.or_insert_with(|| list().map(|e| composed(&e.file_name())).collect());
            // A folder that can be written but not listed gives nothing to compare with.
            names.is_empty() || names.contains(&composed(name))
        })
    }
}

/// What is left of a path without the differences that some disk ignores.
pub(super) fn folded(path: &Path) -> Vec<String> {
    path.iter()
        .map(|name| composed(name).to_uppercase().trim_end_matches(['.', ' ']).into())
        .collect()
}

/// macOS may store a name's accents in another form than it was given.
fn composed(name: &OsStr) -> String {
    name.to_string_lossy().nfc().collect()
}
