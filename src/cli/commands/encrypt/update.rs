//! `xtink encrypt --update`: finding out what has changed, before anything is written.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::Duration;

use super::probe::Probes;
use super::seal::Sealer;
use super::spellings::Spellings;
use crate::cli::input::{Encrypted, Location};
use crate::cli::keys::{Locker, kdf_cost};
use crate::cli::os;
use crate::cli::output::Destination;
use crate::cli::plan::{Job, Listing, Old, OutputState, Plan, Task};
use crate::cli::report::{Name, Problem, Status};
use crate::entries::{Walk, WalkedFile};
use crate::file::unverified_size;
use crate::output::{Fault, change_time, holds_secret_key};
use crate::{Decryptor, KeylessWalk, OnDamage, Plaintext, ReadAt};

/// How many of a mirror's other files are tried, when none belongs to any of the inputs.
const MAX_SAMPLES: usize = 8;

/// Compares every input with its output, and makes sure that this run's keys are those outputs'.
/// Returns what there is to do.
pub(super) fn survey(listing: &Listing, sealer: &Sealer) -> Result<Vec<Task>, Problem> {
    let Sealer { locker, plan, .. } = sealer;
    let (probes, spellings) = (Probes::new(plan.is_dry_run), Spellings::default());
    let mut survey = Comparison { listing, locker, plan, probes, spellings, has_old_files: false };
    let mut tasks = Vec::new();
    let visited = listing.visit(|mut task| {
        if let Task::File(job) = &mut task {
            survey.compare(job)?;
        }
        tasks.push(task);
        Ok(())
    });
    let checked = visited
        .and_then(|()| Ok(survey.has_old_files || check_other_files(listing, locker, plan)?));
    if checked.as_ref().is_err_and(|problem: &Problem| problem.exit_status() == Status::WrongKey) {
        plan.console.notice("nothing was written, since --update must keep the old files' keys");
    }
    if checked? && !locker.can_check() {
        let notice = "with public keys alone, xtink can't check that they match the old files";
        plan.console.notice(notice);
    }
    Ok(tasks)
}

/// Compares inputs with the outputs of an earlier run.
struct Comparison<'a> {
    listing: &'a Listing<'a>,
    locker: &'a Locker,
    plan: &'a Plan,
    probes: Probes,
    spellings: Spellings,
    has_old_files: bool,
}

impl Comparison<'_> {
    /// Notes in a job what is where its output goes. An error stops the whole run.
    fn compare(&mut self, job: &mut Job) -> Result<(), Problem> {
        let Some(path) = job.sound_destination().and_then(Destination::path) else { return Ok(()) };
        let Some(stored) = fs::symlink_metadata(path).ok().filter(Metadata::is_file) else {
            return Ok(());
        };
        let (path, name, force) = (path.to_owned(), Name::new(path), self.plan.outputs.forces());
        let refusal = match self.open(&path)? {
            Ok(file) => {
                self.has_old_files = true;
                job.output_state = self.state(file, &path, &stored, job);
                if force || job.old().is_none() {
                    return Ok(());
                } else if !self.spellings.is_exact(&path, self.listing.output_folder()) {
                    // That output is another name's, so nothing stands for this input yet.
                    job.output_state = OutputState::Unknown;
                    Problem::io(&name, "create", Fault::Alias.into())
                } else if self.plan.removes_inputs {
                    Problem::failed(&name, "already exists, and after --rm may be the only copy")
                        .hint("give the input another name, or use --force to replace it")
                } else {
                    return Ok(());
                }
            }
            Err(_) if holds_secret_key(&path) => return Ok(()),
            Err(problem) => {
                job.output_state = OutputState::Stale(Old::default());
                if force {
                    return Ok(());
                }
                let problem = problem.to_string();
                let cause = problem.strip_prefix(&format!("{name}: ")).unwrap_or(&problem);
                let cause = if stored.len() == 0 { "it is empty" } else { cause };
                Problem::failed(
                    &name,
                    format_args!("already exists, but can't be compared: {cause}"),
                )
                .hint("use --force to replace it")
            }
        };
        job.refuse_destination(refusal);
        Ok(())
    }

    /// Opens an old output. The outer error stops the run, and the inner fails only this file.
    fn open(&self, path: &Path) -> Result<Result<OldFile, Problem>, Problem> {
        let location = Location::Found(WalkedFile { path: path.into(), depth: 1 });
        let file = match Encrypted::open(&location, &self.plan.reading) {
            Ok(file) => file,
            Err(problem) => return Ok(Err(problem)),
        };
        match self.locker.check_same_keys(&file.header, &file.name) {
            Err(_) if !file.header.is_intact() => {
                Ok(Err(Problem::failed(&file.name, "the header is damaged")))
            }
            checked => checked.map(|decryptor| Ok(OldFile { file, decryptor })),
        }
    }

    fn state(&mut self, old: OldFile, path: &Path, stored: &Metadata, input: &Job) -> OutputState {
        let Encrypted { file, header, modified, .. } = &old.file;
        let lead = modified.zip(input.modified).and_then(|(a, b)| a.duration_since(b).ok());
        let (layers, segment_size) = (file.layers(), header.segment_size());
        let (framing, cost) = (header.framing(), kdf_cost(header));
        let has_size = old.has_size_of(input, stored);
        let has_time = (has_size || lead.is_some())
            && input.modified.is_some_and(|time| self.probes.has_time(path, stored, time));
        if has_size
            && has_time
            && (os::is_executable(stored) == input.is_executable
                || !self.probes.keeps_execute_bit(path, stored))
        {
            return OutputState::Current;
        }
        let is_newer = !has_time && lead.is_some_and(|lead| !(has_size && is_from_rekey(lead)));
        OutputState::Stale(Old { layers, segment_size, framing, cost, is_newer })
    }
}

/// An output that is there, and its key unless this run has only public keys.
struct OldFile {
    file: Encrypted,
    decryptor: Option<Decryptor>,
}

impl OldFile {
    /// Whether its plaintext is known to have the size of the input.
    fn has_size_of(self, input: &Job, stored: &Metadata) -> bool {
        let Encrypted { mut file, header, .. } = self.file;
        let size = match self.decryptor {
            _ if !header.framing().has_frames() => unverified_size(&mut file, &header),
            Some(decryptor) => Plaintext::new(file, decryptor, OnDamage::Fail).measure().ok(),
            // Nothing that can be read without the key may tell the size, or padding would hide
            // nothing. But no write to the input can have left its change time as it was.
            None => {
                let now = input.input.path().and_then(|path| fs::metadata(path).ok());
                let is_cut = file.size().is_ok()
                    && KeylessWalk::of_end(&header, &file)
                        .and_then(|walk| walk.check_end())
                        .is_err();
                return !is_cut && now.is_some_and(|now| change_time(&now) < change_time(stored));
            }
        };
        size.is_some_and(|size| Some(size) == input.size)
    }
}

/// Whether an output is ahead of its input by what a few rekeys add: just over 2 seconds each.
fn is_from_rekey(lead: Duration) -> bool {
    matches!(lead.as_secs(), 2 | 4 | 6 | 8 | 10) && lead.subsec_micros() <= 10
}

/// Whether the folders that the outputs go to hold other files. If so, one of the first few must
/// have this run's keys.
fn check_other_files(listing: &Listing, locker: &Locker, plan: &Plan) -> Result<bool, Problem> {
    let beside = plan.inputs.iter().filter(|input| input.is_folder()).filter_map(Location::path);
    let folders: Vec<_> = listing.output_folder().map_or_else(|| beside.collect(), |to| vec![to]);
    let found = folders
        .into_iter()
        .flat_map(|top| Walk::new(top).recursive(listing.is_recursive()))
        .flatten();
    let found = found.filter(|entry| entry.file_type().is_file());
    let named = found
        .map(|file| Location::Found(WalkedFile { path: file.into_path(), depth: 1 }))
        .filter(|at| at.plain_name().is_some());
    let mut failure = None;
    for file in named.filter_map(|at| Encrypted::open(&at, &plan.reading).ok()).take(MAX_SAMPLES) {
        match locker.check_same_keys(&file.header, &file.name) {
            Ok(_) => return Ok(true),
            Err(problem) => _ = failure.get_or_insert(problem),
        }
    }
    failure.map_or(Ok(false), Err)
}
