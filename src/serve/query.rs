//! What follows the `?` in a served URL.
//!
//! The pages store nothing in the browser. So how a folder is sorted and filtered goes along in each
//! link that leads down from it, and comes back in the link that leads up again.

use std::ffi::{OsStr, OsString};
use std::fmt;

use percent_encoding::percent_decode_str;

use super::urls::{decode_path, encode};
use crate::name::{printable, searchable};

/// Turns a file's URL into that of its page.
pub(crate) const PAGE_QUERY: &str = "?view";

/// Whatever isn't understood is ignored.
#[derive(Default)]
pub(super) struct Query {
    /// `view`: a file's page rather than its bytes.
    pub wants_page: bool,
    /// `subtitles=NAME`: one of a video's subtitles, as WebVTT.
    pub subtitles: Option<OsString>,
    /// `download=N`: a download from a page that has told of this many losses in the file.
    pub download: Option<usize>,
    /// `outcome`: how the file's last download has ended.
    pub wants_outcome: bool,
    /// For a folder's own page, or for that of the folder that a file is in.
    pub folder: FolderQuery,
}

impl Query {
    /// `form_urlencoded` would spoil a subtitle's name that isn't UTF-8, so this splits the fields.
    pub(super) fn parse(text: &str) -> Self {
        let decode = |value: &str| -> String {
            percent_decode_str(&value.replace('+', " ")).decode_utf8_lossy().into()
        };
        let mut query = Self::default();
        for field in text.split('&') {
            match field.split_once('=').unwrap_or((field, "")) {
                ("view", _) => query.wants_page = true,
                ("subtitles", name) => query.subtitles = decode_path(name).map(Into::into),
                ("download", losses) => query.download = Some(losses.parse().unwrap_or(0)),
                ("outcome", _) => query.wants_outcome = true,
                ("filter", words) => query.folder.filter = decode(words),
                ("sort", order) => query.folder.order = Order::parse(order).unwrap_or_default(),
                ("show", "grid") => query.folder.style = Some(Style::Grid),
                ("show", "list") => query.folder.style = Some(Style::List),
                ("above", fields) => query.folder.above = decode(fields),
                _ => {}
            }
        }
        query
    }
}

/// How a folder's page shows its entries.
#[derive(Clone, Default)]
pub(super) struct FolderQuery {
    /// `filter=WORDS`
    pub filter: String,
    /// `sort=KEY` or `sort=-KEY`
    pub order: Order,
    /// `show=grid` or `show=list`. Without it, the folder's contents decide.
    pub style: Option<Style>,
    /// `above=FIELDS`: the same for the folder above.
    pub above: String,
}

impl FolderQuery {
    /// Whether a name passes the filter.
    pub(super) fn shows(&self, name: &OsStr) -> bool {
        let has_word = |word| searchable(&printable(name)).contains(word);
        searchable(&self.filter).split_whitespace().all(has_word)
    }

    pub(super) fn of_parent(&self) -> Self {
        Query::parse(&self.above).folder
    }

    pub(super) fn of_child(&self) -> Self {
        Self { above: self.fields().join("&"), ..Self::default() }
    }

    /// What follows the folder's URL. With the defaults, nothing does.
    pub(super) fn for_folder(&self) -> String {
        let fields = self.fields();
        if fields.is_empty() { String::new() } else { format!("?{}", fields.join("&")) }
    }

    /// What follows the URL of one of its files to give that file's page.
    pub(super) fn for_file(&self) -> String {
        let mut fields = self.fields();
        fields.insert(0, PAGE_QUERY.into());
        fields.join("&")
    }

    fn fields(&self) -> Vec<String> {
        let mut fields = Vec::new();
        if !self.filter.is_empty() {
            fields.push(format!("filter={}", encode(self.filter.as_ref())));
        }
        if self.order != Order::default() {
            fields.push(format!("sort={}", self.order));
        }
        if let Some(style) = self.style {
            fields.push(format!("show={}", style.name()));
        }
        if !self.above.is_empty() {
            fields.push(format!("above={}", encode(self.above.as_ref())));
        }
        fields
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    List,
    Grid,
}

impl Style {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Grid => "grid",
        }
    }

    pub(super) fn other(self) -> Self {
        match self {
            Self::List => Self::Grid,
            Self::Grid => Self::List,
        }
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

/// The order of a folder's entries. It displays as the value for `sort`.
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
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_descending { "-" } else { "" };
        write!(f, "{sign}{}", self.key.name())
    }
}
