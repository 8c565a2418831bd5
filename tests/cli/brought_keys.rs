//! SSH keys, plugins and protected identities.
