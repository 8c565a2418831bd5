//! A folder as one tar, whose members can be read alone.
