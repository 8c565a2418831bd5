//! Other programs that this one runs, and that don't outlive it.

use std::fs::{self, File};
use std::os::fd::OwnedFd;
use std::process::{self, Command, ExitStatus};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};

use super::signals::watch_signals;
use crate::keys::PASSPHRASE_VARIABLE;
use crate::sync::lock;

/// How long a child has to tidy up after SIGTERM, before SIGKILL.
const GRACE_PERIOD: Duration = Duration::from_secs(2);

/// The children that have not been reaped, so that none of these numbers can have been reused.
static RUNNING: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

/// A child that is stopped when this is dropped, or when a signal ends the process.
pub struct Child(process::Child);

impl Child {
    /// Starts a program, which doesn't get the passphrase from the environment.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Self::spawn_with_passphrase(command.env_remove(PASSPHRASE_VARIABLE))
    }

    /// Starts a copy of xtink itself.
    pub(super) fn spawn_with_passphrase(command: &mut Command) -> io::Result<Self> {
        watch_signals()?;
        // The list is held throughout, so that no signal comes between starting it and listing it.
        let mut running = lock(&RUNNING);
        let child = command.spawn()?;
        running.push(Pid::from_child(&child));
        Ok(Self(child))
    }

    /// Its stdout, if that was piped.
    pub fn take_output(&mut self) -> Option<File> {
        self.0.stdout.take().map(|pipe| OwnedFd::from(pipe).into())
    }

    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        // This waits without reaping, and fails only if the child has been reaped already.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(self.pid()), options));
        self.unlist();
        self.0.wait()
    }

    pub fn has_ended(&mut self) -> bool {
        has_ended(self.pid())
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.0)
    }

    fn unlist(&self) {
        lock(&RUNNING).retain(|&pid| pid != self.pid());
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if lock(&RUNNING).contains(&self.pid()) {
            stop(self.pid());
            self.unlist();
        }
        _ = self.0.wait();
    }
}

/// Passes a signal on to every child, and to what they have started.
pub(super) fn signal_all(signal: i32) {
    let Some(signal) = Signal::from_named_raw(signal) else { return };
    for &child in lock(&RUNNING).iter() {
        for pid in with_descendants(child) {
            _ = kill_process(pid, signal);
        }
    }
}

/// Stops every child. [`Child::wait`] doesn't return until their descendants have gone too.
pub(super) fn stop_all() {
    lock(&RUNNING).iter().copied().for_each(stop);
}

/// Stops every child, and lets no more start or be reaped. For a process that is about to end.
pub(super) fn stop_all_for_good() {
    let running = lock(&RUNNING);
    running.iter().copied().for_each(stop);
    mem::forget(running);
}

fn stop(child: Pid) {
    let processes = with_descendants(child);
    let alive = || processes.iter().copied().filter(|&pid| is_alive(pid, child));
    for pid in alive() {
        _ = kill_process(pid, Signal::TERM);
    }
    let start = Instant::now();
    while alive().next().is_some() && start.elapsed() < GRACE_PERIOD {
        thread::sleep(Duration::from_millis(5));
    }
    for pid in alive() {
        _ = kill_process(pid, Signal::KILL);
    }
}

/// Whether `pid`, which is `child` or one of its descendants, is still running.
fn is_alive(pid: Pid, child: Pid) -> bool {
    if pid == child {
        return !has_ended(child);
    }
    // A process that has ended has no command line, even if nobody has reaped it.
    fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|line| !line.is_empty())
}

fn has_ended(child: Pid) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | WaitIdOptions::NOHANG;
    !matches!(waitid(WaitId::Pid(child), options), Ok(None))
}

/// A child and, where Linux lists them, its descendants: a shell doesn't pass signals on. A process
/// group of their own would do everywhere, but would cut them off from the terminal.
fn with_descendants(child: Pid) -> Vec<Pid> {
    let mut processes = vec![child];
    let mut next = 0;
    while let Some(&parent) = processes.get(next) {
        processes.extend(children_of(parent));
        next += 1;
    }
    processes
}

fn children_of(parent: Pid) -> Vec<Pid> {
    let Ok(threads) = fs::read_dir(format!("/proc/{parent}/task")) else { return Vec::new() };
    let mut children = Vec::new();
    for thread in threads.flatten() {
        let list = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(list.split(' ').filter_map(|pid| Pid::from_raw(pid.parse().ok()?)));
    }
    children
}
