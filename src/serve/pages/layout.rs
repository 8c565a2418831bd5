//! What every page has round its own contents: the title, the way back and a vault's versions.

use std::ffi::OsStr;
use std::sync::{Arc, LazyLock};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::tz::TimeZone;
use ring::digest::{SHA256, digest};

use super::values::{self, Link, Name};
use crate::serve::query::Query;
use crate::serve::site::{Place, Site};
use crate::serve::urls::{encode, encode_path};
use crate::vault::VersionId;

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
    pub versions: Option<VersionMenu>,
    pub is_browser: bool,
}

impl Layout {
    pub(super) const STYLE: &str = include_str!("style.css");
    pub(super) const SCRIPT: &str = include_str!("script.js");

    pub(super) fn new(visit: &Visit) -> Self {
        let Visit { site, place, is_browser, .. } = visit;
        let names: Vec<&OsStr> = site.title(place).into_iter().chain(&place.path).collect();
        Self {
            title: Name::new(names.last().copied().unwrap_or_default()),
            trail: trail(visit, &names),
            versions: if *is_browser { VersionMenu::new(visit) } else { None },
            is_browser: *is_browser,
        }
    }

    /// A layout with nothing in it that says what is being served.
    pub(super) fn anonymous(title: &str) -> Self {
        Self {
            title: Name::new(title.as_ref()),
            trail: Vec::new(),
            versions: None,
            is_browser: false,
        }
    }
}

/// A link to each of the folders above the last of some names. For a browser, it leads to the page
/// as it was left, and to the row that was chosen there.
fn trail(Visit { place, query, is_browser, .. }: &Visit, names: &[&OsStr]) -> Vec<Link> {
    let mut query = if place.is_folder { query.folder.of_parent() } else { query.folder.clone() };
    let mut trail = Vec::new();
    for (index, pair) in names.windows(2).rev().enumerate() {
        // A file's links start from the folder that it is in, and a folder's from itself.
        let levels = index + usize::from(place.is_folder);
        let folder = pair[0];
        let child = pair[1];
        let mut url = if levels == 0 { "./".into() } else { "../".repeat(levels) };
        // Previous and Next may have led to a file that the filter would hide.
        if !query.shows(child) {
            query.filter.clear();
        }
        if *is_browser {
            url += &format!("{}#row-{}", query.for_folder(), encode(child));
        }
        trail.insert(0, Link { url, name: Name::new(folder) });
        query = query.of_parent();
    }
    trail
}

/// Links to the same page in each version of a vault, newest first.
pub(super) struct VersionMenu {
    pub summary: String,
    pub links: Vec<VersionLink>,
}

#[derive(Clone)]
pub(super) struct VersionLink {
    pub url: String,
    pub id: VersionId,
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
            query.folder.for_folder()
        } else if place.is_folder {
            format!("{path}/{}", query.folder.for_folder())
        } else {
            format!("{path}{}", query.folder.for_file())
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
            menu.links.push(VersionLink { url, id: version.id, date, is_shown });
        }
        Some(menu)
    }
}
