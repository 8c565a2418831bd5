//! Reading a file from a web server. Each module here uses only those above it.
//!
//! | module | job |
//! |---|---|
//! | `setback` | why a request failed, and when to try again |
//! | `url`, `proxy` | where a request goes |
//! | `origin` | sending it, through redirects |
//! | `download` | the checks on one reply |
//! | `file` | the checks between replies |
//! | `ahead` | fetching what comes next, on several connections |
//! | `cursor` | reads that follow on from each other |
//! | `remote` | the public type |

mod ahead;
mod cursor;
mod download;
mod file;
mod origin;
mod proxy;
mod remote;
mod setback;
mod url;

pub use remote::Remote;
