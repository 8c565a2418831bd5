//! What editing does differently on each system.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const DEFAULT_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// The command that opens `file` in an editor. The shell reads `editor`, as it does for git and
/// `crontab`, and never reads the file's name.
#[cfg(unix)]
pub fn editor_command(editor: &OsStr, file: &Path) -> Command {
    // Without the trap, Ctrl-C in an editor that goes on would still make the shell fail.
    let script = ["trap : INT QUIT; ".as_ref(), editor, r#" "$@""#.as_ref()].join(OsStr::new(""));
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(script).arg("sh").arg(file);
    command
}

/// The command that opens `file` in an editor: a program, perhaps in quotes, and its arguments.
#[cfg(not(unix))]
pub fn editor_command(editor: &OsStr, file: &Path) -> Command {
    let editor = editor.to_string_lossy();
    let split = match editor.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => editor.split_once(' ').filter(|_| !Path::new(&*editor).is_file()),
    };
    let (program, arguments) = split.unwrap_or((&editor, ""));
    let mut command = Command::new(which::which(program).unwrap_or_else(|_| program.into()));
    command.args(arguments.split_whitespace()).arg(file);
    command
}

/// The usual places for temporary files that are in memory and not on a disk, the best first.
#[cfg(target_os = "linux")]
pub fn folders_in_memory() -> Vec<PathBuf> {
    const TMPFS: u32 = 0x0102_1994;
    const RAMFS: u32 = 0x8584_58f6;
    let is_in_memory = |folder: &PathBuf| {
        rustix::fs::statfs(folder).is_ok_and(|fs| matches!(fs.f_type as u32, TMPFS | RAMFS))
    };
    let of_user = std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
    let shared = ["/dev/shm".into(), std::env::temp_dir()];
    of_user.into_iter().chain(shared).filter(is_in_memory).collect()
}

#[cfg(not(target_os = "linux"))]
pub fn folders_in_memory() -> Vec<PathBuf> {
    Vec::new()
}
