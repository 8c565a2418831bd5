//! Writing files so that nothing is lost: outputs are checked, staged and committed.
//!
//! [`Outputs`] holds the rules of one run, and makes each [`NewFile`]. A new file has no name, or a
//! hidden one, until it is whole and flushed. [`Outputs::commit`] does that for one file, and a
//! [`Batch`] for many at the price of a few flushes. A [`NewSet`] replaces several files of one
//! folder together.

mod batch;
mod claims;
mod commit;
mod contents;
mod fault;
mod new_file;
mod new_set;
mod os;
mod outputs;
mod replace_lock;
mod sparse;
mod stamp;
mod temporary;
mod vault_guard;

pub use batch::Batch;
pub use contents::{holds_secret_key, is_encrypted, move_key_aside};
pub use fault::{Fault, IMPOSSIBLE_NAME};
pub use new_file::{NUDGE, NewFile, WRITE_BEHIND, folder_of};
pub use new_set::NewSet;
#[cfg(windows)]
pub use os::is_possible_name;
pub use os::{
    FileId, check_close, create_new, create_private_folder, flush, has_other_links, is_mount_point,
    is_unsupported, make_private, open_file_limit, set_modified, start_flush,
};
pub use outputs::{Occupant, Outputs};
pub use replace_lock::ReplaceLock;
pub use stamp::{Stamp, Watch, has_name};
pub use temporary::{
    Temporary, before_each_temporary, prepare_for_cleanup, remove_temporaries, take_leftovers,
};
pub use vault_guard::{VAULT_SIGNATURE, enclosing_vault, has_vault_id, has_vault_readme, is_vault};

/// The mode of plaintext and keys: for their owner alone.
pub const PRIVATE: u32 = 0o600;

/// The mode of ciphertext: for whoever the umask allows.
pub const USUAL: u32 = 0o666;
