//! Encrypting one input into one output.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use crate::archive::{Fate, Omission, Packer};
use crate::cli::args::Encrypt;
use crate::cli::input::{Counted, Input, Live, Location, Pipe, Producer, ReadOptions};
use crate::cli::jobs::{Original, Outcome};
use crate::cli::keys::Locker;
use crate::cli::os;
use crate::cli::output::{self, Contents, Output};
use crate::cli::plan::{InputKind, Job, OutputState, Plan};
use crate::cli::report::{Name, Problem, Status};
use crate::mirror::{self, Record};
use crate::output::{Watch, holds_secret_key};
use crate::{CreateOptions, Error, Excludes, Header, Locks};

const THROWN_AWAY: &str = "\nxtink: stopped, so what was piped in is thrown away\n  \
                           hint: --live keeps a recording that is stopped by Ctrl-C\n";

/// What all the files of one run are encrypted with.
pub(super) struct Sealer<'a> {
    pub args: &'a Encrypt,
    pub plan: &'a Plan,
    pub locker: Locker,
    pub excludes: &'a Excludes,
    /// Present if the run writes a mirror.
    pub record: Option<&'a Record>,
}

impl Sealer<'_> {
    /// Encrypts one input of a listing.
    pub(super) fn file(&self, job: &Job, reading: &ReadOptions) -> Result<Outcome, Problem> {
        if let OutputState::Current = job.output_state {
            return Ok(Outcome::unchanged());
        }
        let name = job.input.name();
        if let Location::Url(_) = job.input {
            let problem = Problem::usage(format_args!("{name}: encrypt takes files, not URLs"));
            return Err(problem.hint("use `--from-command -- curl -f URL`"));
        }
        match (job.kind, job.input.path()) {
            (InputKind::Folder, Some(folder)) => {
                fs::read_dir(folder).map_err(|error| Problem::io(&name, "open", error))?;
                self.pack(&[folder], job, reading)
            }
            (InputKind::Symlink, Some(link)) => self.symlink(link, job),
            _ => self.file_or_stream(job, reading),
        }
    }

    /// Runs the command of `--from-command`, and encrypts what it prints.
    pub(super) fn command(&self, job: &Job, reading: &ReadOptions) -> Result<Outcome, Problem> {
        let (program, arguments) = self.args.files.split_first().expect("the option requires one");
        let output = self.create(job)?;
        // It is started only after the prompt, since it may ask for a password of its own.
        if self.plan.reports_failures_first() && which::which(program).is_err() {
            return Err(Problem::failed(&job.input.name(), "can't run: there is no such program"));
        }
        let locks = self.locks(job)?;
        output.start_progress(&reading.progress, &job.input.name(), None);
        let stdin_is_used_up = self.plan.stdin_holds_a_secret();
        let producer =
            Producer::spawn(program, arguments, &self.args.ok_status, stdin_is_used_up, reading)?;
        self.seal_stream(self.options(&locks, job), producer, job, output)
    }

    /// Encrypts files and folders as one archive.
    pub(super) fn pack(
        &self,
        inputs: &[&Path],
        job: &Job,
        reading: &ReadOptions,
    ) -> Result<Outcome, Problem> {
        let name = job.input.name();
        let packer = Packer::of(inputs).map_err(cannot_pack)?;
        let mut packer = packer.excludes(self.excludes.clone()).keep_going(self.args.keep_going);
        let mut output = self.create(job)?;
        // Without this, an archive that is kept in its own folder would hold all its earlier versions.
        let replaced = job.output_path().filter(|path| path.is_file());
        let replaced = replaced.and_then(|path| File::open(path).ok());
        for file in replaced.iter().chain(output.file()) {
            packer.leave_out(file).map_err(|error| Problem::io(&output.name, "open", error))?;
        }
        let locks = self.locks(job)?;
        output.start_progress(&reading.progress, &name, None);

        let input = Counted::new(&mut packer, |len| reading.progress.add_bytes(len));
        let sealed = self.options(&locks, job).encrypt(input, &mut output);
        self.plan.advise_if_stdout_was_meant(&output);
        let mut outcome = Outcome::of(output);
        // An omission that has stopped the packer says more than the failed read does.
        for omission in packer.into_omissions() {
            self.add_omission(omission, &mut outcome)?;
        }
        sealed.map_err(|error| Problem::of(&name, error))?;
        Ok(outcome)
    }

    fn add_omission(&self, omission: Omission, outcome: &mut Outcome) -> Result<(), Problem> {
        let Omission { path, fate, cause, .. } = omission;
        let name = Name::new(path);
        if fate == Fate::Skipped {
            outcome.notices.push(format!("{name}: skipped: {cause}"));
            return Ok(());
        }
        let problem = Problem::io(&name, "read", cause);
        if !self.args.keep_going {
            let hint = "leave it out with --exclude, or use --keep-going to seal the rest";
            return Err(problem.hint(hint));
        }
        let result = if fate == Fate::Missing { "missing from" } else { "doubtful in" };
        let message = format!("{problem}; it is {result} the archive");
        outcome.problems.push(Problem::new(Status::Failed, message));
        Ok(())
    }

    fn file_or_stream(&self, job: &Job, reading: &ReadOptions) -> Result<Outcome, Problem> {
        let name = job.input.name();
        let mut input = Input::open(&job.input, reading)?;
        let mut output = self.create(job)?;
        output.expect(input.size.unwrap_or(0));
        if input.is_executable() {
            output.make_executable();
        }
        let removal = self.plan.removal(&input, output.is_new_file())?;
        let locks = self.locks(job)?;
        let header = OnceLock::new();
        let options = self.options(&locks, job).keep_header(&header);
        options.check_size(input.size.unwrap_or(0)).map_err(|error| Problem::of(&name, error))?;
        output.start_progress(&reading.progress, &name, input.size);

        let modified = input.modified();
        let mut outcome = match self.watch(&input, job) {
            Some(watch) => seal_watched(options, &mut input, &watch, output)?,
            None => self.seal_stream(options, input, job, output)?,
        };
        self.finish(job, modified, &header, &mut outcome);

        // With public keys alone, this may be the very identity that opens the outputs.
        if removal.is_some()
            && !self.locker.can_check()
            && job.input.path().is_some_and(holds_secret_key)
        {
            let problem = Problem::failed(&name, "not removed: it holds a secret key");
            outcome.problems.push(problem.hint("remove it yourself, if no file needs it"));
        }
        outcome.remove_input = removal.map(Original::File);
        Ok(outcome)
    }

    /// Encrypts where a symlink leads.
    fn symlink(&self, link: &Path, job: &Job) -> Result<Outcome, Problem> {
        let name = job.input.name();
        let target = mirror::link_target(link).map_err(|err| Problem::io(&name, "read", err))?;
        let mut output = self.create(job)?;
        let locks = self.locks(job)?;
        let header = OnceLock::new();
        let options = self.options(&locks, job).keep_header(&header);
        options.encrypt(&target[..], &mut output).map_err(|error| Problem::of(&name, error))?;

        let mut outcome = Outcome::of(output);
        self.finish(job, job.input_state.and_then(|link| link.modified), &header, &mut outcome);
        if self.args.out.rm && !self.is_on_path_to_outputs(link) {
            outcome.remove_input = Some(Original::Symlink(target));
        }
        Ok(outcome)
    }

    /// Whether the path that `-o` names goes through a symlink, so that the rest of the run needs it.
    fn is_on_path_to_outputs(&self, link: &Path) -> bool {
        let Some(output) = self.args.out.output() else { return false };
        let Ok(real) = link.canonicalize() else { return false };
        let mut links = output.ancestors().filter(|folder| folder.is_symlink());
        links.any(|folder| folder.canonicalize().is_ok_and(|folder| folder == real))
    }

    fn create(&self, job: &Job) -> Result<Output, Problem> {
        let contents = if self.args.armor { Contents::Armor } else { Contents::Ciphertext };
        let outputs = &self.plan.outputs;
        let force = job.old_settings().is_some() || outputs.forces();
        Output::create_with(job.destination()?, contents, outputs, force)
            .map_err(|problem| job.hint_if_too_long(problem))
    }

    /// Asks for the passphrase, if this is the first file to need it.
    fn locks(&self, job: &Job) -> Result<Arc<Locks>, Problem> {
        self.locker.locks_keeping(job.old_settings().and_then(|old| old.cost), &job.input.name())
    }

    /// The settings for a job's output. Those that no option gives are the replaced output's.
    fn options<'a>(&'a self, locks: &'a Locks, job: &Job) -> CreateOptions<'a> {
        let args = self.args;
        let old = job.old_settings().unwrap_or_default();
        let layers = (old.layers)
            .with_armor(args.armor || old.layers.has_armor())
            .with_parity(args.parity.or(old.layers.parity()));
        let options = CreateOptions::new(locks)
            .context(args.secrets.context())
            .segment_size(args.segment_size.unwrap_or(old.segment_size))
            .layers(layers)
            .threads(self.plan.threads);
        args.framing.apply(options, old.framing)
    }

    /// What notices a change to the input, if that is a regular file and is meant to be at rest.
    fn watch(&self, input: &Input, job: &Job) -> Option<Watch> {
        // A shell may have opened stdin long ago, and may mean it to change.
        if job.input.is_stdin() || self.args.live {
            return None;
        }
        Watch::new(input.stream()?.file(), input.metadata.as_ref()?)
    }

    /// Dates a whole output, notes it in the record, and points out likely mistakes.
    fn finish(
        &self,
        job: &Job,
        modified: Option<SystemTime>,
        header: &OnceLock<Header>,
        outcome: &mut Outcome,
    ) {
        outcome.notices.extend(job.notice_if_older("is"));
        let output = outcome.output.as_mut().expect("encrypting always has an output");
        output.set_modified(modified);
        output.show_change_to_rsync();
        if let Some(record) = self.record
            && let Some(path) = job.output_path()
            && let Some(input) = &job.input_state
            && let Some(header) = header.get()
        {
            record.add_output(path, header, output.written(), input);
            record.save_if_due();
        }

        let console = &self.plan.console;
        if matches!(job.input, Location::Path(_)) && job.input.plain_name().is_some() {
            console.notice_once(&job.input.name(), "already ends in .xtk, and is encrypted again");
        }
        if output.follows_other_bytes() && !self.args.armor {
            let text = "has other bytes in it, so only `xtink recover` will find this file there";
            console.notice_once(&output.name, text);
        }
        self.plan.advise_if_stdout_was_meant(output);
    }

    fn seal_stream(
        &self,
        options: CreateOptions,
        input: impl Pipe + Send,
        job: &Job,
        mut output: Output,
    ) -> Result<Outcome, Problem> {
        if self.args.live {
            return self.seal_live(options, input, job, output);
        }
        let name = job.input.name();
        let would_be_lost = output.is_new_file() && job.kind == InputKind::Stream;
        if would_be_lost && self.plan.console.stderr_is_terminal() {
            os::set_signal_message(THROWN_AWAY);
        }
        let mut length = 0;
        let sealed = options.encrypt(Counted::new(input, |len| length += len), &mut output);
        os::set_signal_message("");
        sealed.map_err(|error| Problem::of(&name, error))?;

        if length == 0 && must_not_be_empty(job, &output) {
            return Err(self.refuse_empty(job, &output));
        }
        let mut outcome = Outcome::of(output);
        if length == 0 && self.args.from_command {
            outcome.notices.push(format!("{name}: printed nothing, so the plaintext is empty"));
        }
        Ok(outcome)
    }

    fn seal_live(
        &self,
        options: CreateOptions,
        input: impl Pipe + Send,
        job: &Job,
        output: Output,
    ) -> Result<Outcome, Problem> {
        let name = job.input.name();
        os::catch_stop_signals().map_err(|error| Problem::io(&name, "watch for signals", error))?;
        let mut live = Live::new(input, &self.plan.console);

        // The old file keeps its name until there is something to put in its place.
        let mut first_byte = Vec::new();
        if must_not_be_empty(job, &output) {
            let read = live.by_ref().take(1).read_to_end(&mut first_byte);
            if read.map_err(|error| Problem::io(&name, "read", error))? == 0 {
                return Err(self.refuse_empty(job, &output));
            }
        }
        let is_file = output.is_new_file();
        let mut output = output.commit_early(&self.plan.outputs)?;
        let output_name = output.name.clone();
        let to_flush = output
            .file()
            .filter(|_| self.plan.outputs.syncs())
            .and_then(|file| file.try_clone().ok());

        let mut seal = || options.encrypt((&first_byte[..]).chain(&mut live), &mut output);
        let (sealed, flushed) = match &to_flush {
            Some(file) => output::keep_flushing(file, seal),
            None => (seal(), Ok(())),
        };
        if let Err(error) = sealed {
            let problem = Problem::of(&name, error);
            return Err(if is_file { problem.suggest_recover(&output_name) } else { problem });
        }
        flushed.map_err(|error| Problem::io(&output_name, "flush to disk", error))?;

        let mut outcome = Outcome::of(output);
        if live.was_cut_short() {
            outcome.notices.push(format!("{output_name}: sealed before its input had ended"));
        }
        Ok(outcome)
    }

    fn refuse_empty(&self, job: &Job, output: &Output) -> Problem {
        let was = if self.args.from_command { "printed nothing" } else { "was empty" };
        let cause = format!("{was}, so {} is not replaced", output.name);
        Problem::failed(&job.input.name(), cause)
            .hint("check what should have written to it; if empty is right, remove the old file")
    }
}

/// Whether a stream would replace a file that isn't empty. A program that has failed leaves an
/// empty stream, and nothing tells that from one that is meant.
fn must_not_be_empty(job: &Job, output: &Output) -> bool {
    job.kind == InputKind::Stream
        && output.is_new_file()
        && job.output_path().is_some_and(|path| !mirror::holds_nothing(path))
}

/// Encrypts a regular file, and fails before its last record if it has changed meanwhile.
fn seal_watched(
    options: CreateOptions,
    input: &mut Input,
    watch: &Watch,
    mut output: Output,
) -> Result<Outcome, Problem> {
    let name = input.name.clone();
    let file = input.stream().expect("a watched input is a file").file().try_clone();
    let file = file.map_err(|error| Problem::of(&name, Error::Read(error)))?;
    let mut was_touched = false;
    let needs_comparing = |len| {
        was_touched = watch.needs_comparing(&file, len)?;
        Ok(was_touched)
    };
    let sealed = options.encrypt_watched(input, &mut output, needs_comparing);
    let len = sealed.map_err(|error| Problem::of(&name, error))?;

    let mut outcome = Outcome::of(output);
    if was_touched && watch.has_grown(&file) {
        let notice = format!("{name}: grew while it was read; its first {len} bytes are sealed");
        outcome.notices.push(notice);
    }
    Ok(outcome)
}

fn cannot_pack(Omission { path, cause, .. }: Omission) -> Problem {
    let name = Name::new(path);
    if cause.kind() != io::ErrorKind::AlreadyExists {
        return Problem::io(&name, "open", cause);
    }
    Problem::failed(&name, "would have the same name in the archive as another input")
        .hint("each input keeps only its last name; pack a folder that holds both")
}
