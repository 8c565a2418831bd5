//! Opening a vault with the run's keys, and what commands say about one.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::Header;
use crate::cli::input::{Location, SUFFIX};
use crate::cli::keys::Opener;
use crate::cli::plan::Plan;
use crate::cli::report::{Console, Name, Problem, as_text};
use crate::entries::{Entry, Kind, Selection};
use crate::records::Decryptor;
use crate::tree::InStore;
use crate::vault::{self, Access, Cause, Flaw, Head, Lock, OpenOptions, Time, Vault, VersionId};

const COPY_IT_HERE: &str =
    "name it as s3://BUCKET/PREFIX, copy it here with `rclone copy`, or use `rclone mount`";

/// Whether an argument names a vault.
pub fn is_named(location: &Location) -> Result<bool, Problem> {
    let Some(path) = location.path_in_store() else {
        return Ok(location.is_folder() && location.path().is_some_and(vault::is_vault));
    };
    let found = InStore::look_at(path).map_err(|error| Problem::of(&location.name(), error))?;
    Ok(matches!(found, InStore::Vault))
}

/// The folder of an argument that has to be a vault, or is to become one.
pub fn folder(location: &Location) -> Result<&Path, Problem> {
    if let Some(path) = location.path_in_store() {
        return Ok(path);
    }
    match location {
        Location::Url(_) => {
            let cause = "a vault can't be used at a URL, since its folders have to be listed";
            Err(Problem::failed(&location.name(), cause).hint(COPY_IT_HERE))
        }
        _ => location
            .path()
            .ok_or_else(|| Problem::usage("a vault is a folder, so it can't be stdin")),
    }
}

/// A server doesn't say what a URL is, so this only adds a hint to the failure to read one.
pub fn hint_if_at_url(location: &Location, problem: Problem) -> Problem {
    let name = location.file_name().unwrap_or_default();
    let is_url = matches!(location, Location::Url(_)) && location.path_in_store().is_none();
    if !is_url || name.as_encoded_bytes().ends_with(SUFFIX.as_bytes()) {
        return problem;
    }
    if matches!(location, Location::Url(url) if url.contains("#XTINK-KEY-")) {
        return problem.hint(
            "this link is for a browser: save what follows its # in a file, name that with -k, and \
             give the URL of files.tar.xtk, which is beside index.html",
        );
    }
    problem.or_hint(format_args!(
        "a folder can't be read at a URL: if it is a mirror, give the URL of one of its files; \
         for a whole mirror or a vault, {COPY_IT_HERE}"
    ))
}

/// The options for a command that restores no files.
pub fn options(plan: &Plan) -> OpenOptions {
    OpenOptions {
        threads: plan.threads,
        sync: plan.outputs.syncs(),
        state_folder: vault::state_folder(),
        ..OpenOptions::default()
    }
}

/// Opens a vault, and warns if it lacks its newest version.
pub fn open(
    location: &Location,
    opener: &Opener,
    options: OpenOptions,
    plan: &Plan,
) -> Result<Vault, Problem> {
    let vault = open_without_warning(location, opener, options, plan)?;
    warn_if_outdated(&vault, plan);
    Ok(vault)
}

pub fn warn_if_outdated(vault: &Vault, plan: &Plan) {
    if let Err(error) = vault.check_has_newest() {
        plan.console.warn(Problem::from(error));
    }
}

pub fn open_without_warning(
    location: &Location,
    opener: &Opener,
    options: OpenOptions,
    plan: &Plan,
) -> Result<Vault, Problem> {
    let name = location.name();
    let vault = Vault::open(folder(location)?, options, |headers| unlock(opener, headers, &name))?;
    remember_versions(&vault, plan);
    Ok(vault)
}

pub fn remember_versions(vault: &Vault, plan: &Plan) {
    if !plan.is_dry_run {
        // Whoever only reads loses nothing by this failing. A backup tries again, and says so.
        _ = vault.remember_versions();
    }
}

/// Opens any one of a vault's key files, and says which.
pub fn unlock(
    opener: &Opener,
    headers: &[&Header],
    name: &Name,
) -> crate::Result<(usize, Decryptor)> {
    opener.open_any(headers, name).map_err(Problem::into_error)
}

/// Waits for every other run that has the vault's lock.
pub fn lock(vault: &Vault, plan: &Plan) -> Result<Lock, Problem> {
    lock_for(Access::Write, vault, plan)
}

pub fn lock_for(access: Access, vault: &Vault, plan: &Plan) -> Result<Lock, Problem> {
    let name = Name::new(vault.folder());
    let on_wait =
        || plan.console.notice(format_args!("{name}: waiting for another xtink to finish"));
    Ok(vault.lock(access, on_wait)?)
}

/// Reports the chosen paths that a version doesn't have as they really were.
pub fn report_flaws(flaws: Vec<(Vec<u8>, Flaw)>, selection: &Selection, console: &Console) {
    for (name, kind_of_flaw) in flaws {
        // What is missing may be a folder that a chosen path is in.
        let kind = if kind_of_flaw == Flaw::Missing { Kind::Folder } else { Kind::File };
        let entry = Entry { name, kind, ..Entry::default() };
        if selection.includes(&entry) || selection.leads_through(&entry) {
            console.report(&flaw(&entry.name, kind_of_flaw));
        }
    }
}

/// Says what is wrong with a path of a version.
pub fn flaw(name: &[u8], flaw: Flaw) -> Problem {
    let problem = |cause| Problem::failed(&Name::new(as_text(name)), cause);
    match flaw {
        Flaw::Missing => problem("missing: it couldn't be read for this version"),
        Flaw::Stale => {
            problem("stale: it couldn't be read for this version, which has an older copy")
        }
        Flaw::Doubtful(sound) => {
            let problem = problem("doubtful: it changed while it was read for this version");
            match sound {
                Some(VersionId { number, .. }) => {
                    problem.hint(format_args!("version {number} has its last sound copy"))
                }
                None => problem,
            }
        }
    }
}

/// Like `2026-03-31 14:30:05`, in the user's time zone.
pub fn local_time(time: Time) -> String {
    match Timestamp::from_second(time.seconds) {
        Ok(time) => TimeZone::system().to_datetime(time).strftime("%F %T").to_string(),
        Err(_) => time.to_string(),
    }
}

/// A name for each version's folder, like `3-2026-03-31`. If two machines have made a version with
/// one number on one day, their IDs follow.
pub fn folder_names(heads: Vec<Head>) -> BTreeMap<OsString, Head> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for head in heads {
        let time = local_time(head.time);
        let date = time.split(' ').next().unwrap_or_default();
        by_name.entry(format!("{}-{date}", head.id.number)).or_default().push(head);
    }
    let mut folders = BTreeMap::new();
    for (name, heads) in by_name {
        let is_shared = heads.len() > 1;
        for head in heads {
            let folder = if is_shared { format!("{name}-{}", head.id.id) } else { name.clone() };
            folders.insert(folder.into(), head);
        }
    }
    folders
}

impl Problem {
    pub(super) fn of_vault(name: &Name, cause: Cause) -> Self {
        let problem = Self::failed(name, &cause);
        match cause {
            Cause::Remove(error) => Self::io(name, "remove", error),
            Cause::Flush(error) => Self::io(name, "flush to disk", error),
            Cause::Lock(error) => Self::io(name, "lock", error),
            Cause::SourceIsBehind { host, path, example } => {
                let [host, path, example] =
                    [host, path, example].map(|bytes| Name::new(as_text(&bytes)));
                let cause = format!(
                    "the last version came from {host}:{path}, and has files that are newer than \
                     here or absent here, such as {example}"
                );
                Self::failed(name, cause)
                    .hint("bring this folder up to date with `xtink extract`, or use --force")
            }
            Cause::SourceLeftOut(origin) => {
                let source = Name::new(as_text(origin.path.as_ref().unwrap_or(&origin.name)));
                let cause = format!("its last version has {source}, which this backup leaves out");
                Self::failed(name, cause)
                    .hint("name every source each time; to save a version without it, use --force")
            }
            cause => match hint(&cause, name) {
                Some(hint) => problem.hint(hint),
                None => problem,
            },
        }
    }
}

fn hint(cause: &Cause, name: &Name) -> Option<String> {
    let shell = name.for_shell();
    Some(match cause {
        Cause::NotVault => {
            "check the name, and that its disk is mounted; `xtink backup --init` makes a new one"
                .into()
        }
        Cause::Gone => "mount its disk, and run this again".into(),
        Cause::IsVault => "leave out --init to add a version".into(),
        Cause::NotEmpty => "name an empty folder, or one that doesn't exist yet".into(),
        Cause::Replaced(records) => {
            let for_shell = |record| Name::new(record).for_shell().to_string();
            let records = records.iter().map(for_shell).collect::<Vec<_>>().join(" ");
            format!(
                "whoever made it can read what is put in it; if that was you, run `rm {records}`"
            )
        }
        Cause::NeedsWait => "leave out --now; a prune a week later frees the space".into(),
        Cause::NoSuchVersion => {
            format!("`xtink list --versions {shell}` shows their numbers and dates")
        }
        Cause::Ambiguous(ids) => {
            let ids: Vec<_> = ids.iter().map(|version| version.id.to_string()).collect();
            format!("give --at the ID of one: {}", ids.join(" or "))
        }
        Cause::NoSuchKey(_) => format!("`xtink inspect {shell}` shows them"),
        Cause::LastKey => "add another first, with `xtink rekey --keep`".into(),
        Cause::SameName => "each is kept under its own name; give a symlink with another".into(),
        Cause::EmptySource => {
            "check that its disk is mounted; to save an empty version, use --force".into()
        }
        Cause::SourceUnmounted => "mount it; to save a version without it, use --force".into(),
        _ => return None,
    })
}
