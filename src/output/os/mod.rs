//! What differs between operating systems when files are written.

#[cfg(unix)]
mod errno;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod not_linux;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fs::{File, FileTimes};
use std::io;
use std::time::SystemTime;

#[cfg(unix)]
pub use errno::*;
#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use not_linux::*;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// Makes a folder that only its owner can enter, where the system has modes.
pub fn create_private_folder(path: &std::path::Path) -> io::Result<()> {
    create_folder(path, 0o700)
}

/// Sets a file's or a folder's date. Its access time is set too, since file systems that are built
/// on libfuse 2 ignore a request for one without the other, and report success.
pub fn set_modified(file: &File, time: SystemTime) -> io::Result<()> {
    file.set_times(FileTimes::new().set_modified(time).set_accessed(SystemTime::now()))
}
