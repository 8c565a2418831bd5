//! The one way to restore a collection: into a folder, or as the bytes of its files.
//!
//! An entry that is damaged or can't be written is handed to a callback with the reason, and costs
//! no other.

mod folders;
mod restorer;
mod tally;
mod writers;

use std::io::{self, Read, Write};
use std::path::Path;

use self::folders::ParentEntries;
use self::restorer::Restorer;
pub(crate) use self::tally::Totals;
use self::tally::{OnFailure, Tally};
use super::{Entry, EntryReader, Error, Kind, Next, Result, tidy};
use crate::output::Outputs;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    /// The threads that write files. 0 is as many as help.
    pub threads: usize,
    /// Whether entries get their stored users and groups.
    pub same_owner: bool,
    /// Whether only to find out what would be written.
    pub is_dry_run: bool,
}

/// Writes the entries under `folder`, which is made if need be, by the rules of `outputs`.
///
/// No entry can make this write outside `folder`, make a device, or set a set-ID bit. It doesn't
/// guard against another program that changes `folder` meanwhile.
pub(crate) fn to_folder(
    reader: &mut dyn EntryReader,
    folder: &Path,
    outputs: &Outputs,
    options: Options,
    on_failure: &mut OnFailure,
) -> Result<Totals> {
    let (tally, mut parents) = (Tally::new(on_failure, options.same_owner), ParentEntries::new());
    if !options.is_dry_run {
        reader.allow_any_order();
    }
    // No folder is made for what turns out not to be an archive, or not to have the member.
    let mut next = next_chosen(reader, &mut parents)?;
    if next.is_some() || reader.selection().is_everything() {
        writers::with_writers(outputs, &tally, options.threads, |writers| {
            let writers = (!options.is_dry_run).then_some(writers);
            let mut restorer = Restorer::new(folder, outputs, &tally, writers)?;
            let mut add_all = || {
                for number in 0.. {
                    let Some((entry, state)) = next.take() else { break };
                    let added = state.and_then(|()| restorer.add(reader, number, &entry, &parents));
                    if let Err(error) = added {
                        restorer.note_failure(&entry);
                        tally.record(number, &entry, Err(unless_fatal(error)?));
                    }
                    tally.check_disk()?;
                    next = next_chosen(reader, &mut parents)?;
                }
                Ok(())
            };
            let added = add_all();
            added.and(restorer.finish(&parents))
        })?;
    }
    Ok(tally.into_totals())
}

/// Writes the bytes of the files one after another, and nothing for other entries. Of a damaged
/// file, the part before the damage is written.
pub(crate) fn to_stream(
    reader: &mut dyn EntryReader,
    output: &mut dyn Write,
    on_failure: &mut OnFailure,
) -> Result<Totals> {
    let tally = Tally::new(on_failure, false);
    for number in 0.. {
        let Some((entry, state)) = next_chosen(reader, &mut ParentEntries::new())? else { break };
        let copied = state.and_then(|()| match entry.kind {
            Kind::File => copy_file(reader, entry.clone(), output),
            Kind::HardLink => {
                let original = reader.original_of(&entry)?;
                let original = reader.go_back_to(&original)?;
                copy_file(reader, original, output)
            }
            _ => Ok(None),
        });
        match copied {
            Ok(file) => file.iter().for_each(|file| tally.record(number, file, Ok(()))),
            Err(error @ Error::Write(_)) => return Err(error),
            Err(error) => tally.record(number, &entry, Err(unless_fatal(error)?)),
        }
    }
    output.flush().map_err(Error::Write)?;
    Ok(tally.into_totals())
}

/// The next chosen entry, and whether it can be had. Folders that may have to be made only for the
/// sake of something in them are noted on the way.
fn next_chosen(
    reader: &mut dyn EntryReader,
    parents: &mut ParentEntries,
) -> Result<Option<(Entry, Result<()>)>> {
    while let Some(next) = reader.next()? {
        match next {
            Next::Intact(entry) => return Ok(Some((entry, Ok(())))),
            Next::Lost(entry, cause) => {
                if entry.kind == Kind::Folder {
                    parents.insert(tidy(&entry.name), entry.clone());
                }
                return Ok(Some((entry, Err(cause))));
            }
            Next::Above(folder) => _ = parents.insert(tidy(&folder.name), folder),
        }
    }
    Ok(None)
}

/// Tells an error that is one entry's own from one that would stop the others too.
fn unless_fatal(error: Error) -> Result<Error> {
    if matches!(error, Error::Read(_) | Error::Limit(_)) { Err(error) } else { Ok(error) }
}

fn copy_file(
    reader: &mut dyn EntryReader,
    file: Entry,
    output: &mut dyn Write,
) -> Result<Option<Entry>> {
    let mut written = 0;
    loop {
        let (offset, bytes) = reader.next_run()?.unwrap_or((file.size, &[]));
        io::copy(&mut io::repeat(0).take(offset - written), output).map_err(Error::Write)?;
        if bytes.is_empty() {
            return Ok(Some(file));
        }
        output.write_all(bytes).map_err(Error::Write)?;
        written = offset + bytes.len() as u64;
    }
}
