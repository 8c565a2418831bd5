//! Web servers and proxies as they really behave.
