//! Patterns for the paths to leave out of a tree.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use globset::{Candidate, GlobBuilder, GlobSet};

use crate::name::{composed_path, composed_text};
use crate::{Error, Result};

/// Shell patterns for the paths that a walk leaves out. Leaving out a folder leaves out all of it.
///
/// A pattern matches whole names at the end of a path, so `*.tmp` and `cache/*.bin` apply at any
/// depth. One that starts with `/` or `./` applies only from the top of the tree, and one that ends
/// with `/` only to folders. `*` stays within a name, and `**` crosses folders. An absolute path
/// that leads into the tree works too. An accent matches whether it is composed or decomposed.
#[derive(Clone, Debug, Default)]
pub struct Excludes(Vec<Arc<Pattern>>);

#[derive(Debug)]
struct Pattern {
    given: String,
    /// Composed, and without a leading `./`.
    text: PathBuf,
    /// Matches a path within the tree that has a `/` put before it.
    glob: GlobSet,
    /// Each real folder that an absolute pattern leads through, and the glob for the rest.
    below: Vec<(PathBuf, GlobSet)>,
    has_matched: AtomicBool,
}

impl Excludes {
    /// # Errors
    ///
    /// [`Error::Pattern`] for one that is empty or isn't well formed.
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let patterns = patterns.into_iter().map(|text| Pattern::new(text.as_ref()).map(Arc::new));
        patterns.collect::<Result<_>>().map(Self)
    }

    /// Whether to leave out `path`, which a walk has found below `top`.
    ///
    /// People write a pattern from inside the tree, or with the tree's name in front as their shell
    /// completes it. Both work. But no wildcard ever matches the top or the folders above it, or a
    /// tree that lies in some `build` would be emptied by `build/**`.
    pub fn matches(&self, top: &Path, path: &Path, is_folder: bool) -> bool {
        let inside = path.strip_prefix(top).unwrap_or(path);
        if self.0.is_empty() || inside.as_os_str().is_empty() {
            return false;
        }
        let inside = composed_path(inside);
        let names = [without_dot(top), Path::new(top.file_name().unwrap_or_default())];
        let names = names.map(composed_path);
        let mut is_match = false;
        // Every pattern is tried, so that none is later said to have matched nothing.
        for pattern in self.0.iter().filter(|pattern| is_folder || !pattern.given.ends_with('/')) {
            if pattern.matches(top, &names, &inside) {
                pattern.has_matched.store(true, Ordering::Relaxed);
                is_match = true;
            }
        }
        is_match
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a member matches, or a folder above it does. Its `name` is tidy and composed. As for
    /// a walk, a pattern may be written with the top folder's name or without.
    pub(crate) fn covers(&self, name: &[u8], is_folder: bool) -> bool {
        let path = [b"/", name].concat();
        let ends = || memchr::memchr_iter(b'/', &path).skip(1).chain([path.len()]);
        let top = ends().next().unwrap_or_default();
        let mut is_match = false;
        for pattern in &self.0 {
            let applies =
                |&end: &usize| end < path.len() || is_folder || !pattern.given.ends_with('/');
            let mut parts = ends().filter(applies).flat_map(|end| [&path[..end], &path[top..end]]);
            if parts.any(|part| {
                !part.is_empty() && pattern.glob.is_match_candidate(&Candidate::from_bytes(part))
            }) {
                pattern.has_matched.store(true, Ordering::Relaxed);
                is_match = true;
            }
        }
        is_match
    }

    /// The patterns that have matched nothing so far, here or in a clone.
    pub(crate) fn unused(&self) -> impl Iterator<Item = &str> {
        let unused = self.0.iter().filter(|one| !one.has_matched.load(Ordering::Relaxed));
        unused.map(|pattern| pattern.given.as_str())
    }

    /// Those of them that have a `/`. Such a pattern usually means one particular path, so it was
    /// probably mistyped.
    pub(crate) fn unmatched(&self) -> impl Iterator<Item = &str> {
        self.unused().filter(|given| given.contains('/'))
    }
}

impl Pattern {
    fn new(given: &str) -> Result<Self> {
        let invalid = |cause: String| Error::Pattern { pattern: given.into(), cause };
        let given = &given.replace(MAIN_SEPARATOR, "/");
        let name = given.trim_end_matches('/');
        if name.is_empty() {
            return Err(invalid("it has no name in it".into()));
        }
        let anchored = name.strip_prefix("./").or(name.strip_prefix('/'));
        let glob = anchored.map_or_else(|| format!("**/{name}"), |name| format!("/{name}"));
        // The tree may be spelled in any way, and through symlinks, so real paths are compared.
        let split_at = |folder: &Path| {
            let rest = Path::new(name).strip_prefix(folder).ok()?.to_str()?;
            Some((folder.canonicalize().ok()?, compile(&format!("/{rest}")).ok()?))
        };
        let folders = Path::new(name).ancestors().skip(1).filter(|folder| folder.is_absolute());
        Ok(Self {
            given: given.into(),
            text: composed_path(without_dot(Path::new(given))),
            glob: compile(&glob).map_err(|error| invalid(error.kind().to_string()))?,
            below: folders.filter_map(split_at).collect(),
            has_matched: AtomicBool::new(false),
        })
    }

    /// `names` are the ways to write `top` in front of a pattern.
    fn matches(&self, top: &Path, names: &[PathBuf], inside: &Path) -> bool {
        let root = Path::new("/");
        let matches_after = |prefix: &Path| {
            self.text.starts_with(prefix) && self.glob.is_match(root.join(prefix).join(inside))
        };
        let matches_below = |(folder, rest): &(PathBuf, GlobSet)| {
            rest.is_match(root.join(inside)) && top.canonicalize().is_ok_and(|top| top == *folder)
        };
        names.iter().map(PathBuf::as_path).chain([Path::new("")]).any(matches_after)
            || self.below.iter().any(matches_below)
    }
}

fn compile(glob: &str) -> Result<GlobSet, globset::Error> {
    let glob = GlobBuilder::new(&composed_text(glob)).literal_separator(true).build()?;
    // A set reports a pattern that is too large for it, where a lone matcher would panic.
    GlobSet::new([glob])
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
            ("caf\u{e9}", "photos/cafe\u{301}", true, true),
            ("cafe\u{301}/*", "photos/caf\u{e9}/a", false, true),
            ("cafe*", "photos/caf\u{e9}", false, false),
        ] {
            let excludes = Excludes::new([pattern]).unwrap();
            let found = excludes.matches(Path::new("photos"), Path::new(path), is_folder);
            assert_eq!(found, expected, "{pattern} on {path}");
        }
        let top = Path::new("/build/app");
        let file = Path::new("/build/app/src/a.c");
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
