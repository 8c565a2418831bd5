//! `encrypt FOLDER`, `list` and `extract`.
