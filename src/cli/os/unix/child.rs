//! Other programs that this one runs, and that don't outlive it.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::process::{self, Command, ExitStatus};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::processes::{has_ended, running, stop};
use super::signals::watch_signals;

/// A child that is stopped when this is dropped, or when a signal ends the process.
pub struct Child(process::Child);

impl Child {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        watch_signals()?;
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
