//! `xtink backup`

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::sync::Mutex;

use indicatif::HumanBytes;
use serde_json::{Value, json};

use super::plural;
use super::versions::counts_to_json;
use crate::Excludes;
use crate::cli::args::Backup;
use crate::cli::keys::{LockOptions, NewWaysIn, Opener, PassphraseSource};
use crate::cli::os::Terminal;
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
    let name = plan.inputs[0].name();
    let source = Name::new(&args.source);
    let options = BackupOptions {
        excludes: Excludes::new(&args.exclude).map_err(Problem::usage)?,
        force: args.force,
        is_dry_run: args.dry_run,
        sizes: Sizes::default(),
    };
    vaults::folder(&plan.inputs[0])?;
    fs::read_dir(&args.source).map_err(|error| Problem::io(&source, "list", error))?;
    if args.dry_run {
        output::check_stdout(&plan.outputs)?;
    }
    let vault = if args.init { init(args, plan)? } else { open(args, plan)? };
    check_settings(args, vault.settings(), &name)?;
    let _lock = if args.dry_run { None } else { Some(vaults::lock(&vault, plan)?) };

    let reporter = Reporter::new(plan, source);
    let summary = vault::backup(&vault, &args.source, &options, &|event| reporter.report(event));
    let (failures, changes) = reporter.finish();
    let summary = summary?;

    for pattern in options.excludes.unmatched() {
        plan.console.notice(format_args!("--exclude '{}' matched nothing", escape_text(pattern)));
    }
    if !args.dry_run
        && let Err(error) = vault.remember_backup(&summary)
    {
        let problem = Problem::from(error);
        plan.console.notice(format_args!("{problem}; so a swap of {name} would go unnoticed"));
    }
    if args.json {
        report::json::print(&to_json(&summary, &changes, failures, plan))?;
    } else {
        let line =
            |change: &Planned| format!("would {} {}\n", change.verb, escape_text(&change.name));
        for some in changes.chunks(1000) {
            report::print(some.iter().map(line).collect::<String>())?;
        }
    }
    plan.console.notice(closing_line(&summary, failures, args.dry_run));
    Ok(())
}

fn open(args: &Backup, plan: &Plan) -> Result<Vault, Problem> {
    if args.has_recipients() && args.open.secrets.names_any() {
        return Err(Problem::usage("-r and -R are for --init")
            .hint("`xtink rekey --keep --new-recipient` adds a public key to a vault"));
    }
    if args.has_recipients() {
        return Err(Problem::failed(&plan.inputs[0].name(), PUBLIC_KEYS_ALONE)
            .status(Status::WrongKey)
            .hint(format_args!("name an identity with -k; {USE_ARCHIVES}")));
    }
    let opener = Opener::new(&args.open, plan)?;
    let vault = vaults::open(&plan.inputs[0], &opener, vaults::options(plan), plan)?;
    check_is_users_own(&vault, args, &opener, plan)?;
    Ok(vault)
}

/// Whoever made a vault can read all that is put in it, and anyone can make one for a public key.
fn check_is_users_own(
    vault: &Vault,
    args: &Backup,
    opener: &Opener,
    plan: &Plan,
) -> Result<(), Problem> {
    let name = plan.inputs[0].name();
    let fingerprint = vault.fingerprint();
    if let Some(expected) = &args.fingerprint {
        if expected.trim().eq_ignore_ascii_case(&fingerprint) {
            return Ok(());
        }
        let cause = format!("has another fingerprint than the one given: {fingerprint}");
        return Err(
            Problem::failed(&name, cause).hint("whoever made it can read what is put in it")
        );
    }
    if vault.is_written_from_here()? {
        return Ok(());
    }
    if vault.is_vouched_for_by_secret(|headers| vaults::unlock(opener, headers, &name))? {
        plan.console.notice(format_args!(
            "{name}: is new to this machine; its fingerprint is {fingerprint}"
        ));
        return Ok(());
    }

    let doubt = "is new to this machine, and anyone with your public key could have made it";
    let question = format!("{name} {doubt}.\nIs {fingerprint} the fingerprint of yours? [y/N] ");
    // Without a terminal there is no answer, which counts as a no.
    if report::hidden_during(|| ask_yes_or_no(&question)).unwrap_or(false) {
        return Ok(());
    }
    Err(Problem::failed(&name, doubt).hint(
        "give --fingerprint what `xtink inspect -k KEY VAULT` shows on the machine that made yours",
    ))
}

fn ask_yes_or_no(question: &str) -> io::Result<bool> {
    let terminal = Terminal::take()?;
    let (keyboard, mut screen) = terminal.with_echo()?;
    screen.write_all(question.as_bytes())?;
    let mut answer = String::new();
    BufReader::new(keyboard).read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// Makes the vault, unless a first backup that didn't end has made it already.
fn init(args: &Backup, plan: &Plan) -> Result<Vault, Problem> {
    let folder = vaults::folder(&plan.inputs[0])?;
    let name = plan.inputs[0].name();
    let vault = match Vault::new(folder, args.settings(), vaults::options(plan)) {
        Err(error)
            if matches!(error.cause(), vault::Error::Vault(Cause::IsVault))
                && vault::count_versions(folder)? == 0 =>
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
    let location = &plan.inputs[0];
    let name = location.name();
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
    if !vault.is_written_from_here()? {
        return Err(refuse("was not made here"));
    }
    let ways = vault::ways_in(vault.folder())?;
    let labels: Vec<_> = ways.iter().filter_map(|way| vault.label(way.id).ok()).collect();
    if let Some(label) = named.public_key_missing_from(&labels) {
        return Err(lacks(label));
    }
    Ok(vault)
}

/// The options of the first backup may be given again, as by a script, but not changed.
fn check_settings(args: &Backup, kept: Settings, name: &Name) -> Result<(), Problem> {
    let changes_parity = args.parity.is_some() && args.parity != kept.parity;
    let changes_level = args.level.is_some() && args.level != kept.level;
    let adds_compression = args.compress && kept.level.is_none();
    let hint = if changes_parity {
        "`xtink protect --recursive` adds parity to a vault"
    } else if changes_level || adds_compression {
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
    changes: Vec<Planned>,
}

/// What a dry run would do to one file.
struct Planned {
    verb: &'static str,
    name: String,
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

    fn report(&self, event: Event) {
        let console = &self.plan.console;
        let state = &mut *lock(&self.state);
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
            Event::AclLeftOut(path) => console.notice_once(
                &Name::new(path),
                "has an ACL, which an archive would keep but a vault doesn't",
            ),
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
                state.changes.push(Planned { verb, name: as_text(name) });
            }
        }
    }

    fn finish(self) -> (u64, Vec<Planned>) {
        let Reported { failures, changes, .. } = std::mem::take(&mut *lock(&self.state));
        (failures, changes)
    }
}

fn closing_line(summary: &Summary, failures: u64, is_dry_run: bool) -> String {
    let Counts { files, bytes, added, changed, removed, stored, .. } = summary.counts;
    let number = summary.id.number;
    let mode = if is_dry_run { "dry run: " } else { "" };
    let mut line = if summary.is_new {
        format!("{mode}version {number}: {added} added, {changed} changed, {removed} removed")
    } else {
        format!("{mode}nothing has changed since version {number}")
    };
    if failures > 0 {
        line += &format!(", {failures} failed");
    }
    line += &format!("; {}, {}", plural(files, "file"), HumanBytes(bytes));
    if summary.is_new && !is_dry_run {
        line += &format!("; stored {}", HumanBytes(stored));
    }
    line
}

fn to_json(summary: &Summary, changes: &[Planned], failures: u64, plan: &Plan) -> Value {
    let status = plan.console.status();
    let mut object = counts_to_json(summary.id, &summary.counts);
    object["file"] = plan.inputs[0].json_name().into();
    object["ok"] = (status == Status::Success).into();
    object["status"] = (status as u8).into();
    object["unchanged"] = (!summary.is_new).into();
    object["failed"] = failures.into();
    if plan.is_dry_run {
        let change = |change: &Planned| json!({ "would": change.verb, "name": change.name });
        object["changes"] = changes.iter().map(change).collect();
    }
    object
}
