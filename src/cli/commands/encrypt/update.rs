//! `xtink encrypt --update`: finding out what has changed, before anything is written.

use std::fs::{self, File, Metadata};
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::seal::Sealer;
use crate::cli::input::{Encrypted, Location};
use crate::cli::keys::Locker;
use crate::cli::plan::{InputKind, Job, Listing, OldSettings, OutputState, Plan, Task};
use crate::cli::report::{Name, Problem, Status};
use crate::entries::{Walk, WalkedFile};
use crate::mirror::{self, Comparison, OldOutput, RecipientCheck, Record, Spellings};
use crate::output::{Fault, holds_secret_key};
use crate::records::Decryptor;
use crate::tree::input_of;

/// How many of a mirror's other files are tried, when none belongs to any of the inputs.
const MAX_SAMPLES: usize = 8;

/// Compares every input with its output, and makes sure that this run's keys are those outputs'.
/// Returns what there is to do.
pub(super) fn survey(
    listing: &Listing,
    sealer: &Sealer,
    record: &Record,
) -> Result<Vec<Task>, Problem> {
    let mut survey = Survey {
        listing,
        locker: &sealer.locker,
        plan: sealer.plan,
        record,
        spellings: Spellings::default(),
        has_checked_keys: false,
        has_unknown_recipients: false,
    };
    let console = &sealer.plan.console;
    let tasks = survey.run().inspect_err(|problem| {
        if problem.exit_status() == Status::WrongKey {
            console.notice("nothing was written, since --update must keep the old files' keys");
        }
    })?;
    if survey.has_unknown_recipients && !sealer.locker.can_check() {
        console.notice(
            "with no record of the old files' public keys, xtink can't check that these match",
        );
    }
    Ok(tasks)
}

struct Survey<'a> {
    listing: &'a Listing<'a>,
    locker: &'a Locker,
    plan: &'a Plan,
    record: &'a Record,
    spellings: Spellings,
    /// Whether any old output has been found to have this run's keys.
    has_checked_keys: bool,
    has_unknown_recipients: bool,
}

impl Survey<'_> {
    fn run(&mut self) -> Result<Vec<Task>, Problem> {
        let mut tasks = Vec::new();
        self.listing.visit(|mut task| {
            if let Task::File(job) = &mut task {
                self.examine(job)?;
            }
            tasks.push(task);
            Ok::<_, Problem>(())
        })?;
        if !self.has_checked_keys {
            self.check_other_files()?;
        }
        Ok(tasks)
    }

    /// Notes in a job what is where its output goes. Only wrong keys are an error here, and they
    /// stop the whole run. Anything else fails just that job.
    fn examine(&mut self, job: &mut Job) -> Result<(), Problem> {
        let Some(path) = job.output_path() else { return Ok(()) };
        let state = match mirror::if_present(fs::symlink_metadata(path)) {
            Ok(Some(metadata)) if metadata.is_file() => match self.open(path) {
                Ok(old) => match self.check_keys(path, &old) {
                    Ok(decryptor) => self.compare(job, path, &metadata, old, decryptor),
                    Err(problem) if old.header.is_intact() => return Err(problem),
                    Err(_) => self.unreadable(path, "the header is damaged"),
                },
                Err(_) if metadata.len() == 0 => self.unreadable(path, "it is empty"),
                Err(problem) => self.unreadable(path, &problem.to_string()),
            },
            Ok(_) => return Ok(()),
            Err(error) => Err(job.hint_if_too_long(Problem::io(&Name::new(path), "create", error))),
        };
        match state {
            Ok(state) => job.output_state = state,
            Err(problem) => job.set_destination(Err(problem)),
        }
        Ok(())
    }

    fn open(&self, path: &Path) -> Result<Encrypted, Problem> {
        let location = Location::Found(WalkedFile { path: path.into(), depth: 1 });
        Encrypted::open(&location, &self.plan.reading)
    }

    /// Makes sure that an old output has just this run's keys, and unlocks it if they are secret.
    fn check_keys(&mut self, path: &Path, old: &Encrypted) -> Result<Option<Decryptor>, Problem> {
        let decryptor = self.locker.check_same_keys(&old.header, &old.name)?;
        if !self.locker.recipients().is_empty() {
            self.check_recipients(path, old)?;
        }
        self.has_checked_keys = true;
        Ok(decryptor)
    }

    fn check_recipients(&mut self, path: &Path, old: &Encrypted) -> Result<(), Problem> {
        let (cause, hint) = match self.record.check_recipients(path, &old.header) {
            RecipientCheck::Same => return Ok(()),
            RecipientCheck::Different => (
                "was encrypted to other recipients than these",
                "name the same ones as last time; to change them, use `xtink rekey` first",
            ),
            RecipientCheck::Replaced if !self.plan.outputs.forces() => (
                "has been rekeyed since it was encrypted to these recipients",
                "name its new recipients; if they are the same, use --force once",
            ),
            RecipientCheck::LikelyDifferent if !self.plan.outputs.forces() => (
                "was last encrypted from here to other recipients than these",
                "name the same ones as last time; if it has these now, use --force once",
            ),
            _ => {
                self.has_unknown_recipients = true;
                return Ok(());
            }
        };
        Err(Problem::failed(&old.name, cause).status(Status::WrongKey).hint(hint))
    }

    fn compare(
        &mut self,
        job: &Job,
        path: &Path,
        metadata: &Metadata,
        old: Encrypted,
        decryptor: Option<Decryptor>,
    ) -> Result<OutputState, Problem> {
        let Encrypted { file, header, name, .. } = old;
        let layers = file.layers();
        let comparison = match &job.input_state {
            Some(input) => {
                let old = OldOutput { path, metadata, file, header: &header, decryptor };
                mirror::compare(self.record, input, || open_input(job), old)
                    .map_err(|error| Problem::of(&job.input.name(), error))?
            }
            None => Comparison::Stale,
        };
        if comparison == Comparison::Current {
            return Ok(OutputState::Current);
        }
        if !self.plan.outputs.forces() {
            self.check_may_replace(path, &name, comparison)?;
        }
        if let Some(input) = &job.input_state {
            self.record.expect_output(path, input);
        }
        Ok(OutputState::Stale(OldSettings {
            layers,
            segment_size: header.segment_size(),
            framing: header.framing(),
            cost: header.kdf_cost(),
            is_newer: comparison == Comparison::StaleButNewer,
        }))
    }

    /// Refuses to replace an output that may be the only copy of what it holds.
    fn check_may_replace(
        &mut self,
        path: &Path,
        name: &Name,
        comparison: Comparison,
    ) -> Result<(), Problem> {
        let is_exact = self.spellings.is_exact(path, self.listing.output_folder());
        if !is_exact.map_err(|error| Problem::io(name, "list its folder", error))? {
            return Err(Problem::io(name, "create", Fault::Alias.into()));
        }
        if self.plan.removes_inputs {
            let cause = "already exists, and after --rm may be the only copy";
            let hint = "give the input another name, or use --force to replace it";
            return Err(Problem::failed(name, cause).hint(hint));
        }
        if comparison == Comparison::Edited {
            let cause = "has been changed in the mirror, and may be the only copy of an edit";
            let hint = "to keep it, decrypt it over its input; to replace it, use --force";
            return Err(Problem::failed(name, cause).hint(hint));
        }
        Ok(())
    }

    /// What to do about a file that has an output's name, and can't be read as one.
    fn unreadable(&self, path: &Path, cause: &str) -> Result<OutputState, Problem> {
        if holds_secret_key(path) {
            // Creating the output refuses it, and says why.
            return Ok(OutputState::Unknown);
        }
        if self.plan.outputs.forces() {
            return Ok(OutputState::Stale(OldSettings::default()));
        }
        let name = Name::new(path);
        let cause = cause.strip_prefix(&format!("{name}: ")).unwrap_or(cause);
        let cause = format!("already exists, but can't be compared: {cause}");
        Err(Problem::failed(&name, cause).hint("use --force to replace it"))
    }

    /// If the folders that the outputs go to hold other encrypted files, one of the first few must
    /// have this run's keys.
    fn check_other_files(&mut self) -> Result<(), Problem> {
        let listing = self.listing;
        let folders: Vec<_> = match listing.output_folder() {
            Some(folder) => vec![folder],
            None => listing.folders().collect(),
        };
        let walks = folders.into_iter().map(|top| Walk::new(top).recursive(listing.is_recursive()));
        let mut failures = Vec::new();
        for entry in walks.flatten().flatten() {
            if !entry.file_type().is_file() || input_of(entry.file_name()).is_none() {
                continue;
            }
            let Ok(old) = self.open(entry.path()) else { continue };
            match self.check_keys(entry.path(), &old) {
                Ok(_) => return Ok(()),
                Err(problem) => failures.push(problem),
            }
            if failures.len() == MAX_SAMPLES {
                break;
            }
        }
        failures.into_iter().next().map_or(Ok(()), Err)
    }
}

/// The plaintext that a job would encrypt.
fn open_input(job: &Job) -> io::Result<Box<dyn Read>> {
    let path = job.input.path().expect("--update takes only paths");
    Ok(match &job.input {
        _ if job.kind == InputKind::Symlink => Box::new(Cursor::new(mirror::link_target(path)?)),
        Location::Found(found) => Box::new(found.open()?),
        _ => Box::new(File::open(path)?),
    })
}
