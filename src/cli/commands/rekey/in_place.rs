//! Writing a header of the same size over the old one, which takes no longer for a larger file.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;
use std::time::SystemTime;

use crate::cli::input::saved_header;
use crate::cli::output::Rewritable;
use crate::cli::report::{Name, Problem};
use crate::output::{self, Fault, PRIVATE};
use crate::{Header, Outputs};

/// Whether the file's name leaves room for the ending of its saved header.
pub(super) fn has_room(path: &Path) -> bool {
    let exists = saved_header(path).try_exists();
    !exists.is_err_and(|error| error.kind() == io::ErrorKind::InvalidFilename)
}

/// A crash can tear the write, so the old header is on disk beside the file for as long as it could.
/// Returns whether the file could be given the time `modified`, which only its owner may do.
pub(super) fn overwrite(
    target: &Rewritable,
    old: &Header,
    new: &Header,
    modified: Option<SystemTime>,
    outputs: &Outputs,
) -> Result<bool, Problem> {
    let backup = saved_header(&target.path);
    let save = || {
        let mut saved = outputs.create(&backup, PRIVATE)?;
        saved.write_all(old.as_bytes()).and_then(|()| outputs.commit(saved))
    };
    save().map_err(|error| Problem::io(&Name::new(&backup), "write", error))?;

    let write = |header: &Header| {
        let mut file = &target.file;
        file.rewind().and_then(|()| file.write_all(header.as_bytes()))?;
        let is_dated = modified.is_some_and(|time| output::set_modified(file, time).is_ok());
        output::check_close(file)?;
        if outputs.syncs() { output::flush(file).map(|()| is_dated) } else { Ok(is_dated) }
    };
    let is_dated = write(new).map_err(|error| {
        let problem = Problem::io(&target.name, "write the new header", error);
        if write(old).is_ok() {
            _ = fs::remove_file(&backup);
            return problem.hint("the file is as it was");
        }
        problem.hint(format_args!(
            "if neither key opens it now, use the old one with `xtink recover --header {} {} -o OUT`",
            Name::new(&backup).for_shell(),
            target.name.for_shell()
        ))
    })?;
    remove(&backup, outputs).map_err(|problem| {
        problem.hint("the new keys are in place, but with this copy the old ones still work")
    })?;
    if !target.still_has_its_name() {
        return Err(Problem::io(&target.name, "write", Fault::Superseded.into()));
    }
    Ok(is_dated)
}

/// Removes what an interrupted rekey left. The file's own header, `current`, is sound, so the copy
/// serves only to keep older keys working.
pub(super) fn remove_stale_backup(
    target: &Rewritable,
    current: &Header,
    outputs: &Outputs,
) -> Result<(), Problem> {
    let backup = saved_header(&target.path);
    if fs::symlink_metadata(&backup).is_err() {
        return Ok(());
    }
    let is_stale = |file: File| {
        let is_all = |saved: &Header| file.metadata().is_ok_and(|file| file.len() == saved.size());
        Header::read(&file).is_ok_and(|saved| saved.is_for_same_file(current) && is_all(&saved))
    };
    if !(backup.is_file() && File::open(&backup).is_ok_and(is_stale)) {
        let cause = "is in the way, and isn't this file's header";
        return Err(Problem::failed(&Name::new(&backup), cause).hint("move it somewhere else"));
    }
    // The header that was read may not have reached the disk before the interruption.
    output::flush(&target.file)
        .map_err(|error| Problem::io(&target.name, "flush to disk", error))?;
    remove(&backup, outputs)
}

fn remove(path: &Path, outputs: &Outputs) -> Result<(), Problem> {
    let removed = outputs.remove(path).and_then(|()| outputs.flush_folders());
    removed.map_err(|error| Problem::io(&Name::new(path), "remove", error))
}
