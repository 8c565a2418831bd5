//! A file's page: a player, a picture or text, or else a word on why it can't be shown.

use std::path::Path;

use askama::Template;

use super::layout::{Layout, Visit};
use super::listing::Neighbours;
use super::values::{self, Link, Name, Notice};
use crate::Error;
use crate::serve::media::{self, Kind};
use crate::serve::source::OpenFile;
use crate::serve::subtitles::subtitle_label;
use crate::serve::urls::encode;
use crate::serve::{sound, text};

/// How much of a file is read for its page, and so how much text is shown.
const START_LEN: u64 = 1 << 20;

#[derive(Template)]
#[template(path = "file.html")]
struct FilePage {
    layout: Layout,
    /// The relative URL of the file's bytes.
    url: String,
    size: String,
    view: View,
    /// It is offered for media that the browser turns out not to manage.
    play_command: Option<String>,
    notice: Notice,
    /// How many the notice tells of. A download stops at any other.
    known_losses: usize,
    neighbours: Neighbours,
}

/// How a file is shown.
enum View {
    Video { has_sound: bool, subtitles: Vec<Link> },
    Sound,
    Picture,
    Text { text: String, remark: Option<String>, is_html: bool },
    Unshown { heading: &'static str, can_open: bool },
}

pub(in crate::serve) fn file(visit: &Visit, file: &OpenFile) -> Result<String, Error> {
    let Visit { site, place, .. } = visit;
    let mut start = Vec::new();
    if let Err(failure) = file.read_range(&mut start, 0..START_LEN) {
        site.note_failure(place, start.len() as u64, &failure);
        if start.is_empty() {
            return Err(failure);
        }
    }
    let kind = media::kind(&place.path);
    let view = match kind {
        _ if !media::suits_browsers(&place.path) => View::document(&place.path, file, &start),
        Kind::Video => View::video(visit, file, &start),
        Kind::Sound => View::Sound,
        Kind::Picture | Kind::Other => View::Picture,
    };
    let notice = Notice::new("This file is damaged", site.damage(place));
    let page = FilePage {
        layout: Layout::new(visit),
        url: encode(place.name()),
        size: values::size(file.size()),
        view,
        play_command: if kind == Kind::Other { None } else { Some(file.play_command()) },
        notice,
        known_losses: file.losses().len(),
        neighbours: Neighbours::of(visit),
    };
    Ok(page.to_string())
}

impl View {
    fn video(Visit { site, place, .. }: &Visit, file: &OpenFile, start: &[u8]) -> Self {
        let read = |offset| {
            let mut bytes = Vec::new();
            file.read_range(&mut bytes, offset..offset + 16).ok()?;
            bytes.try_into().ok()
        };
        let video = place.name();
        let mut subtitles = Vec::new();
        for name in site.subtitles(place) {
            let url = format!("{}?subtitles={}", encode(video), encode(&name));
            subtitles.push(Link { url, name: Name::new(subtitle_label(video, &name).as_ref()) });
        }
        Self::Video { has_sound: sound::is_present(start, file.size(), &read), subtitles }
    }

    /// Anything that isn't for a player or an `<img>`. Its contents decide whether it is text, since
    /// a name such as `README` or `main.ts` can't.
    fn document(path: &Path, file: &OpenFile, start: &[u8]) -> Self {
        let media_type = media::media_type(path);
        if media_type == "application/pdf" {
            let heading = "This is a PDF, which some browsers save rather than show";
            return Self::Unshown { heading, can_open: true };
        }
        let Some(text) = text::decode(start) else {
            let heading = match media::kind(path) {
                Kind::Video | Kind::Sound => "A browser can't play this kind of file",
                Kind::Picture | Kind::Other => "A browser can't show this kind of file",
            };
            return Self::Unshown { heading, can_open: false };
        };
        let remark = if (start.len() as u64) < file.size() {
            let shown = values::size(start.len() as u64);
            Some(format!("Only the first {shown} of {} are shown.", values::size(file.size())))
        } else if text.is_empty() {
            Some("This file is empty.".into())
        } else {
            None
        };
        Self::Text { text, remark, is_html: media_type.starts_with("text/html") }
    }

    /// The word by which the style sheet and the script know this kind of page.
    fn class(&self) -> &'static str {
        match self {
            Self::Video { .. } => "video",
            Self::Sound => "sound",
            Self::Picture => "picture",
            Self::Text { .. } => "text",
            Self::Unshown { .. } => "unshown",
        }
    }
}
