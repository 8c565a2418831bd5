//! Noticing that a disk inside the source is not mounted, so that its files don't pass for removed.

use std::collections::BTreeSet;
use std::path::Path;

use super::on_disk;
use crate::Excludes;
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

/// Whether a folder is known to have a file system mounted on it.
#[cfg(unix)]
fn is_mount_point(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    // Only this call shows a bind mount from the same disk. It needs Linux 5.8.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags, statx};

        if let Ok(status) = statx(CWD, folder, AtFlags::empty(), StatxFlags::empty())
            && status.stx_attributes_mask.contains(StatxAttributes::MOUNT_ROOT)
        {
            return status.stx_attributes.contains(StatxAttributes::MOUNT_ROOT);
        }
    }
    match (folder.metadata(), folder.join("..").metadata()) {
        (Ok(folder), Ok(parent)) => folder.dev() != parent.dev(),
        _ => false,
    }
}

/// Here a volume that is mounted in a folder looks like a symlink, and is never entered.
#[cfg(windows)]
fn is_mount_point(_: &Path) -> bool {
    false
}
