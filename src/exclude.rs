//! Patterns for the paths to leave out of a tree.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// Shell patterns for the paths that a walk leaves out. Leaving out a folder leaves out all of it.
///
/// A pattern matches whole names at the end of a path, so `*.tmp` and `cache/*.bin` apply at any
/// depth. One that starts with `/` or `./` applies only from the top of the tree, and one that ends
/// with `/` only to folders. `*` stays within a name, and `**` crosses folders.
#[derive(Clone, Debug, Default)]
pub struct Excludes {
    anything: GlobSet,
    folders: GlobSet,
}

impl Excludes {
    /// # Errors
    ///
    /// [`Error::Pattern`](crate::Error::Pattern) for one that isn't well formed.
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> crate::Result<Self> {
        let (mut anything, mut folders) = (GlobSetBuilder::new(), GlobSetBuilder::new());
        for pattern in patterns {
            let pattern = pattern.as_ref();
            let set = if pattern.ends_with('/') { &mut folders } else { &mut anything };
            let name = pattern.trim_end_matches('/');
            let anchored = name.strip_prefix("./").or(name.strip_prefix('/'));
            let glob = anchored.map_or_else(|| format!("**/{name}"), |name| format!("/{name}"));
            let glob = GlobBuilder::new(&glob).literal_separator(true).build();
            set.add(glob.map_err(|error| invalid(pattern, &error))?);
        }
        let build = |set: GlobSetBuilder| set.build().map_err(|error| invalid("", &error));
        Ok(Self { anything: build(anything)?, folders: build(folders)? })
    }

    /// Whether to leave out `path`, which a walk has found below `top`.
    ///
    /// People write a pattern from inside the tree, or with its name in front as their shell
    /// completes it. Both work.
    pub fn matches(&self, top: &Path, path: &Path, is_folder: bool) -> bool {
        if self.anything.is_empty() && self.folders.is_empty() {
            return false;
        }
        let inside = path.strip_prefix(top).unwrap_or(path);
        let as_named = path.strip_prefix(".").unwrap_or(path);
        !inside.as_os_str().is_empty()
            && [inside, as_named].iter().map(|path| Path::new("/").join(path)).any(|path| {
                self.anything.is_match(&path) || is_folder && self.folders.is_match(&path)
            })
    }
}

fn invalid(pattern: &str, error: &globset::Error) -> crate::Error {
    crate::Error::Pattern { pattern: pattern.into(), cause: error.kind().to_string() }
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
        assert!(Excludes::new(["[a"]).unwrap_err().to_string().contains("[a"));
    }
}
