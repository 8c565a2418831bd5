//! `xtink backup`

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use indicatif::HumanBytes;
use serde_json::{Value, json};

use super::plural;
use super::versions::counts_to_json;
use crate::Excludes;
use crate::cli::args::Backup;
use crate::cli::input::Producer;
use crate::cli::keys::{LockOptions, NewUserKeys, Opener, PassphraseSource};
use crate::cli::os::Terminal;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Name, Problem, Progress, Status, as_text, escape_text};
use crate::cli::{output, vaults};
use crate::keys::patterns_in;
use crate::sync::lock;
use crate::vault::{
    self, BackupOptions, Cause, Change, Command, Counts, EarlierCopy, Event, Exclusions, Summary,
    Vault,
};

const PUBLIC_KEYS_ALONE: &str =
    "each later backup reads the last version, so it needs a secret key, and not only public ones";
const USE_ARCHIVES: &str =
    "a machine that must hold no secret can make archives, with `xtink encrypt`";

/// A longer file is not a list of patterns.
const MAX_PATTERN_FILE: u64 = 2 << 20;

pub fn run(args: &Backup, plan: &Plan) -> Result<(), Problem> {
    let name = plan.inputs[0].name();
    let paths = args.sources();
    check_arguments(args, &paths, plan)?;
    let start_command = || -> vault::Result<Box<dyn Read>> {
        let (program, arguments) = args.program().expect("the option requires one");
        let stdin_is_used_up = plan.stdin_holds_a_secret();
        match Producer::spawn(program, arguments, &args.ok_status, stdin_is_used_up, &plan.reading)
        {
            Ok(producer) => Ok(Box::new(producer)),
            Err(problem) => Err(vault::Error::at(program, problem.into_error())),
        }
    };
    let command_name = args.name.as_ref().map(|name| name.as_encoded_bytes().to_vec());
    let options = BackupOptions {
        paths: &paths,
        command: command_name.map(|name| Command { name, start: &start_command }),
        exclusions: exclusions(args)?,
        // A file of patterns may be empty, and replaces the last ones all the same.
        replaces_patterns: !args.exclude.is_empty() || !args.exclude_from.is_empty(),
        forgets_exclusions: args.no_exclude,
        level: args.level,
        compresses: args.compress,
        rereads: args.reread,
        force: args.force,
        is_dry_run: args.dry_run,
        ..BackupOptions::default()
    };
    if args.dry_run {
        output::check_stdout(&plan.outputs)?;
    }
    let vault = if args.init { init(args, &options, plan)? } else { open(args, plan)? };
    if args.parity.is_some() && args.parity != vault.settings().parity {
        let cause = "was made with other parity, and keeps that; leave out --parity";
        return Err(Problem::usage(format_args!("{name}: {cause}"))
            .hint("`xtink protect --recursive` adds parity to a vault"));
    }
    let _lock = if args.dry_run { None } else { Some(vaults::lock(&vault, plan)?) };

    let shown = if let [only] = &paths[..] { Name::new(only) } else { name.clone() };
    let reporter = Reporter::new(plan, shown);
    let summary = vault::backup(&vault, &options, &|event| reporter.report(event));
    let (failures, changes) = reporter.finish();
    let summary = summary?;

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

fn check_arguments(args: &Backup, sources: &[PathBuf], plan: &Plan) -> Result<(), Problem> {
    if sources.is_empty() && !args.from_command {
        return Err(Problem::usage("name what to back up, and then the vault"));
    }
    let target = &plan.inputs[0];
    let folder = vaults::folder(target)?;
    if args.init && !args.dry_run && target.path().is_some() {
        output::check_folder(folder, &plan.console)?;
    }
    for source in sources {
        let name = Name::new(source);
        if !source.is_file() {
            fs::read_dir(source).map_err(|error| Problem::io(&name, "list", error))?;
        }
        if !args.force && vault::is_vault(source) && !vaults::is_named(target)? {
            let cause = format!("is a vault and {} is not, so they look reversed", target.name());
            return Err(Problem::failed(&name, cause).hint(
                "the vault comes last; `xtink extract` restores, and --force backs up a vault",
            ));
        }
    }
    Ok(())
}

fn exclusions(args: &Backup) -> Result<Exclusions, Problem> {
    let mut patterns = args.exclude.clone();
    Excludes::new(&patterns).map_err(Problem::usage)?;
    for path in &args.exclude_from {
        let name = Name::new(path);
        let mut bytes = Vec::new();
        fs::File::open(path)
            .and_then(|file| file.take(MAX_PATTERN_FILE + 1).read_to_end(&mut bytes))
            .map_err(|error| Problem::io(&name, "read", error))?;
        if bytes.len() as u64 > MAX_PATTERN_FILE {
            return Err(Problem::failed(
                &name,
                "is over the limit of 2 MiB for a file of patterns",
            ));
        }
        let more = patterns_in(&bytes).map_err(|error| Problem::failed(&name, error))?;
        Excludes::new(&more).map_err(|error| Problem::failed(&name, error))?;
        patterns.extend(more);
    }
    Ok(Exclusions {
        patterns,
        caches: args.exclude_caches,
        other_file_systems: args.one_file_system,
    })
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
fn init(args: &Backup, options: &BackupOptions, plan: &Plan) -> Result<Vault, Problem> {
    let folder = vaults::folder(&plan.inputs[0])?;
    let name = plan.inputs[0].name();
    let vault = match Vault::new(folder, args.settings(), vaults::options(plan)) {
        Err(error)
            if matches!(error.cause(), vault::Error::Vault(Cause::IsVault))
                && vault::count_versions(folder)? == 0 =>
        {
            return resume(&name_keys(args, plan)?, plan);
        }
        vault => vault?,
    };
    options.check(&vault)?;
    let user_keys = name_keys(args, plan)?;
    if args.has_recipients() && !args.open.secrets.names_any() {
        plan.console.notice(format_args!("{name}: {PUBLIC_KEYS_ALONE}; {USE_ARCHIVES}"));
    }
    if !args.dry_run {
        vault.create(&user_keys.finish(&name)?)?;
    }
    Ok(vault)
}

fn name_keys(args: &Backup, plan: &Plan) -> Result<NewUserKeys, Problem> {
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
    NewUserKeys::new(options, plan)
}

/// Opens a vault that has no version, if this user made it and it has all the `named` keys.
/// Anyone with the user's public key could have made one that merely opens.
fn resume(named: &NewUserKeys, plan: &Plan) -> Result<Vault, Problem> {
    let location = &plan.inputs[0];
    let name = location.name();
    let refuse = |cause: &str| {
        Problem::failed(&name, format_args!("is a vault already, and {cause}"))
            .hint("it has no version, so delete it and run this again")
    };
    let lacks = |label: &str| refuse(&format!("{} doesn't open it", escape_text(label)));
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
    let keys = vault::user_keys(vault.folder())?;
    let labels: Vec<_> =
        keys.iter().filter_map(|key| Some(vault.label(key.name).ok()?.text)).collect();
    if let Some(label) = named.public_key_missing_from(&labels) {
        return Err(lacks(label));
    }
    Ok(vault)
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
            Event::Inherited(exclusions) => console.notice(format_args!(
                "as in the last version: {}; --no-exclude forgets that",
                describe(exclusions)
            )),
            Event::Unmatched(pattern) => {
                console
                    .notice(format_args!("--exclude '{}' matched nothing", escape_text(pattern)));
            }
            Event::Doubtful(path) => {
                let cause = "kept changing while it was read; it is saved, and marked as doubtful";
                console.report(&Problem::failed(&Name::new(path), cause).hint(
                    "for a database, back up its dump with --from-command, or a snapshot of its disk",
                ));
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
                state.changes.push(Planned { verb, name: as_text(name) });
            }
        }
    }

    fn finish(self) -> (u64, Vec<Planned>) {
        let Reported { failures, changes, .. } = std::mem::take(&mut *lock(&self.state));
        (failures, changes)
    }
}

/// Exclusions as the options that give them, with only the first few patterns.
fn describe(exclusions: &Exclusions) -> String {
    const SHOWN: usize = 3;
    let option = |pattern: &String| format!("--exclude '{}'", escape_text(pattern));
    let mut words: Vec<_> = exclusions.patterns.iter().take(SHOWN).map(option).collect();
    if exclusions.patterns.len() > SHOWN {
        words.push(format!("(and {} more)", exclusions.patterns.len() - SHOWN));
    }
    if exclusions.caches {
        words.push("--exclude-caches".into());
    }
    if exclusions.other_file_systems {
        words.push("--one-file-system".into());
    }
    words.join(" ")
}

fn closing_line(summary: &Summary, failures: u64, is_dry_run: bool) -> String {
    let Counts { files, bytes, added, changed, removed, stored, doubtful, .. } = summary.counts;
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
    if doubtful > 0 {
        line += &format!(", {doubtful} doubtful");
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
