//! The one way to restore a collection: into a folder, or as the bytes of its files.
//!
//! An entry that is damaged or can't be written is handed to a callback with the reason, and the
//! other entries are still restored.

mod access;
mod folders;
mod restorer;
mod tally;
mod writers;

use std::io::{self, Read, Write};
use std::path::Path;

use self::access::Access;
pub(crate) use self::access::Losses;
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
    /// Whether entries get their stored owners, set-ID bits and capabilities.
    pub same_owner: bool,
    /// Whether a forced restore renames a key that is in the way. Otherwise that entry is refused.
    pub moves_keys: bool,
    /// Whether only to find out what would be written.
    pub is_dry_run: bool,
}

/// What all the threads of one restore into a folder share.
struct Context<'a> {
    outputs: &'a Outputs,
    options: Options,
    access: Access,
    tally: Tally<'a>,
}

/// Writes the entries under `folder`, which is made if need be, by the rules of `outputs`.
///
/// No entry can make this write outside `folder`, or make a device. It doesn't guard against another
/// program that changes `folder` meanwhile. `totals` says what was done, also after an error.
pub(crate) fn to_folder(
    reader: &mut dyn EntryReader,
    folder: &Path,
    outputs: &Outputs,
    options: Options,
    on_failure: &mut OnFailure,
    totals: &mut Totals,
) -> Result<()> {
    if !options.is_dry_run {
        reader.allow_any_order();
        reader.expect_restore_into(folder);
    }
    // No folder is made for what turns out not to be an archive, or not to have the member.
    let mut parents = ParentEntries::new();
    let first = next_chosen(reader, &mut parents)?;
    if first.is_none() && !reader.selection().is_everything() {
        return Ok(());
    }

    let access = Access::new(options.same_owner);
    let context = Context { outputs, options, access, tally: Tally::new(on_failure) };
    let restored = writers::with_writers(&context, |writers| {
        let mut restorer = Restorer::new(folder, &context, writers)?;
        let added = restorer.add_all(first, reader, &mut parents);
        let finished = restorer.finish(&parents);
        added.and(finished)
    });
    *totals = Totals { losses: context.access.losses(), ..context.tally.into_totals() };
    restored
}

/// Writes the bytes of the files one after another, and nothing for other entries. Of a damaged
/// file, the part before the damage is written.
pub(crate) fn to_stream(
    reader: &mut dyn EntryReader,
    output: &mut dyn Write,
    on_failure: &mut OnFailure,
    totals: &mut Totals,
) -> Result<()> {
    while let Some(next) = reader.next()? {
        match next {
            Next::Intact(entry) if matches!(entry.kind, Kind::File | Kind::HardLink) => {
                match copy_file(reader, &entry, output) {
                    Ok(()) => totals.entries += 1,
                    Err(error @ Error::Write(_)) => return Err(error),
                    Err(error) => on_failure(&entry, unless_fatal(error)?),
                }
            }
            Next::Lost(entry, cause) => on_failure(&entry, unless_fatal(cause)?),
            Next::Intact(_) | Next::Above(_) => {}
        }
    }
    for entry in reader.take_contradicted() {
        on_failure(&entry, Error::IndexDisagrees);
    }
    output.flush().map_err(Error::Write)
}

/// A chosen entry, and the reason if it can't be had.
type Chosen = (Entry, Result<()>);

/// The next chosen entry. Folders that may have to be made only to hold other entries are added to
/// `parents` on the way.
fn next_chosen(
    reader: &mut dyn EntryReader,
    parents: &mut ParentEntries,
) -> Result<Option<Chosen>> {
    while let Some(next) = reader.next()? {
        match next {
            Next::Intact(entry) => return Ok(Some((entry, Ok(())))),
            Next::Lost(entry, cause) => {
                if entry.kind == Kind::Folder && !matches!(cause, Error::Unconfirmed) {
                    parents.insert(tidy(&entry.name), entry.clone());
                }
                return Ok(Some((entry, Err(cause))));
            }
            Next::Above(folder) => {
                parents.insert(tidy(&folder.name), folder);
            }
        }
    }
    Ok(None)
}

/// Returns an error that concerns one entry, and fails with one that would stop the others too.
fn unless_fatal(error: Error) -> Result<Error> {
    if error.costs_one_entry() { Ok(error) } else { Err(error) }
}

/// Copies the reader's latest entry, which is a file or a hard link to one.
fn copy_file(reader: &mut dyn EntryReader, entry: &Entry, output: &mut dyn Write) -> Result<()> {
    let mut size = entry.size;
    if entry.kind == Kind::HardLink {
        let original = reader.original_of(entry)?;
        size = reader.go_back_to(&original)?.size;
    }
    let mut written = 0;
    while let Some((offset, bytes)) = reader.next_run()? {
        write_zeros(output, offset - written)?;
        output.write_all(bytes).map_err(Error::Write)?;
        written = offset + bytes.len() as u64;
    }
    write_zeros(output, size - written)
}

fn write_zeros(output: &mut dyn Write, len: u64) -> Result<()> {
    io::copy(&mut io::repeat(0).take(len), output).map_err(Error::Write)?;
    Ok(())
}
