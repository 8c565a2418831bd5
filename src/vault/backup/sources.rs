//! What a backup was given, and where each name of its version is on the disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::BackupOptions;
use crate::entries::{Walk, composed, os};
use crate::vault::version::{Origin, check_name, order, top_of};
use crate::vault::{Cause, Error, Result, Vault};

/// In the order of their names.
pub(super) struct Sources(pub Vec<Source>);

pub(super) struct Source {
    pub origin: Origin,
    /// As the user gave it. A command has none.
    pub path: Option<PathBuf>,
}

impl Sources {
    pub(super) fn new(vault: &Vault, options: &BackupOptions) -> Result<Self> {
        let mut sources = Vec::new();
        for path in options.paths {
            let name = name_of(path).map_err(|error| Error::read(path, error))?;
            let real = vault.check_outside(path)?.into_os_string().into_encoded_bytes();
            // Windows starts a real path in a way that its users never write.
            let real = real.strip_prefix(br"\\?\").unwrap_or(&real).into();
            let origin = Origin { name, path: Some(real) };
            sources.push(Source { origin, path: Some(path.clone()) });
        }
        if let Some(command) = &options.command {
            let origin = Origin { name: command.name.clone(), path: None };
            sources.push(Source { origin, path: None });
        }
        let mut names = HashSet::new();
        for source in &sources {
            let name = &source.origin.name;
            if check_name(name).is_err() || name.contains(&b'/') {
                return Err(Error::at(source.shown(), Error::Refused("is not a plain file name")));
            }
            if !names.insert(composed(name)) {
                return Err(Error::at(source.shown(), Cause::SameName));
            }
        }
        sources.sort_by(|a, b| order(&a.origin.name, &b.origin.name));
        Ok(Self(sources))
    }

    pub(super) fn origins(&self) -> Vec<Origin> {
        self.0.iter().map(|source| source.origin.clone()).collect()
    }

    /// The folder or file that a name is in, as the user gave it.
    pub(super) fn top(&self, name: &[u8]) -> Option<&Path> {
        let found = self.0.binary_search_by(|source| order(&source.origin.name, top_of(name)));
        self.0[found.ok()?].path.as_deref()
    }

    pub(super) fn on_disk(&self, name: &[u8]) -> io::Result<PathBuf> {
        let top = self.top(name).ok_or(io::ErrorKind::NotFound)?;
        let Some(inside) = name.get(top_of(name).len() + 1..) else { return Ok(top.into()) };
        let inside = os::to_path(inside).ok_or_else(|| io::Error::other(os::IMPOSSIBLE_NAME))?;
        Ok(top.join(inside))
    }

    /// What a name is called in a message.
    pub(super) fn shown(&self, name: &[u8]) -> PathBuf {
        self.on_disk(name).unwrap_or_else(|_| lossy(name))
    }
}

impl Source {
    pub(super) fn shown(&self) -> PathBuf {
        self.path.clone().unwrap_or_else(|| lossy(&self.origin.name))
    }
}

fn lossy(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).into_owned().into()
}

/// What a source is called in a version. It must be a file, or a folder that can be listed.
fn name_of(source: &Path) -> io::Result<Vec<u8>> {
    if !fs::metadata(source)?.is_file() {
        fs::read_dir(source)?;
    }
    let name = Walk::name_of_top(source)?.unwrap_or("root".into());
    os::to_stored(name.as_ref())
}
