//! A folder to run the binary in, and assertions on a run.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

pub use crate::common::*;

pub const XTINK: &str = env!("CARGO_BIN_EXE_xtink");

/// Options that make a passphrase quick.
pub const CHEAP: &str = "--kdf-memory 64K --kdf-passes 1";

/// Runs a command so that faults can be injected into its system calls.
pub const STRACE: &str = "strace -qq -f -o /dev/null";

/// Each command that writes a file, reading `a.xtk` and waiting for the output's name.
pub const WRITERS: [&str; 7] = [
    "xtink encrypt -k key a.xtk -o",
    "xtink encrypt -k key --from-command cat a.xtk -o",
    "xtink decrypt -k key a.xtk -o",
    "xtink decrypt -k key --offset 1 a.xtk -o",
    "xtink join -k key a.xtk -o",
    "xtink recover -k key a.xtk -o",
    "xtink inspect a.xtk --save-header",
];

/// The length of the plaintext in [`Sandbox::with_file`]: four full segments and a short one.
pub const LEN: usize = 5000;

/// A temporary folder that starts with the key file `key`.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("key", fs::read(fixture("vectors/test.key")).unwrap());
        sandbox
    }

    /// Also has `a.xtk`, which is `pattern(LEN)` under `key` in segments of `S`.
    pub fn with_file() -> Self {
        let sandbox = Self::new();
        sandbox.write("a.xtk", fs::read(fixture("vectors/files/size-5000.xtk")).unwrap());
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
        let mut contents = self.read(name);
        change(&mut contents);
        self.write(name, contents);
    }

    pub fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().mode() & 0o7777
    }

    /// The names in the folder, hidden ones too, sorted and joined by spaces.
    pub fn listing(&self) -> String {
        let name = |entry: std::io::Result<fs::DirEntry>| {
            entry.unwrap().file_name().to_string_lossy().into()
        };
        let mut names: Vec<String> = fs::read_dir(self.path("")).unwrap().map(name).collect();
        names.sort();
        names.join(" ")
    }

    /// A program that runs in the folder, with `xtink` on its path.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let folder = Path::new(XTINK).parent().unwrap().display();
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null());
        command.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
        command.env_remove("XTINK_PASSPHRASE").env_remove("XTINK_KEY_FILE").env("LC_ALL", "C");
        // Without these, `s3://` fails at once and reaches nobody's bucket.
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"AWS_") {
                command.env_remove(name);
            }
        }
        command.env("XDG_STATE_HOME", self.path(".state"));
        command
    }

    pub fn shell(&self, script: &str) -> Command {
        let mut command = self.command("/bin/sh");
        command.args(["-c", &format!("umask 022; {script}")]);
        command
    }

    pub fn sh(&self, script: &str) -> Run {
        Run::of(&mut self.shell(script))
    }

    /// Starts one command, with pipes for all three of its streams.
    pub fn spawn(&self, line: &str) -> Running {
        let mut command = self.shell(&format!("exec {line}"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Running(command.spawn().unwrap())
    }
}

/// A child that is killed when the test ends.
pub struct Running(pub Child);

impl Running {
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }

    /// Waits for it to end by itself, with its stdin still open.
    pub fn wait(&mut self) -> ExitStatus {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub struct Run {
    /// As a shell gives it: 128 plus the signal, after one.
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
    line: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap_or_else(|| 128 + output.status.signal().unwrap()),
            stdout: output.stdout,
            stderr: String::from_utf8(output.stderr).expect("messages are UTF-8"),
            line: format!("{:?}", command.get_args().collect::<Vec<_>>()),
        }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.fails(0, "")
    }

    #[track_caller]
    pub fn fails(self, status: i32, message: &str) -> Self {
        assert_eq!(self.status, status, "{}\n{}", self.line, self.stderr);
        self.says(message)
    }

    #[track_caller]
    pub fn says(self, message: &str) -> Self {
        assert!(self.stderr.contains(message), "{}\nno {message:?} in: {}", self.line, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, expected: impl AsRef<[u8]>) -> Self {
        let start = String::from_utf8_lossy(&self.stdout[..self.stdout.len().min(300)]);
        assert!(
            self.stdout == expected.as_ref(),
            "{}\n{} bytes: {start}",
            self.line,
            self.stdout.len()
        );
        self
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }
}

/// The JSON objects that a run printed, one a line.
pub fn objects(run: &Run) -> Vec<serde_json::Value> {
    run.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Starts a decryption to `out` from a pipe, and feeds it until it must have written something.
pub fn half_way(t: &Sandbox, prefix: &str) -> (Running, Vec<u8>) {
    let mut file = t.sh("head -c 4000000 /dev/zero | xtink encrypt -k key").ok().stdout;
    let rest = file.split_off(3_000_000);
    let mut child = t.spawn(&format!("{prefix} xtink decrypt -k key -o out"));
    child.0.stdin.as_mut().unwrap().write_all(&file).unwrap();
    (child, rest)
}
