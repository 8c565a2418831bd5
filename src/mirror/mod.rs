//! Keeping a mirror in step with its source. [`tree`](crate::tree) is what reads one.
//!
//! | module | job |
//! |---|---|
//! | `input` | what shows that a file of the source has changed |
//! | `record` | what earlier runs wrote, kept in the user's state folder |
//! | `compare` | whether an output is current, stale, or someone else's work |
//! | `orphans` | the outputs whose inputs are gone |
//! | `spellings` | names that a disk takes for the same |

mod compare;
mod input;
mod orphans;
mod record;
mod spellings;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub use compare::{Comparison, OldOutput, compare, holds_nothing};
pub use input::{InputState, link_target};
pub use orphans::{Orphan, OrphanSearch, unmounted_disks};
pub use record::{RecipientCheck, Record};
pub use spellings::Spellings;

/// Turns "no such file" into `None`. Any other error says nothing about what is there.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// A path with its symlinks resolved. `None` if it doesn't exist, or can be used but not resolved.
/// That is so below a folder that this user can't enter, and on some virtual drives of Windows.
pub fn real_path(path: &Path) -> io::Result<Option<PathBuf>> {
    match path.canonicalize() {
        Err(error) if cfg!(windows) || error.kind() == ErrorKind::PermissionDenied => Ok(None),
        resolved => if_present(resolved),
    }
}
