//! `--open`
//!
//! Other users can read a command line, and a browser's stays for as long as it runs. So the browser
//! is given a private file, which sends it on to the URL.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, thread};

use crate::cli::keys;
use crate::cli::report::{Console, Name, Problem};
use crate::output::{PRIVATE, Temporary, create_new};

const SYSTEM_OPENER: &str = if cfg!(target_os = "macos") {
    "open"
} else if cfg!(windows) {
    "explorer"
} else {
    "xdg-open"
};

/// What stands for the page in a command in `BROWSER`.
const PLACEHOLDER: &str = "%s";

pub struct Browser {
    program: PathBuf,
    arguments: Vec<String>,
}

impl Browser {
    /// Looks for the program now, so that a missing one is known before any prompt.
    pub fn find() -> Result<Self, Problem> {
        let chosen = env::var_os("BROWSER").filter(|list| !list.is_empty());
        let list: OsString = chosen.unwrap_or(SYSTEM_OPENER.into());
        env::split_paths(&list).find_map(|command| Self::of_command(&command)).ok_or_else(|| {
            Problem::failed(&Name::new(&list), "no such program, so no browser can be opened")
                .hint("set BROWSER to a browser's name or path, or leave out --open")
        })
    }

    /// Takes a path, which may have spaces in it, or else a program and its arguments.
    fn of_command(command: &Path) -> Option<Self> {
        if let Ok(program) = which::which(command) {
            return Some(Self { program, arguments: Vec::new() });
        }
        let mut words = command.to_str()?.split_whitespace();
        let program = which::which(words.next()?).ok()?;
        let arguments = words.map(|word| word.trim_matches(['"', '\'']).into()).collect();
        Some(Self { program, arguments })
    }

    /// The page goes in place of the placeholder, or last if there is none.
    fn command(&self, page: &Path) -> Command {
        let mut command = Command::new(&self.program);
        for word in &self.arguments {
            command.arg(word.replace(PLACEHOLDER, &page.to_string_lossy()));
        }
        if !self.arguments.iter().any(|word| word.contains(PLACEHOLDER)) {
            command.arg(page);
        }
        command
    }

    /// Opens a URL, which must need no escaping in HTML. Keep the result for as long as the browser
    /// may take to start.
    pub fn open(&self, url: &str, console: &'static Console) -> Result<Temporary, Problem> {
        let name = Name::new(&self.program);
        let temporary = write_redirect(url)
            .map_err(|error| Problem::io(&name, "write a page for it", error))?;

        let mut command = self.command(temporary.path());
        command.env_remove(keys::VARIABLE);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        // Ctrl-C should stop the server, and not close all of the browser's windows.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(|error| Problem::io(&name, "run", error))?;
        thread::spawn(move || match child.wait() {
            // Explorer's status is 1 even when it succeeds.
            Ok(ended) if !ended.success() && !cfg!(windows) => {
                console.warn(format_args!("{name} failed ({ended}); open the URL yourself"));
            }
            _ => {}
        });
        Ok(temporary)
    }
}

fn write_redirect(url: &str) -> io::Result<Temporary> {
    let page = format!(
        "<!doctype html><meta http-equiv=\"refresh\" content=\"0;url={url}\">\
         <title>xtink</title><a href=\"{url}\">Open</a>\n"
    );
    let (mut file, temporary) =
        Temporary::new(&env::temp_dir(), ".html", |path| create_new(path, PRIVATE))?;
    file.write_all(page.as_bytes())?;
    Ok(temporary)
}
