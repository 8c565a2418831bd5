//! The page for what can't be found or opened.

use askama::Template;

use super::layout::{Layout, Visit};
use super::listing::Neighbours;
use super::values::Message;
use crate::Error;

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    layout: Layout,
    heading: &'static str,
    cause: Message,
    hint: Message,
    neighbours: Neighbours,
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
    };
    // One bad picture shouldn't be the end of stepping through a folder.
    if visit.query.wants_page {
        page.neighbours = Neighbours::of(visit);
        page.layout.back_suffix = page.neighbours.back_suffix();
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
    };
    page.to_string()
}
