//! `serve` and `play` on folders, archives and damaged files.
