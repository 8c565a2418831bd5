//! The names that one run has given out, so that no two of its outputs get the same one.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::fault::Fault;
use super::temporary::Temporary;
use crate::name::folded;

#[derive(Debug, Default)]
pub(super) struct ClaimedNames {
    /// The paths, under a hash of what is left when case and accents' encodings are ignored.
    by_folded: HashMap<u64, Vec<Box<Path>>>,
    hasher: RandomState,
}

impl ClaimedNames {
    /// How many spellings of one name are kept. Each costs a probe, and a disk that tells this
    /// many apart will tell the rest apart too.
    const MAX_SPELLINGS: usize = 16;

    pub(super) fn claim(&mut self, path: &Path) -> Result<(), Fault> {
        let (path, spellings) = self.spellings_of(path);
        if spellings.iter().any(|earlier| **earlier == *path) {
            return Err(Fault::Clash);
        }
        if spellings.iter().any(|earlier| are_one_name(earlier, &path)) {
            return Err(Fault::Alias);
        }
        if spellings.len() < Self::MAX_SPELLINGS {
            // Nearly every name has one spelling, and a run may have millions of names.
            spellings.reserve_exact(1);
            spellings.push(path.into());
        }
        Ok(())
    }

    pub(super) fn release(&mut self, path: &Path) {
        let (path, spellings) = self.spellings_of(path);
        spellings.retain(|claimed| **claimed != *path);
    }

    /// The path without `.` components, and the claimed paths that are [`folded`] alike.
    fn spellings_of(&mut self, path: &Path) -> (PathBuf, &mut Vec<Box<Path>>) {
        let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        let key = self.hasher.hash_one(folded(&path));
        (path, self.by_folded.entry(key).or_default())
    }
}

/// Whether the disk takes two paths that fold alike for one. Only the disk knows its rules, and
/// neither file may exist yet, so this tries the names that differ in a scratch folder.
fn are_one_name(first: &Path, second: &Path) -> bool {
    let mut shared = PathBuf::from(".");
    shared.extend(first.iter().zip(second).take_while(|(a, b)| a == b).map(|(name, _)| name));
    let Some(folder) = shared.ancestors().find(|folder| folder.is_dir()) else { return false };
    // If the probe can't be made then neither can the output, and that error says more.
    first.iter().zip(second).all(|(a, b)| a == b || probe(folder, a, b).unwrap_or(false))
}

/// Makes one name on the disk of `folder`, and returns whether the other then exists too.
fn probe(folder: &Path, first: &OsStr, second: &OsStr) -> io::Result<bool> {
    let ((), scratch) = Temporary::new(folder, "", |path| fs::create_dir(path))?;
    fs::create_dir(scratch.path().join(first))?;
    scratch.path().join(second).try_exists()
}
