//! Which file to recover, when the sources hold the headers of several or only damaged ones.

use super::sources::{Extent, JoinedExtents, Sources};
use super::survey::{Checks, Survey};
use crate::records::{Decryptor, read_header};
use crate::{Error, Header, ReadAt, Result};

/// The different headers that are tried. Each may cost an Argon2 run and a scan.
const MAX_HEADERS: usize = 8;

/// Surveys the file that the most sources belong to, and among equals the first. `unlock` gets each
/// header to try, with the number of its source.
pub(super) fn best_survey<S: ReadAt + Sync>(
    checks: Checks,
    count: usize,
    sources: &Sources<S>,
    mut unlock: impl FnMut(usize, &Header) -> Option<Decryptor>,
) -> Result<Survey> {
    let mut best: Option<Survey> = None;
    let mut most_holders = 0;
    for Choice { source, header, .. } in Choices::find(count, sources)?.0 {
        // Another header of a file whose records have been found would only find them again.
        if most_holders > 0 && best.as_ref().is_some_and(|best| best.is_our_header(&header)) {
            continue;
        }
        let Some(decryptor) = unlock(source, &header) else { continue };
        let survey = Survey::new(decryptor, checks, count, sources)?;
        let holders = count_holders(&survey);
        if best.is_none() || holders > most_holders {
            best = Some(survey);
            most_holders = holders;
        }
        // No other file can then have more.
        if 2 * holders >= count {
            break;
        }
    }
    best.ok_or(Error::NoHeader)
}

/// How many sources hold something of this file. None do, if it has no record in any.
fn count_holders(survey: &Survey) -> usize {
    if survey.map.next_index() == 0 {
        return 0;
    }
    survey.strays.iter().filter(|strays| strays.has_claimed_any()).count()
}

/// A header to try, and the number of its source.
struct Choice {
    source: usize,
    header: Header,
    is_displaced: bool,
}

/// The headers to try. Those that start a source come first, and then the intact before the damaged.
#[derive(Default)]
struct Choices(Vec<Choice>);

impl Choices {
    fn find<S: ReadAt>(count: usize, sources: &Sources<S>) -> Result<Self> {
        let mut choices = Self::default();
        let mut all_bytes = Vec::new();
        for number in 0..count {
            let source = sources.open(number)?;
            let size = source.size().map_err(Error::reading)?;
            if size > 0 {
                all_bytes.push(Extent { source: number, bytes: 0..size });
            }
            match read_header::at_start(&source) {
                Ok(header) => choices.add(Choice { source: number, header, is_displaced: false }),
                Err(error @ Error::Read(_)) => return Err(error),
                // A part has no header.
                Err(_) => {}
            }
        }
        // The file may have been cut into pieces that are smaller than its header.
        if !choices.has_intact()
            && let Ok(header) = read_header::at_start(&JoinedExtents::new(sources, &all_bytes))
            && header.is_intact()
        {
            choices.add(Choice { source: all_bytes[0].source, header, is_displaced: false });
        }
        for number in 0..count {
            if choices.has_intact() {
                break;
            }
            for found in read_header::displaced(&sources.open(number)?)? {
                choices.add(Choice { source: number, header: found.header, is_displaced: true });
            }
        }
        Ok(choices)
    }

    fn has_intact(&self) -> bool {
        self.0.iter().any(|choice| choice.header.is_intact())
    }

    fn add(&mut self, new: Choice) {
        if self.0.iter().any(|known| known.header.as_bytes() == new.header.as_bytes()) {
            return;
        }
        self.0.push(new);
        self.0.sort_by_cached_key(|choice| (choice.is_displaced, !choice.header.is_intact()));
        self.0.truncate(MAX_HEADERS);
    }
}
