//! Text round a file.
