//! SRT and ASS subtitles as WebVTT, which is the only kind that browsers take.

use std::fmt::{self, Display};

/// Converts subtitles whose lines end in LF. What can't be understood is left out, and so is all
/// styling but SRT's bold, italics and underlining. `None` if that leaves nothing.
pub(crate) fn convert(text: &str) -> Option<String> {
    if text.starts_with("WEBVTT") {
        return Some(text.into());
    }
    let is_ass = text.lines().any(|line| line.trim().eq_ignore_ascii_case("[events]"));
    let mut cues = if is_ass { text.lines().filter_map(ass_cue).collect() } else { srt_cues(text) };
    cues.retain(|cue| !cue.text.trim().is_empty());
    if cues.is_empty() {
        return None;
    }
    cues.sort_by_key(|cue| cue.start);
    let cues: String = cues.iter().map(Cue::to_string).collect();
    Some(format!("WEBVTT\n{cues}"))
}

struct Cue {
    start: Time,
    end: Time,
    /// With WebVTT's escapes.
    text: String,
}

impl Display for Cue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n{} --> {}", self.start, self.end)?;
        // An empty line would end the cue.
        for line in self.text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            writeln!(f, "{line}")?;
        }
        Ok(())
    }
}

/// Milliseconds from the start of the video.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Time(u64);

impl Time {
    /// Takes `1:02:03,456` and `02:03.4`.
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (clock, fraction) = text.split_once([',', '.']).unwrap_or((text, ""));
        let number = |digits: &str| digits.parse::<u16>().ok().map(u64::from);
        let numbers: Vec<_> = clock.splitn(3, ':').map(number).collect::<Option<_>>()?;
        let seconds = match numbers[..] {
            [hours, minutes, seconds] => hours * 3600 + minutes * 60 + seconds,
            [minutes, seconds] => minutes * 60 + seconds,
            _ => return None,
        };
        // The fraction is padded or cut to three digits.
        let millis = number(&format!("{fraction:0<3.3}"))?;
        Some(Self(seconds * 1000 + millis))
    }
}

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let millis = self.0 % 1000;
        let seconds = self.0 / 1000 % 60;
        let minutes = self.0 / 60_000 % 60;
        let hours = self.0 / 3_600_000;
        write!(f, "{hours:02}:{minutes:02}:{seconds:02}.{millis:03}")
    }
}

/// A cue runs from its times to the next cue's number, since files have stray and missing blank
/// lines.
fn srt_cues(text: &str) -> Vec<Cue> {
    let times = |line: &str| {
        let (start, rest) = line.split_once("-->")?;
        Time::parse(start).zip(Time::parse(rest.split_whitespace().next()?))
    };
    let mut cues: Vec<Cue> = Vec::new();
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let is_cue_number = line.trim().parse::<u64>().is_ok()
            && lines.peek().is_some_and(|next| times(next).is_some());
        if let Some((start, end)) = times(line) {
            cues.push(Cue { start, end, text: String::new() });
        } else if !is_cue_number && let Some(cue) = cues.last_mut() {
            cue.text += &srt_line(line);
        }
    }
    cues
}

/// SRT has no standard, so this follows ffmpeg, as most players do. HTML's tags are understood in
/// any letter case, and so are the codes of ASS, such as `{\an8}`.
fn srt_line(line: &str) -> String {
    let line = with_ass_breaks(&without_spans(line, "{\\", '}'));
    let mut pieces = line.split('<');
    let mut converted = escape_srt(pieces.next().unwrap_or_default());
    for piece in pieces {
        if let Some((tag, rest)) = piece.split_once('>')
            && let Some(replacement) = convert_tag(tag)
        {
            converted += replacement;
            converted += &escape_srt(rest);
        } else {
            converted += "&lt;";
            converted += &escape_srt(piece);
        }
    }
    converted + "\n"
}

/// What stands in WebVTT for `<tag>`. `None` if it isn't a tag at all, as in `a < b > c`.
fn convert_tag(tag: &str) -> Option<&'static str> {
    let name = tag.split(' ').next()?.trim_end_matches('/').to_ascii_lowercase();
    let bare = name.strip_prefix('/').unwrap_or(&name);
    if bare.is_empty() || !bare.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    Some(match &*name {
        "b" => "<b>",
        "/b" => "</b>",
        "i" => "<i>",
        "/i" => "</i>",
        "u" => "<u>",
        "/u" => "</u>",
        "br" | "/br" => "\n",
        _ => "",
    })
}

/// Like [`escape`], but HTML's references such as `&amp;` stay, since WebVTT has the same.
fn escape_srt(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut escaped = escape(pieces.next().unwrap_or_default());
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#');
        let is_reference = rest.starts_with(';') && rest != piece;
        escaped += if is_reference { "&" } else { "&amp;" };
        escaped += &escape(piece);
    }
    escaped
}

/// Every version of SSA and ASS has the times second and third of ten fields, and the text last.
fn ass_cue(line: &str) -> Option<Cue> {
    let fields: Vec<_> = line.trim_start().strip_prefix("Dialogue:")?.splitn(10, ',').collect();
    let [_, start, end, _, _, _, _, _, _, text] = fields[..] else { return None };
    // After `\p1` come the coordinates of a drawing rather than words.
    let starts_drawing = |rest: &str| matches!(rest.as_bytes(), [b'1'..=b'9', ..]);
    if text.split("\\p").skip(1).any(starts_drawing) {
        return None;
    }
    let text = with_ass_breaks(&without_spans(text, "{", '}'));
    Some(Cue { start: Time::parse(start)?, end: Time::parse(end)?, text: escape(&text) })
}

/// Replaces the codes for a new line, for a place where one may start, and for a fixed space.
fn with_ass_breaks(text: &str) -> String {
    text.replace("\\N", "\n").replace("\\n", " ").replace("\\h", "\u{a0}")
}

/// Removes each stretch from an `open` to the next `close`.
fn without_spans(mut text: &str, open: &str, close: char) -> String {
    let mut kept = String::new();
    while let Some((before, rest)) = text.split_once(open)
        && let Some((_, after)) = rest.split_once(close)
    {
        kept += before;
        text = after;
    }
    kept + text
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn srt_keeps_its_words_and_italics_and_nothing_else() {
        let srt = "1\n00:00:01,5 --> 0:00:02,250 X1:40\n{\\an8}<I>Tom</I> & <font color=red>Jo</font>\n\n\
                   1984\n\n2\n1:00:00.000-->1:00:01.000\n<script> a --> b {c}\n3\n0:09 --> 0:10\n\n";
        let expected = "WEBVTT\n\n00:00:01.500 --> 00:00:02.250\n<i>Tom</i> &amp; Jo\n1984\n\n\
                        01:00:00.000 --> 01:00:01.000\na --&gt; b {c}\n";
        assert_eq!(convert(srt).unwrap(), expected);
    }

    #[test]
    fn srt_has_the_markup_that_players_take() {
        for (srt, expected) in [
            ("<FONT COLOR=\"red\">a</FONT> <B class=x>b</b>", "a <b>b</b>"),
            ("a<br>b<BR/>c<br />d\\Ne\\hf", "a\nb\nc\nd\ne\u{a0}f"),
            ("&amp; &#233; &lt;i&gt; R&D &; &", "&amp; &#233; &lt;i&gt; R&amp;D &amp;; &amp;"),
            ("a < b > c <3 <a@b.c> <<", "a &lt; b &gt; c &lt;3 &lt;a@b.c&gt; &lt;&lt;"),
            ("<img src=x onerror=y>", ""),
        ] {
            assert_eq!(srt_line(srt), format!("{expected}\n"));
        }
    }

    #[test]
    fn ass_becomes_plain_text_in_order() {
        let ass = "[Script Info]\n[Events]\n\
                   Dialogue: 0,0:00:05.10,0:00:06.00,Default,,0,0,0,,{\\pos(1,2)}Well,\\N\\N<b>no\n\
                   Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,a note\n\
                   Dialogue: 0,0:00:00.00,0:00:01.00,Sign,,0,0,0,,{\\p1}m 0 0 l 9 9\n\
                   Dialogue: Marked=0,0:00:01.00,0:00:02.00,Default,,0,0,0,,First\n";
        let expected = "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nFirst\n\n\
                        00:00:05.100 --> 00:00:06.000\nWell,\n&lt;b&gt;no\n";
        assert_eq!(convert(ass).unwrap(), expected);
    }

    #[test]
    fn webvtt_is_left_alone_and_other_text_is_refused() {
        assert_eq!(convert("WEBVTT\n\nNOTE x").unwrap(), "WEBVTT\n\nNOTE x");
        assert_eq!(convert("a --> b\nwords"), None);
    }
}
