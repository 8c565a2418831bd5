//! Recognising a vault's folder, so that no other output is written into one.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::fault::Fault;
use crate::sync::lock;

/// How the README of every vault starts.
pub const VAULT_SIGNATURE: &[u8] = b"This folder is an xtink vault";

/// Refuses folders that are in a vault, and looks at each folder only once.
#[derive(Debug, Default)]
pub(super) struct VaultGuard {
    outside_vaults: Mutex<HashSet<PathBuf>>,
}

impl VaultGuard {
    /// Refuses a folder that is a vault or is in one. It need not exist.
    pub(super) fn check(&self, folder: &Path) -> Result<(), Fault> {
        let mut outside_vaults = lock(&self.outside_vaults);
        if outside_vaults.contains(folder) {
            return Ok(());
        }
        let real = nearest_real_path(folder).unwrap_or_default();
        let unchecked: Vec<_> =
            real.ancestors().take_while(|above| !outside_vaults.contains(*above)).collect();
        if unchecked.iter().any(|above| is_vault(above)) {
            return Err(Fault::InVault);
        }
        outside_vaults.extend(unchecked.into_iter().map(Path::to_owned));
        outside_vaults.insert(folder.into());
        Ok(())
    }

    /// Allows a folder that this run has made, which may be restoring a vault there.
    pub(super) fn allow(&self, folder: &Path) {
        lock(&self.outside_vaults).insert(folder.into());
    }
}

/// Whether a folder is a vault, however damaged.
pub fn is_vault(folder: &Path) -> bool {
    has_vault_readme(folder)
        || has_file_with_id(&folder.join("versions")) && has_file_with_id(&folder.join("keys"))
}

/// The vault that a path is in, or is. The path need not exist.
pub fn enclosing_vault(path: &Path) -> Option<PathBuf> {
    let real = nearest_real_path(path)?;
    real.ancestors().find(|folder| is_vault(folder)).map(Path::to_owned)
}

pub fn has_vault_readme(folder: &Path) -> bool {
    let path = folder.join("README.txt");
    let mut start = [0; VAULT_SIGNATURE.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == VAULT_SIGNATURE
}

fn has_file_with_id(folder: &Path) -> bool {
    let Ok(entries) = fs::read_dir(folder) else { return false };
    entries.flatten().any(|entry| has_vault_id(&entry.file_name()))
}

/// Whether a name ends in `.xtk` and has a vault's kind of ID in it: 16 hex digits.
pub fn has_vault_id(name: &OsStr) -> bool {
    let is_id = |part: &str| part.len() == 16 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    let stem = name.to_str().and_then(|name| name.strip_suffix(".xtk"));
    stem.is_some_and(|stem| stem.split('-').any(is_id))
}

/// The longest part of a path that exists, with its symlinks resolved.
fn nearest_real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|above| above.canonicalize().ok())
}
