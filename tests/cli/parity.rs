//! `--parity`, `repair` and `protect`.
