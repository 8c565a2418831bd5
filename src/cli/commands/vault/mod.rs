//! `backup` and `prune`, and what `list`, `verify`, `rekey` and `inspect` do with a vault.

pub mod backup;
pub mod keys;
pub mod prune;
pub mod verify;
pub mod versions;

/// Like `1 file` or `2 files`.
fn plural(count: impl TryInto<u64>, thing: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {thing}{ending}")
}
