//! Stopping the real binary at a chosen system call, so that a test can change the world under it.

use std::fs;
use std::io::Read;
use std::path::Path;

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::*;

pub struct Paused(Running);

impl Paused {
    /// Runs `line` until the call that `injection` picks has returned, as in `fsync:when=2`.
    pub fn at(t: &Sandbox, injection: &str, line: &str) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let strace = format!("strace -qq -f -o {} -e inject={injection}", log.path().display());
        let mut child = t.spawn(&format!("{strace}:signal=STOP {line}"));
        wait_until(|| {
            assert!(child.0.try_wait().unwrap().is_none(), "{line} ended before {injection}");
            fs::read_to_string(log.path()).unwrap().contains("stopped by SIGSTOP")
        });
        Self(child)
    }

    fn traced(&self) -> Pid {
        let children = fs::read_to_string(format!("/proc/{0}/task/{0}/children", self.0.0.id()));
        Pid::from_raw(children.unwrap().trim().parse().unwrap()).unwrap()
    }

    pub fn has_open(&self, path: &Path) -> bool {
        let mut descriptors = fs::read_dir(format!("/proc/{}/fd", self.traced())).unwrap();
        let path = path.canonicalize().unwrap();
        descriptors.any(|entry| fs::read_link(entry.unwrap().path()).unwrap() == path)
    }

    /// Lets it run to its end, and returns its status and its stderr.
    pub fn resume(mut self) -> (i32, String) {
        kill_process(self.traced(), Signal::CONT).unwrap();
        let mut stderr = String::new();
        self.0.0.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        (self.0.wait().code().unwrap(), stderr)
    }

    #[track_caller]
    pub fn ends(self, status: i32, message: &str) {
        let (found, stderr) = self.resume();
        assert!(found == status && stderr.contains(message), "status {found}: {stderr}");
    }
}
