//! The page for what can't be found or opened.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use askama::Template;

use super::layout::{Layout, VersionLink, Visit};
use super::listing::Neighbours;
use super::values::Message;
use crate::Error;

/// Looking in a version of a vault means reading its whole list of files.
const MAX_SEARCH_TIME: Duration = Duration::from_secs(3);

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    layout: Layout,
    heading: &'static str,
    cause: Message,
    hint: Message,
    neighbours: Neighbours,
    search: VersionSearch,
}

pub(in crate::serve) fn error(visit: &Visit, failure: &Error) -> String {
    let (heading, cause) = match failure {
        Error::NotFound => {
            ("This isn't here", "It may have been moved, renamed or removed.".into())
        }
        Error::IsFolder => ("This can't be opened", "It is a folder.".into()),
        _ => ("This can't be opened", failure.to_string()),
    };
    let hint = match failure {
        Error::Caller { hint: Some(hint), .. } => hint.clone(),
        _ => String::new(),
    };
    let mut page = ErrorPage {
        layout: Layout::new(visit),
        heading,
        cause: Message(cause),
        hint: Message(hint),
        neighbours: Neighbours::default(),
        search: VersionSearch::default(),
    };
    if let Error::NotFound = failure
        && let Some(menu) = &page.layout.versions
    {
        page.search = VersionSearch::new(visit, &menu.links);
        if !page.search.found.is_empty() {
            page.heading = "This version doesn't have it";
            page.cause = Message("It is in these:".into());
        }
    }
    // One bad picture shouldn't be the end of stepping through a folder.
    if visit.query.wants_page {
        page.neighbours = Neighbours::of(visit);
    }
    page.to_string()
}

/// For a client without a right token, which may be told nothing about what is served.
pub(in crate::serve) fn unknown_address() -> String {
    let page = ErrorPage {
        layout: Layout::anonymous("Not found"),
        heading: "Nothing is at this address",
        cause: Message("Use the whole address that `xtink serve` printed.".into()),
        hint: Message("Addresses change with each run, unless `--token-file` is given.".into()),
        neighbours: Neighbours::default(),
        search: VersionSearch::default(),
    };
    page.to_string()
}

/// The versions of a vault that have what the one that is shown lacks.
#[derive(Default)]
struct VersionSearch {
    found: Vec<VersionLink>,
    /// The first that there was no time to look in. Its page goes on with the search.
    next: Option<VersionLink>,
}

impl VersionSearch {
    /// `versions` has the newest first. A file has most often been removed, or else added since, so
    /// the search takes the newest, then the older ones, and then the rest.
    fn new(Visit { site, place, .. }: &Visit, versions: &[VersionLink]) -> Self {
        let mut unsearched = versions.to_vec();
        let shown = versions.iter().position(|version| version.is_shown).unwrap_or(0);
        unsearched[1..].rotate_left(shown);
        unsearched.retain(|version| !version.is_shown);
        let start = Instant::now();
        let mut search = Self::default();
        for version in unsearched {
            if start.elapsed() > MAX_SEARCH_TIME {
                search.next = Some(version);
                break;
            }
            if site.is_in_version(place, version.id) {
                search.found.push(version);
            }
        }
        search.found.sort_by_key(|version| Reverse(version.id.number));
        search
    }
}
