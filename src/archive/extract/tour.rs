//! Visiting the chosen members in order: by the index while it can be believed, and else by headers.

use std::collections::HashMap;
use std::rc::Rc;
use std::{mem, vec};

use super::attributes::Attributes;
use super::folders::Described;
use crate::archive::header::Header;
use crate::archive::index::{Cursor, Index};
use crate::archive::member::tidy;
use crate::archive::originals::Originals;
use crate::archive::seekable::confirm;
use crate::archive::source::Source;
use crate::archive::walk::{Findings, Gap, Walk};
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
    /// The same plaintext, unless it is a pipe, for going back to the files that hard links name.
    /// With one buffer for both, each link would throw away what had been read ahead.
    behind: Option<Box<dyn Source + 'a>>,
    route: Route,
    pub selection: Selection,
    /// The folders that are above chosen members, or whose headers are lost.
    pub passed_folders: Described,
    /// Whether the headers of those are worth reading for their owners, which the index lacks.
    pub needs_owners: bool,
    pub gaps: Vec<Gap>,
    pub found_index_wrong: bool,
    /// Where the members start that the index has led to, in order.
    visited: Vec<u64>,
    /// The files that chosen hard links name. They are found when first needed.
    originals: Option<Originals>,
    /// What reading the headers of those files gave, under where they start. Headers can be large,
    /// and any number of links can name one file.
    headers: HashMap<u64, Result<Rc<Header>>>,
}

impl<'a> Tour<'a> {
    pub(super) fn new(
        source: Box<dyn Source + 'a>,
        behind: Option<Box<dyn Source + 'a>>,
        catalog: Option<Catalog>,
    ) -> Self {
        let (index, gaps) = catalog.map(|catalog| (catalog.index, catalog.gaps)).unzip();
        let by_index = |index| Route::Index { index, cursor: Cursor::default(), run_end: 0 };
        Self {
            source,
            behind,
            route: index.map_or_else(|| Route::Headers(Walk::default()), by_index),
            selection: Selection::default(),
            passed_folders: Described::new(),
            needs_owners: false,
            gaps: gaps.unwrap_or_default(),
            found_index_wrong: false,
            visited: Vec::new(),
            originals: None,
            headers: HashMap::new(),
        }
    }

    pub(super) fn next(&mut self) -> Result<Option<Stop>> {
        let stop = self.advance()?;
        if let Some(Stop::Lost(folder @ Member { kind: Kind::Folder, .. }, _)) = &stop {
            self.passed_folders.insert(tidy(&folder.name), Attributes::listed(folder));
        }
        Ok(stop)
    }

    fn advance(&mut self) -> Result<Option<Stop>> {
        let Self { source, selection, visited, passed_folders, needs_owners, .. } = self;
        let is_new =
            |visited: &[u64], member: &Member| visited.binary_search(&member.bytes.start).is_err();
        loop {
            match &mut self.route {
                Route::Index { index, cursor, run_end } => {
                    let member = loop {
                        match cursor.next(index) {
                            Some(member) if selection.includes(member) => break member.clone(),
                            Some(folder) if selection.leads_through(folder) => {
                                source.plan(Some(folder.bytes.end));
                                let header = needs_owners.then(|| confirm(&mut **source, folder));
                                let attributes = match header {
                                    Some(Ok(header)) => Attributes::of(&header),
                                    _ => Attributes::listed(folder),
                                };
                                passed_folders.insert(tidy(&folder.name), attributes);
                            }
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
                            self.headers.clear();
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
                        } else if selection.leads_through(&header.member) {
                            passed_folders
                                .insert(tidy(&header.member.name), Attributes::of(&header));
                        }
                    }
                    let Findings { index, gaps, is_index_wrong, .. } = mem::take(walk).finish();
                    self.found_index_wrong |= is_index_wrong;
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

    /// The source from which a file's data is read after [`go_back_to`](Self::go_back_to).
    pub(super) fn behind(&mut self) -> Result<&mut (dyn Source + 'a)> {
        self.behind.as_deref_mut().ok_or(Error::Refused(LINK_IN_PIPE))
    }

    /// The file that a chosen hard link names.
    pub(super) fn original_of(&mut self, link: &Member) -> Result<Rc<Member>> {
        self.behind()?;
        let is_chosen = |member: &Member| self.selection.includes(member);
        let originals = match (self.originals.take(), &self.route) {
            (Some(originals), _) => originals,
            (None, Route::Index { index, .. }) => Originals::find(index, is_chosen),
            (None, _) => {
                Originals::find(&Catalog::from_headers(&mut *self.source)?.index, is_chosen)
            }
        };
        self.originals.insert(originals).of(link)
    }

    /// Goes back to a file that [`original_of`](Self::original_of) gave, in order to read its data.
    pub(super) fn go_back_to(&mut self, file: &Member) -> Result<Rc<Header>> {
        self.behind()?.plan(Some(file.bytes.end));
        let start = file.bytes.start;
        match self.headers.get(&start) {
            Some(Ok(header)) => return Ok(Rc::clone(header)),
            Some(Err(error)) => error.repeated().map_or(Ok(()), Err)?,
            None => {}
        }
        let header = confirm(self.behind()?, file).map(|mut header| {
            header.extents.retain(|extent| extent.len > 0);
            Rc::new(Header { comment: Vec::new(), ..header })
        });
        self.found_index_wrong |= matches!(header, Err(Error::IndexDisagrees));
        let kept = match &header {
            Ok(header) => Some(Ok(Rc::clone(header))),
            Err(error) => error.repeated().map(Err),
        };
        self.headers.extend(kept.map(|kept| (start, kept)));
        header
    }
}
