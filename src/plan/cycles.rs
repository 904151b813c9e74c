//! The graph of dependencies, and finding a cycle in it without walking a whole chain for each new edge.
//!
//! Each task has a level, at first its id. While every task is above its blockers there is no cycle, and nothing is
//! walked. Otherwise a new edge is searched from both ends, which costs as much as its smaller side. Once searches have
//! cost as much as the whole graph, the levels are worked out again.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use fnv::{FnvHashMap, FnvHashSet};

use super::TaskId;
use super::index::Count;

/// `task` waits on `blocker`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub task: TaskId,
    pub blocker: TaskId,
}

type Links = BTreeSet<(TaskId, TaskId)>;

/// The edges of the live tasks.
#[derive(Clone, Debug, Default)]
pub(super) struct Dependencies {
    to_blockers: Links,
    to_dependants: Links,
    levels: FnvHashMap<TaskId, i64>,
    /// The edges whose task is not above its blocker. Every cycle has one.
    unsorted: BTreeSet<Edge>,
    steps_since_sorting: usize,
}

impl Dependencies {
    pub fn update(&mut self, edge: Edge, count: Count) {
        count.mark(&mut self.to_blockers, (edge.task, edge.blocker));
        count.mark(&mut self.to_dependants, (edge.blocker, edge.task));
        if !self.is_sorted(edge) {
            count.mark(&mut self.unsorted, edge);
        }
    }

    pub fn dependants(&self, blocker: TaskId) -> impl Iterator<Item = TaskId> {
        neighbours(&self.to_dependants, blocker)
    }

    /// A cycle through one of `edges`, in which each task waits on the next.
    pub fn cycle_through(&mut self, edges: &[Edge]) -> Option<Vec<TaskId>> {
        let mut levels_are_fresh = false;
        for &edge in edges {
            if self.unsorted.is_empty() {
                return None;
            }
            if self.steps_since_sorting > self.to_blockers.len() {
                self.sort();
                levels_are_fresh = true;
            }
            if levels_are_fresh && self.is_sorted(edge) {
                continue;
            }
            if let Some(cycle) = self.search(edge) {
                return Some(cycle);
            }
        }
        None
    }

    fn is_sorted(&self, edge: Edge) -> bool {
        let level = |id: TaskId| self.levels.get(&id).copied().unwrap_or(id.get() as i64);
        level(edge.task) > level(edge.blocker)
    }

    /// Gives the tasks of a cycle one level, and puts every other task above its blockers. This is Kosaraju's algorithm.
    fn sort(&mut self) {
        self.levels.clear();
        let mut unvisited = Vec::new();
        for (start, level) in finishing_order(&self.to_dependants).into_iter().rev().zip(i64::MIN..) {
            // In this order, a blocker that has no level yet is in a cycle with `start`.
            unvisited.push(start);
            while let Some(id) = unvisited.pop() {
                if let Entry::Vacant(entry) = self.levels.entry(id) {
                    entry.insert(level);
                    unvisited.extend(neighbours(&self.to_blockers, id));
                }
            }
        }
        let edges = self.to_blockers.iter().map(|&(task, blocker)| Edge { task, blocker });
        self.unsorted = edges.filter(|&edge| !self.is_sorted(edge)).collect();
        self.steps_since_sorting = 0;
    }

    fn search(&mut self, edge: Edge) -> Option<Vec<TaskId>> {
        let mut down = Walk::from(edge.blocker);
        let mut up = Walk::from(edge.task);
        // Either walk can show that there is no cycle. Only the walk down gives its path.
        while !down.has_reached(edge.task) {
            let has_cycle = up.has_reached(edge.blocker);
            if !has_cycle {
                self.steps_since_sorting += up.advance(&self.to_dependants)?;
            }
            self.steps_since_sorting += down.advance(&self.to_blockers)?;
        }
        let mut cycle = down.path_back_from(edge.task);
        cycle[1..].reverse();
        Some(cycle)
    }
}

fn neighbours(links: &Links, id: TaskId) -> impl Iterator<Item = TaskId> {
    // A range with one end takes one search of the tree.
    links.range((id, TaskId::MIN)..).take_while(move |link| link.0 == id).map(|&(_, neighbour)| neighbour)
}

/// The linked tasks, in the order in which a depth-first search is done with them.
fn finishing_order(links: &Links) -> Vec<TaskId> {
    enum Visit {
        Enter(TaskId),
        Leave(TaskId),
    }
    let mut order = Vec::new();
    let mut entered = FnvHashSet::with_capacity_and_hasher(links.len(), Default::default());
    let mut visits: Vec<Visit> = links.iter().map(|&(id, _)| Visit::Enter(id)).collect();
    while let Some(visit) = visits.pop() {
        match visit {
            Visit::Enter(id) if entered.insert(id) => {
                visits.push(Visit::Leave(id));
                visits.extend(neighbours(links, id).map(Visit::Enter));
            }
            Visit::Enter(_) => {}
            Visit::Leave(id) => order.push(id),
        }
    }
    order
}

/// A search from one task that can be advanced a task at a time.
struct Walk {
    came_from: FnvHashMap<TaskId, Option<TaskId>>,
    unvisited: Vec<TaskId>,
}

impl Walk {
    fn from(start: TaskId) -> Self {
        Self { came_from: FnvHashMap::from_iter([(start, None)]), unvisited: vec![start] }
    }

    fn has_reached(&self, id: TaskId) -> bool {
        self.came_from.contains_key(&id)
    }

    /// Visits one task, and returns how many edges that took. `None` when no task is left.
    fn advance(&mut self, links: &Links) -> Option<usize> {
        let id = self.unvisited.pop()?;
        let mut steps = 0;
        for next in neighbours(links, id) {
            steps += 1;
            if !self.has_reached(next) {
                self.came_from.insert(next, Some(id));
                self.unvisited.push(next);
            }
        }
        Some(steps)
    }

    fn path_back_from(&self, end: TaskId) -> Vec<TaskId> {
        std::iter::successors(Some(end), |id| self.came_from[id]).collect()
    }
}
