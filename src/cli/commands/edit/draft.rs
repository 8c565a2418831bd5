//! The plaintext while it is being edited.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File, FileTimes};
use std::hash::{BuildHasher, Hasher, RandomState};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use zeroize::Zeroizing;

use crate::cli::os::{self, Child};
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem};
use crate::output::{self, Temporary, create_private_folder};

/// An editor that returns sooner than this, and hasn't even read the draft, has handed it to a
/// window that is still open.
const AT_ONCE: Duration = Duration::from_secs(3);

/// What came of running the editor.
pub(super) enum Edited {
    Unchanged,
    Changed,
    /// The draft has changed, but the editor failed or was stopped, so it may not be finished.
    Unconfirmed(Problem),
}

/// A file in a private folder. The folder goes when this is dropped or a signal ends the process,
/// and with it whatever the editor has put there.
pub(super) struct Draft {
    path: PathBuf,
    pub name: Name,
    _folder: Temporary,
}

impl Draft {
    /// Makes an empty one, and opens it for writing.
    pub(super) fn create(file_name: &OsStr, plan: &Plan) -> Result<(Self, File), Problem> {
        os::watch_rare_signals()
            .map_err(|error| Problem::io(&Name::new(file_name), "watch for signals", error))?;
        let create_in =
            |parent: &Path| Temporary::new(&path::absolute(parent)?, "", create_private_folder);
        let in_memory = os::folders_in_memory().iter().find_map(|parent| create_in(parent).ok());
        let is_on_disk = in_memory.is_none();
        let ((), folder) = match in_memory {
            Some(created) => created,
            None => {
                let parent = env::temp_dir();
                create_in(&parent)
                    .map_err(|error| Problem::io(&Name::new(parent), "make a folder", error))?
            }
        };

        let path = folder.path().join(file_name);
        let name = Name::new(&path);
        if is_on_disk {
            plan.console.notice(format_args!(
                "there is no folder in memory, so until the editor ends the plaintext is in {name}"
            ));
        }
        let file = output::create_new(&path, output::PRIVATE);
        let file = file.map_err(|error| Problem::io(&name, "create", error))?;
        Ok((Self { path, name, _folder: folder }, file))
    }

    /// Opens it by its name, since many editors save by putting a new file there.
    pub(super) fn open(&self) -> Result<File, Problem> {
        File::open(&self.path).map_err(|error| Problem::io(&self.name, "open", error))
    }

    /// Runs the user's editor on it. `file` is the encrypted file that it is a draft of.
    pub(super) fn edit(&self, file: &Name, plan: &Plan) -> Result<Edited, Problem> {
        let editor = chosen_editor();
        let mut command = os::editor_command(&editor, &self.path);
        if plan.stdin_holds_a_secret()
            && let Ok(keyboard) = File::open("/dev/tty")
        {
            command.stdin(keyboard);
        }
        let editor = Name::new(editor);
        let key = RandomState::new();
        let old_hash = self.hash(&key)?;
        let old_times = self.backdate().ok();

        os::die_if_signalled();
        os::start_editing();
        let start = Instant::now();
        let status = Child::spawn(&mut command).and_then(|mut child| child.wait());
        let status = status.map_err(|error| Problem::io(&editor, "run", error))?;
        let is_untouched = old_times.is_some() && self.times().ok() == old_times;
        let has_returned_at_once = is_untouched && start.elapsed() < AT_ONCE;
        let is_changed = self.hash(&key)? != old_hash;

        let not_changed = |cause: &str| {
            Problem::failed(file, format_args!("not changed, since the editor `{editor}` {cause}"))
        };
        let problem = if os::was_editing_interrupted() {
            not_changed("was stopped by a signal")
        } else if matches!(status.code(), Some(126 | 127)) {
            not_changed(&format!("failed ({status})")).hint("name an editor in VISUAL or EDITOR")
        } else if !status.success() {
            not_changed(&format!("failed ({status})"))
        } else if is_changed {
            return Ok(Edited::Changed);
        } else if has_returned_at_once {
            not_changed("returned at once")
                .hint("an editor with a window must be told to wait, as in VISUAL='code --wait'")
        } else {
            return Ok(Edited::Unchanged);
        };
        if is_changed { Ok(Edited::Unconfirmed(problem)) } else { Err(problem) }
    }

    /// Sets its times back, so that any read or write shows in them, and returns them.
    fn backdate(&self) -> io::Result<[SystemTime; 2]> {
        let earlier = SystemTime::now() - Duration::from_secs(60);
        let times = FileTimes::new().set_accessed(earlier).set_modified(earlier);
        File::options().write(true).open(&self.path)?.set_times(times)?;
        self.times()
    }

    fn times(&self) -> io::Result<[SystemTime; 2]> {
        let metadata = fs::metadata(&self.path)?;
        Ok([metadata.accessed()?, metadata.modified()?])
    }

    /// The size and the time can't tell a change: an editor may keep both, or save the same bytes.
    fn hash(&self, key: &RandomState) -> Result<u64, Problem> {
        const CHUNK: usize = 64 * 1024;
        let file = self.open()?;
        let mut hasher = key.build_hasher();
        let mut chunk = Zeroizing::new(Vec::with_capacity(CHUNK));
        let failed = |error: io::Error| Problem::io(&self.name, "read", error);
        while (&file).take(CHUNK as u64).read_to_end(&mut chunk).map_err(failed)? > 0 {
            hasher.write(&chunk);
            chunk.clear();
        }
        Ok(hasher.finish())
    }
}

fn chosen_editor() -> OsString {
    for variable in ["VISUAL", "EDITOR"] {
        if let Some(editor) = env::var_os(variable)
            && !editor.as_encoded_bytes().trim_ascii().is_empty()
        {
            return editor;
        }
    }
    os::DEFAULT_EDITOR.into()
}
