//! Opening a vault with the run's keys, and what commands say about one.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::cli::input::{Location, SUFFIX};
use crate::cli::keys::Opener;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status, as_text};
use crate::vault::{self, Cause, Head, LocalState, OpenOptions, Time, Vault, WriteLock};

const COPY_IT_HERE: &str =
    "copy it to a folder here first, as with `rclone copy`, or use `rclone mount`";

/// The folder that an argument names, if that is a vault.
pub fn named(location: &Location) -> Option<&Path> {
    location.path().filter(|path| location.is_folder() && vault::is_vault(path))
}

/// The folder of an argument that has to be a vault, or is to become one.
pub fn folder(location: &Location) -> Result<&Path, Problem> {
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
    let is_url = matches!(location, Location::Url(_));
    if !is_url || name.as_encoded_bytes().ends_with(SUFFIX.as_bytes()) {
        return problem;
    }
    problem.or_hint(format_args!(
        "a folder can't be read at a URL: if it is a mirror, give the URL of one of its files; \
         for a whole mirror or a vault, {COPY_IT_HERE}"
    ))
}

/// The options for a command that restores no files.
pub fn options(plan: &Plan) -> OpenOptions {
    let (threads, sync) = (plan.threads, plan.outputs.syncs());
    OpenOptions { threads, sync, state_folder: LocalState::folder(), ..OpenOptions::default() }
}

/// Opens a vault, and compares it with what is remembered of it.
pub fn open(
    location: &Location,
    opener: &Opener,
    options: OpenOptions,
    plan: &Plan,
) -> Result<Vault, Problem> {
    let (folder, name) = (folder(location)?, location.name());
    let vault = Vault::open(folder, options, |headers| {
        opener.open_any(headers, &name).map_err(|problem| crate::Error::Read(problem.into()))
    })?;
    let (newest, seen) =
        (vault.versions()?.last().map_or(0, |it| it.number), vault.remembered_newest());
    if newest < seen {
        plan.console.warn(format_args!(
            "{name}: has gone back in time: it has had a version {seen}, and its newest is now \
             {newest}; it may be an old copy, or not have arrived in full"
        ));
    } else if !plan.is_dry_run {
        // Whoever only reads loses nothing by this failing. A backup tries again, and says so.
        _ = vault.remember(newest);
    }
    Ok(vault)
}

/// Waits for other runs that are changing the vault.
pub fn lock(vault: &Vault, plan: &Plan) -> Result<WriteLock, Problem> {
    let name = Name::new(vault.folder());
    Ok(vault.lock(|| {
        plan.console.notice(format_args!("{name}: waiting for another xtink to finish"))
    })?)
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
    let with_ids = by_name.into_iter().flat_map(|(name, heads)| {
        let is_shared = heads.len() > 1;
        heads.into_iter().map(move |head| match is_shared {
            true => (format!("{name}-{}", head.id.id).into(), head),
            false => (name.clone().into(), head),
        })
    });
    with_ids.collect()
}

impl From<vault::Error> for Problem {
    fn from(vault::Error { path, cause }: vault::Error) -> Self {
        let name = Name::new(&path);
        let (failed, shell) = (Self::failed(&name, &cause), name.for_shell());
        match cause {
            Cause::File(error @ (crate::Error::Read(_) | crate::Error::Write(_))) => Self::of(&name, error),
            // The usual hints are for single files, which `recover` can be given.
            Cause::File(error) if error.kind() == crate::ErrorKind::BadFile => failed.status(Status::BadFile),
            Cause::File(error) => Self::of(&name, error),
            Cause::Remove(error) => Self::io(&name, "remove", error),
            Cause::NotVault => failed.hint(
                "check the name, and that its disk is mounted; `xtink backup --init` makes a new one",
            ),
            Cause::IsVault => failed.hint("leave out --init to add a version"),
            Cause::NotEmpty => failed.hint("name an empty folder, or one that doesn't exist yet"),
            Cause::Replaced(records) => {
                let records: Vec<_> = records.iter().map(|it| Name::new(it).for_shell().to_string()).collect();
                failed.hint(format_args!(
                    "whoever made it can read what is put in it; if that was you, run `rm {}`",
                    records.join(" ")
                ))
            }
            Cause::NoSuchVersion => failed.hint(format_args!("`xtink list --versions {shell}` shows them")),
            Cause::Ambiguous(ids) => {
                let ids: Vec<_> = ids.iter().map(|version| version.id.to_string()).collect();
                failed.hint(format_args!("give --at the ID of one: {}", ids.join(" or ")))
            }
            Cause::NoSuchWayIn(_) => failed.hint(format_args!("`xtink inspect {shell}` shows them")),
            Cause::LastWayIn => failed.hint("add another first, with `xtink rekey --keep`"),
            Cause::EmptySource => {
                failed.hint("check that its disk is mounted; to save an empty version, use --force")
            }
            Cause::SourceIsBehind { host, path: source, example } => {
                let [host, source, example] = [host, source, example].map(|it| Name::new(as_text(&it)));
                Self::failed(
                    &name,
                    format_args!(
                        "the last version came from {host}:{source}, and has files that are newer \
                         than here or absent here, such as {example}"
                    ),
                )
                .hint("bring this folder up to date with `xtink extract`, or use --force")
            }
            Cause::NoVersions | Cause::NoStateFolder | Cause::SourceInVault | Cause::Limit(_) => failed,
        }
    }
}
