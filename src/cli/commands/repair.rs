//! `xtink repair`

use anyhow::bail;
use serde_json::json;

use crate::cli::args::Repair;
use crate::cli::input::{Encrypted, Input, Location, PeeledInput, ReadOptions, SUFFIX};
use crate::cli::jobs::{self, Outcome};
use crate::cli::output::{self, Contents, Output, Rewritable, rewrite_object};
use crate::cli::plan::{Job, Listing, Plan, Rename, Target};
use crate::cli::report::{Name, Problem, Status};
use crate::parity::{self, Report};
use crate::{Header, vault};

pub fn run(args: &Repair, plan: &Plan) -> anyhow::Result<()> {
    let output = args.output.as_deref();
    if !args.check && output.is_none() && plan.inputs.iter().any(|input| !input.can_be_replaced()) {
        let problem = Problem::usage("stdin or a URL can't be repaired in place");
        bail!(problem.hint("name an output with -o, or use --check"));
    }
    if output.is_none() {
        output::check_stdout(&plan.outputs)?;
    }
    let target = output.map(|_| Target { output, rename: Rename::Same });
    let listing = Listing::new(plan, &args.tree, target)?;
    jobs::run(plan, &listing, |job, reading| match output {
        Some(_) => copy(job, reading, plan),
        None if args.check => check(job, reading, plan),
        None => repair_in_place(job, reading, plan)
            .or_else(|problem| skip_in_vault(job, plan).ok_or(problem)),
    });
    Ok(())
}

/// Skips a file of a vault that has no parity. A vault's versions and keys always have some, so it
/// is worth repairing even if its packs have none.
fn skip_in_vault(job: &Job, plan: &Plan) -> Option<Outcome> {
    let Location::Found(found) = &job.input else { return None };
    let vault = Name::new(vault::enclosing_vault(&found.path)?);
    let layers = Encrypted::open(&job.input, &plan.reading).ok()?.file.layers();
    if layers.parity().is_some() {
        return None;
    }
    let text = "its files that have no parity are skipped; `xtink verify` checks them";
    plan.console.notice_once(&vault, text);
    Some(Outcome::unchanged())
}

fn check(job: &Job, reading: &ReadOptions, plan: &Plan) -> Result<Outcome, Problem> {
    Ok(describe(&job.input.name(), &examine(&job.input, reading)?, false, plan))
}

/// Looks before it writes, so that an intact file needs neither room nor the right to be changed.
fn repair_in_place(job: &Job, reading: &ReadOptions, plan: &Plan) -> Result<Outcome, Problem> {
    check_is_file(job)?;
    let name = job.input.name();
    let report = examine(&job.input, reading)?;
    if report.is_intact() || !report.is_repairable() {
        return Ok(describe(&name, &report, false, plan));
    }
    if report.has_bytes_in_front() && job.input.plain_name().is_none() {
        let cause =
            "has other bytes in front of its pages, so it may be an archive that holds a file";
        return Err(Problem::failed(&name, cause).status(Status::BadFile).hint(format_args!(
            "a repair would drop them; use -o to write the file elsewhere, or name this one *{SUFFIX}"
        )));
    }
    if job.input.path_in_store().is_none() && patch(&job.input, &report, plan)? {
        return Ok(describe(&name, &report, true, plan));
    }
    let repair = |file: PeeledInput, output: &mut Output| {
        file.repair(output).map_err(|error| Problem::of(&name, error))
    };
    let (report, notice) = rewrite(&job.input, reading, plan, repair)?;
    Ok(Outcome { notices: notice.into_iter().collect(), ..describe(&name, &report, true, plan) })
}

/// Writes over the bad pages alone, and returns whether that was enough.
fn patch(location: &Location, report: &Report, plan: &Plan) -> Result<bool, Problem> {
    let Rewritable { file, name, .. } = Rewritable::open(location, &plan.console)
        .map_err(|problem| problem.hint("use -o to write the mended file elsewhere"))?;
    let modified = file.metadata().and_then(|metadata| metadata.modified());
    let patched = parity::patch(&file, report);
    // Only its owner may set a file's time, and it is whole without that.
    _ = modified.and_then(|time| crate::output::set_modified(&file, time));
    match patched {
        Ok(true) => output::confirm(&file, &name, plan.outputs.syncs()).map(|()| true),
        // A bad sector may refuse to be written too, and a new file avoids it.
        Err(crate::Error::Write(_)) => Ok(false),
        result => result.map_err(|error| Problem::of(&name, error)),
    }
}

fn copy(job: &Job, reading: &ReadOptions, plan: &Plan) -> Result<Outcome, Problem> {
    let name = job.input.name();
    let input = Encrypted::open_raw(&job.input, reading)?;
    let modified = input.modified();
    let file = with_parity(input, &job.input, reading)?;
    let destination = job.destination()?;
    let contents = if file.layers().has_armor() { Contents::Armor } else { Contents::Ciphertext };
    let mut output = Output::create(destination, contents, &plan.outputs)?;
    let report = file.repair(&mut output).map_err(|error| Problem::of(&name, error))?;
    output.set_modified(modified);

    let mut outcome = describe(&name, &report, true, plan);
    if destination.is_stdout() {
        outcome.notices.extend(std::mem::take(&mut outcome.text).lines().map(Into::into));
    }
    Ok(Outcome { output: Some(output), ..outcome })
}

fn examine(location: &Location, reading: &ReadOptions) -> Result<Report, Problem> {
    let mut file = with_parity(Encrypted::open_raw(location, reading)?, location, reading)?;
    let report = file.check().map_err(|error| Problem::of(&location.name(), error))?;
    Ok(report.expect("the file has parity"))
}

/// Peels an input that must have parity. Its header isn't read, since that may be what is damaged.
fn with_parity(
    input: Input,
    location: &Location,
    reading: &ReadOptions,
) -> Result<PeeledInput, Problem> {
    let name = input.name.clone();
    let size = input.size;
    let mut file = Encrypted::peel(input)?;
    if file.layers().parity().is_some() {
        reading.progress.start(&name, size);
        return Ok(file);
    }
    let protect = format!("`xtink protect {}` adds it", name.for_shell());
    Err(match Header::read(&mut file) {
        Ok(_) => Problem::failed(&name, "has no parity, so it can't be repaired")
            .hint(format_args!("{protect}; with the key, `xtink verify` checks the file as it is")),
        Err(error @ crate::Error::DamagedHeader(_)) => {
            let cause = format_args!("has no parity, which `xtink protect` adds, and {error}");
            Problem::failed(&name, cause).status(Status::BadFile).suggest_recover(&name)
        }
        Err(error) => Encrypted::header_problem(location, error),
    })
}

/// `is_mended` says whether the damage in the report has just been repaired.
fn describe(name: &Name, report: &Report, is_mended: bool, plan: &Plan) -> Outcome {
    let json = json!({
        "parity": report.percent.get(),
        "damaged": !report.is_intact(),
        "repairable": report.is_repairable(),
        "repaired": is_mended && !report.is_intact(),
        "pages": report.pages,
        "bad_pages": report.bad_pages,
        "moved_pages": report.moved_pages,
        "extra_bytes": report.extra_bytes,
        "reach_used": report.reach_used,
        "reach": report.reach,
    });
    let mut outcome = Outcome { json, ..Outcome::default() };
    if let Some(error) = report.error() {
        outcome.problems.push(Problem::of(name, error));
    } else if report.is_intact() {
        if !plan.console.quiet {
            outcome.text = format!("{name}: ok: {report}\n");
        }
    } else if is_mended {
        outcome.text = format!("{name}: repaired: {report}\n");
    } else {
        outcome.text = format!("{name}: damaged: {report}\n");
        outcome.problems.push(repairable(name));
    }
    outcome
}

/// The problem of a file that is damaged, and that its parity can mend.
pub(super) fn repairable(name: &Name) -> Problem {
    Problem::failed(name, "damaged, but nothing is lost: it can be repaired")
        .status(Status::BadFile)
        .hint(format_args!("run `{}`", name.repair_command()))
}

/// Refuses a pipe or a device before it is opened, which could wait for ever or use up its data.
pub(super) fn check_is_file(job: &Job) -> Result<(), Problem> {
    match job.input.path() {
        Some(path) if job.size().is_none() && path.exists() && !path.is_dir() => {
            Err(Problem::failed(&job.input.name(), "is not a regular file"))
        }
        _ => Ok(()),
    }
}

/// Replaces a file with what `write` makes of it, under the same owner, mode and time. Until that is
/// whole and on disk, the old file has the name. Also returns a notice, if there is one to give.
pub(super) fn rewrite<T>(
    location: &Location,
    reading: &ReadOptions,
    plan: &Plan,
    write: impl FnOnce(PeeledInput, &mut Output) -> Result<T, Problem>,
) -> Result<(T, Option<String>), Problem> {
    let name = location.name();
    let write = |input: Input, output: &mut Output| {
        reading.progress.start(&name, input.size);
        output.set_modified(input.modified());
        let mut file = Encrypted::peel(input)?;
        file.refuse_other_text();
        write(file, output)
    };
    if let Some(path) = location.path_in_store() {
        return Ok((rewrite_object(path, reading, write)?, None));
    }
    let target = Rewritable::open_to_replace(location, &plan.console)?;
    let input = target.input(reading)?;
    let has_other_links = target.has_other_links();
    let written = target.replace(&plan.outputs, |output| write(input, output))?;
    if has_other_links {
        return Ok((written, Some(format!("{name}: its other hard links are as they were"))));
    }
    Ok((written, None))
}
