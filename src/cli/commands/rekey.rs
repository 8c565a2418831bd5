//! `xtink rekey`

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::Path;

use anyhow::{Result, bail};
use xtink::{Header, KdfCost, SlotKind};

use crate::args::Rekey;
use crate::input::{Location, saved_header};
use crate::locking::{LazyLocks, Wanted};
use crate::name::Name;
use crate::opener::{Opener, kdf_cost};
use crate::os;
use crate::output::{Access, folder_of};
use crate::problem::Problem;
use crate::secrets::Source;
use crate::session::Session;

pub fn run(args: &Rekey, session: &mut Session) -> Result<()> {
    if args.files.iter().any(|file| !matches!(Location::of(file), Location::Path(_))) {
        bail!(Problem::usage("rekey changes files in place, so it can't take stdin or a URL"));
    }
    let mut opener = Opener::new(&args.open, session)?;
    let names_keys = !(args.new_keys.is_empty()
        && args.new_recipients.is_empty()
        && args.new_recipients_files.is_empty());
    let passphrase = match &args.new_passphrase_file {
        Some(path) => Source::file(path, session)?,
        None if args.new_passphrase || !names_keys => Source::Terminal,
        None => Source::Nowhere,
    };
    let wanted = Wanted {
        keys: &args.new_keys,
        recipients: &args.new_recipients,
        recipients_files: &args.new_recipients_files,
        passphrase,
        cost: args.cost,
        alternatives: "use --new-passphrase-file, --new-key or --new-recipient",
    };
    let mut locks = LazyLocks::new(wanted, session)?;

    for path in &args.files {
        let result = rekey(path, &mut opener, &mut locks, session);
        session.settle(result);
        if locks.has_failed() {
            break;
        }
    }
    Ok(())
}

fn rekey(
    given: &Path,
    opener: &mut Opener,
    locks: &mut LazyLocks,
    session: &mut Session,
) -> Result<()> {
    let name = Name::new(given);
    // Through any link, so that a rename replaces the file and not the link.
    let path = given.canonicalize().map_err(|error| Problem::io(&name, "open", error))?;
    if !path.is_file() {
        bail!(Problem::failed(&name, "is not a regular file"));
    }
    let file = lock(&path, &name, session)?;
    let old = Header::read(&file).map_err(|error| Location::of(given).header_problem(error))?;
    let decryptor = opener.open(&old, &name).inspect_err(|_| {
        if saved_header(&path).exists() {
            session.notice(format_args!(
                "{name}: a rekey was interrupted, and may have put its new keys in place; the old \
                 ones still work through {}, which the next rekey removes",
                Name::new(saved_header(&path))
            ));
        }
    })?;
    let new = decryptor.rekey(locks.get(&name)?).map_err(|error| Problem::of(&name, error))?;

    let target = Target { file, path: &path, name: &name, old };
    target.remove_stale_backup(session)?;
    let has_room_for_suffix = !saved_header(&path)
        .try_exists()
        .is_err_and(|e| e.kind() == io::ErrorKind::InvalidFilename);
    if new.size() == target.old.size() && has_room_for_suffix {
        target.overwrite(&new, session)?;
    } else {
        target.rewrite(&new, session)?;
    }
    mention_losses(&target.old, &new, &name, session);
    Ok(())
}

/// Someone who means only to change a passphrase may not expect the rest to be replaced too.
fn mention_losses(old: &Header, new: &Header, name: &Name, session: &Session) {
    let (before, now) = (old.slots().count(), new.slots().count());
    // Recipients share one slot, so they can't be counted this way.
    if now < before && !new.slots().any(|slot| slot == SlotKind::Age) {
        session.notice(format_args!("{name}: had {before} keys, and now has only the {now} named"));
    }
    let work = |cost: KdfCost| cost.memory().saturating_mul(cost.passes().into());
    if let (Some(old), Some(new)) = (kdf_cost(old), kdf_cost(new))
        && work(new) < work(old)
    {
        let (memory, passes) = (old.memory() / 1024, old.passes());
        session.notice(format_args!(
            "{name}: its passphrase is now cheaper to guess; it had --kdf-memory {memory}K \
             --kdf-passes {passes}"
        ));
    }
}

/// Opens a file, and waits until no other rekey has it.
fn lock(path: &Path, name: &Name, session: &Session) -> Result<File, Problem> {
    loop {
        let opened = File::options().read(true).write(true).open(path);
        let file = opened.map_err(|error| Problem::io(name, "open for writing", error))?;
        let locked = file.try_lock().or_else(|error| match error {
            TryLockError::WouldBlock => {
                session.notice(format_args!("{name}: waiting for another rekey to finish"));
                file.lock()
            }
            TryLockError::Error(error) => Err(error),
        });
        locked.map_err(|error| Problem::io(name, "lock", error))?;
        // That rekey may have put a new file under the name.
        if os::still_names(path, &file) {
            return Ok(file);
        }
    }
}

/// A locked file, whose header has been read and has proved sound.
struct Target<'a> {
    file: File,
    path: &'a Path,
    name: &'a Name,
    old: Header,
}

impl Target<'_> {
    /// Writes a header of the same size over the old one. A crash can tear that write, so the old
    /// header is on disk beside the file for as long as it could.
    fn overwrite(&self, new: &Header, session: &mut Session) -> Result<(), Problem> {
        let backup = saved_header(self.path);
        let mut saved = session.outputs.stage(&backup, Access::Private, false)?;
        saved.put(self.old.as_bytes())?;
        session.outputs.commit(saved)?;

        let write = |header: &Header| {
            let mut file = &self.file;
            file.rewind().and_then(|()| file.write_all(header.as_bytes()))?;
            if session.outputs.sync { os::sync(file) } else { Ok(()) }
        };
        if let Err(error) = write(new) {
            let problem = Problem::io(self.name, "write the new header", error);
            if write(&self.old).is_ok() {
                _ = fs::remove_file(&backup);
                return Err(problem.hint("the file is as it was"));
            }
            return Err(problem.hint(format_args!(
                "if neither key opens it now, use the old one with `xtink recover --header {} {} -o OUT`",
                Name::new(&backup).for_shell(),
                self.name.for_shell()
            )));
        }
        remove(&backup, session).map_err(|problem| {
            problem.hint("the new keys are in place, but with this copy the old ones still work")
        })
    }

    /// Copies the records behind a header of another size, and renames the copy over the file.
    fn rewrite(&self, new: &Header, session: &mut Session) -> Result<(), Problem> {
        let metadata = self.file.metadata().map_err(|e| Problem::io(self.name, "read", e))?;
        let mut copy = session.outputs.stage(self.path, Access::Private, true)?;
        copy.put(new.as_bytes())?;
        let records = session.progress(&self.file, self.name, Some(metadata.len()), None);
        copy.copy_from(records, self.name)?;
        os::copy_attributes(&self.file, copy.file());
        os::copy_access(&metadata, copy.file())
            .map_err(|e| Problem::io(self.name, "keep the mode", e))?;
        session.outputs.commit(copy)?;
        if os::has_other_links(&metadata) {
            session.notice(format_args!("{}: its other hard links keep the old keys", self.name));
        }
        Ok(())
    }

    /// Removes what an interrupted rekey left. The file's own header is sound, so the copy serves
    /// only to keep older keys working.
    fn remove_stale_backup(&self, session: &Session) -> Result<(), Problem> {
        let backup = saved_header(self.path);
        let is_stale = backup.is_file()
            && File::open(&backup).is_ok_and(|file| {
                Header::read(&file).is_ok_and(|saved| {
                    saved.is_for_same_file(&self.old)
                        && file.metadata().is_ok_and(|metadata| metadata.len() == saved.size())
                })
            });
        if is_stale {
            // The header that was read may not have reached the disk before the interruption.
            os::sync(&self.file).map_err(|error| Problem::io(self.name, "flush to disk", error))?;
            remove(&backup, session)?;
        } else if fs::symlink_metadata(&backup).is_ok() {
            let problem =
                Problem::failed(&Name::new(&backup), "is in the way, and isn't this file's header");
            return Err(problem.hint("move it somewhere else"));
        }
        Ok(())
    }
}

fn remove(path: &Path, session: &Session) -> Result<(), Problem> {
    let flush = |()| if session.outputs.sync { os::sync_folder(folder_of(path)) } else { Ok(()) };
    fs::remove_file(path)
        .and_then(flush)
        .map_err(|error| Problem::io(&Name::new(path), "remove", error))
}
