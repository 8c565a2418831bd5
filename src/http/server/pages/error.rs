//! The page for what can't be found or opened.

use std::io;

use super::html;
use super::layout::{Page, Visit};
use super::neighbours::Neighbours;
use crate::http::server::failure::Failure;

pub(in crate::http::server) fn error(visit: &Visit, error: &io::Error) -> String {
    let heading = match error.kind() {
        io::ErrorKind::NotFound => "This isn't here",
        _ => "This can't be opened",
    };
    let Visit { site, place, .. } = visit;
    let way_back = match place.path.parent() {
        Some(_) if site.is_tree(place) => {
            let link = if place.is_folder { "../" } else { "./" };
            format!("<a class=\"button\" href=\"{link}\">Back to the folder</a>")
        }
        _ => String::new(),
    };
    let mut page = page(heading, &Failure::of(error), &way_back);
    // One bad picture shouldn't be the end of stepping through a folder.
    if visit.query.wants_page {
        let neighbours = Neighbours::of(visit);
        page.back_suffix = neighbours.back_suffix();
        page.main += &neighbours.steps();
    }
    page.render(visit)
}

/// For a client without a right token, which may be told nothing about what is served.
pub(in crate::http::server) fn unknown_address() -> String {
    let failure = Failure {
        cause: "Use the whole address that `xtink serve` printed.".into(),
        hint: Some("Addresses change with each run, unless `--token-file` is given.".into()),
    };
    page("Nothing is at this address", &failure, "").render_alone("Not found")
}

fn page(heading: &str, Failure { cause, hint }: &Failure, way_back: &str) -> Page {
    let main = format!(
        include_str!("error.html"),
        heading = heading,
        cause = html::message(cause),
        hint = html::message(hint.as_deref().unwrap_or_default()),
        way_back = way_back,
    );
    Page { class: "error", main, ..Page::default() }
}
