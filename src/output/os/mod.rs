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
pub fn create_private_folder(path: &std::path::Path) -> std::io::Result<()> {
    create_folder(path, 0o700)
}
