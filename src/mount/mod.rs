//! A [`Tree`] as a read-only folder, through Linux's FUSE.
//!
//! | module | job |
//! |---|---|
//! | `inodes` | the numbers by which the kernel knows paths |
//! | `view` | what a mount shows: attributes, listings and bytes |
//! | `remote_reads` | waiting for a web server, on other threads than FUSE's |
//! | `requests` | answering the kernel, and telling it what it may keep |

mod inodes;
mod remote_reads;
mod requests;
mod view;

use std::io;
use std::path::Path;
use std::sync::Arc;

use fuser::{Config, MountOption, Session, SessionACL, SessionUnmounter};

use self::requests::Requests;
use self::view::View;
use crate::sync::thread_count;
use crate::tree::Tree;

/// Hears of each failure, with the path and what was being done to it, such as "read". The program
/// that asked gets only an error number.
pub(crate) type OnError = Box<dyn Fn(&Path, &str, io::Error) + Send + Sync>;

pub(crate) struct Options {
    /// Whether users other than this one may look inside, as far as the modes let them.
    pub allows_others: bool,
    /// Whether the modes are those of the original files, as in an archive. If they are not, and
    /// other users are allowed in, those users may read everything.
    pub has_original_modes: bool,
    /// Whether the tree is read from a web server.
    pub is_remote: bool,
    /// The size in bytes that `df` shows.
    pub size: u64,
    /// How many threads answer the kernel. 0 chooses by the number of cores.
    pub threads: usize,
    pub on_error: OnError,
}

/// A mounted tree. Programs that use it wait until it [runs](Self::run). Dropping it unmounts it.
pub(crate) struct Mount(Session<Requests>);

impl Mount {
    pub(crate) fn new(tree: Tree, folder: &Path, options: Options) -> io::Result<Self> {
        let mut config = Config::default();
        // `AutoUnmount` would clean up after SIGKILL, but fusermount3 before 3.15 does that only
        // for mounts that let other users in.
        config.mount_options = vec![
            MountOption::RO,
            MountOption::NoSuid,
            MountOption::NoDev,
            MountOption::DefaultPermissions,
            // Every user can read the table of mounts, so the source's name stays out of it.
            MountOption::FSName("xtink".into()),
            MountOption::Subtype("xtink".into()),
        ];
        config.acl = if options.allows_others { SessionACL::All } else { SessionACL::Owner };
        // More threads than cores only slow a reader down, but with just one, a slow read would
        // hold up every listing.
        config.n_threads = Some(thread_count(options.threads, 4, 0).max(2));
        let view = Arc::new(View::new(tree, options)?);
        let session = Session::new(Requests::new(view.clone()), folder, &config)?;
        _ = view.kernel.set(session.notifier());
        Ok(Self(session))
    }

    /// A handle that frees the folder at once, even if programs are using the mount.
    pub(crate) fn unmounter(&mut self) -> SessionUnmounter {
        self.0.unmount_callable()
    }

    /// Answers programs until it has been unmounted, and the last of them has let go.
    pub(crate) fn run(self) -> io::Result<()> {
        self.0.run()
    }
}
