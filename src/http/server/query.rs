//! What follows the `?` in a URL. Whatever isn't understood is ignored.

use std::ffi::OsString;

use percent_encoding::percent_decode_str;

use super::names::decode_path;

/// Turns a file's URL into that of its page.
pub(crate) const PAGE_QUERY: &str = "?view";

#[derive(Default)]
pub(super) struct Query {
    /// `view`: a file's page rather than its bytes.
    pub wants_page: bool,
    /// `subtitles=NAME`: one of a video's subtitles, as WebVTT.
    pub subtitles: Option<OsString>,
    /// `filter=WORDS`
    pub filter: String,
    /// `sort=KEY` or `sort=-KEY`
    pub order: Order,
}

impl Query {
    pub(super) fn parse(text: &str) -> Self {
        let mut query = Self::default();
        for field in text.split('&') {
            match field.split_once('=').unwrap_or((field, "")) {
                ("view", _) => query.wants_page = true,
                ("subtitles", name) => query.subtitles = decode_path(name).map(Into::into),
                ("filter", words) => {
                    let words = words.replace('+', " ");
                    query.filter = percent_decode_str(&words).decode_utf8_lossy().into();
                }
                ("sort", order) => query.order = Order::parse(order).unwrap_or_default(),
                _ => {}
            }
        }
        query
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum SortKey {
    #[default]
    Name,
    Date,
    Size,
}

impl SortKey {
    pub(super) const ALL: [Self; 3] = [Self::Name, Self::Date, Self::Size];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Date => "date",
            Self::Size => "size",
        }
    }
}

/// The order of a folder, always from least to greatest unless it is descending.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Order {
    pub key: SortKey,
    pub is_descending: bool,
}

impl Order {
    fn parse(text: &str) -> Option<Self> {
        let name = text.strip_prefix('-').unwrap_or(text);
        let key = SortKey::ALL.into_iter().find(|key| key.name() == name)?;
        Some(Self { key, is_descending: name != text })
    }

    /// The value for `sort`.
    pub(super) fn value(self) -> String {
        format!("{}{}", if self.is_descending { "-" } else { "" }, self.key.name())
    }

    /// What a link adds to keep this order, starting with `separator`. The default needs nothing.
    pub(super) fn suffix(self, separator: &str) -> String {
        if self == Self::default() {
            return String::new();
        }
        format!("{separator}sort={}", self.value())
    }
}
