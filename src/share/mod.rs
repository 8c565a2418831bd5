//! Encrypted files that open in a browser, as docs/format.md defines them. Each share is locked
//! with a secret that is made here, for it alone.
//!
//! | module | job |
//! |---|---|
//! | `list` | the encrypted list that tells a browser what a share holds |
//! | `html` | the HTML round a share, with its scripts and the WebAssembly module |
//! | `page` | one file, inside that HTML |
//! | `site` | an archive of any size, beside it |
//! | `sources` | adding files, folders and trees to a site |
//!
//! `browser/` has what runs there. Its scripts are joined as they are, so they share one scope.
//!
//! | script | job |
//! |---|---|
//! | `cipher.js` | calling `xtink.wasm`, which `.ci/browser` builds from `wasm.rs` |
//! | `sealed.js` | reading a range of an encrypted file |
//! | `view.js` | showing one file |
//! | `page.js`, `page-worker.js` | asking for a page's passphrase, and decrypting the page |
//! | `host.js` | fetching ranges from a site's host |
//! | `service-worker.js`, `relay.js` | giving players and downloads URLs for plaintext |
//! | `library.js`, `site.js` | a site's files, and its screens |

mod html;
mod list;
mod page;
mod site;
mod sources;

pub(crate) use page::{PAGE_LIMIT, PAGE_SUFFIX, write_page};
pub(crate) use site::{INDEX, SiteWriter, is_site_file};
pub(crate) use sources::{Sources, check_unchanged, is_mirror};
