//! Objects in a store that speaks S3's protocol. Each module here uses only those above it.
//!
//! `object_store` signs the requests, finds credentials, and writes and reads the XML. The requests
//! travel on the same blocking connections as a URL's, so both have the same proxies, timeouts and
//! retries, and there is no asynchronous runtime.
//!
//! | module | job |
//! |---|---|
//! | `refusal` | what an error in a reply means |
//! | `transport` | sending `object_store`'s requests |
//! | `settings` | the `AWS_` variables |
//! | `bucket` | the client for one bucket |
//! | `object` | finding, reading, listing and removing objects |
//! | `upload` | writing one |

mod bucket;
mod object;
mod refusal;
mod settings;
mod transport;
mod upload;

pub use bucket::on_delay;
pub use object::Object;
pub use upload::{Upload, abort_uploads};
