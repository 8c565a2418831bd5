//! `xtink extract`

mod range;

use std::io::{self, BufWriter};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::ErrorKind;
use crate::cli::args::Extract;
use crate::cli::input::Location;
use crate::cli::jobs;
use crate::cli::output::{self, Contents, Destination, Output};
use crate::cli::plan::{Plan, check_not_in_vault};
use crate::cli::report::{self, Console, Name, Problem, Repeats, as_text};
use crate::cli::trees::problems::{conclude, damaged};
use crate::cli::trees::{AsArchive, OpenTree, Shape, TreeOpener};
use crate::cli::vaults;
use crate::entries::restore::{self, Losses, Totals};
use crate::entries::{Entry, Error, os};
use crate::output::{Fault, Occupant};

const STDOUT_BUFFER: usize = 64 << 10;
const LINES_PER_PRINT: usize = 1000;

/// What one extraction has done.
pub(super) struct Extracted {
    pub written: u64,
    /// With `--json`, an object for each entry that has failed.
    failed: Vec<Value>,
    /// In a dry run, what would be written.
    planned: Vec<(PathBuf, Occupant)>,
}

pub fn run(args: &Extract, plan: &'static Plan) -> anyhow::Result<()> {
    if args.is_range() {
        return Ok(jobs::run_once(plan, || range::extract(args, plan))?);
    }
    Ok(jobs::run_once(plan, || {
        let opener = TreeOpener::for_one_pass(&args.open, plan)?;
        opener.set_at(&args.at);
        let extracted = extract(&plan.inputs[0], args, &opener, plan)?;
        Ok(to_json(extracted, args))
    })?)
}

pub(super) fn extract(
    input: &Location,
    args: &Extract,
    opener: &Arc<TreeOpener>,
    plan: &Plan,
) -> Result<Extracted, Problem> {
    let console = &plan.console;
    let folder = args.folder();
    let destination = Destination::named(Some(folder));
    check_destination(args, plan, &destination)?;
    let selection = args.members.selection()?;
    let mut stdout = None;
    if destination.is_stdout() {
        stdout = Some(Output::create(&destination, Contents::Secret, &plan.outputs)?);
    }

    let name = &input.name();
    let open = opener.tree(input, AsArchive::Always)?;
    let tree = &open.tree;
    if stdout.is_none() && open.shape == Shape::Folder {
        check_not_in_vault(folder)?;
        tree.check_restore_target(folder, &plan.outputs)
            .map_err(|error| Problem::of(name, error))?;
    }
    if !stdout.as_ref().is_some_and(Output::is_terminal) {
        let size = if args.members.is_empty() { open.stored_size } else { None };
        opener.reading.progress.start(name, size);
    }
    let mut reader = tree.reader(selection).map_err(|error| Problem::of(name, error))?;
    if args.salvage {
        reader.salvage();
    }

    let options = restore::Options {
        threads: plan.threads,
        same_owner: restores_owners(args, &open),
        moves_keys: true,
        is_dry_run: args.dry_run,
    };
    let mut failures = Failures::new(console, args.json);
    let on_failure =
        &mut |entry: &Entry, error| failures.report(entry, open.name_of_entry(entry), error);
    let mut totals = Totals::default();
    let restored = match &mut stdout {
        Some(output) => {
            let mut output = BufWriter::with_capacity(STDOUT_BUFFER, output);
            restore::to_stream(&mut *reader, &mut output, on_failure, &mut totals)
        }
        None => restore::to_folder(
            &mut *reader,
            folder,
            &plan.outputs,
            options,
            on_failure,
            &mut totals,
        ),
    };
    failures.repeats.finish();
    report_moved_keys(&totals.moved_keys, console);
    restored.map_err(|error| match error {
        Error::Write(_) => Problem::of(&destination.name(), error),
        _ => Problem::of(name, error),
    })?;
    if let Some(output) = stdout {
        output.commit(&plan.outputs)?;
    }
    if !args.json {
        print_plan(&totals.planned)?;
    }

    report_losses(totals.losses, args, options.same_owner, name, console);
    open.tell_after_pass();
    let findings = reader.finish();
    if findings.is_index_wrong {
        console.report(&damaged(name, "its index disagrees with a member's own header"));
    }
    vaults::report_flaws(open.tree.flaws(), &findings.selection, console);
    conclude(&open, &findings, console);
    failures.sum_up(name, totals.entries, open.shape);
    let failed = failures.objects.unwrap_or_default();
    Ok(Extracted { written: totals.entries, failed, planned: totals.planned })
}

fn to_json(extracted: Extracted, args: &Extract) -> Value {
    let mut object = json!({
        "output": Name::new(args.folder()).for_json(),
        "written": if args.dry_run { 0 } else { extracted.written },
        "failed": extracted.failed,
    });
    if args.dry_run {
        let change = |(path, occupant): &(PathBuf, Occupant)| {
            let would = if *occupant == Occupant::Nothing { "write" } else { "replace" };
            json!({ "would": would, "name": shown(path).for_json() })
        };
        object["changes"] = extracted.planned.iter().map(change).collect();
    }
    object
}

fn check_destination(
    args: &Extract,
    plan: &Plan,
    destination: &Destination,
) -> Result<(), Problem> {
    if destination.is_stdout() && (args.dry_run || args.same_owner) {
        let cause = "--dry-run and --same-owner are for extracting into a folder, not to stdout";
        return Err(Problem::usage(cause));
    }
    if args.dry_run {
        output::check_stdout(&plan.outputs)?;
    }
    if let Some(folder) = &args.output
        && !destination.is_stdout()
        && folder.exists()
        && !folder.is_dir()
    {
        let hint = "-o names the folder to write into; for one member's bytes, use `-o - > FILE`";
        return Err(Problem::failed(&destination.name(), "is not a folder").hint(hint));
    }
    if !destination.is_stdout() && !args.dry_run {
        output::check_folder(args.folder(), &plan.console)?;
    }
    Ok(())
}

/// Root restores owners by default, unless a stranger could have chosen them.
fn restores_owners(args: &Extract, open: &OpenTree) -> bool {
    if args.same_owner || args.no_same_owner {
        return args.same_owner;
    }
    os::own_if_root().is_some() && open.tree.is_vouched_for_by_secret()
}

fn print_plan(planned: &[(PathBuf, Occupant)]) -> Result<(), Problem> {
    for some in planned.chunks(LINES_PER_PRINT) {
        let mut text = String::new();
        for (path, occupant) in some {
            let name = shown(path);
            text += &match occupant {
                Occupant::Nothing => format!("would write {name}\n"),
                Occupant::File => format!("would replace {name}\n"),
                Occupant::Key => format!("would replace {name}, and keep the key that it holds\n"),
            };
        }
        report::print(text)?;
    }
    Ok(())
}

fn report_moved_keys(moved: &[(PathBuf, PathBuf)], console: &Console) {
    for (from, to) in moved {
        console.notice(format_args!("{}: held a key, which is kept as {}", shown(from), shown(to)));
    }
}

/// A loss fails the run only if the user has insisted with `--same-owner`.
fn report_losses(losses: Losses, args: &Extract, same_owner: bool, name: &Name, console: &Console) {
    let report = |count: u64, what: &str, hint: &str| {
        let cause = format_args!("members written without their {what}: {count}");
        if count > 0 && args.same_owner {
            console.report(&Problem::failed(name, cause).hint(hint));
        } else if count > 0 {
            console.notice(format_args!("{name}: {cause}; {hint}"));
        }
    };
    if same_owner {
        report(losses.owners, "owners", "restoring them takes root, and a disk that keeps owners");
    } else if losses.owners > 0 && !args.no_same_owner {
        console.notice(format_args!(
            "{name}: members with set-ID bits or other owners: {}; only --same-owner restores \
             those, since no passphrase or key file vouches for them",
            losses.owners
        ));
    }
    report(losses.acls, "ACLs", "their modes give no one a right that the ACL withheld");
    let hint = if same_owner {
        "this disk or system refused some"
    } else {
        "this disk refused some, or they are restored only with owners, as capabilities are"
    };
    report(losses.attributes, "extended attributes", hint);
}

fn shown(path: &Path) -> Name {
    Name::new(path.strip_prefix(".").unwrap_or(path))
}

/// Reports members as they fail. There may be thousands, so no hint is repeated.
struct Failures<'a> {
    console: &'a Console,
    repeats: Repeats,
    lost: u64,
    /// How many may be forged, and so need `--salvage`.
    withheld: u64,
    has_hinted_force: bool,
    /// Present with `--json`.
    objects: Option<Vec<Value>>,
}

impl<'a> Failures<'a> {
    fn new(console: &'a Console, keeps_objects: bool) -> Self {
        let objects = if keeps_objects { Some(Vec::new()) } else { None };
        Self {
            console,
            repeats: Repeats::default(),
            lost: 0,
            withheld: 0,
            has_hinted_force: false,
            objects,
        }
    }

    fn report(&mut self, entry: &Entry, name: Name, error: Error) {
        let exists =
            |error: &io::Error| matches!(Error::inside(error), Some(Error::Output(Fault::Exists)));
        let problem = match error {
            Error::IndexDisagrees | Error::Unconfirmed => {
                self.withheld += 1;
                damaged(&name, format_args!("not extracted: {error}"))
            }
            _ if error.kind() == ErrorKind::BadFile => {
                self.lost += 1;
                damaged(&name, format_args!("lost: {error}"))
            }
            Error::Write(error) if exists(&error) => {
                let problem = Problem::failed(&name, error);
                if mem::replace(&mut self.has_hinted_force, true) {
                    problem
                } else {
                    problem.hint("use --force to replace files, or name another folder with -o")
                }
            }
            Error::Refused(why) => Problem::failed(&name, format_args!("not written: {why}")),
            _ => Problem::of(&name, error),
        };
        if let Some(objects) = &mut self.objects {
            objects.push(json!({
                "name": as_text(entry.name()),
                "status": problem.exit_status() as u8,
                "error": problem.to_string(),
            }));
        }
        self.repeats.report(&problem, self.console);
    }

    fn sum_up(&self, name: &Name, written: u64, shape: Shape) {
        if self.withheld > 0 {
            let cause = format_args!("members that may be forged: {}", self.withheld);
            let hint =
                "--salvage writes them; use a new folder, and check them before you use them";
            self.console.report(&damaged(name, cause).hint(hint));
        }
        if self.lost > 0 {
            let cause = format_args!("is damaged: members lost: {}, written: {written}", self.lost);
            let mut problem = damaged(name, cause);
            if shape == Shape::Archive {
                problem = problem.suggest_recover(name);
            }
            self.console.report(&problem);
        }
    }
}
