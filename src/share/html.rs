//! The HTML of a page or a site. Nothing of the user's goes into it but ciphertext.

use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ring::digest::{SHA256, digest};

/// The scripts of `browser/` that are named, as one.
macro_rules! scripts {
    ($($name:literal),*) => {
        concat!("\"use strict\";\n", $(include_str!(concat!("browser/", $name, ".js"))),*)
    };
}

const PAGE_SCRIPT: &str = scripts!("cipher", "view", "page");
const PAGE_WORKER: &str = scripts!("cipher", "sealed", "page-worker");
const SITE_SCRIPT: &str = scripts!("cipher", "sealed", "view", "host", "relay", "library", "site");
pub(super) const SERVICE_WORKER: &str = include_str!("browser/service-worker.js");

const MODULE: &[u8] = include_bytes!("browser/xtink.wasm");
const STYLE: &str =
    concat!(include_str!("../serve/pages/style.css"), include_str!("browser/share.css"));

#[derive(Template)]
#[template(path = "share.html")]
pub(super) struct Html<'a> {
    /// `None` for a site, whose files lie beside it.
    pub page: Option<Embedded<'a>>,
}

/// The two encrypted files that a page holds.
pub(super) struct Embedded<'a> {
    pub list: &'a [u8],
    pub armor: &'a str,
}

impl Html<'_> {
    fn script(&self) -> &'static str {
        if self.page.is_some() { PAGE_SCRIPT } else { SITE_SCRIPT }
    }

    fn style(&self) -> &'static str {
        STYLE
    }

    fn module(&self) -> String {
        STANDARD.encode(MODULE)
    }

    /// The content security policy. No script runs but ours, and only a site may fetch anything.
    fn policy(&self) -> String {
        let hash = STANDARD.encode(digest(&SHA256, self.script().as_bytes()));
        let host = if self.page.is_some() { "" } else { " 'self'" };
        format!(
            "default-src blob:{host}; script-src 'sha256-{hash}' 'wasm-unsafe-eval'; \
             worker-src blob:{host}; style-src 'unsafe-inline'; img-src blob: data:; \
             base-uri 'none'; form-action 'none'"
        )
    }
}

impl Embedded<'_> {
    fn list(&self) -> String {
        STANDARD.encode(self.list)
    }

    fn worker(&self) -> &'static str {
        PAGE_WORKER
    }
}
