//! What every page has round its own contents: the title, the way back and a vault's versions.

use std::ffi::OsStr;
use std::sync::{Arc, LazyLock};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::tz::TimeZone;
use ring::digest::{SHA256, digest};

use super::html;
use crate::http::server::names::encode_path;
use crate::http::server::query::{PAGE_QUERY, Query};
use crate::http::server::site::{Place, Site};
use crate::http::server::tree::Version;

const SCRIPT: &str = include_str!("script.js");

/// The `Content-Security-Policy` of our own pages. Only our script may run, and nothing may be
/// loaded from elsewhere. The icons are `data:` URLs in the style sheet.
pub(in crate::http::server) static POLICY: LazyLock<String> = LazyLock::new(|| {
    format!(
        "sandbox allow-same-origin allow-scripts allow-forms allow-downloads; default-src 'none'; \
         script-src 'sha256-{}'; style-src 'unsafe-inline'; img-src 'self' data:; \
         media-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; \
         frame-ancestors 'none'",
        // A browser turns CRLF into LF before it takes the hash, and git may check out either.
        STANDARD.encode(digest(&SHA256, SCRIPT.replace('\r', "").as_bytes()))
    )
});

/// A request, as far as it decides what is on a page.
pub(in crate::http::server) struct Visit {
    pub site: Arc<Site>,
    pub place: Place,
    pub query: Query,
    /// Whether it asks for HTML by name. Programs such as wget and rclone don't, and since they
    /// follow every link, theirs lead only to files and folders.
    pub is_browser: bool,
}

/// The parts of a page, each as HTML.
#[derive(Default)]
pub(super) struct Page {
    /// The class of the body, for the style sheet and the script.
    pub class: &'static str,
    /// What follows the URL of the folder in the link back to it.
    pub back_suffix: String,
    pub subheading: String,
    pub actions: String,
    pub notices: String,
    pub main: String,
}

impl Page {
    pub(super) fn render(&self, visit: &Visit) -> String {
        let Visit { site, place, .. } = visit;
        let mut folders: Vec<&OsStr> = site.title(place).into_iter().chain(&place.path).collect();
        let name = folders.pop().unwrap_or_default();
        let link_to = |depth: usize| match folders.len() - depth - usize::from(!place.is_folder) {
            0 => "./".into(),
            levels => "../".repeat(levels),
        };
        let step = |(depth, name): (usize, &&OsStr)| {
            format!("<a href=\"{}\">{}</a>", link_to(depth), html::name(name))
        };
        let trail: String = folders.iter().enumerate().map(step).collect();
        let back = folders.last().map(|folder| {
            format!(
                "<a class=\"back button\" href=\"{}{}\" aria-label=\"Back to {}\"></a>",
                link_to(folders.len() - 1),
                self.back_suffix,
                html::label(folder)
            )
        });
        let versions = if visit.is_browser { version_menu(visit) } else { String::new() };
        self.fill(name, &trail, &back.unwrap_or_default(), &versions, visit.is_browser)
    }

    /// The page with nothing on it that says what is being served.
    pub(super) fn render_alone(&self, title: &str) -> String {
        self.fill(title.as_ref(), "", "", "", false)
    }

    fn fill(
        &self,
        name: &OsStr,
        trail: &str,
        back: &str,
        versions: &str,
        is_browser: bool,
    ) -> String {
        format!(
            include_str!("layout.html"),
            title = html::label(name),
            // Without one, a browser asks for `/favicon.ico` with every page.
            icon = if is_browser { "<link rel=\"icon\" href=\"data:,\">" } else { "" },
            style = include_str!("style.css"),
            class = self.class,
            trail = trail,
            back = back,
            heading = html::name(name),
            subheading = self.subheading,
            versions = versions,
            actions = self.actions,
            notices = self.notices,
            main = self.main,
            script = if is_browser { format!("<script>{SCRIPT}</script>") } else { String::new() },
        )
    }
}

/// A box that says what is wrong, with each of the causes under it.
pub(super) fn notice(heading: &str, causes: &[String]) -> String {
    const MAX_CAUSES: usize = 5;
    if causes.is_empty() {
        return String::new();
    }
    let line = |cause: &String| format!("<p>{}</p>", html::message(cause));
    let mut lines: String = causes.iter().take(MAX_CAUSES).map(line).collect();
    if causes.len() > MAX_CAUSES {
        lines += &format!("<p>and {} more</p>", causes.len() - MAX_CAUSES);
    }
    format!("<div class=\"notice\"><h2>{heading}</h2>{lines}</div>")
}

/// Links to the same page in each version of a vault.
fn version_menu(Visit { site, place, query, .. }: &Visit) -> String {
    let (versions, zone) = (site.versions(place), TimeZone::system());
    let Some(newest) = versions.first() else { return String::new() };
    let is_shown = |it: &Version| place.version.as_ref().map_or(it.is_default, |id| *id == it.id);
    let rest = match encode_path(&place.path) {
        path if path.is_empty() => path,
        path if place.is_folder => path + "/",
        path => path + PAGE_QUERY,
    };
    let order = query.order.suffix(if place.is_folder { "?" } else { "&amp;" });
    let item = |version @ Version { id, number, made, .. }: &Version| {
        format!(
            "<a href=\"{}{rest}{order}\" aria-current=\"{}\">Version {number} <small>{}</small></a>",
            site.top(place, Some(id)),
            is_shown(version),
            made.map_or("damaged".into(), |time| html::date(time, &zone)),
        )
    };
    let summary = match versions.iter().find(|version| is_shown(version)) {
        Some(shown) if shown.id == newest.id => format!("Version {}, the newest", shown.number),
        Some(shown) => format!("Version {} of {}", shown.number, newest.number),
        None => "Versions".into(),
    };
    format!(
        "<details class=\"versions\"><summary class=\"button\">{summary}</summary>\
         <nav aria-label=\"Versions\">{}</nav></details>",
        versions.iter().map(item).collect::<String>()
    )
}
