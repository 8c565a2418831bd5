//! Removing an input, unless it has changed in any way since it was read.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Mutex;

use super::identity::Stamp;
use super::os::{self, ChangeTime, FileId};
use crate::sync::lock;

/// Removing one name of a file moves its change time, which its other names must not take for an
/// edit. This leads from each time that a run has caused to the one that the file had before.
#[derive(Debug, Default)]
pub(super) struct Removals(Mutex<HashMap<(Option<FileId>, ChangeTime), ChangeTime>>);

impl Removals {
    /// Returns whether `path` was still as `opened` has it, and so was removed.
    pub(super) fn remove_unchanged(
        &self,
        path: &Path,
        opened: &Stamp,
        unlink: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<bool> {
        let mut caused = lock(&self.0);
        let original = |time| *caused.get(&(opened.id(), time)).unwrap_or(&time);
        let changed = original(opened.changed);
        let is_unchanged = |now: &fs::Metadata| original(os::change_time(now)) == changed;
        let Some(now) = fs::metadata(path).ok().filter(is_unchanged) else { return Ok(false) };
        if !opened.is_current(path) {
            return Ok(false);
        }
        let linked = os::has_other_links(&now).then(|| File::open(path).ok()).flatten();
        unlink()?;
        if let Some(after) = linked.and_then(|file| file.metadata().ok()) {
            caused.insert((opened.id(), os::change_time(&after)), changed);
        }
        Ok(true)
    }
}
