//! Where a file stands in its folder: the way back to its row, and the files before and after it.

use super::html;
use super::layout::Visit;
use super::listing::{self, Item};
use crate::http::server::media;
use crate::http::server::query::Order;

/// How many tracks are listed on each side of the one that is playing.
const NEARBY_TRACKS: usize = 50;

pub(super) struct Neighbours {
    /// Only the files of its own kind, so that after an episode comes the next and not its subtitles.
    items: Vec<Item>,
    /// Its position among those, and its row on the folder's page.
    position: Option<usize>,
    row: Option<usize>,
    order: Order,
}

impl Neighbours {
    /// A file that was added alone has none, nor has one whose folder can't be listed.
    pub(super) fn of(Visit { site, place, query, .. }: &Visit) -> Self {
        let (order, kind) = (query.order, Some(media::kind(&place.path)));
        let items = site
            .collection(place)
            .and_then(|it| listing::sorted(it.tree(), place.folder(), order, false));
        let mut items = items.unwrap_or_default();
        let is_own = |item: &Item| item.kind == kind && item.entry.name == place.name();
        let row = items.iter().position(is_own);
        items.retain(|item| item.kind == kind);
        Self { position: items.iter().position(is_own), items, row, order }
    }

    /// What follows the folder's URL to lead to the file's row.
    pub(super) fn back_suffix(&self) -> String {
        self.order.suffix("?") + &self.row.map(|row| format!("#{row}")).unwrap_or_default()
    }

    /// The links to the previous and the next.
    pub(super) fn steps(&self) -> String {
        let Some(position) = self.position.filter(|_| self.items.len() > 1) else {
            return String::new();
        };
        let step = |relation, word, position: Option<usize>| {
            let item = self.items.get(position?)?;
            Some(format!(
                "<a rel=\"{relation}\" href=\"{}\"><small>{word}</small><span>{}</span></a>",
                item.page_link(self.order),
                html::name(&item.entry.name),
            ))
        };
        format!(
            include_str!("steps.html"),
            previous = step("prev", "Previous", position.checked_sub(1)).unwrap_or_default(),
            number = position + 1,
            count = self.items.len(),
            next = step("next", "Next", Some(position + 1)).unwrap_or_default(),
        )
    }

    /// The items of an album's list.
    pub(super) fn tracks(&self) -> String {
        let Some(position) = self.position else { return String::new() };
        let track = |(index, item): (usize, &Item)| {
            format!(
                "<li class=\"sound\"><a href=\"{}\" aria-current=\"{}\">{}</a></li>\n",
                item.page_link(self.order),
                index == position,
                html::name(&item.entry.name),
            )
        };
        let nearby = self.items.iter().enumerate().take(position + NEARBY_TRACKS + 1);
        nearby.skip(position.saturating_sub(NEARBY_TRACKS)).map(track).collect()
    }
}
