//! `xtink encrypt --update`: finding out what has changed, before anything is written.

use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;
use xtink::output::{self, Fault};
use xtink::{Header, KeylessWalk, ReadAt};

use super::spellings::Spellings;
use crate::input::{Encrypted, Location};
use crate::keys::Locker;
use crate::output::Destination;
use crate::plan::{Entry, Job, Listing, OutputState, Plan};
use crate::report::{Problem, Status};

/// How many of a vault's other files are tried, when none belongs to any of the inputs.
const MAX_SAMPLES: usize = 8;

/// Compares every input with its output, and makes sure that this run's secrets open those outputs.
/// Returns what there is to do.
pub(super) fn survey(
    listing: &Listing,
    locker: &Locker,
    plan: &Plan,
) -> Result<Vec<Entry>, Problem> {
    let (mut entries, mut spellings) = (Vec::new(), Spellings::default());
    // Of the files that are there already, the one with the most keys.
    let mut witness = None::<Encrypted>;
    listing.visit(|mut entry| {
        if let Entry::File(job) = &mut entry
            && let Some(path) = job.sound_destination().and_then(Destination::path)
            && let Ok(mut output) = Encrypted::open(&Location::Found(path.into()), &plan.reading)
        {
            locker.check_opens(&output.header, &output.name).map_err(would_split)?;
            if is_current(&mut output, path, job) {
                job.output_state = OutputState::Current;
            } else if plan.outputs.forces() || spellings.is_exact(path, listing.output_folder()) {
                job.output_state = OutputState::Stale;
            } else {
                job.refuse_destination(Problem::io(&output.name, "create", Fault::Alias.into()));
            }
            let both = witness.take().into_iter().chain([output]);
            witness = both.max_by_key(|file| file.header.slots().count());
        }
        entries.push(entry);
        Ok::<_, Problem>(())
    })?;
    let witness = witness.map_or_else(|| sample(listing, locker, plan), |file| Ok(Some(file)))?;
    let is_to_do = |entry: &Entry| match entry {
        Entry::File(job) => job.output_state != OutputState::Current,
        _ => false,
    };
    match witness {
        Some(_) if !locker.can_check() => {
            let notice = "with public keys alone, xtink can't check that they match the old files";
            plan.console.notice(notice);
        }
        Some(old) if entries.iter().any(is_to_do) => mention_fewer_keys(&old, locker, plan)?,
        _ => {}
    }
    Ok(entries)
}

/// One of the first few files in the folders that the outputs go to, which the secrets must open.
fn sample(listing: &Listing, locker: &Locker, plan: &Plan) -> Result<Option<Encrypted>, Problem> {
    let beside = plan.inputs.iter().filter(|input| input.is_folder()).filter_map(Location::path);
    let folders: Vec<_> = listing.output_folder().map_or_else(|| beside.collect(), |to| vec![to]);
    let depth = if listing.is_recursive() { usize::MAX } else { 1 };
    let found =
        folders.into_iter().flat_map(|folder| WalkDir::new(folder).max_depth(depth)).flatten();
    let found = found.filter(|entry| entry.file_type().is_file());
    let named =
        found.map(|file| Location::Found(file.into_path())).filter(|at| at.plain_name().is_some());
    let mut failure = None;
    for file in named.filter_map(|at| Encrypted::open(&at, &plan.reading).ok()).take(MAX_SAMPLES) {
        match locker.check_opens(&file.header, &file.name) {
            Ok(()) => return Ok(Some(file)),
            Err(problem) => _ = failure.get_or_insert(problem),
        }
    }
    failure.map_or(Ok(None), |problem| Err(would_split(problem)))
}

/// A spare key that was left off the command line would no longer open what is written now.
fn mention_fewer_keys(old: &Encrypted, locker: &Locker, plan: &Plan) -> Result<(), Problem> {
    let before = old.header.slots().count();
    if before > 1 {
        let empty = xtink::encrypt(locker.locks(&old.name)?, b"");
        let header = empty.and_then(|file| Header::read(&file[..]));
        let now = header.map_err(|error| Problem::of(&old.name, error))?.slots().count();
        if now < before {
            let name = &old.name;
            plan.console.notice(format_args!("{name}: has {before} keys, and new files get {now}"));
        }
    }
    Ok(())
}

fn would_split(problem: Problem) -> Problem {
    if problem.exit_status() != Status::WrongKey {
        return problem;
    }
    problem.hint("nothing was written, since --update must not split the files between two keys")
}

fn is_current(file: &mut Encrypted, path: &Path, input: &Job) -> bool {
    let times = file.modified.zip(input.modified);
    let is_rounded = |stored, wanted| is_same_time(stored, wanted) && !output::is_local(path);
    times.is_some_and(|(stored, wanted)| stored == wanted || is_rounded(stored, wanted))
        && plaintext_size(file).is_some_and(|size| Some(size) == input.size)
}

fn plaintext_size(file: &mut Encrypted) -> Option<u64> {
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
