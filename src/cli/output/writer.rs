//! An open output.

use std::fs::File;
use std::io::{self, IoSlice, IsTerminal, Read, Seek, SeekFrom, Write};
use std::time::SystemTime;

use super::destination::Destination;
use super::direct::{Direct, confirm};
use super::terminal::TextCheck;
use crate::Outputs;
use crate::cli::os;
use crate::cli::report::{Name, Problem, Progress};
use crate::output::{self, NewFile};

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
    /// For a terminal that was not asked for.
    text_check: Option<TextCheck>,
}

enum Sink {
    New(NewFile),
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
        let name = destination.name();
        let direct = Direct::open(destination, outputs);
        if let Some(direct) = direct.map_err(|error| Problem::io(&name, "open", error))? {
            return Self::direct(direct, destination, contents);
        }
        let path = destination.path().expect("stdout is written directly");
        let mode = if contents == Contents::Secret { output::PRIVATE } else { output::USUAL };
        match outputs.create_with(path, mode, force) {
            Ok(file) => Ok(Self::of_new_file(file, name)),
            Err(error) => Err(Problem::io(&name, "create", error)),
        }
    }

    pub fn of_new_file(file: NewFile, name: Name) -> Self {
        Self { sink: Sink::New(file), name, text_check: None }
    }

    fn direct(direct: Direct, to: &Destination, contents: Contents) -> Result<Self, Problem> {
        let (name, is_terminal) = (to.name(), direct.file().is_terminal());
        if is_terminal && contents == Contents::Ciphertext {
            let problem = Problem::failed(&name, "won't write ciphertext to a terminal");
            return Err(
                problem.hint("name a file, use -o, redirect the output, or use -a for text")
            );
        }
        let path = to.descriptor().and_then(os::descriptor_path).filter(|_| direct.had_bytes);
        if contents != Contents::Secret && path.is_some_and(|path| output::holds_secret_key(&path))
        {
            return Err(Problem::failed(&name, "holds a key, which ciphertext would spoil"));
        }
        let is_unasked = is_terminal && matches!(to, Destination::DefaultStdout);
        Ok(Self {
            sink: Sink::Direct(direct),
            name,
            text_check: is_unasked.then(TextCheck::default),
        })
    }

    pub fn file(&self) -> &File {
        match &self.sink {
            Sink::New(file) => file.file(),
            Sink::Direct(direct) => direct.file(),
        }
    }

    pub fn written(&self) -> u64 {
        match &self.sink {
            Sink::New(file) => file.written(),
            Sink::Direct(direct) => direct.written(),
        }
    }

    pub fn is_new_file(&self) -> bool {
        matches!(self.sink, Sink::New(_))
    }

    pub fn is_terminal(&self) -> bool {
        !self.is_new_file() && self.file().is_terminal()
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
        if let (Some(time), Sink::New(file)) = (time, &mut self.sink) {
            file.set_modified(time);
        }
    }

    /// Flushes the data, gives a new file its name and flushes that.
    pub fn commit(self, outputs: &Outputs) -> Result<(), Problem> {
        let name = self.name.clone();
        let commit = |file| outputs.commit(file).map_err(|e| Problem::io(&name, "create", e));
        self.finish()?.map_or(Ok(()), commit)
    }

    /// Ends the writing. A new file is returned to be committed, and any other output is confirmed.
    pub fn finish(self) -> Result<Option<NewFile>, Problem> {
        os::die_if_signalled();
        match self.sink {
            Sink::New(file) => Ok(Some(file)),
            Sink::Direct(direct) => confirm(direct.file(), &self.name, direct.sync).map(|()| None),
        }
    }

    /// Gives a new file its name now, and goes on writing to it. Only `--live` does this.
    pub fn commit_early(self, outputs: &Outputs) -> Result<Self, Problem> {
        let Self { sink: Sink::New(file), name, .. } = self else { return Ok(self) };
        let named = outputs.commit_and_keep_open(file);
        let direct = named.and_then(|file| Direct::new(file, outputs.syncs()));
        let direct = direct.map_err(|error| Problem::io(&name, "create", error))?;
        Ok(Self { sink: Sink::Direct(direct), name, text_check: None })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(bytes)])
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        let result = match (&mut self.sink, &mut self.text_check) {
            (Sink::New(file), _) => file.write_vectored(slices),
            (Sink::Direct(direct), None) => direct.write(slices),
            (Sink::Direct(direct), Some(check)) => {
                let bytes = slices.iter().find(|slice| !slice.is_empty()).map_or(&[][..], |s| s);
                if !check.allows(bytes) {
                    let problem =
                        Problem::failed(&self.name, "won't write binary data to a terminal");
                    return Err(problem
                        .hint("redirect it, use -o FILE, or insist with `-o -`")
                        .into());
                }
                direct.write(&[IoSlice::new(bytes)]).inspect(|&len| check.pass(&bytes[..len]))
            }
        };
        result.map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => os::die_of_broken_pipe(),
            io::ErrorKind::Interrupted => error,
            _ => Problem::io(&self.name, "write", error).into(),
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Forward only, over zeros: a hole in a new file, and real ones anywhere else.
impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(gap @ 0..) = to else {
            return Err(io::ErrorKind::Unsupported.into());
        };
        match &mut self.sink {
            Sink::New(file) => file.skip(gap.unsigned_abs()),
            Sink::Direct(_) => _ = io::copy(&mut io::repeat(0).take(gap.unsigned_abs()), self)?,
        }
        Ok(self.written())
    }
}
