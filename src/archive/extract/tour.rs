//! Visiting the chosen members in order: by the index while it can be believed, and else by headers.

use std::collections::HashMap;
use std::{mem, vec};

use crate::archive::header::Header;
use crate::archive::index::{Cursor, Index};
use crate::archive::member::tidy;
use crate::archive::seekable::{LINK_TO_NOTHING, confirm};
use crate::archive::source::Source;
use crate::archive::walk::{Gap, Walk};
use crate::archive::{Catalog, Error, Kind, Member, Result, Selection};

const LINK_IN_PIPE: &str = "it is a hard link, and a pipe can't go back to the file that it names";

/// A chosen member.
pub(super) enum Stop {
    /// Its headers are intact, and its data is next in the source.
    Intact(Header),
    /// Only the index knows of it.
    Lost(Member, Error),
}

enum Route {
    /// `run_end` is where the unbroken run of chosen members ends that the cursor is in.
    Index {
        index: Index,
        cursor: Cursor,
        run_end: u64,
    },
    Headers(Walk),
    /// The members that the walk missed, and that the index at its end has named.
    Lost(vec::IntoIter<(Member, Error)>),
}

pub(super) struct Tour<'a> {
    pub source: Box<dyn Source + 'a>,
    can_go_back: bool,
    route: Route,
    pub selection: Selection,
    pub gaps: Vec<Gap>,
    pub found_index_wrong: bool,
    /// Where the members start that the index has led to, in order.
    visited: Vec<u64>,
    /// The files that chosen hard links name, by tidy name. It is made when first needed.
    originals: Option<HashMap<Vec<u8>, Vec<Member>>>,
}

impl<'a> Tour<'a> {
    pub(super) fn new(
        source: Box<dyn Source + 'a>,
        can_go_back: bool,
        index: Option<Index>,
    ) -> Self {
        let by_index = |index| Route::Index { index, cursor: Cursor::default(), run_end: 0 };
        Self {
            source,
            can_go_back,
            route: index.map_or_else(|| Route::Headers(Walk::default()), by_index),
            selection: Selection::default(),
            gaps: Vec::new(),
            found_index_wrong: false,
            visited: Vec::new(),
            originals: None,
        }
    }

    pub(super) fn next(&mut self) -> Result<Option<Stop>> {
        let Self { source, selection, visited, .. } = self;
        let is_new =
            |visited: &[u64], member: &Member| visited.binary_search(&member.bytes.start).is_err();
        loop {
            match &mut self.route {
                Route::Index { index, cursor, run_end } => {
                    let member = loop {
                        match cursor.next(index) {
                            Some(member) if selection.includes(member) => break member.clone(),
                            Some(_) => {}
                            None => return Ok(None),
                        }
                    };
                    if member.bytes.end > *run_end {
                        *run_end = member.bytes.end;
                        let mut ahead = cursor.clone();
                        while let Some(next) = ahead.next(index).filter(|m| selection.includes(m)) {
                            *run_end = next.bytes.end;
                        }
                    }
                    source.plan(Some(*run_end));
                    let stop = match confirm(&mut **source, &member) {
                        Ok(header) => Stop::Intact(header),
                        Err(error @ Error::Damaged(_)) => Stop::Lost(member.clone(), error),
                        Err(Error::IndexDisagrees) => {
                            (self.found_index_wrong, self.originals) = (true, None);
                            self.route = Route::Headers(Walk::default());
                            continue;
                        }
                        Err(error) => return Err(error),
                    };
                    selection.accept(&member);
                    visited.push(member.bytes.start);
                    return Ok(Some(stop));
                }
                Route::Headers(walk) => {
                    source.plan(None);
                    while let Some(header) = walk.next(&mut **source)? {
                        if is_new(visited, &header.member) && selection.accept(&header.member) {
                            return Ok(Some(Stop::Intact(header)));
                        }
                    }
                    let (index, gaps) = mem::take(walk).finish();
                    let if_lost = |member: Member| {
                        let cause = Gap::cause_at(&gaps, member.bytes.start)?;
                        (is_new(visited, &member) && selection.accept(&member))
                            .then_some((member, cause))
                    };
                    let lost: Vec<_> = index.members().filter_map(if_lost).collect();
                    (self.route, self.gaps) = (Route::Lost(lost.into_iter()), gaps);
                }
                Route::Lost(lost) => {
                    return Ok(lost.next().map(|(member, cause)| Stop::Lost(member, cause)));
                }
            }
        }
    }

    /// Goes back to the file that a hard link names, for when that file wasn't chosen itself.
    pub(super) fn original_of(&mut self, link: &Member) -> Result<Header> {
        if !self.can_go_back {
            return Err(Error::Refused(LINK_IN_PIPE));
        }
        let originals = match self.originals.take() {
            Some(originals) => originals,
            None => self.find_originals()?,
        };
        let files = self.originals.insert(originals).get(&tidy(&link.target));
        let files = files.map_or(&[][..], Vec::as_slice);
        let earlier = &files[..files.partition_point(|file| file.bytes.start < link.bytes.start)];
        let file = earlier.last().ok_or(Error::Refused(LINK_TO_NOTHING))?;
        self.source.plan(Some(file.bytes.end));
        confirm(&mut *self.source, file)
    }

    fn find_originals(&mut self) -> Result<HashMap<Vec<u8>, Vec<Member>>> {
        let walked;
        let index = match &self.route {
            Route::Index { index, .. } => index,
            _ => {
                walked = Catalog::from_headers(&mut *self.source)?;
                &walked.index
            }
        };
        let is_chosen_link = |m: &Member| m.kind == Kind::HardLink && self.selection.includes(m);
        let links = index.members().filter(is_chosen_link);
        let mut originals: HashMap<_, _> = links.map(|m| (tidy(&m.target), Vec::new())).collect();
        for file in index.members().filter(|member| member.kind == Kind::File) {
            if let Some(files) = originals.get_mut(&tidy(&file.name)) {
                files.push(file);
            }
        }
        Ok(originals)
    }
}
