//! Files that belong together in one folder, and replace an earlier set as a whole.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::commit::{MANY, flush_folders};
use super::fault::Fault;
use super::new_file::folder_of;
use super::os;
use super::outputs::Outputs;
use super::stamp::Stamp;
use super::temporary::{Temporary, note_leftover};

/// A folder with more other files in it than this is never exchanged as a whole.
const MAX_OTHER_FILES: usize = 256;

/// A set of files that is written in a hidden folder, so that a failure leaves no part of it and
/// harms no earlier one.
pub struct NewSet<'a> {
    outputs: &'a Outputs,
    folder: PathBuf,
    is_member: fn(&OsStr) -> bool,
    staging: Temporary,
    /// The hidden folder, open from the start, if its file system can be flushed in one call.
    volume: Option<File>,
    /// Whether `folder` has to be made.
    is_new: bool,
    names: Vec<OsString>,
}

/// A hidden folder with the contents that the real one should get, to be exchanged with it.
struct SwapFolder {
    hidden: Temporary,
    /// The other files in the folder, as they were when they were linked.
    other_files: HashMap<OsString, Stamp>,
}

impl<'a> NewSet<'a> {
    /// Starts a set for `folder`. `is_member` tells the names of an earlier set from other files.
    pub fn new(
        outputs: &'a Outputs,
        folder: &Path,
        is_member: fn(&OsStr) -> bool,
    ) -> io::Result<Self> {
        outputs.check_outside_vaults(folder)?;
        let is_new = fs::symlink_metadata(folder).is_err();
        let folder = if is_new { Ok(folder.into()) } else { folder.canonicalize() };
        let folder = folder.map_err(Fault::create)?;
        let home = if is_new { folder_of(&folder) } else { &folder };
        let created = Temporary::new(home, "", |path| fs::create_dir(path));
        let ((), staging) = created.map_err(Fault::create)?;
        let volume = File::open(staging.path()).ok().filter(os::can_flush_volume);
        Ok(Self { outputs, folder, is_member, staging, volume, is_new, names: Vec::new() })
    }

    /// The names of the earlier set, in descending order. All must go, since one that stayed would
    /// be taken for a member of the new set.
    pub fn earlier(&self) -> io::Result<Vec<OsString>> {
        let mut names = Vec::new();
        if !self.is_new {
            for entry in fs::read_dir(&self.folder)? {
                names.extend(Some(entry?.file_name()).filter(|name| (self.is_member)(name)));
            }
        }
        names.sort_by(|a, b| b.cmp(a));
        Ok(names)
    }

    /// Starts a member. Hand it back to [`finish_member`](Self::finish_member).
    pub fn start_member(&mut self, name: &OsStr) -> io::Result<File> {
        self.names.push(name.into());
        let old = self.folder.join(name);
        let old = fs::symlink_metadata(&old).ok().filter(|old| old.is_file()).zip(Some(old));
        let mode = old.as_ref().map_or(super::USUAL, |(old, _)| super::USUAL & os::mode_of(old));
        let create = |staging: &Path, _: &mut bool| os::create_new(&staging.join(name), mode);
        let file = self.staging.without_cleanup(create).map_err(Fault::create)?;
        if let Some((metadata, path)) = old {
            os::inherit_access(&path, &metadata, &file).map_err(Fault::create)?;
        }
        Ok(file)
    }

    /// Closes a member, and flushes it unless there are so many that they will be flushed together.
    pub fn finish_member(&self, file: File) -> io::Result<()> {
        os::check_close(&file).map_err(Fault::Write)?;
        let is_deferred = self.names.len() > MANY && self.volume.is_some();
        if self.outputs.syncs() && !is_deferred {
            os::flush(&file).map_err(Fault::flush)?;
        }
        Ok(())
    }

    /// Puts the set in its folder. The last member is the one that says that a set is whole, and
    /// its name must sort after the others.
    pub fn commit(self) -> io::Result<()> {
        if let Some(volume) = self.volume.as_ref().filter(|_| self.names.len() > MANY)
            && self.outputs.syncs()
        {
            let each = |name| os::flush(&File::open(self.staging.path().join(name))?);
            let flushed = os::flush_volume(volume);
            flushed
                .unwrap_or_else(|| self.names.iter().try_for_each(each))
                .map_err(Fault::flush)?;
        }
        if self.is_new {
            return self.commit_as_new_folder();
        }
        let earlier = self.earlier().map_err(Fault::create)?;
        for name in &earlier {
            self.outputs.check(&self.folder.join(name))?;
        }
        let changed = match self.swap_folder(&earlier) {
            Some(swap_folder) if self.swap_in(&swap_folder, &earlier) => folder_of(&self.folder),
            _ => self.move_in(&earlier).map(|()| self.folder.as_path()).map_err(Fault::create)?,
        };
        self.flush(changed).map_err(|error| Fault::Flush { error, replaced: true }.into())
    }

    fn commit_as_new_folder(&self) -> io::Result<()> {
        self.flush(self.staging.path()).map_err(Fault::flush)?;
        self.staging.without_cleanup(|staging, _| {
            // This can replace only an empty folder.
            fs::rename(staging, &self.folder).map_err(Fault::create)?;
            let flushed = self.flush(folder_of(&self.folder)).map_err(Fault::flush);
            flushed.inspect_err(|_| _ = fs::rename(&self.folder, staging))
        })
    }

    /// Fills a hidden folder beside the real one with hard links to the new set, and to the few
    /// other files that the real one has. `None` if that fails, or it has too many or subfolders.
    fn swap_folder(&self, earlier: &[OsString]) -> Option<SwapFolder> {
        let mut other_files = HashMap::new();
        for entry in fs::read_dir(&self.folder).ok()? {
            let entry = entry.ok()?;
            if entry.path() == self.staging.path() || (self.is_member)(&entry.file_name()) {
                continue;
            }
            let is_file = entry.file_type().ok()?.is_file();
            if !is_file || earlier.is_empty() || other_files.len() == MAX_OTHER_FILES {
                return None;
            }
            other_files.insert(entry.file_name(), Stamp::of_path(&entry.path()).ok()?);
        }

        let ((), hidden) =
            Temporary::new(self.folder.parent()?, "", os::create_private_folder).ok()?;
        let members = self.names.iter().map(|name| (self.staging.path(), name));
        for (from, name) in members.chain(other_files.keys().map(|name| (&*self.folder, name))) {
            fs::hard_link(from.join(name), hidden.path().join(name)).ok()?;
        }
        os::copy_access(&File::open(&self.folder).ok()?, &File::open(hidden.path()).ok()?).ok()?;
        self.flush(hidden.path()).ok().map(|()| SwapFolder { hidden, other_files })
    }

    /// Exchanges the folder with the hidden one, which replaces the whole set in one step even if
    /// the process is killed. Returns whether the file system could.
    fn swap_in(&self, swap_folder: &SwapFolder, earlier: &[OsString]) -> bool {
        swap_folder.hidden.without_cleanup(|hidden, keep| {
            if os::exchange(hidden, &self.folder).is_err() {
                return false;
            }
            // The real folder may be some shell's working folder, so it is brought up to date while
            // it is hidden, and put back. If that fails, the other one keeps the name.
            let staging = hidden.join(self.staging.path().file_name().unwrap_or_default());
            let update = || {
                self.flush(folder_of(&self.folder))?;
                earlier.iter().try_for_each(|name| fs::remove_file(hidden.join(name)))?;
                move_all(&self.names, &staging, hidden).map_err(|(_, error)| error)?;
                self.flush(hidden)?;
                os::exchange(hidden, &self.folder)
            };
            _ = update().or_else(|_| fs::remove_dir_all(&staging));
            let clear = || self.clear(hidden, &swap_folder.other_files);
            if let Err(error) = clear().or_else(|_| clear()) {
                *keep = true;
                note_leftover(hidden, error);
            }
            true
        })
    }

    /// Removes the folder that has ended up hidden. Other programs may have saved files in it while
    /// it had the name, and those go to the one that has the name now.
    fn clear(&self, hidden: &Path, other_files: &HashMap<OsString, Stamp>) -> io::Result<()> {
        for entry in fs::read_dir(hidden)? {
            let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
            let visible = self.folder.join(&name);
            let is_as_listed = |path: &Path| {
                let stamps = other_files.get(&name).zip(Stamp::of_path(path).ok());
                stamps.is_some_and(|(listed, now)| listed.is_same_file(&now))
            };
            let has_newer = visible.exists() && !is_as_listed(&visible);
            if (self.is_member)(&name) || is_as_listed(&path) || has_newer {
                fs::remove_file(path)?;
            } else {
                fs::rename(path, visible)?;
            }
        }
        fs::remove_dir(hidden)
    }

    /// Moves the old set out and the new one in, a file at a time, and undoes that on a failure.
    /// The last member goes first and comes last, so a folder that has one has all the others.
    fn move_in(&self, earlier: &[OsString]) -> io::Result<()> {
        self.staging.without_cleanup(|staging, keep| {
            let aside = staging.join("replaced");
            fs::create_dir(&aside)?;
            let (moved_out, moved_in, error) = match move_all(earlier, &self.folder, &aside) {
                Err((moved, error)) => (moved, 0, error),
                Ok(()) => match move_all(&self.names, staging, &self.folder) {
                    Err((moved, error)) => (earlier.len(), moved, error),
                    Ok(()) => return Ok(()),
                },
            };
            let undone = move_all(&self.names[..moved_in], &self.folder, staging)
                .and_then(|()| move_all(earlier[..moved_out].iter().rev(), &aside, &self.folder));
            *keep = undone.is_err();
            Err(if *keep {
                Fault::ReplaceFailed { error, kept: staging.into() }.into()
            } else {
                error
            })
        })
    }

    fn flush(&self, folder: &Path) -> io::Result<()> {
        if self.outputs.syncs() { flush_folders([folder].into_iter()) } else { Ok(()) }
    }
}

/// On a failure, also returns how many had been moved.
fn move_all<'a>(
    names: impl IntoIterator<Item = &'a OsString>,
    from: &Path,
    to: &Path,
) -> Result<(), (usize, io::Error)> {
    let rename = |(i, name)| fs::rename(from.join(name), to.join(name)).map_err(|e| (i, e));
    names.into_iter().enumerate().try_for_each(rename)
}
