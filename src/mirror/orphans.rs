//! Finding the orphans of a mirror: the outputs whose inputs are gone.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::DirEntry;

use super::record::Record;
use super::{if_present, real_path};
use crate::Excludes;
use crate::entries::{Kind, Unreadable, Walk, WalkedFile};
use crate::name::folded;
use crate::output::{Stamp, is_mount_point, is_vault};
use crate::tree::{SUFFIX, input_of, is_apple_double};

/// A file or a folder in a mirror, whose input is gone.
pub struct Orphan {
    pub found: WalkedFile,
    /// A file as it was when it was checked. `None` for a folder.
    pub file: Option<Stamp>,
    /// Whether it is to go, once the new outputs are safe.
    pub is_removed: bool,
    /// The kind of thing that has taken its input's name. A restore can't give both that name.
    pub replaced_by: Option<Kind>,
    /// Whether a new output needs its name, as when the file `a` has become the folder `a.xtk`.
    pub is_in_the_way: bool,
}

impl Orphan {
    /// Renames it within its folder. It is still an orphan there, and can wait to be removed.
    pub fn move_aside(&self) -> io::Result<()> {
        let path = &self.found.path;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // This many characters leave room for the rest of the name on any disk.
        let stem: String = stem.chars().take(48).collect();
        let ending = path.extension().map_or(SUFFIX[1..].into(), |it| it.to_string_lossy());
        let aside = format!("{stem}.old-{:016x}.{ending}", getrandom::u64()?);
        fs::rename(path, path.with_file_name(aside))
    }
}

/// Sorts what is in the mirrors of one run into that run's outputs and everything else.
pub struct OrphanSearch<'a> {
    excludes: &'a Excludes,
    /// The real paths of the inputs that were named. One may lie inside a mirror.
    named_inputs: HashSet<PathBuf>,
    /// This run's outputs, until they are met in a mirror.
    expected_files: HashSet<&'a Path>,
    expected_folders: HashSet<&'a Path>,
    /// The inputs that couldn't be listed.
    unread: HashSet<&'a Path>,
    /// Everything else in the mirrors, each folder before what is in it.
    unexpected: Vec<(DirEntry, Input)>,
    failures: Vec<Unreadable>,
}

/// What has become of the input that something in a mirror was made from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    Gone,
    ReplacedBy(Kind),
    /// It is there, or is left out, or nothing is known of it.
    Kept,
}

impl<'a> OrphanSearch<'a> {
    pub fn new(excludes: &'a Excludes) -> Self {
        Self {
            excludes,
            named_inputs: HashSet::new(),
            expected_files: HashSet::new(),
            expected_folders: HashSet::new(),
            unread: HashSet::new(),
            unexpected: Vec::new(),
            failures: Vec::new(),
        }
    }

    pub fn add_named_input(&mut self, input: &Path) {
        match real_path(input) {
            Ok(real) => self.named_inputs.extend(real),
            Err(cause) => self.fail(input, cause),
        }
    }

    pub fn expect_file(&mut self, output: &'a Path) {
        self.expected_files.insert(output);
    }

    pub fn expect_folder(&mut self, output: &'a Path) {
        self.expected_folders.insert(output);
    }

    /// Notes an input that couldn't be listed. All that stands for it is left alone.
    pub fn add_unread(&mut self, input: &'a Path) {
        self.unread.insert(input);
    }

    /// Goes through the mirror of `sources`. Those are several if they have the same name.
    pub fn walk(&mut self, mirror: &Path, sources: &[&Path]) {
        if sources.iter().any(|source| self.unread.contains(source)) {
            return;
        }
        let real_mirror = match real_path(mirror) {
            Ok(real) => real.unwrap_or_default(),
            Err(cause) => return self.fail(mirror, cause),
        };
        let mut walk = Walk::new(mirror);
        while let Some(found) = walk.next() {
            let found = match found {
                Ok(top) if top.depth() == 0 => continue,
                Ok(found) => found,
                Err(error) => {
                    self.note_unlisted(error);
                    continue;
                }
            };
            let inside = found.path().strip_prefix(mirror).expect("the walk began there");
            let is_folder = found.file_type().is_dir();
            if !is_folder && self.expected_files.remove(found.path()) {
                continue;
            }
            let is_expected = is_folder && self.expected_folders.remove(found.path());
            let is_unread = sources.iter().any(|it| self.unread.contains(&*it.join(inside)));
            let input = if is_unread || self.named_inputs.contains(&real_mirror.join(inside)) {
                Input::Kept
            } else if is_expected {
                continue;
            } else {
                self.look_in_all(sources, &found, inside)
            };
            if is_folder && input == Input::Kept {
                walk.skip_contents();
            }
            self.unexpected.push((found, input));
        }
    }

    /// Returns the orphans, each folder after what is in it, and what couldn't be looked at.
    ///
    /// With `may_remove`, the files that it accepts are marked to be removed, and so are the
    /// folders that this empties.
    pub fn finish(
        mut self,
        mut may_remove: Option<impl FnMut(&WalkedFile) -> bool>,
    ) -> (Vec<Orphan>, Vec<Unreadable>) {
        if self.unexpected.iter().all(|(_, input)| *input == Input::Kept) {
            return (Vec::new(), self.failures);
        }
        let respelled = self.respelled_outputs();
        let mut orphans = Vec::new();
        let mut folders_in_use = HashSet::new();
        for (entry, input) in std::mem::take(&mut self.unexpected).into_iter().rev() {
            let mut orphan = None;
            if input != Input::Kept && !respelled.contains(&folded(entry.path())) {
                orphan = self.orphan(&entry, input);
            }
            if let (Some(orphan), Some(may_remove)) = (&mut orphan, &mut may_remove) {
                orphan.is_removed = match orphan.file {
                    Some(_) => may_remove(&orphan.found),
                    None => !folders_in_use.contains(entry.path()),
                };
            }
            if !orphan.as_ref().is_some_and(|orphan| orphan.is_removed) {
                folders_in_use.extend(entry.path().parent().map(Path::to_owned));
            }
            orphans.extend(orphan);
        }
        (orphans, self.failures)
    }

    fn note_unlisted(&mut self, error: Unreadable) {
        // A folder that can't be listed isn't known to be empty.
        if let Some((folder, input)) = self.unexpected.last_mut()
            && folder.path() == error.path
        {
            *input = Input::Kept;
        }
        if let Err(cause) = if_present::<()>(Err(error.cause)) {
            self.fail(&error.path, cause);
        }
    }

    /// An input is gone only if it is gone from every source.
    fn look_in_all(&mut self, sources: &[&Path], found: &DirEntry, inside: &Path) -> Input {
        let mut input = Input::Gone;
        for source in sources {
            match self.look_in(source, found, inside) {
                Input::Kept => return Input::Kept,
                Input::Gone => {}
                replaced => input = replaced,
            }
        }
        input
    }

    fn look_in(&mut self, source: &Path, found: &DirEntry, inside: &Path) -> Input {
        let mut path = source.join(inside);
        let kind = if found.file_type().is_dir() {
            // A vault's key files open with the user's key, as a mirror's files do.
            if Walk::is_temporary(found) || is_vault(found.path()) {
                return Input::Kept;
            }
            Kind::Folder
        } else if found.file_type().is_file()
            && let Some((name, kind)) = input_of(found.file_name())
        {
            path.set_file_name(name);
            kind
        } else {
            return Input::Kept;
        };
        if self.excludes.matches(source, &path, kind == Kind::Folder)
            || self.unread.contains(&*path)
        {
            return Input::Kept;
        }
        match if_present(fs::symlink_metadata(&path)) {
            Ok(None) => Input::Gone,
            Ok(Some(metadata)) => match Kind::of(metadata.file_type()) {
                Kind::Special => Input::Kept,
                now if now == kind => Input::Kept,
                now => Input::ReplacedBy(now),
            },
            Err(cause) => {
                self.fail(&path, cause);
                Input::Kept
            }
        }
    }

    /// The outputs that exist though the walk didn't meet them. The disk stores each under another
    /// spelling, which is therefore no orphan.
    fn respelled_outputs(&mut self) -> HashSet<Vec<String>> {
        let mut respelled = HashSet::new();
        let files = self.expected_files.iter().map(|path| (path, false));
        let folders = self.expected_folders.iter().map(|path| (path, true));
        for (&path, is_folder) in files.chain(folders) {
            match if_present(path.metadata()) {
                Ok(Some(metadata)) if metadata.is_dir() == is_folder => {
                    respelled.insert(folded(path));
                }
                Ok(_) => {}
                // A name that is too long for the disk can't be there.
                Err(error) if error.kind() == io::ErrorKind::InvalidFilename => {}
                Err(cause) => self.failures.push(Unreadable { path: path.into(), cause }),
            }
        }
        respelled
    }

    fn orphan(&mut self, entry: &DirEntry, input: Input) -> Option<Orphan> {
        let path = entry.path();
        let mut orphan = Orphan {
            found: WalkedFile { path: path.into(), depth: entry.depth() },
            file: None,
            is_removed: false,
            replaced_by: None,
            is_in_the_way: self.expected_files.contains(path)
                || self.expected_folders.contains(path),
        };
        if let Input::ReplacedBy(kind) = input {
            orphan.replaced_by = Some(kind);
        }
        if entry.file_type().is_dir() {
            return Some(orphan);
        }
        if is_apple_double(path) {
            return None;
        }
        match if_present(Stamp::of_path(path)) {
            Ok(stamp) => Some(Orphan { file: Some(stamp?), ..orphan }),
            Err(cause) => {
                self.fail(path, cause);
                None
            }
        }
    }

    fn fail(&mut self, path: &Path, cause: io::Error) {
        self.failures.push(Unreadable { path: path.into(), cause });
    }
}

/// The folders that would lose outputs, and that had a disk mounted on them but have none now.
/// Each is given as its path in the source, and as its path in the mirror.
pub fn unmounted_disks(
    orphans: &[Orphan],
    source: &Path,
    mirror: &Path,
    record: &Record,
) -> Vec<(PathBuf, PathBuf)> {
    let mut folders = BTreeSet::new();
    for orphan in orphans.iter().filter(|orphan| orphan.is_removed && orphan.file.is_some()) {
        let WalkedFile { path, depth } = &orphan.found;
        folders.extend(path.ancestors().skip(1).take(*depth));
    }
    let mut disks = Vec::new();
    for folder in folders {
        let inside = folder.strip_prefix(mirror).expect("the orphans are this mirror's");
        let input: PathBuf = source.components().chain(inside.components()).collect();
        if record.was_mount_point(folder) && !is_mount_point(&input) {
            disks.push((input, folder.into()));
        }
    }
    disks
}
