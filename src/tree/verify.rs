//! Verifying one stored file, and naming the entries that its damage touches.

use super::archive::starts_like_a_tar;
use crate::archive::{Archive, Catalog, check_index};
use crate::entries::{Entry, Error, Gap};
use crate::{Plaintext, ReadAt, Report, Result, parity};

/// All that is wrong with a stored file.
pub(crate) struct Verdict {
    pub segments: Report,
    /// Present if its parity has found damage.
    pub pages: Option<parity::Report>,
    /// Present if it is a damaged archive.
    pub losses: Option<Losses>,
    /// For an authentic archive, how comparing its whole index with its headers has failed.
    pub index_error: Option<Error>,
}

/// What a restore would lose.
pub(crate) struct Losses {
    pub entries: Vec<Entry>,
    /// The stretches whose entries have no known names.
    pub gaps: Vec<Gap>,
}

/// Reads all of a plaintext that was opened with [`OnDamage::Skip`](crate::OnDamage::Skip).
pub(crate) fn verify(mut plaintext: Plaintext) -> Result<Verdict> {
    // What is slow or impossible to read again is listed as it goes by. That stops at the first
    // segment unless it is a tar.
    let was_listed = !plaintext.is_seekable() || plaintext.prefers_order();
    let (segments, catalog) = match was_listed {
        true => plaintext.check_tags_and_read(|plaintext| Catalog::read(plaintext).ok())?,
        false => (plaintext.check_tags()?, None),
    };
    let pages = plaintext.check_parity()?.filter(|pages| !pages.is_intact());
    if let Some(error) = pages.as_ref().filter(|it| it.has_second_file()).and_then(|it| it.error())
    {
        return Err(error);
    }
    let mut verdict = Verdict { segments, pages, losses: None, index_error: None };
    if !verdict.segments.is_ok() {
        verdict.losses = match plaintext.is_seekable() {
            true => find_losses(&plaintext, &verdict.segments),
            false => catalog.and_then(|catalog| losses(catalog, &verdict.segments)),
        };
        return Ok(verdict);
    }
    let is_backed = match catalog.map(|catalog| catalog.is_index_backed()) {
        Some(Some(is_backed)) => Ok(is_backed),
        None if was_listed => Ok(true),
        _ if !plaintext.is_seekable() => Ok(true),
        _ => check_index(plaintext.in_place()?),
    };
    verdict.index_error = is_backed.map_or_else(Some, |is| (!is).then_some(Error::IndexDisagrees));
    Ok(verdict)
}

/// The damage is reported whatever happens here, so a failure only means that there are no names.
fn find_losses(plaintext: &Plaintext, report: &Report) -> Option<Losses> {
    // Opening may search the whole file, which is wasted on one that plainly isn't a tar.
    if starts_like_a_tar(plaintext) == Some(false) {
        return None;
    }
    let catalog = Archive::open(plaintext).ok()?.catalog;
    // Records that have only moved count as damaged, but their members can be had.
    losses(catalog, plaintext.lost_after_search().ok()?.as_ref().unwrap_or(report))
}

/// `None` if no member was found, so that the file isn't known to be an archive.
fn losses(mut catalog: Catalog, report: &Report) -> Option<Losses> {
    catalog.members().next()?;
    let runs = report.damaged.iter().map(|run| run.offset..run.offset + run.length);
    let ranges: Vec<_> = runs.chain(report.cut.iter().map(|cut| cut.offset..u64::MAX)).collect();
    catalog.gaps.retain(Gap::may_hide_members);
    Some(Losses { entries: catalog.touched_by(&ranges).collect(), gaps: catalog.gaps })
}
