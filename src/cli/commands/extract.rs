//! `xtink extract`

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::bail;

use crate::ErrorKind;
use crate::cli::args::Extract;
use crate::cli::output::{Contents, Destination, Output};
use crate::cli::plan::{Plan, check_not_in_vault};
use crate::cli::report::{self, Console, Name, Problem, Repeats};
use crate::cli::trees::problems::{WRONG_INDEX, conclude, damaged, problem};
use crate::cli::trees::{AsArchive, Shape, TreeOpener};
use crate::entries::{Entry, Error, restore};
use crate::output::Fault;

pub fn run(args: &Extract, plan: &'static Plan) -> anyhow::Result<()> {
    let folder = args.output.as_deref().unwrap_or(Path::new("."));
    let destination = Destination::named(Some(folder));
    if destination.is_stdout() && (args.dry_run || args.same_owner) {
        let cause = "--dry-run and --same-owner are for extracting into a folder, not to stdout";
        bail!(Problem::usage(cause));
    } else if args.dry_run {
        crate::cli::output::check_stdout(&plan.outputs)?;
    }
    let selection = args.members.selection()?;
    let opener = TreeOpener::for_one_pass(&args.open, plan)?;
    opener.set_at(&args.at);
    let stdout = destination
        .is_stdout()
        .then(|| Output::create(&destination, Contents::Secret, &plan.outputs));
    let mut stdout = stdout.transpose()?;
    if stdout.is_none() && folder.exists() && !folder.is_dir() {
        let hint = "-o names the folder to write into; for one member's bytes, use `-o - > FILE`";
        bail!(Problem::failed(&destination.name(), "is not a folder").hint(hint));
    }

    let (open, name) = (opener.tree(&plan.inputs[0], AsArchive::Always)?, &plan.inputs[0].name());
    if stdout.is_none() && open.shape == Shape::Folder {
        check_not_in_vault(folder)?;
        open.tree.backend().guard_against(folder, &plan.outputs).map_err(|e| problem(name, e))?;
    }
    if !stdout.as_ref().is_some_and(Output::is_terminal) {
        opener.reading.progress.start(name, open.stored_size.filter(|_| args.members.is_empty()));
    }
    let reader = open.tree.backend().reader(selection, args.same_owner);
    let mut reader = reader.map_err(|error| problem(name, error))?;

    let (console, repeats) = (&plan.console, Repeats::default());
    let mut failures = Failures { console, repeats, lost: 0, has_hinted_force: false };
    let on_failure = &mut |entry: &Entry, error| failures.report(open.name_of_entry(entry), error);
    let totals = if let Some(output) = &mut stdout {
        restore::to_stream(
            &mut *reader,
            &mut BufWriter::with_capacity(64 << 10, output),
            on_failure,
        )
    } else {
        let (threads, same_owner, is_dry_run) = (plan.threads, args.same_owner, args.dry_run);
        let options = restore::Options { threads, same_owner, is_dry_run };
        restore::to_folder(&mut *reader, folder, &plan.outputs, options, on_failure)
    };
    failures.repeats.finish();
    let totals = totals.map_err(|error| match error {
        Error::Write(_) => problem(&destination.name(), error),
        _ => problem(name, error),
    })?;
    stdout.map_or(Ok(()), |output| output.commit(&plan.outputs))?;
    print_plan(&totals.planned)?;

    mention_owners(totals.lost_owners, args.same_owner, name, console);
    open.tell_after_pass();
    let findings = reader.finish();
    if findings.is_index_wrong {
        console.report(&damaged(name, WRONG_INDEX));
    }
    conclude(name, &findings, console);
    if failures.lost > 0 {
        let (lost, written) = (failures.lost, totals.entries);
        let count =
            damaged(name, format_args!("is damaged: members lost: {lost}, written: {written}"));
        console.report(&if open.shape == Shape::Archive {
            count.suggest_recover(name)
        } else {
            count
        });
    }
    Ok(())
}

fn print_plan(planned: &[(PathBuf, bool)]) -> Result<(), Problem> {
    let line = |(path, replaces): &(PathBuf, bool)| {
        let act = if *replaces { "replace" } else { "write" };
        format!("would {act} {}\n", Name::new(path.strip_prefix(".").unwrap_or(path)))
    };
    let print = |some: &[_]| report::print(some.iter().map(line).collect::<String>());
    planned.chunks(1000).try_for_each(print)
}

fn mention_owners(lost: u64, were_asked_for: bool, name: &Name, console: &Console) {
    match (lost, were_asked_for) {
        (0, _) => {}
        (_, true) => console.report(
            &Problem::failed(name, format_args!("members written without their owners: {lost}"))
                .hint("restoring them takes root, and a disk that keeps owners"),
        ),
        (_, false) => console.notice(format_args!(
            "{name}: members with other owners: {lost}; only --same-owner restores those"
        )),
    }
}

/// Reports members as they fail. There may be thousands, so no hint is repeated.
struct Failures<'a> {
    console: &'a Console,
    repeats: Repeats,
    lost: u64,
    has_hinted_force: bool,
}

impl Failures<'_> {
    fn report(&mut self, name: Name, error: Error) {
        let exists = |error: &io::Error| {
            matches!(error.get_ref().and_then(|inner| inner.downcast_ref()), Some(Fault::Exists))
        };
        let problem = match error {
            _ if error.kind() == ErrorKind::BadFile => {
                self.lost += 1;
                damaged(&name, format_args!("lost: {error}"))
            }
            Error::Write(error) if exists(&error) => {
                let problem = Problem::failed(&name, error);
                match std::mem::replace(&mut self.has_hinted_force, true) {
                    false => {
                        problem.hint("use --force to replace files, or name another folder with -o")
                    }
                    true => problem,
                }
            }
            Error::Refused(why) => Problem::failed(&name, format_args!("not written: {why}")),
            _ => problem(&name, error),
        };
        self.repeats.report(&problem, self.console);
    }
}
