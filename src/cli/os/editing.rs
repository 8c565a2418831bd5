//! What editing does differently on each system.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

pub const DEFAULT_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// How long a signal waits for the draft to be kept. Windows itself ends a process five seconds
/// after its console is closed.
pub(super) const TIME_TO_KEEP_DRAFT: Duration =
    Duration::from_secs(if cfg!(windows) { 4 } else { 60 });

/// Turns off every file in which vim would keep text outside the draft's folder. It is given with
/// `-c`, which runs after the user's own settings, and which every `vi` accepts.
const VIM_SETTINGS: &str = "silent! set viminfo= noundofile noswapfile nobackup nowritebackup";

/// The command that opens `file` in an editor. The shell reads `editor`, as it does for git and
/// `crontab`, and never reads the file's name.
#[cfg(unix)]
pub fn editor_command(editor: &OsStr, file: &Path) -> Command {
    // With the trap, the shell outlives a signal for as long as the editor does.
    let mut script = std::ffi::OsString::from("trap : HUP INT QUIT TERM; ");
    match editor.to_str().and_then(split_after_vim) {
        // The settings come first, since the user's arguments may end with a command to quit.
        Some((vim, arguments)) => script.push(format!("{vim} -c '{VIM_SETTINGS}' {arguments}")),
        None => script.push(editor),
    }
    script.push(r#" "$@""#);
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(script).arg("sh").arg(file);
    command
}

/// Splits a shell command after its program, if that is vim. Variables may be set before it.
#[cfg(unix)]
fn split_after_vim(command: &str) -> Option<(&str, &str)> {
    let (mut word, mut rest) = first_word(command);
    while word == "env" || word.contains('=') {
        (word, rest) = first_word(rest);
    }
    if !is_vim(word) {
        return None;
    }
    Some(command.split_at(command.len() - rest.len()))
}

/// The command that opens `file` in an editor: a program, perhaps in quotes, and its arguments.
#[cfg(not(unix))]
pub fn editor_command(editor: &OsStr, file: &Path) -> Command {
    let editor = editor.to_string_lossy();
    let is_only_a_path = Path::new(&*editor).is_file();
    let (program, arguments) = if is_only_a_path { (&*editor, "") } else { first_word(&editor) };
    let mut command = Command::new(which::which(program).unwrap_or_else(|_| program.into()));
    if is_vim(program) {
        command.args(["-c", VIM_SETTINGS]);
    }
    command.args(arguments.split_whitespace()).arg(file);
    command
}

/// The first word of a command, without any quotes round it, and what follows it.
fn first_word(command: &str) -> (&str, &str) {
    let command = command.trim_start();
    for quote in ['"', '\''] {
        if let Some(parts) = command.strip_prefix(quote).and_then(|rest| rest.split_once(quote)) {
            return parts;
        }
    }
    command.split_once(char::is_whitespace).unwrap_or((command, ""))
}

/// Whether a program is of vim's family, or is a link to one, as Debian's `editor` may be.
fn is_vim(program: &str) -> bool {
    let has_vim_name = |path: &Path| {
        let name = path.file_stem().and_then(OsStr::to_str);
        matches!(name, Some("vi" | "vim" | "nvim" | "gvim" | "mvim" | "vimx"))
    };
    let target = which::which(program).ok().and_then(|path| path.canonicalize().ok());
    has_vim_name(Path::new(program)) || target.is_some_and(|path| has_vim_name(&path))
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
