//! A file's page: a player, a picture or text, or else a word on why it can't be shown.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;

use super::html;
use super::layout::{Page, Visit, notice};
use super::neighbours::Neighbours;
use crate::http::server::media::{self, Kind};
use crate::http::server::names::encode;
use crate::http::server::plaintext::Plaintext;
use crate::http::server::{sound, text};

/// How much of a file is read for its page, and so how much text is shown.
const START_LEN: u64 = 1 << 20;

pub(in crate::http::server) fn file(visit: &Visit, file: &Plaintext) -> io::Result<String> {
    let Visit { site, place, .. } = visit;
    let mut start = Vec::new();
    if let Err(error) = file.read_range(&mut start, 0..START_LEN) {
        site.note_error(place, start.len() as u64, &error);
        if start.is_empty() {
            return Err(error);
        }
    }
    let (kind, neighbours) = (media::kind(&place.path), Neighbours::of(visit));
    let view = View { visit, file, start: &start, url: encode(place.name()) };
    let (class, contents) = match kind {
        _ if !media::suits_browsers(&place.path) => view.document(),
        Kind::Video => ("video", view.video()),
        Kind::Sound => ("sound", view.sound(&neighbours)),
        Kind::Picture | Kind::Other => ("picture", view.picture()),
    };
    let page = Page {
        class,
        back_suffix: neighbours.back_suffix(),
        subheading: html::size(file.size),
        actions: if class == "unshown" { String::new() } else { view.download() },
        notices: notice("This file is damaged", &site.damage(place)),
        main: contents + &neighbours.steps(),
    };
    Ok(page.render(visit))
}

struct View<'a> {
    visit: &'a Visit,
    file: &'a Plaintext,
    start: &'a [u8],
    /// The link to the file's bytes.
    url: String,
}

impl View<'_> {
    fn video(&self) -> String {
        let Visit { site, place, .. } = self.visit;
        let track = |(index, name): (usize, &OsString)| {
            format!(
                "<track src=\"{}?subtitles={}\" label=\"{}\"{}>",
                self.url,
                encode(name),
                html::label(subtitles_label(place.name(), name)),
                if index == 0 { " default" } else { "" },
            )
        };
        let read = |offset| {
            let mut bytes = Vec::new();
            self.file.read_range(&mut bytes, offset..offset + 16).ok()?;
            bytes.try_into().ok()
        };
        format!(
            include_str!("video.html"),
            url = self.url,
            label = html::label(place.name()),
            has_sound = sound::is_present(self.start, self.file.size, &read),
            tracks = site.subtitles(place).iter().enumerate().map(track).collect::<String>(),
            trouble = self.trouble(),
        )
    }

    fn sound(&self, neighbours: &Neighbours) -> String {
        format!(
            include_str!("sound.html"),
            url = self.url,
            label = html::label(self.visit.place.name()),
            trouble = self.trouble(),
            tracks = neighbours.tracks(),
        )
    }

    fn picture(&self) -> String {
        format!(
            include_str!("picture.html"),
            url = self.url,
            label = html::label(self.visit.place.name()),
            trouble = self.trouble(),
        )
    }

    /// Anything that isn't for a player or an `<img>`. Its contents decide whether it is text, since
    /// a name such as `README` or `main.ts` can't.
    fn document(&self) -> (&'static str, String) {
        let open = |words| format!("<a class=\"button\" href=\"{}\">{words}</a>", self.url);
        let refusal = |heading: &str, actions: String| {
            let ways_out = self.ways_out();
            let contents = format!(
                include_str!("unshown.html"),
                heading = heading,
                actions = actions,
                ways_out = ways_out
            );
            ("unshown", contents)
        };
        let media_type = media::media_type(&self.visit.place.path);
        if media_type == "application/pdf" {
            let heading = "This is a PDF, which some browsers save rather than show";
            return refusal(heading, open("Open it"));
        }
        let Some(text) = text::decode(self.start) else {
            let is_playable = media::kind(&self.visit.place.path).is_playable();
            let verb = if is_playable { "play" } else { "show" };
            return refusal(&format!("A browser can't {verb} this kind of file"), String::new());
        };
        let mut remarks = String::new();
        if (self.start.len() as u64) < self.file.size {
            let (shown, whole) = (html::size(self.start.len() as u64), html::size(self.file.size));
            remarks += &format!("<p>Only the first {shown} of {whole} are shown.</p>");
        } else if text.is_empty() {
            remarks += "<p>This file is empty.</p>";
        }
        let as_page = media_type.starts_with("text/html").then(|| open("Open as a web page"));
        let contents = format!(
            include_str!("text.html"),
            as_page = as_page.unwrap_or_default(),
            text = html::escape(&text),
            remarks = remarks,
        );
        ("text", contents)
    }

    /// What the script shows when the browser turns out not to manage the file.
    fn trouble(&self) -> String {
        format!(include_str!("trouble.html"), ways_out = self.ways_out())
    }

    fn ways_out(&self) -> String {
        let is_media = media::kind(&self.visit.place.path) != Kind::Other;
        let play = self.file.play_command.as_ref().filter(|_| is_media).map(|command| {
            format!("<p>Open it in a player, with <code>{}</code></p>", html::escape(command))
        });
        format!(
            include_str!("ways_out.html"),
            play = play.unwrap_or_default(),
            download = self.download(),
        )
    }

    fn download(&self) -> String {
        format!(
            "<a class=\"download button\" href=\"{}\" download><span>Download decrypted</span></a>",
            self.url
        )
    }
}

/// What tells a video's subtitles apart: `en.srt` for `film.en.srt`, beside `film.mp4`.
fn subtitles_label<'a>(video: &OsStr, subtitles: &'a OsStr) -> &'a OsStr {
    let stem = Path::new(video).file_stem().unwrap_or_default();
    let rest = subtitles.to_str().and_then(|name| name.get(stem.len()..)?.strip_prefix('.'));
    rest.map_or(subtitles, OsStr::new)
}
