//! What every page has round its own contents: the title, the way back and a vault's versions.

use std::ffi::OsStr;
use std::sync::{Arc, LazyLock};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::tz::TimeZone;
use ring::digest::{SHA256, digest};

use super::values::{self, Link, Name};
use crate::serve::site::{Place, Site};
use crate::serve::urls::{Query, encode_path};

/// The `Content-Security-Policy` of our own pages. Only our script may run, and nothing may be
/// loaded from elsewhere. The icons are `data:` URLs in the style sheet.
pub(in crate::serve) static POLICY: LazyLock<String> = LazyLock::new(|| {
    // A browser turns CRLF into LF before it takes the hash, and git may check out either.
    let script = Layout::SCRIPT.replace('\r', "");
    let hash = STANDARD.encode(digest(&SHA256, script.as_bytes()));
    format!(
        "sandbox allow-same-origin allow-scripts allow-forms allow-downloads; default-src 'none'; \
         script-src 'sha256-{hash}'; style-src 'unsafe-inline'; img-src 'self' data:; \
         media-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; \
         frame-ancestors 'none'"
    )
});

/// A request, as far as it decides what is on a page.
pub(in crate::serve) struct Visit {
    pub site: Arc<Site>,
    pub place: Place,
    pub query: Query,
    /// Whether it asks for HTML by name. Programs such as wget and rclone don't, and since they
    /// follow every link, theirs lead only to files and folders.
    pub is_browser: bool,
}

/// The values for `layout.html`, which every page's template extends.
pub(super) struct Layout {
    pub title: Name,
    /// The folders above, from the top down.
    pub trail: Vec<Link>,
    /// What the link back adds to the URL of the last of those.
    pub back_suffix: String,
    pub versions: Option<VersionMenu>,
    pub is_browser: bool,
}

impl Layout {
    pub(super) const STYLE: &str = include_str!("style.css");
    pub(super) const SCRIPT: &str = include_str!("script.js");

    pub(super) fn new(visit: &Visit) -> Self {
        let Visit { site, place, is_browser, .. } = visit;
        let mut names: Vec<&OsStr> = site.title(place).into_iter().chain(&place.path).collect();
        let title = Name::new(names.pop().unwrap_or_default());
        let mut trail = Vec::new();
        for (depth, name) in names.iter().enumerate() {
            // A file's links start from the folder that it is in, and a folder's from itself.
            let levels = names.len() - depth - usize::from(!place.is_folder);
            let url = if levels == 0 { "./".into() } else { "../".repeat(levels) };
            trail.push(Link { url, name: Name::new(name) });
        }
        let versions = if *is_browser { VersionMenu::new(visit) } else { None };
        Self { title, trail, back_suffix: String::new(), versions, is_browser: *is_browser }
    }

    /// A layout with nothing in it that says what is being served.
    pub(super) fn anonymous(title: &str) -> Self {
        Self {
            title: Name::new(title.as_ref()),
            trail: Vec::new(),
            back_suffix: String::new(),
            versions: None,
            is_browser: false,
        }
    }
}

/// Links to the same page in each version of a vault, newest first.
pub(super) struct VersionMenu {
    pub summary: String,
    pub links: Vec<VersionLink>,
}

pub(super) struct VersionLink {
    pub url: String,
    pub number: u64,
    /// `None` if the version is damaged.
    pub date: Option<String>,
    pub is_shown: bool,
}

impl VersionMenu {
    fn new(Visit { site, place, query, .. }: &Visit) -> Option<Self> {
        let versions = site.versions(place);
        let newest = versions.first()?.id;
        let path = encode_path(&place.path);
        let page = if path.is_empty() {
            query.order.folder_query()
        } else if place.is_folder {
            format!("{path}/{}", query.order.folder_query())
        } else {
            format!("{path}{}", query.order.file_query())
        };
        let zone = TimeZone::system();
        let mut menu = Self { summary: "Versions".into(), links: Vec::new() };
        for version in versions {
            let number = version.id.number;
            let is_shown = place.version.map_or(version.is_default, |id| id == version.id);
            if is_shown && version.id == newest {
                menu.summary = format!("Version {number}, the newest");
            } else if is_shown {
                menu.summary = format!("Version {number} of {}", newest.number);
            }
            let url = site.top_url(place, Some(version.id)) + &page;
            let date = version.made.map(|time| values::date(time, &zone));
            menu.links.push(VersionLink { url, number, date, is_shown });
        }
        Some(menu)
    }
}
