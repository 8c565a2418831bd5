//! Adding and removing the ways in to an open vault, and their labels.

use std::io::Read;
use std::path::{Path, PathBuf};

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
        let (id, mut bytes) = (self.new_id()?, Vec::new());
        let [first, second] = layout::key_files(keys, id);
        let options = CreateOptions::new(&way.locks).context(&way.context);
        let sealed =
            options.layers(self.with_parity()).encrypt(self.key.encode().as_bytes(), &mut bytes);
        sealed.map_err(|error| Error::new(self.folder(), error))?;

        let label = format!("{id}\t{}\n", way.label);
        self.write_file(&layout::label_file(keys, id), self.with_parity(), label.as_bytes())?;
        for path in [first, second] {
            self.storage.write(&path, &bytes)?;
        }
        Ok(id)
    }

    pub fn label(&self, id: Id) -> Result<String> {
        let (path, mut text) = (layout::label_file(&self.storage.keys_folder(), id), Vec::new());
        let read = self.open_file(&path, OnDamage::Fail)?.take(MAX_LABEL).read_to_end(&mut text);
        read.map_err(|error| Error::read(&path, error))?;
        let text = String::from_utf8_lossy(&text);
        let label = text.strip_prefix(&format!("{id}\t")).map(|label| label.trim_end().into());
        label.ok_or_else(|| Error::damaged(path, "is the label of another way in"))
    }

    /// Removes ways in, unless none would be left that is known to be this vault's own.
    pub fn remove_ways_in(&self, ids: &[Id]) -> Result<()> {
        let (going, staying): (Vec<_>, Vec<_>) =
            ways_in(self.folder())?.into_iter().partition(|way| ids.contains(&way.id));
        if let Some(&id) = ids.iter().find(|&&id| going.iter().all(|way| way.id != id)) {
            return Err(Error::new(self.folder(), Cause::NoSuchWayIn(id)));
        } else if !staying.iter().any(|way| way.header().is_some() && self.label(way.id).is_ok()) {
            return Err(Error::new(self.folder(), Cause::LastWayIn));
        }
        // A cloud client's conflict copies start with the ID too, and would still open.
        let is_going = |path: &PathBuf| {
            let id = layout::stem(path).and_then(|stem| stem.get(..16)?.parse().ok());
            id.is_some_and(|id| ids.contains(&id))
        };
        let mut paths: Vec<_> =
            self.storage.list(&self.storage.keys_folder())?.into_iter().filter(is_going).collect();
        paths.sort_by_key(|path| layout::stem(path).is_some_and(|stem| stem.ends_with("-label")));
        paths.iter().try_for_each(|path| self.storage.remove(path))?;
        self.storage.flush_folders()
    }
}
