//! A folder that a command is going to write into.

use std::io;
use std::path::Path;

use crate::cli::os;
use crate::cli::report::{Console, Name, Problem};

/// Refuses a folder that can't be made, before anyone is asked for a passphrase.
pub fn check_folder(folder: &Path, console: &Console) -> Result<(), Problem> {
    let name = Name::new(folder);
    let failed = |error| Problem::io(&name, "create", error);
    let path = Path::new(".").join(folder);
    for (missing, ancestor) in path.ancestors().enumerate() {
        match ancestor.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            found => found.map_err(failed)?,
        };
        // On Windows, a folder's read-only flag doesn't keep files out of it.
        if cfg!(unix)
            && let Err(error) = os::check_writable(ancestor)
        {
            if missing > 0 {
                return Err(failed(error));
            }
            // All that is to be written may go in folders below it, which have their own modes.
            console.advise(Problem::io(&name, "write in it", error));
        }
        break;
    }
    Ok(())
}
