//! Which file to recover, when the sources hold the headers of several or only damaged ones.

use super::sources::{Extent, JoinedExtents, Sources};
use super::survey::{Survey, UnlockedFile};
use crate::stream::read_header;
use crate::{Error, Header, ReadAt, Result};

/// The different headers that are tried. Each may cost an Argon2 run and a scan.
const MAX_HEADERS: usize = 8;

/// Surveys the file that the most sources belong to, and among equals the first. `unlock` gets each
/// header to try, with the number of its source.
pub(super) fn best_survey<S: ReadAt + Sync, E: From<Error>>(
    count: usize,
    sources: &Sources<S>,
    mut unlock: impl FnMut(usize, &Header) -> Result<UnlockedFile, E>,
) -> Result<Survey, E> {
    let (mut best, mut failure) = (None::<(usize, Survey)>, None);
    for HeaderChoice { source, header, .. } in choices(count, sources)? {
        if matches!(&best, Some((1.., survey)) if survey.file.header.is_for_same_file(&header)) {
            continue;
        }
        let survey = match unlock(source, &header) {
            Ok(file) => Survey::new(file, count, sources)?,
            Err(error) => {
                failure.get_or_insert(error);
                continue;
            }
        };
        let holders = count_holders(&survey);
        if best.as_ref().is_none_or(|&(most, _)| holders > most) {
            best = Some((holders, survey));
        }
        if 2 * holders >= count {
            break;
        }
    }
    best.map(|(_, survey)| survey).ok_or_else(|| failure.unwrap_or_else(|| Error::NoHeader.into()))
}

/// How many sources hold something of this file. None do, if it has no record in any.
fn count_holders(survey: &Survey) -> usize {
    let holders = survey.strays.iter().filter(|strays| strays.is_partial());
    if survey.map.next_index() == 0 { 0 } else { holders.count() }
}

/// A header to try, and the number of its source.
struct HeaderChoice {
    source: usize,
    header: Header,
    /// The lowest is tried first.
    rank: (bool, bool),
}

/// The headers to try. Those that start a source come first, and then the intact before the damaged.
fn choices<S: ReadAt>(count: usize, sources: &Sources<S>) -> Result<Vec<HeaderChoice>> {
    let mut choices = Vec::new();
    let mut whole = Vec::new();
    for number in 0..count {
        let source = sources.open(number)?;
        whole.push(Extent { source: number, bytes: 0..source.size().map_err(Error::reading)? });
        match read_header::at_start(&source) {
            Ok(header) => add(&mut choices, number, header, false),
            Err(error @ Error::Read(_)) => return Err(error),
            // That is how any part looks.
            Err(_) => {}
        }
    }
    let lacks_intact = |choices: &[HeaderChoice]| !choices.iter().any(|it| it.header.is_intact());
    whole.retain(|extent| extent.len() > 0);
    // The file may have been cut into pieces that are smaller than its header.
    if lacks_intact(&choices)
        && let Ok(header) = read_header::at_start(&JoinedExtents::new(sources, &whole))
        && header.is_intact()
    {
        add(&mut choices, whole[0].source, header, false);
    }
    for number in 0..count {
        if lacks_intact(&choices) {
            let displaced = read_header::displaced(&sources.open(number)?)?;
            displaced.into_iter().for_each(|found| add(&mut choices, number, found.header, true));
        }
    }
    Ok(choices)
}

fn add(choices: &mut Vec<HeaderChoice>, source: usize, header: Header, is_displaced: bool) {
    if choices.iter().all(|known| known.header.as_bytes() != header.as_bytes()) {
        choices.push(HeaderChoice { source, rank: (is_displaced, !header.is_intact()), header });
        choices.sort_by_key(|choice| choice.rank);
        choices.truncate(MAX_HEADERS);
    }
}
