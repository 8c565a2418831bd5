//! The folders of a mirror.

use crate::Outputs;
use crate::cli::os;
use crate::cli::plan::Folder;
use crate::cli::report::{Name, Problem};

/// The folders whose times are still to be set.
#[derive(Default)]
pub(super) struct Folders(Vec<Folder>);

impl Folders {
    pub(super) fn create(&mut self, folder: Folder, outputs: &Outputs) -> Result<(), Problem> {
        let made = outputs.create_folder(&folder.path, folder.mode);
        made.map_err(|error| Problem::io(&Name::new(&folder.path), "create", error))?;
        self.0.push(folder);
        Ok(())
    }

    /// Sets their times, which every new file in them has changed, and flushes what is left.
    pub(super) fn finish(self, outputs: &Outputs) -> Result<(), Problem> {
        for Folder { path, modified, .. } in &self.0 {
            let now = path.metadata().and_then(|metadata| metadata.modified()).ok();
            // Some file systems refuse, and the data is worth more than the date.
            if let Some(time) = modified.filter(|&time| Some(time) != now)
                && os::open_folder(path).and_then(|folder| folder.set_modified(time)).is_ok()
            {
                outputs.note_changed(path);
            }
        }
        let name = Name::new(self.0.first().map_or(".".as_ref(), |top| top.path.as_os_str()));
        outputs.flush_folders().map_err(|error| Problem::io(&name, "flush to disk", error))
    }
}
