//! `xtink decrypt`

mod selection;

use std::path::Path;

use anyhow::bail;
use serde_json::json;

use self::selection::Selection;
use crate::cli::args::Decrypt;
use crate::cli::input::{Encrypted, Location, ReadOptions, mention_mending};
use crate::cli::jobs::{self, Original, Outcome};
use crate::cli::keys::Opener;
use crate::cli::output::{Contents, Destination, Output};
use crate::cli::plan::{InputKind, Job, Listing, Plan, Rename, Target, Task, check_not_symlink};
use crate::cli::report::{Name, Problem, json};
use crate::entries::{self, Entry};
use crate::parity::Health;
use crate::{Error, OnDamage, Plaintext, ReadAt, tree};

pub fn run(args: &Decrypt, plan: &Plan) -> anyhow::Result<()> {
    if let Some(header) = &args.header {
        return decrypt_parts(args, header, plan);
    }
    let selection = Selection::of(args);
    if selection.is_some() && plan.inputs.len() > 1 {
        bail!(Problem::usage("--offset, --length and --segments take one file"));
    }
    let target = Target { output: args.out.output(), rename: Rename::RemoveSuffix };
    let listing = Listing::new(plan, &args.tree, Some(target))?;
    let opener = Opener::new(&args.open, plan)?;
    let decrypter = Decrypter { selection, ..Decrypter::new(&opener, plan) };

    let work = |job: &Job, reading: &ReadOptions| match job.kind {
        InputKind::StoredLink => decrypter.symlink(job, reading),
        _ => decrypter.file(job, reading),
    };
    if selection.is_some() {
        let job = Job::new(plan.inputs[0].clone(), Destination::named(target.output));
        jobs::run_tasks(plan, &listing, [Task::File(job)], work);
    } else {
        jobs::run(plan, &listing, work);
    }
    Ok(())
}

/// Whether a file that has been unlocked is to be left alone.
type PassesOver<'a> = &'a (dyn Fn(&Job, &Plaintext) -> bool + Sync);

/// What all the files of one run are decrypted with.
pub(super) struct Decrypter<'a> {
    plan: &'a Plan,
    opener: &'a Opener,
    selection: Option<Selection<'a>>,
    passes_over: PassesOver<'a>,
}

impl<'a> Decrypter<'a> {
    pub(super) fn new(opener: &'a Opener, plan: &'a Plan) -> Self {
        Self { plan, opener, selection: None, passes_over: &|_, _| false }
    }

    pub(super) fn passing_over(self, passes_over: PassesOver<'a>) -> Self {
        Self { passes_over, ..self }
    }

    pub(super) fn file(&self, job: &Job, reading: &ReadOptions) -> Result<Outcome, Problem> {
        let input = Encrypted::open_raw(&job.input, reading)?;
        let mut output = Output::create(job.destination()?, Contents::Secret, &self.plan.outputs)?;
        let removal = self.plan.removal(&input, output.is_new_file())?;
        let is_pipe = input.is_pipe();
        let is_executable = input.is_executable();
        let mut source = Encrypted::of(input, &job.input)?;
        if self.plan.removes_inputs {
            source.file.refuse_other_text();
        }
        if let Some(selection) = self.selection {
            selection.check(&source, is_pipe)?;
        }

        let Encrypted { file, header, name, size, modified } = source;
        let health = file.health();
        let stored_size = file.size().ok();
        let plaintext = Plaintext::new(file, self.opener.open(&header, &name)?, OnDamage::Fail);
        if (self.passes_over)(job, &plaintext) {
            return Ok(Outcome::unchanged());
        }
        if let Some(selection) = self.selection {
            selection.copy(plaintext, stored_size, &name, &mut output)?;
        } else {
            output.start_progress(&reading.progress, &name, size);
            output.set_modified(modified);
            if is_executable {
                output.make_executable();
            }
            plaintext.copy_to(&mut output).map_err(|error| Problem::of(&name, error))?;
        }

        self.mention_mending(&health, &name);
        self.advise(job, &output);
        Ok(Outcome { remove_input: removal.map(Original::File), ..Outcome::of(output) })
    }

    /// Makes the symlink that a `.xtklink` file stands for. The runner leaves these until last.
    fn symlink(&self, job: &Job, reading: &ReadOptions) -> Result<Outcome, Problem> {
        let input = Encrypted::open_raw(&job.input, reading)?;
        let removal = self.plan.removal(&input, true)?;
        let Encrypted { mut file, header, name, modified, .. } = Encrypted::of(input, &job.input)?;
        if self.plan.removes_inputs {
            file.refuse_other_text();
        }
        let health = file.health();
        let plaintext = Plaintext::new(file, self.opener.open(&header, &name)?, OnDamage::Fail);
        let target =
            tree::read_link_target(plaintext).map_err(|error| Problem::io(&name, "read", error))?;

        let (Location::Found(found), Some(path)) = (&job.input, job.destination()?.path()) else {
            unreachable!("a stored link is found in a folder, and is restored into one");
        };
        // An earlier link may have taken the name of a folder that couldn't be made.
        for folder in path.ancestors().take(found.depth).skip(1) {
            check_not_symlink(folder)?;
        }
        let mut link = Entry::default();
        link.set_time(modified.unwrap_or_else(std::time::SystemTime::now));
        let make = |at: &Path| entries::os::symlink(&target, at, link.modified, link.nanoseconds);
        let outputs = &self.plan.outputs;
        let failed = |error| Problem::io(&Name::new(path), "create", error);
        outputs.create_link(path, make).map_err(failed)?;
        if removal.is_some() {
            outputs.flush_folders().map_err(failed)?;
        }

        self.mention_mending(&health, &name);
        let remove_input = removal.map(Original::File);
        Ok(Outcome { link: Some(Name::new(path)), remove_input, ..Outcome::default() })
    }

    /// A file that is about to be removed needs no advice to repair it.
    fn mention_mending(&self, health: &Health, name: &Name) {
        let console = &self.plan.console;
        if self.plan.removes_inputs && health.is_damaged() {
            console.notice(format_args!("{name}: was damaged, and was mended as it was read"));
        } else {
            mention_mending(health, name, console);
        }
    }

    /// Points out what is allowed, but is likely not what was meant.
    fn advise(&self, job: &Job, output: &Output) {
        self.plan.advise_if_stdout_was_meant(output);
        let is_named = matches!(job.input, Location::Path(_) | Location::Url(_));
        if is_named && output.is_new_file() && tree::has_tar_name(job.input.shown_name().as_ref()) {
            let name = job.input.name();
            let command = format!("xtink extract {}", name.for_shell());
            self.plan.console.advise(format_args!("{name}: `{command}` would unpack it"));
        }
    }
}

/// All the parts make one output, so they succeed or fail together.
fn decrypt_parts(args: &Decrypt, header: &Path, plan: &Plan) -> anyhow::Result<()> {
    let opener = Opener::new(&args.open, plan)?;
    let destination = Destination::named(args.out.output());
    if plan.is_dry_run {
        let task = Task::File(Job::new(plan.inputs[0].clone(), destination));
        let listing = Listing::new(plan, &args.tree, None)?;
        jobs::run_tasks(plan, &listing, [task], |_, _| Ok(Outcome::default()));
        return Ok(());
    }

    let mut output = Output::create(&destination, Contents::Secret, &plan.outputs)?;
    let Encrypted { header, name, .. } = Encrypted::open(&Location::of(header), &plan.reading)?;
    if header.framing().has_frames() {
        let hint = "give the parts to `xtink join`, or if some are missing, to `xtink recover`";
        bail!(selection::segments_hold_frames(&name).hint(hint));
    }
    plan.check_inputs_exist()?;
    let decryptor = opener.open(&header, &name)?;
    for part in &plan.inputs {
        let input = Encrypted::open_raw(part, &plan.reading)?;
        decryptor.decrypt_part(input, &mut output).map_err(|error| bad_part(part, error))?;
    }
    output.commit(&plan.outputs)?;

    if args.out.json {
        let output = destination.name().for_json();
        for file in plan.inputs.iter().map(Location::json_name) {
            json::print(&json!({ "file": file, "ok": true, "status": 0, "output": output }))?;
        }
    }
    Ok(())
}

fn bad_part(part: &Location, error: Error) -> Problem {
    if !matches!(error, Error::DamagedPart(_)) {
        return Problem::of(&part.name(), error);
    }
    Problem::of(&part.name(), error)
        .hint("a part is whole records with no header; `xtink recover` takes anything")
}
