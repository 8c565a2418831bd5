//! Repairing a file in place.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use super::Report;
use super::group::{Cause, Group, Loss, Slot};
use super::page::{self, Frame, GroupShape, PAGE, PageKind};
use super::scanner::{ScannedPage, for_each_page};
use crate::{Error, ReadAt, Result};

/// Repairs the file that `report` describes by writing over its bad pages, and returns `true`.
///
/// That needs no room, and touches no sound page, so the file is no worse if it is interrupted. But
/// it works only if the sound pages are where they were written. If bytes were lost or added before
/// the end, or the file has armor, this returns `false`, and
/// [`LayerReader::repair`](crate::layers::LayerReader::repair) has to write a new file. Nothing is flushed.
///
/// # Errors
///
/// [`Error::Read`], [`Error::Write`] and [`Error::BeyondRepair`].
pub(crate) fn patch(file: &File, report: &Report) -> Result<bool> {
    if let Some(error) = report.error() {
        return Err(error);
    }
    let size = file.size().map_err(Error::Read)?;
    let written_size = report.pages * PAGE as u64;
    if report.moved_pages > 0 || size.saturating_sub(written_size) != report.extra_bytes {
        return Ok(false);
    }
    let mut group = Group::new(report.identity, 0);
    for &number in &report.damaged_groups {
        group.reset(number);
        read_group(file, &mut group)?;
        let Some(shape) = group.shape.filter(|_| group.is_within_reach()) else { return Ok(false) };
        group.mend();
        write_bad_pages(file, &group, shape)?;
    }
    if size > written_size {
        file.set_len(written_size).map_err(Error::Write)?;
    }
    Ok(true)
}

/// Reads those of a group's pages that are where they were written.
fn read_group(file: &File, group: &mut Group) -> Result<()> {
    let start = group.identity.first_page(group.number) * PAGE as u64;
    let end = group.identity.first_page(group.number + 1) * PAGE as u64;
    let insert_if_in_place = |found: &ScannedPage| {
        if found.frame.identity == group.identity && found.offset == found.frame.original_offset() {
            group.insert(found);
        }
    };
    for_each_page(file, start..end, insert_if_in_place).map_err(Error::Read)
}

fn write_bad_pages(mut file: &File, group: &Group, shape: GroupShape) -> Result<()> {
    let encoder = group.encode(shape);
    if group.disagrees_with(&encoder, shape) {
        return Err(Loss { group: group.number, cause: Cause::Contradiction }.into());
    }
    for slot in (0..shape.pages()).filter(|&slot| !matches!(group.slot(slot), Slot::Sound(_))) {
        let mut page = [0; PAGE];
        let payload = page::payload_mut(&mut page);
        let (kind, length) = if slot < shape.data {
            let bytes = group.bytes(slot);
            payload[..bytes.len()].copy_from_slice(bytes);
            (PageKind::Data, bytes.len())
        } else {
            encoder.parity(slot - shape.data, payload);
            (PageKind::Parity, shape.length)
        };
        let number = group.identity.first_page(group.number) + slot as u64;
        let frame = Frame { identity: group.identity, number, kind, length };
        frame.seal(&mut page);
        file.seek(SeekFrom::Start(frame.original_offset())).map_err(Error::Write)?;
        file.write_all(&page).map_err(Error::Write)?;
    }
    Ok(())
}
