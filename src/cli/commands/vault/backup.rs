//! `xtink backup`

use std::fs;
use std::sync::Mutex;

use indicatif::HumanBytes;
use serde_json::{Value, json};

use super::plural;
use super::versions::counts_to_json;
use crate::Excludes;
use crate::cli::args::Backup;
use crate::cli::keys::{LockOptions, NewWaysIn, Opener, PassphraseSource};
use crate::cli::plan::Plan;
use crate::cli::report::{self, Name, Problem, Progress, Status, as_text, escape_text};
use crate::cli::{output, vaults};
use crate::sync::lock;
use crate::vault::{
    self, BackupOptions, Cause, Change, Counts, EarlierCopy, Event, Settings, Sizes, Summary, Vault,
};

const PUBLIC_KEYS_ALONE: &str =
    "each later backup reads the last version, so it needs a secret key, and not only public ones";
const USE_ARCHIVES: &str =
    "a machine that must hold no secret can make archives, with `xtink encrypt`";

pub fn run(args: &Backup, plan: &Plan) -> Result<(), Problem> {
    let (name, source) = (plan.inputs[0].name(), Name::new(&args.source));
    let excludes = Excludes::new(&args.exclude).map_err(Problem::usage)?;
    vaults::folder(&plan.inputs[0])?;
    fs::read_dir(&args.source).map_err(|error| Problem::io(&source, "list", error))?;
    if args.dry_run {
        output::check_stdout(&plan.outputs)?;
    }
    let vault = if args.init { init(args, plan) } else { open(args, plan) }?;
    check_settings(args, vault.settings(), &name)?;
    let _lock = (!args.dry_run).then(|| vaults::lock(&vault, plan)).transpose()?;

    if !args.init && !vault.is_written_from_here() {
        plan.console.notice(format_args!(
            "{name}: is new to this machine; make sure that its fingerprint, {}, is that of yours",
            vault.fingerprint()
        ));
    }

    let reporter = Reporter::new(plan, source);
    let (force, is_dry_run) = (args.force, args.dry_run);
    let options = BackupOptions { excludes, force, is_dry_run, sizes: Sizes::default() };
    let summary = vault::backup(&vault, &args.source, &options, &|event| reporter.tell(event));
    let (failures, changes) = reporter.finish();
    let summary = summary?;

    for pattern in options.excludes.unmatched() {
        plan.console.notice(format_args!("--exclude '{}' matched nothing", escape_text(pattern)));
    }
    if !args.dry_run
        && let Err(error) = vault.remember_writing(summary.id.number)
    {
        let problem = Problem::from(error);
        plan.console.notice(format_args!("{problem}; so a swap of {name} would go unnoticed"));
    }
    if args.json {
        report::json::print(&to_json(&summary, &changes, failures, plan))?;
    } else {
        let line = |(verb, file): &(_, String)| format!("would {verb} {}\n", escape_text(file));
        changes
            .chunks(1000)
            .try_for_each(|some| report::print(some.iter().map(line).collect::<String>()))?;
    }
    plan.console.notice(closing_line(&summary, failures, args.dry_run));
    Ok(())
}

fn open(args: &Backup, plan: &Plan) -> Result<Vault, Problem> {
    if args.has_recipients() {
        let problem = match args.open.secrets.names_any() {
            true => Problem::usage("-r and -R are for --init")
                .hint("`xtink rekey --keep --new-recipient` adds a public key to a vault"),
            false => Problem::failed(&plan.inputs[0].name(), PUBLIC_KEYS_ALONE)
                .status(Status::WrongKey)
                .hint(format_args!("name an identity with -k; {USE_ARCHIVES}")),
        };
        return Err(problem);
    }
    vaults::open(&plan.inputs[0], &Opener::new(&args.open, plan)?, vaults::options(plan), plan)
}

/// Makes the vault, unless a first backup that didn't end has made it already.
fn init(args: &Backup, plan: &Plan) -> Result<Vault, Problem> {
    let (folder, name) = (vaults::folder(&plan.inputs[0])?, plan.inputs[0].name());
    let vault = match Vault::new(folder, args.settings(), vaults::options(plan)) {
        Err(error)
            if matches!(error.cause, Cause::IsVault) && vault::count_versions(folder)? == 0 =>
        {
            return resume(&name_ways_in(args, plan)?, plan);
        }
        vault => vault?,
    };
    vault.check_outside(&args.source)?;
    let ways_in = name_ways_in(args, plan)?;
    if args.has_recipients() && !args.open.secrets.names_any() {
        plan.console.notice(format_args!("{name}: {PUBLIC_KEYS_ALONE}; {USE_ARCHIVES}"));
    }
    if !args.dry_run {
        vault.create(&ways_in.finish(&name)?)?;
    }
    Ok(vault)
}

fn name_ways_in(args: &Backup, plan: &Plan) -> Result<NewWaysIn, Problem> {
    let secrets = &args.open.secrets;
    let options = LockOptions {
        keys: secrets.keys.iter().chain(&plan.default_key_file).collect(),
        identities: &secrets.identities,
        recipients: &args.recipients,
        recipients_files: &args.recipients_files,
        passphrase: PassphraseSource::for_locking(secrets, args.has_recipients(), plan)?,
        cost: args.cost,
        context: secrets.context(),
        alternatives: "use --passphrase-file, -k or XTINK_PASSPHRASE",
    };
    NewWaysIn::new(options, plan)
}

/// Opens a vault that has no version, if this user made it and it has all the `named` ways in.
/// Anyone with the user's public key could have made one that merely opens.
fn resume(named: &NewWaysIn, plan: &Plan) -> Result<Vault, Problem> {
    let (location, name) = (&plan.inputs[0], plan.inputs[0].name());
    let refuse = |cause: &str| {
        Problem::failed(&name, format_args!("is a vault already, and {cause}"))
            .hint("it has no version, so delete it and run this again")
    };
    let lacks = |label: &str| refuse(&format!("{} is not a way in", escape_text(label)));
    let mut vault = None;
    for (opener, label) in named.secrets() {
        vault = match vaults::open(location, opener, vaults::options(plan), plan) {
            Err(problem) if problem.exit_status() == Status::WrongKey => return Err(lacks(label)),
            opened => Some(opened?),
        };
    }
    let vault = vault.ok_or_else(|| refuse("public keys alone can't open it"))?;
    if !vault.is_written_from_here() {
        return Err(refuse("was not made here"));
    }
    let ways = vault::ways_in(vault.folder())?;
    let labels: Vec<_> = ways.iter().filter_map(|way| vault.label(way.id).ok()).collect();
    named.public_key_missing_from(&labels).map_or(Ok(vault), |label| Err(lacks(label)))
}

/// The options of the first backup may be given again, as by a script, but not changed.
fn check_settings(args: &Backup, kept: Settings, name: &Name) -> Result<(), Problem> {
    let hint = if args.parity.is_some_and(|parity| kept.parity != Some(parity)) {
        "`xtink protect --recursive` adds parity to a vault"
    } else if args.compress && kept.level.is_none()
        || args.level.is_some_and(|it| kept.level != Some(it))
    {
        "to change that, make a new vault"
    } else {
        return Ok(());
    };
    let cause = "was made with other settings, and keeps those; leave out --parity, -z and --level";
    Err(Problem::usage(format_args!("{name}: {cause}")).hint(hint))
}

/// Shows what happens during a backup.
struct Reporter<'a> {
    plan: &'a Plan,
    source: Name,
    state: Mutex<Reported>,
}

#[derive(Default)]
struct Reported {
    /// The bar of the scan, and then of the reading.
    progress: Progress,
    failures: u64,
    /// What a dry run would do, and to which file.
    changes: Vec<(&'static str, String)>,
}

impl<'a> Reporter<'a> {
    fn new(plan: &'a Plan, source: Name) -> Self {
        let reporter = Self { plan, source, state: Mutex::default() };
        reporter.start_bar(&mut lock(&reporter.state).progress);
        reporter
    }

    fn start_bar(&self, progress: &mut Progress) {
        *progress = self.plan.console.progress();
        progress.share();
        progress.start(&self.source, None);
    }

    fn tell(&self, event: Event) {
        let (console, state) = (&self.plan.console, &mut *lock(&self.state));
        match event {
            Event::Found | Event::FileRead => state.progress.add_file(),
            Event::BytesRead(len) => state.progress.add_bytes(len),
            Event::ToRead { files, bytes } => {
                self.start_bar(&mut state.progress);
                state.progress.set_totals(files, bytes);
            }
            Event::Skipped(path, why) => {
                console.notice(format_args!("{}: skipped: {why}", Name::new(path)))
            }
            Event::Failed { path, cause, earlier } => {
                let problem = Problem::io(&Name::new(path), "read", cause);
                let fate = match earlier {
                    EarlierCopy::None => "it is not saved",
                    EarlierCopy::Sound => "its last good copy stays",
                    EarlierCopy::InBadPack => {
                        "its last copy needs a pack that is missing or damaged"
                    }
                };
                console.report(&Problem::new(Status::Failed, format_args!("{problem}; {fate}")));
                state.failures += 1;
            }
            Event::BadVersion(error) => {
                console.warn(format_args!(
                    "{}; going on from an earlier version",
                    Problem::from(error)
                ));
            }
            Event::BadPack(error) => {
                console.warn(format_args!("{}; storing its files again", Problem::from(error)));
            }
            Event::Differs(change, name) => {
                let verb = match change {
                    Change::Added => "add",
                    Change::Changed => "change",
                    Change::Removed => "remove",
                };
                state.changes.push((verb, as_text(name)));
            }
        }
    }

    fn finish(self) -> (u64, Vec<(&'static str, String)>) {
        let Reported { failures, changes, .. } = std::mem::take(&mut *lock(&self.state));
        (failures, changes)
    }
}

fn closing_line(
    Summary { id, is_new, counts }: &Summary,
    failures: u64,
    is_dry_run: bool,
) -> String {
    let Counts { files, bytes, added, changed, removed, stored, .. } = *counts;
    let (number, mode) = (id.number, if is_dry_run { "dry run: " } else { "" });
    let mut line = match is_new {
        true => {
            format!("{mode}version {number}: {added} added, {changed} changed, {removed} removed")
        }
        false => format!("{mode}nothing has changed since version {number}"),
    };
    if failures > 0 {
        line += &format!(", {failures} failed");
    }
    line += &format!("; {}, {}", plural(files, "file"), HumanBytes(bytes));
    if *is_new && !is_dry_run {
        line += &format!("; stored {}", HumanBytes(stored));
    }
    line
}

fn to_json(summary: &Summary, changes: &[(&str, String)], failures: u64, plan: &Plan) -> Value {
    let (mut object, status) = (counts_to_json(summary.id, &summary.counts), plan.console.status());
    object["file"] = plan.inputs[0].json_name().into();
    object["ok"] = (status == Status::Success).into();
    object["status"] = (status as u8).into();
    object["unchanged"] = (!summary.is_new).into();
    object["failed"] = failures.into();
    if plan.is_dry_run {
        let change = |(verb, name): &(&str, String)| json!({ "would": verb, "name": name });
        object["changes"] = changes.iter().map(change).collect();
    }
    object
}
