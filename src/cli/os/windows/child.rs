//! Other programs that this one runs, and that don't outlive it.

use std::collections::BTreeMap;
use std::fs::File;
use std::os::windows::io::OwnedHandle;
use std::process::{self, Command, ExitStatus};
use std::sync::Mutex;
use std::time::Duration;
use std::{io, thread};

use crate::keys::PASSPHRASE_VARIABLE;
use crate::sync::lock;

/// Waiting is done by polling, so that another thread can stop the child meanwhile.
const POLL: Duration = Duration::from_millis(20);

/// The children by their IDs, which aren't reused while their handles are open.
static RUNNING: Mutex<BTreeMap<u32, process::Child>> = Mutex::new(BTreeMap::new());

/// A child that is stopped when this is dropped, or when Ctrl-C ends the process.
pub struct Child(u32);

impl Child {
    /// Starts a program, which doesn't get the passphrase from the environment.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut running = lock(&RUNNING);
        let child = command.env_remove(PASSPHRASE_VARIABLE).spawn()?;
        let id = child.id();
        running.insert(id, child);
        Ok(Self(id))
    }

    /// Its stdout, if that was piped.
    pub fn take_output(&mut self) -> Option<File> {
        self.with(|child| child.stdout.take()).map(|pipe| OwnedHandle::from(pipe).into())
    }

    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        while !self.has_ended() {
            thread::sleep(POLL);
        }
        self.with(process::Child::wait)
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.with(process::Child::try_wait), Ok(None))
    }

    fn with<T>(&self, action: impl FnOnce(&mut process::Child) -> T) -> T {
        action(lock(&RUNNING).get_mut(&self.0).expect("it is listed until it is dropped"))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if let Some(mut child) = lock(&RUNNING).remove(&self.0) {
            stop(&mut child);
        }
    }
}

pub(super) fn stop_all() {
    lock(&RUNNING).values_mut().for_each(stop);
}

/// Stops them all, and lets no more start. For a process that is about to end.
pub(super) fn stop_all_for_good() {
    let mut running = lock(&RUNNING);
    running.values_mut().for_each(stop);
    std::mem::forget(running);
}

fn stop(child: &mut process::Child) {
    _ = child.kill().and_then(|()| child.wait());
}
