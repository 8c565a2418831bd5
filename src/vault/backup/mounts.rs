//! Noticing that a disk inside the source is not mounted, so that its files don't pass for removed.

use std::collections::BTreeSet;
use std::path::Path;

use super::on_disk;
use crate::Excludes;
use crate::output::is_mount_point;
use crate::vault::version::{Item, Version};
use crate::vault::{Cause, Error, Result};

/// The paths of a draft's folders that have a disk mounted on them.
pub(super) fn find(source: &Path, draft: &Version) -> BTreeSet<Vec<u8>> {
    let folders = draft.items.iter().filter(|item| item.is_folder());
    folders
        .map(|folder| draft.path(folder))
        .filter(|path| on_disk(source, path).is_ok_and(|folder| is_mount_point(&folder)))
        .map(Vec::from)
        .collect()
}

/// Refuses the source if `parent` has files at any of the `unmounted` paths, unless that is excluded.
pub(super) fn check<'a>(
    source: &Path,
    excludes: &Excludes,
    parent: &Version,
    unmounted: impl Iterator<Item = &'a Vec<u8>>,
) -> Result<()> {
    for path in unmounted {
        let Some(index) = parent.find(path) else { continue };
        let had_files = !parent.items[parent.below(index)].iter().all(Item::is_folder);
        let folder = on_disk(source, path).map_err(|error| Error::read(source, error))?;
        let is_excluded = folder
            .ancestors()
            .take_while(|above| *above != source)
            .any(|above| excludes.matches(source, above, true));
        if had_files && !is_excluded {
            return Err(Error::new(folder, Cause::SourceUnmounted));
        }
    }
    Ok(())
}
