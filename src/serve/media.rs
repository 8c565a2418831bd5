//! What a file's name says about its contents.

use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Video,
    Sound,
    Picture,
    Other,
}

pub(crate) fn kind(name: &Path) -> Kind {
    // On most disks but its own, macOS keeps the attributes of `NAME` in `._NAME`.
    if name.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._")) {
        return Kind::Other;
    }
    match media_type(name).split_once('/') {
        // These are lists of other files.
        Some((_, subtype)) if subtype.ends_with("mpegurl") || subtype == "x-scpls" => Kind::Other,
        Some(("video", _) | ("application", "mxf")) => Kind::Video,
        Some(("audio", _)) => Kind::Sound,
        Some(("image", _)) => Kind::Picture,
        _ => Kind::Other,
    }
}

/// Whether a video, sound or picture is in a format that browsers take. One may still lack the
/// codec, which only trying can tell.
pub(crate) fn suits_browsers(name: &Path) -> bool {
    match media_type(name).split_once('/') {
        Some(("video", format)) => matches!(format, "mp4" | "webm" | "ogg"),
        Some(("audio", format)) => {
            matches!(format, "mp4" | "webm" | "ogg" | "mpeg" | "aac" | "flac" | "wav")
        }
        Some(("image", format)) => matches!(
            format,
            "jpeg"
                | "png"
                | "apng"
                | "gif"
                | "webp"
                | "avif"
                | "svg+xml"
                | "bmp"
                | "x-icon"
                | "heic"
                | "heif"
                | "jxl"
        ),
        _ => false,
    }
}

/// The value for `Content-Type`.
///
/// A browser saves to disk whatever has a type that it doesn't know, which is the last thing that
/// should happen to plaintext. So where it would show the same bytes under the name of a related
/// format, that name is used.
pub(crate) fn media_type(name: &Path) -> &'static str {
    const TEXT: &str = "text/plain; charset=utf-8";
    let extension = name.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    match &*extension {
        "mov" | "qt" | "m4v" | "f4v" | "3gp" | "3g2" => "video/mp4",
        "mkv" => "video/webm",
        "ts" | "mts" | "m2ts" => "video/mp2t",
        "m4a" | "m4b" => "audio/mp4",
        "mka" => "audio/webm",
        "opus" => "audio/ogg",
        // Players take these, which `mime_guess` lacks or doesn't count as video or sound.
        "rm" | "rmvb" => "video/vnd.rn-realvideo",
        "ogm" => "video/x-ogm",
        "wtv" => "video/x-ms-wtv",
        "y4m" => "video/x-yuv4mpeg",
        "h265" | "hevc" => "video/h265",
        "amr" => "audio/amr",
        "ape" => "audio/x-ape",
        "dff" => "audio/x-dff",
        "dsf" => "audio/x-dsf",
        "eac3" => "audio/eac3",
        "mpc" => "audio/x-musepack",
        "shn" => "audio/x-shorten",
        "tak" => "audio/x-tak",
        "tta" => "audio/x-tta",
        "wv" => "audio/x-wavpack",
        "srt" | "ass" | "ssa" | "nfo" | "log" => TEXT,
        _ => match mime_guess::from_ext(&extension).first_raw() {
            Some("text/html") => "text/html; charset=utf-8",
            Some("text/css") => "text/css; charset=utf-8",
            Some("text/vtt") => "text/vtt; charset=utf-8",
            Some(text) if text.starts_with("text/") => TEXT,
            other => other.unwrap_or("application/octet-stream"),
        },
    }
}
