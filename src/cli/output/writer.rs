//! An open output.

use std::fs::File;
use std::io::{self, IoSlice, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use super::destination::Destination;
use super::direct::{Direct, confirm};
use super::terminal::TextCheck;
use crate::Outputs;
use crate::cli::os;
use crate::cli::report::{Name, Problem, Progress};
use crate::output::{self, Fault, NewFile};
use crate::store::{Object, Upload, is_in_store, names_folder};

/// What an output will hold, which decides its mode and whether a terminal may have it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    /// Plaintext or a key, for its owner alone.
    Secret,
    Ciphertext,
    /// Ciphertext as text.
    Armor,
}

/// An output whose errors name it. If it is a new file, dropping it leaves nothing.
pub struct Output {
    sink: Sink,
    pub name: Name,
    /// Present if this is a terminal that no option has named, which gets only text.
    text_check: Option<TextCheck>,
}

enum Sink {
    New(NewFile),
    Object(Upload),
    Direct(Direct),
}

impl Output {
    /// Opens an output. A new file has no name until it is committed.
    pub fn create(
        destination: &Destination,
        contents: Contents,
        outputs: &Outputs,
    ) -> Result<Self, Problem> {
        Self::create_with(destination, contents, outputs, outputs.forces())
    }

    /// The same, with `force` decided for this one output.
    pub fn create_with(
        destination: &Destination,
        contents: Contents,
        outputs: &Outputs,
        force: bool,
    ) -> Result<Self, Problem> {
        if destination.is_direct() {
            return Self::direct(Direct::open(destination, outputs)?, destination, contents);
        }
        let name = destination.name();
        let path = destination.path().expect("stdout is written directly");
        if is_in_store(path) {
            return match start_upload(path, contents, force) {
                Ok(upload) => Ok(Self::of_upload(upload, name)),
                Err(error) => Err(Problem::io(&name, "create", error)),
            };
        }
        let mode = if contents == Contents::Secret { output::PRIVATE } else { output::USUAL };
        match outputs.create_with(path, mode, force) {
            Ok(file) => Ok(Self::of_new_file(file, name)),
            Err(error) => Err(Problem::io(&name, "create", error)),
        }
    }

    pub fn of_new_file(file: NewFile, name: Name) -> Self {
        Self { sink: Sink::New(file), name, text_check: None }
    }

    pub(super) fn of_upload(upload: Upload, name: Name) -> Self {
        Self { sink: Sink::Object(upload), name, text_check: None }
    }

    fn direct(direct: Direct, to: &Destination, contents: Contents) -> Result<Self, Problem> {
        let name = to.name();
        let is_terminal = direct.file().is_terminal();
        if is_terminal && contents == Contents::Ciphertext {
            let hint = "name a file, use -o, redirect the output, or use -a for text";
            return Err(Problem::failed(&name, "won't write ciphertext to a terminal").hint(hint));
        }
        if contents != Contents::Secret
            && direct.old_contents.as_deref().is_some_and(output::holds_secret_key)
        {
            return Err(Problem::failed(&name, "holds a key, which ciphertext would spoil"));
        }
        let mut text_check = None;
        if is_terminal && matches!(to, Destination::DefaultStdout) {
            text_check = Some(TextCheck::default());
        }
        Ok(Self { sink: Sink::Direct(direct), name, text_check })
    }

    /// The open file, unless this is an object in a store.
    pub fn file(&self) -> Option<&File> {
        match &self.sink {
            Sink::New(file) => Some(file.file()),
            Sink::Object(_) => None,
            Sink::Direct(direct) => Some(direct.file()),
        }
    }

    pub fn written(&self) -> u64 {
        match &self.sink {
            Sink::New(file) => file.written(),
            Sink::Object(upload) => upload.written(),
            Sink::Direct(direct) => direct.written(),
        }
    }

    /// Whether it appears only once it is whole, as a new file or an object does.
    pub fn is_new_file(&self) -> bool {
        matches!(self.sink, Sink::New(_) | Sink::Object(_))
    }

    /// Says how large the input is, before anything is written.
    pub fn expect(&mut self, size: u64) {
        if let Sink::Object(upload) = &mut self.sink {
            upload.expect(size);
        }
    }

    /// Lets the owner of a new file run it.
    pub fn make_executable(&self) {
        if let Sink::New(file) = &self.sink {
            os::make_executable(file.file());
        }
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.sink, Sink::Direct(direct) if direct.file().is_terminal())
    }

    /// Starts the bar for the input of this output, unless it would be drawn over the output.
    pub fn start_progress(&self, progress: &Progress, input: &Name, size: Option<u64>) {
        if progress.is_visible() && !self.is_terminal() {
            progress.start(input, size);
        }
    }

    /// Whether this is a regular file that had other bytes in it already.
    pub fn follows_other_bytes(&self) -> bool {
        matches!(&self.sink, Sink::Direct(direct) if direct.had_bytes)
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.write_all(bytes).map_err(|error| Problem::io(&self.name, "write", error))
    }

    /// Sets the modification time that a new file will have.
    pub fn set_modified(&mut self, time: Option<SystemTime>) {
        if let Some(time) = time
            && let Sink::New(file) = &mut self.sink
        {
            file.set_modified(time);
        }
    }

    /// See [`NewFile::show_change_to_rsync`].
    pub fn show_change_to_rsync(&mut self) {
        if let Sink::New(file) = &mut self.sink {
            file.show_change_to_rsync();
        }
    }

    /// Flushes the data, gives a new file its name and flushes that.
    pub fn commit(self, outputs: &Outputs) -> Result<(), Problem> {
        let name = self.name.clone();
        let Some(file) = self.finish()? else { return Ok(()) };
        outputs.commit(file).map_err(|error| Problem::io(&name, "create", error))
    }

    /// Ends the writing. A new file is returned to be committed, and any other output is confirmed.
    pub fn finish(self) -> Result<Option<NewFile>, Problem> {
        os::die_if_signalled();
        match self.sink {
            Sink::New(file) => Ok(Some(file)),
            Sink::Object(upload) => upload
                .finish()
                .map(|()| None)
                .map_err(|error| Problem::io(&self.name, "write", error)),
            Sink::Direct(direct) => confirm(direct.file(), &self.name, direct.sync).map(|()| None),
        }
    }

    /// Gives a new file its name now, and goes on writing to it. Only `--live` does this.
    pub fn commit_early(self, outputs: &Outputs) -> Result<Self, Problem> {
        let Self { sink: Sink::New(file), name, .. } = self else { return Ok(self) };
        let failed = |error| Problem::io(&name, "create", error);
        let file = outputs.commit_and_keep_open(file).map_err(failed)?;
        let direct = Direct::new(file, outputs.syncs()).map_err(failed)?;
        Ok(Self { sink: Sink::Direct(direct), name, text_check: None })
    }
}

/// Checks that an object may be written, and returns whether one is there to be replaced.
pub fn check_object(path: &Path, force: bool) -> io::Result<bool> {
    let exists = Object::at(path)?.exists()?;
    if exists && !force { Err(Fault::Exists.into()) } else { Ok(exists) }
}

fn start_upload(path: &Path, contents: Contents, force: bool) -> io::Result<Upload> {
    if contents == Contents::Secret {
        return Err(Fault::InStore.into());
    } else if names_folder(path) {
        return Err(Fault::NotAFileName.into());
    }
    // The store checks again at the end, if it can. With --force, the right to write is enough.
    if !force {
        check_object(path, force)?;
    }
    Upload::new(Object::at(path)?, force)
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(bytes)])
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        let result = match (&mut self.sink, &mut self.text_check) {
            (Sink::New(file), _) => file.write_vectored(slices),
            (Sink::Object(upload), _) => upload.write_vectored(slices),
            (Sink::Direct(direct), None) => direct.write(slices),
            (Sink::Direct(direct), Some(check)) => {
                let Some(bytes) = slices.iter().find(|slice| !slice.is_empty()) else {
                    return Ok(0);
                };
                if !check.allows(bytes) {
                    let cause = "won't write binary data to a terminal";
                    let hint = "redirect it, use -o FILE, or insist with `-o -`";
                    let refusal = Problem::failed(&self.name, cause).hint(hint).into_error();
                    return Err(crate::Error::at(self.name.as_path(), refusal).into());
                }
                direct.write(&[*bytes]).inspect(|&len| check.note_written(&bytes[..len]))
            }
        };
        result.map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => os::die_of_broken_pipe(),
            io::ErrorKind::Interrupted => error,
            _ => crate::Error::at(self.name.as_path(), crate::Error::Write(error)).into(),
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// It seeks only forward, which adds zeros. In a new file those are a hole.
impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(gap @ 0..) = to else {
            return Err(io::ErrorKind::Unsupported.into());
        };
        match &mut self.sink {
            Sink::New(file) => file.skip(gap.unsigned_abs()),
            _ => _ = io::copy(&mut io::repeat(0).take(gap.unsigned_abs()), self)?,
        }
        Ok(self.written())
    }
}
