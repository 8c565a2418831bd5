//! Patterns for the paths to leave out of a tree.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};

use crate::{Error, Result};

/// Shell patterns for the paths that a walk leaves out. Leaving out a folder leaves out all of it.
///
/// A pattern matches whole names at the end of a path, so `*.tmp` and `cache/*.bin` apply at any
/// depth. One that starts with `/` or `./` applies only from the top of the tree, and one that ends
/// with `/` only to folders. `*` stays within a name, and `**` crosses folders.
#[derive(Clone, Debug, Default)]
pub struct Excludes(Vec<Pattern>);

#[derive(Clone, Debug)]
struct Pattern {
    /// As it was given, without a leading `./`.
    text: PathBuf,
    /// Matches a path within the tree that has a `/` put before it.
    glob: GlobSet,
    is_for_folders: bool,
}

impl Excludes {
    /// # Errors
    ///
    /// [`Error::Pattern`] for one that isn't well formed.
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        patterns
            .into_iter()
            .map(|text| Pattern::new(text.as_ref()))
            .collect::<Result<_>>()
            .map(Self)
    }

    /// Whether to leave out `path`, which a walk has found below `top`.
    ///
    /// People write a pattern from inside the tree, or with the tree's name in front as their shell
    /// completes it. Both work. But no wildcard ever matches the top or the folders above it, or a
    /// tree that lies in some `build` would be emptied by `build/**`.
    pub fn matches(&self, top: &Path, path: &Path, is_folder: bool) -> bool {
        let inside = path.strip_prefix(top).unwrap_or(path);
        let is_match = |pattern: &Pattern| {
            let names = [without_dot(top), Path::new(top.file_name().unwrap_or_default())];
            let mut prefixes = names.into_iter().chain([Path::new("")]);
            prefixes.any(|prefix| {
                pattern.text.starts_with(prefix)
                    && pattern.glob.is_match(Path::new("/").join(prefix).join(inside))
            })
        };
        let mut patterns = self.0.iter().filter(|pattern| is_folder || !pattern.is_for_folders);
        !inside.as_os_str().is_empty() && patterns.any(is_match)
    }
}

impl Pattern {
    fn new(text: &str) -> Result<Self> {
        let name = text.trim_end_matches('/');
        let anchored = name.strip_prefix("./").or(name.strip_prefix('/'));
        let glob = anchored.map_or_else(|| format!("**/{name}"), |name| format!("/{name}"));
        let glob = GlobBuilder::new(&glob).literal_separator(true).build();
        let invalid = |error: globset::Error| Error::Pattern {
            pattern: text.into(),
            cause: error.kind().to_string(),
        };
        // A set reports a pattern that is too large for it, where a lone matcher would panic.
        let glob = GlobSet::new([glob.map_err(invalid)?]).map_err(invalid)?;
        let is_for_folders = text.ends_with('/');
        Ok(Self { text: without_dot(Path::new(text)).into(), glob, is_for_folders })
    }
}

fn without_dot(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_whole_names_at_any_depth_unless_anchored() {
        for (pattern, path, is_folder, expected) in [
            ("*.tmp", "photos/a/b.tmp", false, true),
            ("*.tmp", "photos/b.tmp.jpg", false, false),
            ("raw", "photos/a/raw", true, true),
            ("raw", "photos/straw", true, false),
            ("raw/", "photos/raw", true, true),
            ("raw/", "photos/raw", false, false),
            ("a/*.jpg", "photos/x/a/b.jpg", false, true),
            ("a/*.jpg", "photos/a/x/b.jpg", false, false),
            ("a/**/*.jpg", "photos/a/x/b.jpg", false, true),
            ("/raw", "photos/raw", true, true),
            ("./raw", "photos/a/raw", true, false),
            ("photos/raw", "photos/raw", true, true),
            ("photos", "photos", true, false),
        ] {
            let excludes = Excludes::new([pattern]).unwrap();
            let found = excludes.matches(Path::new("photos"), Path::new(path), is_folder);
            assert_eq!(found, expected, "{pattern} on {path}");
        }
        let (top, file) = (Path::new("/build/app"), Path::new("/build/app/src/a.c"));
        for (pattern, expected) in [
            ("build/**", false),
            ("**/build/**", false),
            ("app/src/*", true),
            ("/build/app/*/*", true),
        ] {
            assert_eq!(Excludes::new([pattern]).unwrap().matches(top, file, false), expected);
        }
        assert!(Excludes::new(["[a"]).unwrap_err().to_string().contains("[a"));
    }
}
