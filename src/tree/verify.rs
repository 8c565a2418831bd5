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
    let is_listed_in_passing = !plaintext.is_seekable() || plaintext.prefers_order();
    let (segments, catalog) = if is_listed_in_passing {
        plaintext.check_tags_and_read(|plaintext| Catalog::read(plaintext).ok())?
    } else {
        (plaintext.check_tags()?, None)
    };
    let pages = plaintext.check_parity()?.filter(|pages| !pages.is_intact());
    if let Some(pages) = &pages
        && pages.has_second_file()
        && let Some(error) = pages.error()
    {
        return Err(error);
    }

    let mut verdict = Verdict { segments, pages, losses: None, index_error: None };
    if !verdict.segments.is_ok() {
        verdict.losses = if plaintext.is_seekable() {
            find_losses(&plaintext, &verdict.segments)
        } else {
            catalog.and_then(|catalog| losses(catalog, &verdict.segments))
        };
        return Ok(verdict);
    }

    // A listing in passing may have shown that it is no tar, or have checked the index already.
    let is_no_tar = is_listed_in_passing && catalog.is_none();
    let index_agrees = match catalog.and_then(|catalog| catalog.is_index_backed()) {
        Some(agrees) => Ok(agrees),
        None if is_no_tar || !plaintext.is_seekable() => Ok(true),
        None => check_index(plaintext.in_place()?),
    };
    verdict.index_error = match index_agrees {
        Ok(true) => None,
        Ok(false) => Some(Error::IndexDisagrees),
        Err(error) => Some(error),
    };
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
