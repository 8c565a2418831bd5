//! The plaintext while it is being edited.

use std::env;
use std::ffi::OsStr;
use std::fs::File;
use std::hash::{BuildHasher, Hasher, RandomState};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use zeroize::Zeroizing;

use crate::cli::keys::VARIABLE;
use crate::cli::os::{self, Child};
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem};
use crate::output::{self, Temporary, create_private_folder};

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
        let ((), folder) = in_memory
            .map_or_else(|| create_in(&env::temp_dir()), Ok)
            .map_err(|error| Problem::io(&Name::new(env::temp_dir()), "make a folder", error))?;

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

    /// Runs the user's editor on it, and returns whether that changed it. `file` is what it is for.
    pub(super) fn edit(&self, file: &Name, plan: &Plan) -> Result<bool, Problem> {
        let chosen = ["VISUAL", "EDITOR"].into_iter().filter_map(env::var_os);
        let mut chosen = chosen.filter(|editor| !editor.as_encoded_bytes().trim_ascii().is_empty());
        let editor = chosen.next().unwrap_or(os::DEFAULT_EDITOR.into());
        let mut command = os::editor_command(&editor, &self.path);
        command.env_remove(VARIABLE);
        if plan.stdin_holds_a_secret()
            && let Ok(keyboard) = File::open("/dev/tty")
        {
            command.stdin(keyboard);
        }

        let key = RandomState::new();
        let before = self.hash(&key)?;
        os::die_if_signalled();
        os::leave_interrupts_to_editor();
        let status = Child::spawn(&mut command).and_then(|mut child| child.wait());
        os::die_if_signalled();
        let editor = Name::new(editor);
        let status = status.map_err(|error| Problem::io(&editor, "run", error))?;
        if status.success() {
            return Ok(self.hash(&key)? != before);
        }
        let cause = format!("not changed, since the editor `{editor}` failed ({status})");
        Err(match status.code() {
            Some(126 | 127) => {
                Problem::failed(file, cause).hint("name an editor in VISUAL or EDITOR")
            }
            _ => Problem::failed(file, cause),
        })
    }

    /// The size and the time can't tell a change: an editor may keep both, or save the same bytes.
    fn hash(&self, key: &RandomState) -> Result<u64, Problem> {
        const CHUNK: usize = 64 * 1024;
        let (file, mut hasher) = (self.open()?, key.build_hasher());
        let mut chunk = Zeroizing::new(Vec::with_capacity(CHUNK));
        let failed = |error: io::Error| Problem::io(&self.name, "read", error);
        while (&file).take(CHUNK as u64).read_to_end(&mut chunk).map_err(failed)? > 0 {
            hasher.write(&chunk);
            chunk.clear();
        }
        Ok(hasher.finish())
    }
}
