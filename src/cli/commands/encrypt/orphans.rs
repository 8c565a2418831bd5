//! Finding the outputs whose inputs are gone, which `--update` counts and `--delete` removes.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::DirEntry;

use super::seal::Sealer;
use super::spellings::folded;
use crate::cli::input::{Encrypted, Location};
use crate::cli::output::Destination;
use crate::cli::plan::{Listing, Orphan, Task};
use crate::cli::report::{Name, Problem};
use crate::entries::{Walk, WalkedFile};
use crate::output::Stamp;

/// The state of the input that something in a mirror was made from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum InputState {
    Gone,
    /// A file has become a folder, or the reverse, so a restore would need one name for both.
    ChangedKind,
    /// It is there, or is left out, or nothing is known of it.
    Kept,
}

/// Goes through the mirrors of a run whose own tasks are `tasks`. A folder comes after what is
/// in it.
pub(super) fn find(
    tasks: &[Task],
    listing: &Listing,
    sealer: &Sealer,
) -> Result<Vec<Task>, Problem> {
    let mut search = OrphanSearch {
        listing,
        sealer,
        expected: HashSet::new(),
        unread: HashSet::new(),
        unexpected: Vec::new(),
    };
    for task in tasks {
        match task {
            Task::File(job) => {
                search.expected.extend(job.sound_destination().and_then(Destination::path));
            }
            Task::Folder(folder) => _ = search.expected.insert(&folder.path),
            Task::Failed(input, _) => search.unread.extend(input.path()),
            Task::Skipped(_) | Task::Orphan(_) => {}
        }
    }
    // Two folders of one name share a mirror.
    let mut mirrors = BTreeMap::<_, Vec<_>>::new();
    for (top, mirror) in listing.trees() {
        if sealer.args.delete && !search.unread.contains(top) {
            check_deletion(top, mirror.as_deref(), tasks, sealer)?;
        }
        if let Some(mirror) = mirror.filter(|_| !search.unread.contains(top)) {
            mirrors.entry(mirror).or_default().push(top);
        }
    }
    let mut failures = Vec::new();
    for (mirror, tops) in mirrors.iter().filter(|(mirror, _)| mirror.is_dir()) {
        failures.extend(search.walk(mirror, tops));
    }
    failures.extend(search.into_tasks());
    Ok(failures)
}

fn check_deletion(
    top: &Path,
    mirror: Option<&Path>,
    tasks: &[Task],
    sealer: &Sealer,
) -> Result<(), Problem> {
    if mirror.is_none() {
        // Beside the inputs, a file with no plaintext is as likely the only copy.
        return Err(Problem::usage("--delete needs a mirror in another folder, named with -o"));
    }
    let is_inside = |input: &Location| input.path().is_some_and(|path| path.starts_with(top));
    let has_file = tasks.iter().any(|it| matches!(it, Task::File(job) if is_inside(&job.input)));
    if has_file || sealer.args.out.force {
        return Ok(());
    }
    let problem = Problem::failed(&Name::new(top), "has no files, so --delete would remove all");
    Err(problem.hint("check that its disk is mounted; to empty the mirror, use --force"))
}

/// Sorts what is in the mirrors into this run's outputs and everything else.
struct OrphanSearch<'a> {
    listing: &'a Listing<'a>,
    sealer: &'a Sealer<'a>,
    /// This run's outputs, until they are met in a mirror.
    expected: HashSet<&'a Path>,
    /// The inputs that couldn't be listed.
    unread: HashSet<&'a Path>,
    /// Everything else in the mirrors, each folder before what is in it.
    unexpected: Vec<(DirEntry, InputState)>,
}

impl OrphanSearch<'_> {
    /// Returns what couldn't be read, if that matters to `--delete`.
    fn walk(&mut self, mirror: &Path, tops: &[&Path]) -> Vec<Task> {
        let inputs = self.sealer.plan.inputs.iter().filter_map(Location::path);
        let inputs: HashSet<_> = inputs.filter_map(|input| input.canonicalize().ok()).collect();
        let real = mirror.canonicalize().unwrap_or_default();
        let mut walk = Walk::new(mirror);
        let mut failures = Vec::new();
        while let Some(found) = walk.next() {
            let found = match found {
                Ok(top) if top.depth() == 0 => continue,
                Ok(found) => found,
                Err(error) => {
                    // A folder that can't be listed isn't known to be empty.
                    let unread = self.unexpected.last_mut().filter(|it| it.0.path() == error.path);
                    unread.into_iter().for_each(|(_, state)| *state = InputState::Kept);
                    failures.extend(self.sealer.args.delete.then(|| Task::unread(error)));
                    continue;
                }
            };
            let inside = found.path().strip_prefix(mirror).expect("the walk began there");
            let is_folder = found.file_type().is_dir();
            let is_input = || inputs.contains(&real.join(inside));
            if self.expected.remove(found.path()) && self.is_expected(&found, inside, tops) {
                if is_folder && is_input() {
                    walk.skip_contents();
                }
                continue;
            }
            let states = tops.iter().map(|top| self.input_state(&found, top, inside));
            let state = states.max().filter(|_| !is_input()).unwrap_or(InputState::Kept);
            if is_folder && state == InputState::Kept {
                walk.skip_contents();
            }
            self.unexpected.push((found, state));
        }
        failures
    }

    /// Whether something with the name of an output is one. A folder whose input couldn't be
    /// listed is not, so that it is left alone.
    fn is_expected(&self, found: &DirEntry, inside: &Path, tops: &[&Path]) -> bool {
        !found.file_type().is_dir()
            || tops.iter().all(|top| !self.unread.contains(&*top.join(inside)))
    }

    fn input_state(&self, found: &DirEntry, top: &Path, inside: &Path) -> InputState {
        let (kind, path) = (found.file_type(), top.join(inside));
        let input = match Location::Path(path.clone()).plain_name() {
            // Its key files open with the user's key, as a mirror's files do.
            _ if kind.is_dir() && crate::vault::is_vault(found.path()) => return InputState::Kept,
            _ if kind.is_dir() && !Walk::is_temporary(found) => path,
            Some(name) if kind.is_file() => path.with_file_name(name),
            _ => return InputState::Kept,
        };
        if self.listing.excludes.matches(top, &input, kind.is_dir())
            || self.unread.contains(&*input)
        {
            return InputState::Kept;
        }
        match fs::symlink_metadata(&input).map_err(|error| error.kind()) {
            Err(ErrorKind::NotFound | ErrorKind::NotADirectory) => InputState::Gone,
            Ok(now) if now.is_dir() && kind.is_file() || now.is_file() && kind.is_dir() => {
                InputState::ChangedKind
            }
            _ => InputState::Kept,
        }
    }

    fn into_tasks(self) -> Vec<Task> {
        if self.unexpected.iter().all(|(_, state)| *state == InputState::Kept) {
            return Vec::new();
        }
        // An output that exists and wasn't met is stored under another spelling, which is no orphan.
        let respelled = self.expected.iter().filter(|path| path.exists());
        let respelled: HashSet<_> = respelled.map(|path| folded(path)).collect();
        let (mut tasks, mut in_use) = (Vec::new(), HashSet::<PathBuf>::new());
        for (met, state) in self.unexpected.iter().rev() {
            let found = WalkedFile { path: met.path().into(), depth: met.depth() };
            let mut is_removed = false;
            if *state != InputState::Kept && !respelled.contains(&folded(&found.path)) {
                let orphan = match met.file_type().is_dir() {
                    true => {
                        let is_removed = self.sealer.args.delete && !in_use.contains(&found.path);
                        Some(Orphan { found, file: None, is_removed })
                    }
                    false => self.orphan_file(found),
                };
                is_removed = orphan.as_ref().is_some_and(|orphan| orphan.is_removed);
                if *state == InputState::ChangedKind && !is_removed {
                    tasks.push(self.changed_kind(met));
                }
                tasks.extend(orphan.map(Task::Orphan));
            }
            if !is_removed {
                in_use.extend(met.path().parent().map(Into::into));
            }
        }
        tasks
    }

    fn orphan_file(&self, found: WalkedFile) -> Option<Orphan> {
        let Sealer { args, plan, locker, .. } = self.sealer;
        let (stamp, location) = (Stamp::of_path(&found.path).ok()?, Location::Found(found.clone()));
        if location.is_apple_double() {
            return None;
        }
        let opens = |file: Encrypted| locker.opens(&file.header, &file.name);
        let is_removed = args.delete && Encrypted::open(&location, &plan.reading).is_ok_and(opens);
        if args.delete && !is_removed {
            let remark = "has no input, but stays, as does any file that this key doesn't open";
            plan.console.notice_once(&location.name(), remark);
        }
        Some(Orphan { found, file: Some(stamp), is_removed })
    }

    fn changed_kind(&self, met: &DirEntry) -> Task {
        let now = if met.file_type().is_dir() { "file" } else { "folder" };
        let cause = format!("its input is now a {now}, and a restore can't give both that name");
        let hint = match self.sealer.args {
            args if args.delete || args.out.rm => "move it to another name",
            _ => "--delete removes it",
        };
        let problem = Problem::failed(&Name::new(met.path()), cause).hint(hint);
        Task::Failed(Location::Path(met.path().into()), problem)
    }
}
