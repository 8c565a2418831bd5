//! Reading a file from a web server. Each module here uses only those above it.
//!
//! | module | job |
//! |---|---|
//! | `retry` | why a request failed, and when to try again |
//! | `url`, `proxy` | where a request goes |
//! | `origin` | sending it, through redirects |
//! | `download` | the checks on one reply |
//! | `file` | the checks between replies |
//! | `read_ahead` | fetching what comes next, on several connections |
//! | `read_stream` | reads that follow on from each other |
//! | `remote` | the public type |

mod download;
mod file;
mod origin;
mod proxy;
mod read_ahead;
mod read_stream;
mod remote;
mod retry;
mod url;

pub use remote::Remote;
