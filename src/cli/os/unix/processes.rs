//! The list of running children, and signalling them with their descendants.

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};
use std::{fs, mem, thread};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};

use crate::sync::lock;

/// How long a child has to tidy up after SIGTERM, before SIGKILL.
const GRACE_PERIOD: Duration = Duration::from_secs(2);

/// The children that have not been reaped, so that none of these numbers can have been reused.
static RUNNING: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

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
    running()
        .iter()
        .flat_map(|&child| process_tree(child))
        .for_each(|pid| _ = kill_process(pid, signal));
}

/// Stops every child, and lets no more start or be reaped. For a process that is about to end.
pub(super) fn stop_all() {
    let running = running();
    running.iter().copied().for_each(stop);
    mem::forget(running);
}

pub(super) fn stop(child: Pid) {
    let (process_tree, start) = (process_tree(child), Instant::now());
    let alive = || process_tree.iter().filter(|&&pid| is_alive(pid, child));
    alive().for_each(|&pid| _ = kill_process(pid, Signal::TERM));
    while alive().next().is_some() && start.elapsed() < GRACE_PERIOD {
        thread::sleep(Duration::from_millis(5));
    }
    alive().for_each(|&pid| _ = kill_process(pid, Signal::KILL));
}

fn is_alive(pid: Pid, child: Pid) -> bool {
    // A process that has ended, even if nobody has reaped it, no longer has a command line.
    let has_command_line = || fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|c| !c.is_empty());
    if pid == child { !has_ended(child) } else { has_command_line() }
}

pub(super) fn has_ended(child: Pid) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | WaitIdOptions::NOHANG;
    !matches!(waitid(WaitId::Pid(child), options), Ok(None))
}

/// A child and, where Linux lists them, its descendants: a shell doesn't pass signals on. A process
/// group of their own would do everywhere, but would cut them off from the terminal.
fn process_tree(child: Pid) -> Vec<Pid> {
    let (mut process_tree, mut next) = (vec![child], 0);
    while let Some(parent) = process_tree.get(next) {
        for thread in fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten() {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            process_tree
                .extend(children.split(' ').filter_map(|pid| Pid::from_raw(pid.parse().ok()?)));
        }
        next += 1;
    }
    process_tree
}

pub(super) fn running() -> MutexGuard<'static, Vec<Pid>> {
    lock(&RUNNING)
}
