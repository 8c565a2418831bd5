//! A web server for the plaintext of [trees](crate::tree::Tree). Each module here uses only those
//! above it.
//!
//! | module | job |
//! |---|---|
//! | `names`, `media` | what a file's name says about it, and how names are sorted |
//! | `text`, `webvtt`, `sound` | what a file's contents say about it |
//! | `urls`, `query` | the parts of a URL |
//! | `source` | reading one tree, and reporting what fails |
//! | `subtitles` | which subtitles go with which video |
//! | `folders` | all that is under a folder's URL: a tree, the archives in it and its other versions |
//! | `site` | what each URL leads to, and which files are open or damaged |
//! | `downloads` | how each download has ended, for its page |
//! | `pages/` | the web pages, with their templates, style sheet and script |
//! | `routes` | what a request gets: a file, a page, a playlist or subtitles |
//! | `body` | sending a file within a bound on memory |
//! | `reply` | the rules of HTTP |
//! | `peer` | which user a client belongs to |
//! | `server` | giving out URLs, and accepting clients within a bound on their number |

mod body;
mod downloads;
mod folders;
pub(crate) mod media;
mod names;
mod pages;
#[cfg(target_os = "linux")]
mod peer;
mod query;
mod reply;
mod routes;
mod server;
mod site;
mod sound;
mod source;
mod subtitles;
pub(crate) mod text;
mod urls;
pub(crate) mod webvtt;

pub(crate) use names::sort_naturally;
pub(crate) use query::PAGE_QUERY;
pub(crate) use server::Server;
pub(crate) use source::{Origin, Source};
pub(crate) use subtitles::{Subtitles, is_subtitle, subtitle_label, subtitles_url};
pub(crate) use urls::{PublicUrl, Token};
