//! Encrypting one input into one output.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use crate::archive::{Fate, Omission, Packer};
use crate::cli::args::Encrypt;
use crate::cli::input::{Counted, Input, Live, Location, Pipe, Producer, ReadOptions};
use crate::cli::jobs::Outcome;
use crate::cli::keys::Locker;
use crate::cli::os;
use crate::cli::output::{self, Contents, Output};
use crate::cli::plan::{Job, Old, OutputState, Plan};
use crate::cli::report::{Name, Problem, Status};
use crate::output::{Stamp, Watch, holds_secret_key};
use crate::{CreateOptions, Error, Excludes, Locks};

const THROWN_AWAY: &str = "\nxtink: stopped, so what was piped in is thrown away\n  \
                           hint: --live keeps a recording that is stopped by Ctrl-C\n";

/// What all the files of one run are encrypted with.
pub(super) struct Sealer<'a> {
    pub args: &'a Encrypt,
    pub plan: &'a Plan,
    pub locker: Locker,
    pub excludes: &'a Excludes,
}

impl Sealer<'_> {
    /// Encrypts a file, a folder or stdin.
    pub(super) fn file(&self, job: &Job, reading: &ReadOptions) -> Result<Outcome, Problem> {
        if let OutputState::Current = job.output_state {
            return Ok(Outcome::unchanged());
        }
        let name = job.input.name();
        if let Location::Url(_) = job.input {
            let problem = Problem::usage(format_args!("{name}: encrypt takes files, not URLs"));
            return Err(problem.hint("use `--from-command -- curl -f URL`"));
        }
        if let Some(folder) =
            job.input.path().filter(|_| job.size.is_none() && job.input.is_folder())
        {
            std::fs::read_dir(folder).map_err(|error| Problem::io(&name, "open", error))?;
            return self.pack(&[folder], job, reading);
        }
        let mut input = Input::open(&job.input, reading)?;
        let output = self.create(job)?;
        if input.is_executable() && output.is_new_file() {
            os::make_executable(output.file());
        }
        let remove_input = self.plan.removal(&self.args.out, &input, &output)?;
        let locks = self.locks(job)?;
        let options = self.options(&locks, job);
        options.check_size(input.size.unwrap_or(0)).map_err(|error| Problem::of(&name, error))?;
        output.start_progress(&reading.progress, &name, input.size);

        // A shell may have opened stdin long ago, and may mean it to change, so it isn't watched.
        let watched = input.stream().zip(input.metadata.as_ref()).filter(|_| !job.input.is_stdin());
        let watch = watched.and_then(|(stream, metadata)| Watch::new(stream.file(), metadata));
        let (modified, is_named) = (input.modified(), watch.is_some());
        let mut outcome = match watch {
            Some(watch) if !self.args.live => self.seal_file(options, &mut input, &watch, output),
            _ => self.seal_stream(options, input, &name, job, output),
        }?;
        if let Some(output) = &mut outcome.output {
            output.set_modified(modified);
            self.advise(job, output, modified.filter(|_| is_named));
        }
        outcome.notices.extend(job.notice_if_newer("is"));
        // With public keys alone, this may be the very identity that opens the outputs.
        if remove_input.is_some()
            && !self.locker.can_check()
            && job.input.path().is_some_and(holds_secret_key)
        {
            let problem = Problem::failed(&name, "not removed: it holds a secret key");
            outcome.problems.push(problem.hint("remove it yourself, if no file needs it"));
        }
        Ok(Outcome { remove_input, ..outcome })
    }

    /// Runs the command of `--from-command`, and encrypts what it prints.
    pub(super) fn command(&self, job: &Job, reading: &ReadOptions) -> Result<Outcome, Problem> {
        let (program, arguments) = self.args.files.split_first().expect("the option requires one");
        let (name, output) = (job.input.name(), self.create(job)?);
        let locks = self.locks(job)?;
        let options = self.options(&locks, job);
        output.start_progress(&reading.progress, &name, None);
        let stdin_is_used_up = self.plan.stdin_holds_a_secret();
        let producer =
            Producer::spawn(program, arguments, &self.args.ok_status, stdin_is_used_up, reading)?;
        self.seal_stream(options, producer, &name, job, output)
    }

    fn create(&self, job: &Job) -> Result<Output, Problem> {
        let contents = if self.args.armor { Contents::Armor } else { Contents::Ciphertext };
        let outputs = &self.plan.outputs;
        let force = job.old().is_some() || outputs.forces();
        Output::create_with(job.destination()?, contents, outputs, force)
            .map_err(|problem| job.explain(problem))
    }

    /// Asks for the passphrase, if this is the first file to need it.
    fn locks(&self, job: &Job) -> Result<Arc<Locks>, Problem> {
        self.locker.locks_keeping(job.old().and_then(|old| old.cost), &job.input.name())
    }

    /// What no option says is as in the output that is replaced.
    fn options<'a>(&'a self, locks: &'a Locks, job: &Job) -> CreateOptions<'a> {
        let Old { layers, segment_size, framing, .. } = job.old().unwrap_or_default();
        let layers = layers.with_armor(self.args.armor || layers.has_armor());
        self.args
            .framing
            .apply(CreateOptions::new(locks), framing)
            .context(self.args.secrets.context())
            .segment_size(self.args.segment_size.unwrap_or(segment_size))
            .layers(layers.with_parity(self.args.parity.or(layers.parity())))
            .threads(self.plan.threads)
    }

    /// Encrypts files and folders as one archive.
    pub(super) fn pack(
        &self,
        inputs: &[&Path],
        job: &Job,
        reading: &ReadOptions,
    ) -> Result<Outcome, Problem> {
        let (name, keeps_going) = (job.input.name(), self.args.keep_going);
        let packer =
            Packer::of(inputs).map_err(|Omission { path, cause, .. }| match cause.kind() {
                std::io::ErrorKind::AlreadyExists => Problem::failed(
                    &Name::new(path),
                    "would have the same name in the archive as another input",
                )
                .hint("each input keeps only its last name; pack a folder that holds both"),
                _ => Problem::io(&Name::new(path), "open", cause),
            })?;
        let mut packer = packer.excludes(self.excludes.clone()).keep_going(keeps_going);
        let mut output = self.create(job)?;
        // Without this, an archive that is kept in its own folder would hold all its earlier versions.
        let replaced = job.destination()?.path().filter(|path| path.is_file());
        let replaced = replaced.and_then(|path| File::open(path).ok());
        for file in replaced.iter().chain([output.file()]) {
            packer.leave_out(file).map_err(|error| Problem::io(&output.name, "open", error))?;
        }
        let locks = self.locks(job)?;
        let options = self.options(&locks, job);
        if !output.is_terminal() {
            reading.progress.start(&name, None);
        }

        let input = Counted::new(&mut packer, |len| reading.progress.add_bytes(len));
        let sealed = options.encrypt(input, &mut output).map_err(|error| Problem::of(&name, error));
        self.plan.advise_if_stdout_was_meant(&self.args.out, &output);
        let mut outcome = Outcome::of(output);
        for Omission { path, fate, cause, .. } in packer.into_omissions() {
            let name = Name::new(path);
            if fate == Fate::Skipped {
                outcome.notices.push(format!("{name}: skipped: {cause}"));
                continue;
            }
            let problem = Problem::io(&name, "read", cause);
            if !keeps_going {
                return Err(problem
                    .hint("leave it out with --exclude, or use --keep-going to seal the rest"));
            }
            let result = match fate {
                Fate::Missing => "missing from the archive",
                _ => "doubtful in the archive",
            };
            outcome
                .problems
                .push(Problem::new(Status::Failed, format_args!("{problem}; it is {result}")));
        }
        sealed.map(|()| outcome)
    }

    /// Encrypts a regular file, and fails before its last record if it has changed meanwhile.
    fn seal_file(
        &self,
        options: CreateOptions,
        input: &mut Input,
        watch: &Watch,
        mut output: Output,
    ) -> Result<Outcome, Problem> {
        let name = input.name.clone();
        let file = input.stream().expect("a watched input is a file").file().try_clone();
        let file = file.map_err(|error| Problem::of(&name, Error::Read(error)))?;
        let mut was_touched = false;
        let judge = |len| watch.needs_comparing(&file, len).inspect(|&needs| was_touched = needs);
        let len = options
            .encrypt_watched(input, &mut output, judge)
            .map_err(|error| Problem::of(&name, error))?;
        let has_grown = was_touched && watch.has_grown(&file);
        let grown = || format!("{name}: grew while it was read; its first {len} bytes are sealed");
        let notices = has_grown.then(grown).into_iter().collect();
        Ok(Outcome { notices, ..Outcome::of(output) })
    }

    fn seal_stream(
        &self,
        options: CreateOptions,
        input: impl Pipe + Send,
        name: &Name,
        job: &Job,
        mut output: Output,
    ) -> Result<Outcome, Problem> {
        if self.args.live {
            return self.seal_live(options, input, name, output);
        }
        let would_be_lost = output.is_new_file() && job.size.is_none();
        if would_be_lost && self.plan.console.is_watched() {
            os::set_signal_message(THROWN_AWAY);
        }
        let mut length = 0;
        let input = Counted::new(input, |len| length += len);
        let sealed = options.encrypt(input, &mut output).map_err(|error| Problem::of(name, error));
        os::set_signal_message("");
        sealed?;

        // A producer that failed looks just like this, but an empty file may also be meant.
        let old = job.destination()?.path().and_then(|path| fs::metadata(path).ok());
        let replaces = output.is_new_file() && old.is_some_and(|old| old.len() > 0);
        let was = if self.args.from_command { "printed nothing" } else { "was empty" };
        let notice = match (length == 0, replaces) {
            (true, true) => {
                Some(format!("{name}: {was}, so {} is replaced by an empty file", output.name))
            }
            (true, false) if self.args.from_command => {
                Some(format!("{name}: {was}, so the plaintext is empty"))
            }
            _ => None,
        };
        Ok(Outcome { notices: notice.into_iter().collect(), ..Outcome::of(output) })
    }

    fn seal_live(
        &self,
        options: CreateOptions,
        input: impl Pipe + Send,
        name: &Name,
        output: Output,
    ) -> Result<Outcome, Problem> {
        os::catch_stop_signals().map_err(|error| Problem::io(name, "watch for signals", error))?;
        let (is_kept, outputs) = (output.is_new_file(), &self.plan.outputs);
        let mut output = output.commit_early(outputs)?;
        let (mut input, shown) = (Live::new(input, &self.plan.console), output.name.clone());
        let file = output.file().try_clone().ok().filter(|_| outputs.syncs());

        let mut seal =
            || options.encrypt(&mut input, &mut output).map_err(|error| Problem::of(name, error));
        let (sealed, flushed) = match &file {
            Some(file) => output::keep_flushing(file, seal),
            None => (seal(), Ok(())),
        };
        sealed
            .map_err(|problem| if is_kept { problem.suggest_recover(&shown) } else { problem })?;
        flushed.map_err(|error| Problem::io(&shown, "flush to disk", error))?;
        let cut =
            input.was_cut_short().then(|| format!("{shown}: sealed before its input had ended"));
        Ok(Outcome { notices: cut.into_iter().collect(), ..Outcome::of(output) })
    }

    /// Points out what is allowed, but is likely not what was meant.
    fn advise(&self, job: &Job, output: &Output, modified: Option<std::time::SystemTime>) {
        let console = &self.plan.console;
        if matches!(job.input, Location::Path(_)) && job.input.plain_name().is_some() {
            console.notice_once(&job.input.name(), "already ends in .xtk, and is encrypted again");
        }
        if output.follows_other_bytes() && !self.args.armor {
            let warning =
                "has other bytes in it, so only `xtink recover` will find this file there";
            console.notice_once(&output.name, warning);
        }
        if !console.is_watched() {
            return;
        }
        self.plan.advise_if_stdout_was_meant(&self.args.out, output);
        let old = job.destination().ok().and_then(|to| Stamp::of_path(to.path()?).ok());
        if old.is_some_and(|old| modified.is_some_and(|time| old.has(output.written(), time))) {
            let warning = "has the size and time of the file that it replaces, so rsync and the \
                           like will keep their old copy; `touch` it, or use `rsync --checksum`";
            console.notice_once(&output.name, warning);
        }
    }
}
