//! Refusing a backup whose missing files would pass for removed ones: a source that was forgotten,
//! a disk that isn't mounted, or a machine that lacks the latest work.

use std::collections::BTreeSet;

use super::draft::{Base, is_renamed};
use super::sources::Sources;
use crate::Excludes;
use crate::output::is_mount_point;
use crate::vault::compare::find_newer_file;
use crate::vault::version::{Head, Item, Version, top_of};
use crate::vault::{Cause, Error, Result, Vault};

pub(super) fn check_has_all_sources(vault: &Vault, old: &Head, new: &Head) -> Result<()> {
    let names: BTreeSet<_> = new.origins.iter().map(|origin| &origin.name).collect();
    match old.origins.iter().find(|origin| !names.contains(&origin.name)) {
        Some(origin) if !is_renamed(old, new) => {
            Err(Error::at(vault.folder(), Cause::SourceLeftOut(origin.clone())))
        }
        _ => Ok(()),
    }
}

pub(super) fn check_sources(sources: &Sources, parent: &Base, new: &Version) -> Result<()> {
    let old = &parent.version;
    for source in &sources.0 {
        let name = &source.origin.name;
        if has_files(old, name) && !has_files(new, name) {
            return Err(Error::at(source.shown(), Cause::EmptySource));
        }
    }
    let is_from_elsewhere = |name: &[u8]| !parent.is_from_here(name) && sources.top(name).is_some();
    let Some(example) = find_newer_file(old, new, is_from_elsewhere) else { return Ok(()) };
    let top = top_of(example);
    let origins = &old.head.origins;
    let origin = origins.iter().find(|origin| origin.name == top).or(origins.first());
    let cause = Cause::SourceIsBehind {
        host: old.head.host.clone(),
        path: origin.and_then(|origin| origin.path.clone()).unwrap_or_default(),
        example: example.into(),
    };
    Err(Error::at(sources.shown(top), cause))
}

/// The names of a draft's folders that have a disk mounted on them.
pub(super) fn find_mount_points(sources: &Sources, draft: &Version) -> BTreeSet<Vec<u8>> {
    let folders = draft.items.iter().filter(|item| item.is_folder());
    folders
        .map(|folder| draft.name(folder))
        .filter(|name| sources.on_disk(name).is_ok_and(|folder| is_mount_point(&folder)))
        .map(Vec::from)
        .collect()
}

/// Fails if `parent` has files in any of the `unmounted` folders, unless that is excluded.
pub(super) fn check_mounts<'a>(
    sources: &Sources,
    excludes: &Excludes,
    parent: &Base,
    unmounted: impl Iterator<Item = &'a Vec<u8>>,
) -> Result<()> {
    for name in unmounted.filter(|name| parent.is_from_here(name)) {
        let Some(top) = sources.top(name) else { continue };
        let folder = sources.shown(name);
        let is_excluded = folder
            .ancestors()
            .take_while(|above| *above != top)
            .any(|above| excludes.matches(top, above, true));
        if has_files(&parent.version, name) && !is_excluded {
            return Err(Error::at(folder, Cause::SourceUnmounted));
        }
    }
    Ok(())
}

/// Whether a version has a file or a link at this name, or below it.
fn has_files(version: &Version, name: &[u8]) -> bool {
    let Some(index) = version.find(name) else { return false };
    !version.items[index..version.below(index).end].iter().all(Item::is_folder)
}
