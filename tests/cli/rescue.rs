//! `join` and `recover` on what accidents really leave.
