//! `xtink extract`. Its way of opening an archive, and its messages, serve `list` and `verify` too.

pub(super) mod plaintext;
pub(super) mod problems;
pub(super) mod spot_check;

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::bail;

use self::plaintext::Plaintext;
use self::problems::{WRONG_INDEX, as_text, conclude, damaged, problem};
use crate::ErrorKind;
use crate::archive::{self, Extractor, Member, Selection};
use crate::cli::args::Extract;
use crate::cli::input::{Encrypted, mention_mending};
use crate::cli::keys::Opener;
use crate::cli::output::{Contents, Destination, Output};
use crate::cli::plan::Plan;
use crate::cli::report::{self, Console, Name, Problem, Repeats};
use crate::output::Fault;

pub fn run(args: &Extract, plan: &Plan) -> anyhow::Result<()> {
    let folder = args.output.as_deref().unwrap_or(Path::new("."));
    let destination = Destination::named(Some(folder));
    if destination.is_stdout() && (args.dry_run || args.same_owner) {
        let cause = "--dry-run and --same-owner are for extracting into a folder, not to stdout";
        bail!(Problem::usage(cause));
    } else if args.dry_run {
        crate::cli::output::check_stdout(&plan.outputs)?;
    }
    let opener = Opener::new(&args.open, plan)?;
    let stdout = destination
        .is_stdout()
        .then(|| Output::create(&destination, Contents::Secret, &plan.outputs));
    let mut stdout = stdout.transpose()?;
    if stdout.is_none() && folder.exists() && !folder.is_dir() {
        let hint = "-o names the folder to write into; for one member's bytes, use `-o - > FILE`";
        bail!(Problem::failed(&destination.name(), "is not a folder").hint(hint));
    }

    let reading = plan.reading_with_progress();
    let source = Encrypted::open(&plan.inputs[0], &reading)?;
    let (is_seekable, name) = (source.is_seekable(), &source.name);
    let decryptor = opener.open(&source.header, name)?;
    if !stdout.as_ref().is_some_and(Output::is_terminal) {
        reading.progress.start(name, source.size.filter(|_| args.members.is_empty()));
    }

    // What parity can't mend reads as zeros, so that the tags show which segments it costs.
    let (health, mut file) = (source.file.health(), source.file.forgiving());
    let mut failures = Failures {
        console: &plan.console,
        repeats: Repeats::default(),
        lost: 0,
        has_hinted_force: false,
    };
    let mut extract = |extractor: Extractor| {
        let selection = Selection::new(args.members.iter().map(|name| name.as_encoded_bytes()));
        let extractor = extractor.select(selection).threads(plan.threads);
        let extractor = extractor.same_owner(args.same_owner).dry_run(args.dry_run);
        let on_failure = |member: &Member, error| failures.report(member, error);
        match &mut stdout {
            Some(output) => {
                extractor.copy_to(BufWriter::with_capacity(64 << 10, output), on_failure)
            }
            None => extractor.unpack(folder, &plan.outputs, on_failure),
        }
    };
    let (outcome, end) = if is_seekable {
        let plaintext =
            Plaintext::open(&decryptor, &file).map_err(|error| Problem::of(name, error))?;
        (Extractor::seekable(plaintext.bytes()).and_then(extract), plaintext.into_damage())
    } else {
        (extract(Extractor::new(archive::past_damage(decryptor.reader(&mut file)))), None)
    };
    failures.repeats.finish();
    let outcome = outcome.map_err(|error| match error {
        archive::Error::Write(_) => problem(&destination.name(), error),
        _ => problem(name, error),
    })?;
    stdout.map_or(Ok(()), |output| output.commit(&plan.outputs))?;
    print_plan(&outcome.planned)?;

    mention_owners(outcome.lost_owners, args.same_owner, name, &plan.console);
    mention_mending(&health, name, &plan.console);
    if outcome.found_index_wrong {
        plan.console.report(&damaged(name, WRONG_INDEX));
    }
    conclude(name, &outcome.selection, &outcome.gaps, end, &plan.console);
    if failures.lost > 0 {
        let (lost, written) = (failures.lost, outcome.members);
        let count =
            damaged(name, format_args!("is damaged: members lost: {lost}, written: {written}"));
        plan.console.report(&count.suggest_recover(name));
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
    fn report(&mut self, member: &Member, error: archive::Error) {
        let name = Name::new(as_text(member.name()));
        let exists = |error: &io::Error| {
            matches!(error.get_ref().and_then(|inner| inner.downcast_ref()), Some(Fault::Exists))
        };
        let problem = match error {
            _ if error.kind() == ErrorKind::BadFile => {
                self.lost += 1;
                damaged(&name, format_args!("lost: {error}"))
            }
            archive::Error::Write(error) if exists(&error) => {
                let problem = Problem::failed(&name, error);
                match std::mem::replace(&mut self.has_hinted_force, true) {
                    false => {
                        problem.hint("use --force to replace files, or name another folder with -o")
                    }
                    true => problem,
                }
            }
            archive::Error::Refused(why) => {
                Problem::failed(&name, format_args!("not written: {why}"))
            }
            _ => problem(&name, error),
        };
        self.repeats.report(&problem, self.console);
    }
}
