//! Links as they are stored. A change to one costs as much as the items that changed, however long the file is.

use std::collections::HashSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::json::is_default;
use crate::plan::{Link, Plan, SeenItem, Status, TaskId};
use crate::text::Line;

/// What became of the link to one file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StoredLink {
    file: Line,
    #[serde(skip_serializing_if = "is_default")]
    followed: bool,
    #[serde(skip_serializing_if = "is_default")]
    ended: bool,
    /// All its items, where more than their statuses changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Vec<Piece>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    statuses: Vec<(TaskId, Status)>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    /// The start and the length of a run of the old items.
    Kept(usize, usize),
    Item(Rc<SeenItem>),
}

/// The links that differ between `old` and `new`.
pub fn changed(old: &[Rc<Link>], new: &[Rc<Link>]) -> Vec<StoredLink> {
    let mut stored = Vec::new();
    for link in old.iter().filter(|link| new.iter().all(|other| other.file != link.file)) {
        stored.push(StoredLink { file: link.file.clone(), ended: true, ..StoredLink::default() });
    }
    let none = Rc::new(Link::default());
    for link in new {
        let before = old.iter().find(|other| other.file == link.file).unwrap_or(&none);
        if Rc::ptr_eq(before, link) {
            continue;
        }
        // A new link is stored with its items, even if damage has left it none.
        let statuses = changed_statuses(before, link).filter(|_| !Rc::ptr_eq(before, &none));
        stored.push(StoredLink {
            file: link.file.clone(),
            followed: link.is_followed,
            ended: false,
            items: statuses.is_none().then(|| pieces(before, link)),
            statuses: statuses.unwrap_or_default(),
        });
    }
    stored
}

/// `None` where anything else has changed too.
fn changed_statuses(old: &Link, new: &Link) -> Option<Vec<(TaskId, Status)>> {
    if old.items().len() != new.items().len() {
        return None;
    }
    let mut statuses = Vec::new();
    for (old, new) in
        old.items().iter().zip(new.items()).filter(|(old, new)| !Rc::ptr_eq(old, new) && old != new)
    {
        if **new != (SeenItem { status: new.status, ..SeenItem::clone(old) }) {
            return None;
        }
        statuses.push((new.task, new.status));
    }
    Some(statuses)
}

fn pieces(old: &Link, new: &Link) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for item in new.items() {
        let kept = old.position(item.task).filter(|&at| old.items()[at] == *item);
        match (kept, pieces.last_mut()) {
            (Some(at), Some(Piece::Kept(start, length))) if *start + *length == at => *length += 1,
            (Some(at), _) => pieces.push(Piece::Kept(at, 1)),
            (None, _) => pieces.push(Piece::Item(item.clone())),
        }
    }
    pieces
}

impl StoredLink {
    /// False if part of it had nothing to apply to.
    pub fn replay(self, plan: &mut Plan) -> bool {
        if self.ended || self.file.is_empty() {
            plan.links.retain(|link| link.file != self.file);
            return self.ended;
        }
        let mut is_whole = true;
        if let Some(pieces) = self.items {
            let old = plan.link(&self.file).map_or(&[][..], |link| link.items());
            let mut items = Vec::new();
            let mut unused = old.len();
            for piece in pieces {
                match piece {
                    Piece::Item(item) => items.push(item),
                    Piece::Kept(start, length) => match old.get(start..start.saturating_add(length)) {
                        Some(kept) if length <= unused => {
                            items.extend_from_slice(kept);
                            unused -= length;
                        }
                        _ => is_whole = false,
                    },
                }
            }
            plan.put_link(Link::new(self.file.clone(), self.followed, items));
        }
        let Some(link) = plan.links.iter_mut().find(|link| link.file == self.file) else { return false };
        let link = Rc::make_mut(link);
        link.is_followed = self.followed;
        for (task, status) in self.statuses {
            is_whole &= link.set_status(task, status);
        }
        is_whole
    }
}

/// Takes out the items that damage has left without a task of their own. True if there was one.
pub fn drop_stray_items(plan: &mut Plan) -> bool {
    let mut was_damaged = false;
    for link in plan.links.clone() {
        let mut tasks = HashSet::new();
        let mut items = link.items().to_vec();
        items.retain(|item| plan.task(item.task).is_some() && tasks.insert(item.task));
        if items.len() < link.items().len() || !items.is_sorted_by_key(|item| item.gone) {
            items.sort_by_key(|item| item.gone);
            plan.put_link(Link::new(link.file.clone(), link.is_followed, items));
            was_damaged = true;
        }
    }
    was_damaged
}
