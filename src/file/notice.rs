//! What an open file tells its owner while it is read.

use std::sync::Arc;

use crate::Damage;

/// Damage that reading has got past, and that the user should hear of.
pub(crate) enum Notice {
    /// Parity has mended what was read, but the file itself is still damaged.
    Mended,
    /// Only this many bytes are left.
    LostEnd(u64),
    ZeroFilled(Damage),
}

pub(super) type Notify = Arc<dyn Fn(Notice) + Send + Sync>;
