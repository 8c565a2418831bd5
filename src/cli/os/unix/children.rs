//! Other programs that this one runs, and that don't outlive it.

use std::fs::{self, File};
use std::os::fd::OwnedFd;
use std::process::{self, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};

use crate::sync::lock;

/// How long a child has to tidy up after SIGTERM, before SIGKILL.
const PATIENCE: Duration = Duration::from_secs(2);

/// The children that have not been reaped, so that none of these numbers can have been reused.
static RUNNING: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

/// A child that is stopped when this is dropped, or when a signal ends the process.
pub struct Child(process::Child);

impl Child {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        super::watch_signals()?;
        // The list is held throughout, so that no signal comes between starting it and listing it.
        let mut running = running();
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
        let until_ended = || waitid(self.id(), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
        _ = rustix::io::retry_on_intr(until_ended);
        self.forget();
        self.0.wait()
    }

    pub fn has_ended(&mut self) -> bool {
        has_ended(Pid::from_child(&self.0))
    }

    fn id(&self) -> WaitId<'_> {
        WaitId::Pid(Pid::from_child(&self.0))
    }

    /// Takes it off the list, and returns whether it was there.
    fn forget(&self) -> bool {
        let (mut running, pid) = (running(), Pid::from_child(&self.0));
        running.iter().position(|listed| *listed == pid).map(|at| running.remove(at)).is_some()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let pid = Pid::from_child(&self.0);
        if running().contains(&pid) {
            stop(pid);
            self.forget();
        }
        _ = self.0.wait();
    }
}

/// Reaps the plugins that have ended. The age library starts one for each file and never waits for
/// it, so a large tree would otherwise use up the user's processes.
pub fn reap_plugins() {
    // Waiting for any child could take the status of a listed one. Those commands have few files.
    let running = running();
    let reap_one = || waitid(WaitId::All, WaitIdOptions::EXITED | WaitIdOptions::NOHANG);
    while running.is_empty() && matches!(reap_one(), Ok(Some(_))) {}
}

/// Passes a signal on to every child, and to what they have started.
pub(super) fn signal_all(signal: Signal) {
    running().iter().flat_map(|&child| family(child)).for_each(|pid| _ = kill_process(pid, signal));
}

/// Stops every child, and lets no more start or be reaped. For a process that is about to end.
pub(super) fn stop_all() {
    let running = running();
    running.iter().copied().for_each(stop);
    mem::forget(running);
}

fn stop(child: Pid) {
    let (family, start) = (family(child), Instant::now());
    let alive = || family.iter().filter(|&&pid| is_alive(pid, child));
    alive().for_each(|&pid| _ = kill_process(pid, Signal::TERM));
    while alive().next().is_some() && start.elapsed() < PATIENCE {
        thread::sleep(Duration::from_millis(5));
    }
    alive().for_each(|&pid| _ = kill_process(pid, Signal::KILL));
}

fn is_alive(pid: Pid, child: Pid) -> bool {
    // A process that has ended, even if nobody has reaped it, no longer has a command line.
    let has_command_line = || fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|c| !c.is_empty());
    if pid == child { !has_ended(child) } else { has_command_line() }
}

fn has_ended(child: Pid) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | WaitIdOptions::NOHANG;
    !matches!(waitid(WaitId::Pid(child), options), Ok(None))
}

/// A child and, where Linux lists them, its descendants: a shell doesn't pass signals on. A process
/// group of their own would do everywhere, but would cut them off from the terminal.
fn family(child: Pid) -> Vec<Pid> {
    let (mut family, mut next) = (vec![child], 0);
    while let Some(parent) = family.get(next) {
        for thread in fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten() {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            family.extend(children.split(' ').filter_map(|pid| Pid::from_raw(pid.parse().ok()?)));
        }
        next += 1;
    }
    family
}

fn running() -> MutexGuard<'static, Vec<Pid>> {
    lock(&RUNNING)
}
