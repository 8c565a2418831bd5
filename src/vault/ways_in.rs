//! Adding and removing the ways in to an open vault, and their labels.

use std::io::Read;
use std::path::Path;

use super::files::Vault;
use super::keys::{NewWayIn, ways_in};
use super::version::Id;
use super::{Cause, Error, Result, layout};
use crate::{CreateOptions, OnDamage};

const MAX_LABEL: u64 = 4096;

impl Vault {
    pub fn add_way_in(&self, way: &NewWayIn) -> Result<Id> {
        self.write_way_in(&self.storage.keys_folder(), way)
    }

    pub(super) fn write_way_in(&self, keys: &Path, way: &NewWayIn) -> Result<Id> {
        let id = self.new_id()?;
        let mut bytes = Vec::new();
        CreateOptions::new(&way.locks)
            .context(&way.context)
            .layers(self.with_parity())
            .encrypt(self.key.encode().as_bytes(), &mut bytes)
            .map_err(|error| Error::new(self.folder(), error))?;

        let label = format!("{id}\t{}\n", way.label);
        self.write_file(&layout::label_file(keys, id), self.with_parity(), label.as_bytes())?;
        for path in layout::key_files(keys, id) {
            self.storage.write(&path, &bytes)?;
        }
        Ok(id)
    }

    pub fn label(&self, id: Id) -> Result<String> {
        let path = layout::label_file(&self.storage.keys_folder(), id);
        let mut file = self.open_file(&path, OnDamage::Fail)?.take(MAX_LABEL);
        let mut text = Vec::new();
        file.read_to_end(&mut text).map_err(|error| Error::read(&path, error))?;
        match String::from_utf8_lossy(&text).strip_prefix(&format!("{id}\t")) {
            Some(label) => Ok(label.trim_end().into()),
            None => Err(Error::damaged(path, "is the label of another way in")),
        }
    }

    /// Removes ways in, unless none would be left that is known to be this vault's own.
    pub fn remove_ways_in(&self, ids: &[Id]) -> Result<()> {
        let ways = ways_in(self.folder())?;
        for &id in ids {
            if !ways.iter().any(|way| way.id == id) {
                return Err(Error::new(self.folder(), Cause::NoSuchWayIn(id)));
            }
        }
        let mut staying = ways.iter().filter(|way| !ids.contains(&way.id));
        if !staying.any(|way| way.header().is_some() && self.label(way.id).is_ok()) {
            return Err(Error::new(self.folder(), Cause::LastWayIn));
        }
        // A cloud client's copies have the ID somewhere in their names, and would still open.
        let mut paths = self.storage.list(&self.storage.keys_folder())?;
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            ids.iter().any(|id| name.contains(&id.to_string()))
        });
        // Labels go last, so that a way in that still opens is never left without one.
        paths.sort_by_key(|path| layout::stem(path).is_some_and(|stem| stem.ends_with("-label")));
        for path in &paths {
            self.storage.remove(path)?;
        }
        self.storage.flush_folders()
    }
}
