//! Where data comes from: files, stdin and URLs.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IoSliceMut, IsTerminal, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};
use xtink::{Error, Header, ReadAt};

use crate::name::{Name, is_url, without_secrets};
use crate::os::{self, Stream};
use crate::problem::{Problem, Status};
use crate::session::Session;

pub const SUFFIX: &str = ".xtk";

/// An input as the command line names it.
#[derive(Clone, Debug)]
pub enum Location {
    Stdin,
    Path(PathBuf),
    Url(String),
}

impl Location {
    pub fn of(argument: &Path) -> Self {
        match argument.to_str() {
            Some("-") => Self::Stdin,
            Some(text) if is_url(text) => Self::Url(text.into()),
            _ => Self::Path(argument.into()),
        }
    }

    /// Like [`of`](Self::of), and notes the input as something that no output may replace.
    pub fn claim(argument: &Path, session: &mut Session) -> Result<Self> {
        let location = Self::of(argument);
        let (id, is_stdin) = match &location {
            Self::Stdin => (os::stdin().ok().and_then(|file| os::id_of_file(&file)), true),
            Self::Path(path) => (os::id_of_path(path), os::descriptor(path) == Some(0)),
            Self::Url(_) => (None, false),
        };
        if is_stdin && std::mem::replace(&mut session.stdin_taken, true) {
            let problem =
                Problem::usage("stdin is wanted for two things, and can be read only once");
            bail!(problem.hint("when the data is on stdin, pass a secret as a file or as <(...)"));
        }
        session.outputs.protect(id);
        Ok(location)
    }

    /// [`claim`](Self::claim) for each FILE argument. None at all means stdin.
    pub fn claim_all(arguments: &[PathBuf], session: &mut Session) -> Result<Vec<Self>> {
        if arguments.is_empty() {
            return Ok(vec![Self::claim(Path::new("-"), session)?]);
        }
        arguments.iter().map(|argument| Self::claim(argument, session)).collect()
    }

    pub fn name(&self) -> Name {
        match self {
            Self::Stdin => Name::stdin(),
            Self::Path(path) => Name::new(path),
            Self::Url(url) => Name::new(url),
        }
    }

    /// The name for the `file` key of JSON output.
    pub fn json_name(&self) -> String {
        if let Self::Stdin = self { "-".into() } else { self.name().for_json() }
    }

    /// The last part of the path or the URL.
    pub fn file_name(&self) -> Option<OsString> {
        match self {
            Self::Stdin => None,
            Self::Path(path) => path.file_name().map(Into::into),
            Self::Url(url) => {
                let url = without_secrets(url);
                let last = url.splitn(4, '/').nth(3)?.rsplit('/').next()?;
                // Once decoded it may hold slashes, and must not lead out of the folder.
                let last = percent_encoding::percent_decode_str(last).decode_utf8_lossy();
                Path::new(&*last).file_name().map(Into::into)
            }
        }
    }

    /// The file name without `.xtk`, if it has that suffix.
    pub fn plain_name(&self) -> Option<OsString> {
        let name = PathBuf::from(self.file_name()?);
        name.extension().filter(|extension| extension.eq_ignore_ascii_case(&SUFFIX[1..]))?;
        name.file_stem().map(Into::into)
    }

    pub fn open(&self) -> Result<Input, Problem> {
        let name = self.name();
        let opened = match self {
            Self::Stdin => os::stdin().and_then(|file| Input::from_file(file, &name)),
            Self::Path(path) => File::open(path).and_then(|file| Input::from_file(file, &name)),
            Self::Url(url) => Input::from_url(url, &name),
        };
        opened.map_err(|error| Problem::io(&name, "open", error))
    }

    /// Opens an input that should be encrypted, which nobody types.
    pub fn open_encrypted(&self) -> Result<Input, Problem> {
        if matches!(self, Self::Stdin) && io::stdin().is_terminal() {
            let problem = Problem::failed(&self.name(), "won't read ciphertext from a terminal");
            return Err(problem.hint("name a file, or pipe one in"));
        }
        if matches!(self, Self::Path(path) if path.is_dir()) {
            let folder = self.name().for_shell();
            return Err(Problem::failed(&self.name(), "is a folder").hint(format_args!(
                "name the files in it, or if it holds parts, use `xtink join {folder} -o OUT`"
            )));
        }
        self.open()
    }

    /// Explains a failure to read this file's header.
    pub fn header_problem(&self, error: Error) -> Problem {
        let is_damage = matches!(error, Error::DamagedHeader(_));
        let is_part = matches!(error, Error::NotXtink(_))
            && self.file_name().is_some_and(|name| name.as_encoded_bytes().ends_with(b".part"));
        if is_part {
            let problem = Problem::failed(&self.name(), "not an xtink file: it has no header");
            let hint = "parts from `xtink split` go to `xtink join` or `xtink decrypt --header`";
            return problem.status(Status::BadFile).hint(hint);
        }
        let problem = Problem::of(&self.name(), error);
        if let (true, Self::Path(path)) = (is_damage, self)
            && let Ok(saved) = path.canonicalize().map(|path| saved_header(&path))
            && saved.exists()
        {
            let (file, saved) = (self.name().for_shell(), Name::new(saved).for_shell());
            return problem.hint(format_args!(
                "a rekey was interrupted and saved the old header; with the old key, run \
                 `xtink recover --header {saved} {file} -o OUT`"
            ));
        }
        problem
    }

    /// Opens an encrypted input and reads its header.
    pub fn open_with_header(&self) -> Result<(Input, Header), Problem> {
        let mut input = self.open_encrypted()?;
        let header = Header::read(&mut input).map_err(|error| self.header_problem(error))?;
        Ok((input, header))
    }
}

/// Where `rekey` keeps a file's old header while it writes the new one.
pub fn saved_header(file: &Path) -> PathBuf {
    let mut path = file.as_os_str().to_owned();
    path.push(".old-header");
    path.into()
}

/// An open input.
pub struct Input {
    source: Source,
    pub name: Name,
    /// Known exactly when the input can be read at any offset.
    pub size: Option<u64>,
    /// The modification time of a regular file.
    pub modified: Option<SystemTime>,
}

enum Source {
    File(Stream),
    #[cfg(feature = "http")]
    Remote(Box<xtink::http::Remote>),
}

impl Input {
    fn from_file(mut file: File, name: &Name) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            let hint = format!(
                "xtink works on single files; to encrypt a folder, use \
                 `xtink encrypt -o OUT.tar.xtk --from-command -- tar c {}`",
                name.for_shell()
            );
            return Err(Problem::failed(name, "is a folder").hint(hint).into());
        }
        // A file on stdin may have been read from already, and then offsets would be wrong.
        let is_random = os::is_storage(&metadata) && file.stream_position().is_ok_and(|at| at == 0);
        Ok(Self {
            name: name.clone(),
            size: is_random.then(|| file.size().ok()).flatten(),
            modified: metadata.modified().ok().filter(|_| metadata.is_file()),
            source: Source::File(Stream::new(file)),
        })
    }

    #[cfg(feature = "http")]
    fn from_url(url: &str, name: &Name) -> io::Result<Self> {
        let remote = Box::new(xtink::http::Remote::open(url)?);
        let size = remote.size().ok();
        Ok(Self { source: Source::Remote(remote), name: name.clone(), size, modified: None })
    }

    #[cfg(not(feature = "http"))]
    fn from_url(_: &str, _: &Name) -> io::Result<Self> {
        Err(io::Error::other("this xtink was built without the `http` feature"))
    }

    /// Whether the only way forward is to read, as opposed to a server that would have to be made
    /// to send everything.
    pub fn is_pipe(&self) -> bool {
        matches!(self.source, Source::File(_)) && self.size.is_none()
    }

    fn random(&self) -> &dyn ReadAt {
        match &self.source {
            Source::File(stream) => stream.file(),
            #[cfg(feature = "http")]
            Source::Remote(remote) => remote,
        }
    }

    fn stream(&mut self) -> &mut dyn Read {
        match &mut self.source {
            Source::File(stream) => stream,
            #[cfg(feature = "http")]
            Source::Remote(remote) => remote,
        }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream().read(buffer)
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        self.stream().read_vectored(buffers)
    }
}

impl ReadAt for Input {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.random().read_at(buffer, offset).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            _ => Problem::io(&self.name, "read", error).into(),
        })
    }

    fn size(&self) -> io::Result<u64> {
        if self.is_pipe() {
            return Err(Problem::failed(&self.name, "can't seek in a pipe").into());
        }
        self.size.map_or_else(|| self.random().size(), Ok)
    }
}
