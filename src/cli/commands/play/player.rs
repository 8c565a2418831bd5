//! Finding a player, and giving it URLs in the way that it takes them.
//!
//! Other users can read a command line, so URLs go in private files wherever a player allows it.
//! Every URL is plain ASCII with its odd bytes escaped, so none needs quoting in those files.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::cli::report::{Name, Problem, Status};
use crate::cli::{keys, os};
use crate::output::{PRIVATE, Temporary, create_new};

const PLAYERS: [&str; 4] = ["mpv", "vlc", INSTALLED_VLC, "ffplay"];

/// Where VLC's own installer puts it, which isn't on the path.
const INSTALLED_VLC: &str = if cfg!(windows) {
    r"C:\Program Files\VideoLAN\VLC\vlc.exe"
} else {
    "/Applications/VLC.app/Contents/MacOS/VLC"
};

/// What stands for a file's URL in the player's arguments.
const PLACEHOLDER: &str = "{}";

/// The URLs of a video and of its subtitles.
pub struct Item {
    pub url: String,
    pub subtitles: Vec<String>,
}

pub struct Player<'a> {
    program: PathBuf,
    arguments: &'a [OsString],
}

impl<'a> Player<'a> {
    /// Looks for the program now, so that a missing one is known before any prompt.
    pub fn find(wanted: Option<&Path>, arguments: &'a [OsString]) -> Result<Self, Problem> {
        let program = match wanted {
            Some(wanted) => which::which(wanted).map_err(|_| {
                Problem::failed(&Name::new(wanted), "no such player")
                    .hint("install it, or give its path; its arguments go after --")
            }),
            None => PLAYERS.iter().find_map(|player| which::which(player).ok()).ok_or_else(|| {
                Problem::new(Status::Failed, "no video player found").hint(
                    "install mpv, VLC or ffplay (part of ffmpeg), name another with --player, \
                     or open the URL from `xtink serve` in a browser",
                )
            }),
        };
        Ok(Self { program: program?, arguments })
    }

    /// Runs the player until it ends.
    pub fn play(&self, items: &[Item]) -> Result<(), Problem> {
        let mut files = PrivateFiles {
            folder: self.confined_folder().unwrap_or_else(env::temp_dir),
            made: Vec::new(),
        };
        let unwritten = |error| Problem::io(&Name::new(&self.program), "write a playlist", error);
        if self.arguments.iter().any(|argument| with_url(argument, "").is_some()) {
            return items.iter().try_for_each(|item| self.run(self.with_placeholders(item)));
        }
        match &*self.name() {
            "mpv" => self.run(self.for_mpv(items, &mut files).map_err(unwritten)?),
            "vlc" | "cvlc" => self.run(self.for_vlc(items, &mut files).map_err(unwritten)?),
            // It takes one file, and at the end of that it waits unless it is told not to.
            "ffplay" if items.len() > 1 => {
                for item in items.chunks(1) {
                    self.run(self.for_any(&["-autoexit"], item))?;
                }
                Ok(())
            }
            _ => self.run(self.for_any(&[], items)),
        }
    }

    /// Flatpak calls them `io.mpv.Mpv` and `org.videolan.VLC`.
    fn name(&self) -> String {
        let name = self.program.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.trim_end_matches(".exe").rsplit('.').next().unwrap_or_default().into()
    }

    fn run(&self, mut command: Command) -> Result<(), Problem> {
        let name = Name::new(&self.program);
        let ended = os::Child::spawn(&mut command).and_then(|mut child| child.wait());
        let ended = ended.map_err(|error| Problem::io(&name, "run", error))?;
        if !ended.success() {
            return Err(Problem::failed(&name, format_args!("the player failed ({ended})")));
        }
        Ok(())
    }

    /// The program, with the options that it always needs. The user's arguments come after these, so
    /// that they win.
    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // A proxy would be sent the URL, and couldn't reach it.
        command.env_remove(keys::VARIABLE).env_remove("http_proxy").env_remove("all_proxy");
        let options: &[&str] = match &*self.name() {
            // Otherwise a file that mpv can't play has its URL passed on to yt-dlp's command line.
            "mpv" => &["--ytdl=no", "--cache-on-disk=no"],
            // With its one-instance setting, VLC would hand the playlist to another and end, and the
            // server with it. On macOS it has no such option.
            "vlc" | "cvlc" if cfg!(target_os = "macos") => &["--play-and-exit"],
            "vlc" | "cvlc" => &["--no-one-instance", "--play-and-exit"],
            _ => &[],
        };
        command.args(options);
        command
    }

    fn with_placeholders(&self, item: &Item) -> Command {
        let mut command = self.command();
        for argument in self.arguments {
            command.arg(with_url(argument, &item.url).as_ref().unwrap_or(argument));
        }
        command
    }

    fn for_any(&self, options: &[&str], items: &[Item]) -> Command {
        let mut command = self.command();
        command.args(options).args(self.arguments).args(items.iter().map(|item| &item.url));
        command
    }

    fn for_mpv(&self, items: &[Item], files: &mut PrivateFiles) -> io::Result<Command> {
        let mut command = self.command();
        command.args(self.arguments);
        let mut rows = String::new();
        for Item { url, subtitles } in items {
            if !subtitles.is_empty() {
                rows += &format!("[\"{url}\"] = {{ \"{}\" }},\n", subtitles.join("\", \""));
            }
        }
        if !rows.is_empty() {
            let script =
                format!("local subtitles = {{\n{rows}}}\n{}", include_str!("subtitles.lua"));
            command.arg(option("--script=", files.write(".lua", &script)?));
        }
        command.arg(option("--playlist=", files.playlist(items)?));
        Ok(command)
    }

    fn for_vlc(&self, items: &[Item], files: &mut PrivateFiles) -> io::Result<Command> {
        let mut command = self.command();
        command.args(self.arguments);
        // VLC ignores subtitles' URLs in a playlist, as unsafe. But those that follow a playlist on
        // the command line go to all that is in it, so each video that has any gets its own.
        for run in items.chunk_by(|a, b| a.subtitles.is_empty() && b.subtitles.is_empty()) {
            command.arg(files.playlist(run)?);
            if !run[0].subtitles.is_empty() {
                command.arg(format!(":input-slave={}", run[0].subtitles.join("#")));
            }
        }
        Ok(command)
    }

    /// The folder for the playlist of a player from Snap or Flatpak. Such a program can't see the
    /// usual temporary folder, but it can read one that is named after it under the user's home.
    fn confined_folder(&self) -> Option<PathBuf> {
        let name = Path::new(self.program.file_name()?);
        let bin = self.program.parent()?;
        let under_home = if bin.ends_with("snap/bin") {
            // A Snap's second command is called like `vlc.cvlc`.
            Path::new("snap").join(name.with_extension("")).join("common")
        } else if bin.ends_with("flatpak/exports/bin") {
            Path::new(".var/app").join(name).join("cache")
        } else {
            return None;
        };
        let folder = env::home_dir()?.join(under_home);
        fs::create_dir_all(&folder).ok()?;
        Some(folder)
    }
}

/// Files that only this user can read, and that are removed when this is dropped or a signal comes.
struct PrivateFiles {
    folder: PathBuf,
    made: Vec<Temporary>,
}

impl PrivateFiles {
    fn playlist(&mut self, items: &[Item]) -> io::Result<PathBuf> {
        let lines: String = items.iter().flat_map(|item| [&item.url, "\n"]).collect();
        self.write(".m3u", &format!("#EXTM3U\n{lines}"))
    }

    fn write(&mut self, suffix: &str, contents: &str) -> io::Result<PathBuf> {
        let (mut file, name) =
            Temporary::new(&self.folder, suffix, |path| create_new(path, PRIVATE))?;
        let path = name.path().to_owned();
        self.made.push(name);
        file.write_all(contents.as_bytes())?;
        Ok(path)
    }
}

/// An argument with a URL in place of each placeholder, if it has any.
fn with_url(argument: &OsStr, url: &str) -> Option<OsString> {
    let text = argument.to_str().filter(|text| text.contains(PLACEHOLDER))?;
    Some(text.replace(PLACEHOLDER, url).into())
}

fn option(name: &str, path: PathBuf) -> OsString {
    [OsStr::new(name), path.as_os_str()].into_iter().collect()
}
