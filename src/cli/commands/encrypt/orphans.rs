//! What `--update` does about the outputs whose inputs are gone: `--delete` removes them,
//! `--keep-deleted` and `--rm` keep them, and with none of those the run fails.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::seal::Sealer;
use crate::cli::input::{Encrypted, Location};
use crate::cli::plan::{Listing, OutputState, Task};
use crate::cli::report::{Name, Problem, Status};
use crate::entries::{Kind, WalkedFile};
use crate::mirror::{self, Orphan, OrphanSearch, Record};

/// Each mirror of a run, with the folders that it is made from. Two of one name share a mirror.
type Mirrors<'a> = BTreeMap<PathBuf, Vec<&'a Path>>;

/// Adds the orphans to a run's tasks. Returns the problem to end the run with, if there are any and
/// no option says what is meant.
pub(super) fn add_to(
    tasks: &mut Vec<Task>,
    listing: &Listing,
    sealer: &Sealer,
    record: &Record,
) -> Result<Option<Problem>, Problem> {
    let args = sealer.args;
    let mirrors = mirrors(listing, args.delete)?;
    let (mut orphans, mut failures) = search(&mirrors, tasks, sealer);

    if args.delete {
        for (mirror, sources) in &mirrors {
            check_has_files(sources[0], tasks, args.out.force)?;
            check_disks(&orphans, sources[0], mirror, args.out.force, record)?;
        }
        if sealer.plan.is_dry_run {
            mark_cleared(tasks, &orphans);
        } else if move_aside(&orphans)? {
            (orphans, failures) = search(&mirrors, tasks, sealer);
        }
    }

    let mut problem = None;
    if !(args.delete || args.keep_deleted || args.out.rm) {
        problem = orphans.iter().rfind(|orphan| orphan.file.is_some()).map(left_behind);
    }
    tasks.extend(failures);
    for orphan in orphans {
        if orphan.is_removed {
            record.remove_output(&orphan.found.path);
        } else if let Some(kind) = orphan.replaced_by {
            tasks.push(name_is_taken(&orphan, kind, sealer));
        }
        tasks.push(Task::Orphan(orphan));
    }
    Ok(problem)
}

fn mirrors<'a>(listing: &Listing<'a>, deletes: bool) -> Result<Mirrors<'a>, Problem> {
    let mut mirrors = Mirrors::new();
    for top in listing.folders() {
        if let Some(mirror) = listing.source(top)?.mirror {
            mirrors.entry(mirror).or_default().push(top);
        } else if deletes {
            // Beside the inputs, a file with no plaintext is as likely the only copy.
            return Err(Problem::usage("--delete needs a mirror in another folder, named with -o"));
        }
    }
    Ok(mirrors)
}

/// Returns the orphans, and a task for each failure.
fn search(mirrors: &Mirrors, tasks: &[Task], sealer: &Sealer) -> (Vec<Orphan>, Vec<Task>) {
    if mirrors.is_empty() {
        return (Vec::new(), Vec::new());
    }
    let mut search = OrphanSearch::new(sealer.excludes);
    for input in sealer.plan.inputs.iter().filter_map(Location::path) {
        search.add_named_input(input);
    }
    for task in tasks {
        if let Task::File(job) = task
            && let Some(output) = job.output_path()
        {
            search.expect_file(output);
        } else if let Task::Folder(folder) = task {
            search.expect_folder(&folder.path);
        } else if let Task::Failed(input, _) = task
            && let Some(input) = input.path()
        {
            search.add_unread(input);
        }
    }
    for (mirror, sources) in mirrors {
        search.walk(mirror, sources);
    }

    let mut failures = Vec::new();
    let may_remove = |found: &WalkedFile| {
        let location = Location::Found(found.clone());
        is_ours(&location, sealer).unwrap_or_else(|problem| {
            failures.push(Task::Failed(location, problem));
            false
        })
    };
    let (orphans, unreadable) =
        search.finish(if sealer.args.delete { Some(may_remove) } else { None });
    failures.extend(unreadable.into_iter().map(Task::unreadable));
    (orphans, failures)
}

/// Whether an orphan is an xtink file that this run's key opens.
fn is_ours(orphan: &Location, sealer: &Sealer) -> Result<bool, Problem> {
    let opens = match Encrypted::open(orphan, &sealer.plan.reading) {
        Ok(file) => sealer.locker.opens(&file.header, &file.name),
        Err(problem) if problem.exit_status() == Status::BadFile => false,
        Err(problem) => return Err(problem),
    };
    if !opens {
        let remark = "has no input, but stays, as does any file that this key doesn't open";
        sealer.plan.console.notice_once(&orphan.name(), remark);
    }
    Ok(opens)
}

/// Refuses a source with no files, which is most likely a disk that isn't mounted. After a
/// failure that isn't known, and nothing is removed anyway.
fn check_has_files(source: &Path, tasks: &[Task], force: bool) -> Result<(), Problem> {
    if force || tasks.iter().any(|task| matches!(task, Task::File(_) | Task::Failed(..))) {
        return Ok(());
    }
    let problem = Problem::failed(&Name::new(source), "has no files, so --delete would remove all");
    Err(problem.hint("check that its disk is mounted; to empty the mirror, use --force"))
}

/// Refuses to remove the outputs of a disk that was mounted in the source, and isn't now.
fn check_disks(
    orphans: &[Orphan],
    source: &Path,
    mirror: &Path,
    force: bool,
    record: &Record,
) -> Result<(), Problem> {
    for (input, output) in mirror::unmounted_disks(orphans, source, mirror, record) {
        if !force {
            let cause = "had a disk mounted on it and has none now, so --delete would remove its \
                         outputs";
            let hint = "mount it, or leave it out with --exclude; to remove them, use --force";
            return Err(Problem::failed(&Name::new(input), cause).hint(hint));
        }
        record.remove_mount_point(&output);
    }
    Ok(())
}

/// The orphans that have the name of a new output. Like the others, they must not be removed until
/// the new outputs are on disk.
fn obstacles(orphans: &[Orphan]) -> impl Iterator<Item = &Orphan> {
    orphans.iter().filter(|orphan| orphan.is_removed && orphan.is_in_the_way)
}

/// Returns whether anything was moved.
fn move_aside(orphans: &[Orphan]) -> Result<bool, Problem> {
    let mut has_moved = false;
    for orphan in obstacles(orphans) {
        let name = Name::new(&orphan.found.path);
        orphan.move_aside().map_err(|error| Problem::io(&name, "rename", error))?;
        has_moved = true;
    }
    Ok(has_moved)
}

/// What a dry run does in place of [`move_aside`].
fn mark_cleared(tasks: &mut [Task], orphans: &[Orphan]) {
    let moved: HashSet<&Path> = obstacles(orphans).map(|orphan| &*orphan.found.path).collect();
    for task in tasks {
        if let Task::File(job) = task
            && let Some(output) = job.output_path()
            && output.ancestors().any(|path| moved.contains(path))
        {
            job.output_state = OutputState::Cleared;
        }
    }
}

fn left_behind(orphan: &Orphan) -> Problem {
    let cause = "its input is gone, and a restore would bring it back";
    Problem::failed(&Name::new(&orphan.found.path), cause)
        .hint("the update is done; remove such outputs with --delete, or say --keep-deleted")
}

fn name_is_taken(orphan: &Orphan, kind: Kind, sealer: &Sealer) -> Task {
    let kind = match kind {
        Kind::Folder => "folder",
        Kind::Symlink => "symbolic link",
        _ => "file",
    };
    let cause = format!("its input is now a {kind}, and a restore can't give both that name");
    let hint = if sealer.args.delete || sealer.args.out.rm {
        "move it to another name"
    } else {
        "--delete removes it"
    };
    let location = Location::Found(orphan.found.clone());
    let problem = Problem::failed(&location.name(), cause).hint(hint);
    Task::Failed(location, problem)
}
