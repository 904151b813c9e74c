//! The order of tasks. What is stored is "after which task"; positions are numbers that exist only in memory.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{PhaseId, TaskId};

/// The distance between neighbours that were appended, which leaves room to insert between them.
const STRIDE: u64 = 1 << 40;

/// A spot for a task: right after another, or at the front of the phase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub phase: PhaseId,
    pub after: Option<TaskId>,
}

/// Sorts tasks in plan order. It is good until the plan next changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub(super) phase_index: usize,
    pub(super) rank: u64,
}

impl Position {
    pub(super) const ALL: RangeInclusive<Self> =
        Self { phase_index: 0, rank: 0 }..=Self { phase_index: usize::MAX, rank: u64::MAX };

    pub(super) fn in_phase(phase_index: usize) -> RangeInclusive<Self> {
        Self { phase_index, rank: 0 }..=Self { phase_index, rank: u64::MAX }
    }

    fn with_rank(self, rank: u64) -> Self {
        Self { rank, ..self }
    }
}

pub(super) type Order = BTreeMap<Position, TaskId>;

/// A free position right after `previous`, where rank 0 stands for the front of the phase.
pub(super) fn free_position(order: &Order, previous: Position) -> Option<Position> {
    let low = previous.rank;
    let mut later = order.range(previous.with_rank(low.checked_add(1)?)..=previous.with_rank(u64::MAX));
    let rank = match later.next() {
        None if low == 0 => u64::MAX / 2,
        None => low + STRIDE.min((u64::MAX - low) / 2),
        Some((next, _)) if low == 0 => next.rank.saturating_sub(STRIDE).max(next.rank / 2),
        Some((next, _)) => low.midpoint(next.rank),
    };
    if rank > low { Some(previous.with_rank(rank)) } else { None }
}

/// New positions for the tasks around `crowded`, spread evenly over the smallest block of ranks that is sparse enough.
///
/// A block of n⁴ ranks may hold n tasks. So large blocks are respread seldom, and inserting again and again at one
/// spot costs a logarithmic number of respread tasks each time, on average.
pub(super) fn respread(order: &Order, crowded: Position) -> Vec<(TaskId, Position)> {
    let mut mask: u64 = 0xffff;
    loop {
        let first = crowded.rank & !mask;
        let block = order.range(crowded.with_rank(first)..=crowded.with_rank(first | mask));
        let gaps = block.clone().count() as u64 + 1;
        if gaps.saturating_pow(4) <= mask || mask == u64::MAX {
            let step = mask / gaps;
            return block
                .zip(1..)
                .map(|((_, &id), nth)| (id, crowded.with_rank(first + nth * step)))
                .collect();
        }
        mask = mask << 2 | 0b11;
    }
}

/// For each value, whether it is part of a longest rising run. Moving the others sorts the values with fewest moves.
pub fn in_order_already<T: Ord>(values: &[T]) -> Vec<bool> {
    // For each length, where the run of that length with the lowest end stops.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous: Vec<Option<usize>> = Vec::new();
    for (at, value) in values.iter().enumerate() {
        let length = ends.partition_point(|&end| values[end] < *value);
        previous.push(ends[..length].last().copied());
        if length == ends.len() {
            ends.push(at);
        } else {
            ends[length] = at;
        }
    }

    let mut stays = vec![false; values.len()];
    let mut next = ends.last().copied();
    while let Some(at) = next {
        stays[at] = true;
        next = previous[at];
    }
    stays
}
