//! `xtink encrypt --update`: finding out what has changed, before anything is written.

use std::collections::HashMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{io, vec};

use walkdir::WalkDir;
use xtink::{KeylessWalk, ReadAt};

use crate::input::{Encrypted, Location};
use crate::keys::Locker;
use crate::plan::{Entry, Job, Listing, Plan, Skip};
use crate::report::{Problem, Status};

/// How many of a vault's other files are tried, when none belongs to any of the inputs.
const MAX_SAMPLES: usize = 8;

/// How an input compares with its output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// There is no output, or none that is xtink's to replace.
    New,
    Stale,
    Current,
}

/// The state of each output that exists.
pub(super) struct States(HashMap<PathBuf, State>);

impl States {
    pub(super) fn state_of(&self, job: &Job) -> State {
        let path = job.destination().ok().and_then(|destination| destination.path());
        path.and_then(|path| self.0.get(path)).copied().unwrap_or(State::New)
    }
}

/// Compares every input with its output, and makes sure that this run's secrets open those outputs.
/// Returns what there is to do.
pub(super) fn survey(
    listing: &Listing,
    locker: &Locker,
    plan: &Plan,
) -> Result<(vec::IntoIter<Entry>, States), Problem> {
    let (mut entries, mut states, mut found_any) = (Vec::new(), HashMap::new(), false);
    for entry in listing.entries() {
        let (Entry::File(job), Some((output, file))) = (&entry, existing_output(&entry, plan))
        else {
            entries.push(entry);
            continue;
        };
        found_any = true;
        locker.check_opens(&file.header, &file.name).map_err(would_split)?;
        match job.metadata.as_ref().is_some_and(|input| is_current(file, input)) {
            true if plan.json.is_none() && listing.is_recursive() => {
                entries.push(Entry::Skipped(Skip::Unchanged));
            }
            is_current => {
                states.insert(output, if is_current { State::Current } else { State::Stale });
                entries.push(entry);
            }
        }
    }
    if !found_any && let Some(vault) = listing.output_folder() {
        found_any = check_samples(vault, locker, plan)?;
    }
    if found_any && !locker.can_check() {
        plan.console
            .notice("with public keys alone, xtink can't check that they match the old files");
    }
    Ok((entries.into_iter(), States(states)))
}

/// An entry's output, if that is there already and is an xtink file.
fn existing_output(entry: &Entry, plan: &Plan) -> Option<(PathBuf, Encrypted)> {
    let Entry::File(job) = entry else { return None };
    let path = job.destination().ok()?.path()?;
    let file = Encrypted::open(&Location::Found(path.into()), &plan.reading).ok()?;
    Some((path.into(), file))
}

/// Checks that the secrets open one of a vault's first few files, and returns whether it has any.
fn check_samples(vault: &Path, locker: &Locker, plan: &Plan) -> Result<bool, Problem> {
    let found =
        WalkDir::new(vault).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let named = found.map(|entry| Location::Found(entry.into_path()));
    let files = named
        .filter_map(|at| at.plain_name().and_then(|_| Encrypted::open(&at, &plan.reading).ok()));
    let mut failure = None;
    for file in files.take(MAX_SAMPLES) {
        match locker.check_opens(&file.header, &file.name) {
            Ok(()) => return Ok(true),
            Err(problem) => _ = failure.get_or_insert(problem),
        }
    }
    failure.map_or(Ok(false), |problem| Err(would_split(problem)))
}

fn would_split(problem: Problem) -> Problem {
    if problem.exit_status() != Status::WrongKey {
        return problem;
    }
    problem.hint("nothing was written, since --update keeps all the files under the same keys")
}

fn is_current(file: Encrypted, input: &Metadata) -> bool {
    let times = file.modified.zip(input.modified().ok());
    times.is_some_and(|(stored, wanted)| is_same_time(stored, wanted))
        && plaintext_size(file) == Some(input.len())
}

fn plaintext_size(mut file: Encrypted) -> Option<u64> {
    if let Ok(size) = file.file.size() {
        return file.header.segment_size().plaintext_size(size.checked_sub(file.header.size())?);
    }
    // Armor has to be read through.
    let mut walk = KeylessWalk::new(&file.header);
    io::copy(&mut walk.watch(&mut file.file), &mut io::sink()).ok()?;
    walk.plaintext_size()
}

/// Whether `stored` is what a file system makes of `wanted`. FAT keeps times to 2 seconds, many
/// servers to 1, exFAT to 10 ms and SMB to 100 ns, and a time's own zeros show which may apply.
fn is_same_time(stored: SystemTime, wanted: SystemTime) -> bool {
    let distance = |a: SystemTime, b| a.duration_since(b).unwrap_or_else(|error| error.duration());
    let since_epoch = distance(stored, SystemTime::UNIX_EPOCH).as_nanos();
    let steps = [2_000_000_000, 1_000_000_000, 10_000_000, 1_000_000, 1000, 100, 1];
    let step = steps.into_iter().find(|&step| since_epoch.is_multiple_of(step.into())).unwrap_or(1);
    distance(stored, wanted) < Duration::from_nanos(step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_matches_what_a_coarser_disk_keeps_of_it() {
        let at = |seconds, nanos| SystemTime::UNIX_EPOCH + Duration::new(seconds, nanos);
        let wanted = at(1001, 123_456_789);
        for stored in
            [wanted, at(1001, 123_456_700), at(1001, 120_000_000), at(1001, 0), at(1002, 0)]
        {
            assert!(is_same_time(stored, wanted), "{stored:?}");
        }
        for stored in [at(1001, 123_456_788), at(1001, 110_000_000), at(1003, 0), at(998, 0)] {
            assert!(!is_same_time(stored, wanted), "{stored:?}");
        }
    }
}
