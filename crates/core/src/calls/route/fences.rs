//! The edges that a walk has ahead of it, kept in scratch.
//!
//! Positions are `[row, column]`, and an *axis* is an index into one. A *fence* across an axis holds
//! the debts of a stretch of one row (axis 0) or column (axis 1). The nearest fence across each axis
//! bounds the part of the map that the walk is in. Fences come in sets, each within the part that the
//! sets before it bound, so they form a stack.

use crate::plan::LEAF_CELLS;
use crate::rules::Debt;
use crate::workspace::{Scratch, assume_init, edge_from};

/// A set at least halves the part, which starts at no more than 2^60 cells and ends as a leaf.
const MOST_SETS: usize = 62 - LEAF_CELLS.ilog2() as usize;

/// Evenly spaced fences. The sides of a map fit in 32 bits.
#[derive(Clone, Copy, Default)]
struct Set {
    axis: u32,
    /// Where the nearest is, how far it is to the next, and how many are left.
    nearest: u32,
    spacing: u32,
    count: u32,
    /// The stretch that each covers, along the other axis.
    start: u32,
    len: u32,
}

pub struct Fences<'a> {
    /// The first `used` values are the fences of each set in turn, from the farthest to the nearest.
    scratch: Scratch<'a>,
    used: usize,
    sets: [Set; MOST_SETS],
    depth: usize,
}

/// The nearest fence across an axis.
#[derive(Clone, Copy)]
pub struct Fence<'a> {
    pub at: usize,
    /// From the walk's position on. It may run on past the part.
    pub debts: &'a [Debt],
}

impl<'a> Fences<'a> {
    #[inline(always)]
    pub fn new(scratch: Scratch<'a>) -> Self {
        Self { scratch, used: 0, sets: [Set::default(); MOST_SETS], depth: 0 }
    }

    /// The nearest fences for a walk at `position`, and the scratch that no fence has.
    pub fn around(&mut self, position: [usize; 2]) -> ([Option<Fence<'_>>; 2], Scratch<'_>) {
        let (used, free) = self.scratch.split_at_mut(self.used);
        // SAFETY: `add` has written these.
        let (used, mut end) = (Debt::shared_slice(unsafe { assume_init(used) }), 0);
        let mut fences = [None; 2];
        for set in &self.sets[..self.depth] {
            let (axis, len) = (set.axis as usize, set.len as usize);
            end += set.count as usize * len;
            let debts = &used[end - len..end][position[1 - axis] - set.start as usize..];
            fences[axis] = Some(Fence { at: set.nearest as usize, debts });
        }
        (fences, free)
    }

    /// Adds `count` fences across `axis`, `spacing` apart from `position` on, and `len` long. `write`
    /// gets them dead, from the farthest to the nearest, with the fences that were nearest before.
    #[inline(always)]
    pub fn add<E>(
        &mut self,
        position: [usize; 2],
        axis: usize,
        [count, spacing, len]: [usize; 3],
        write: impl FnOnce(&mut [Debt], [Option<Fence>; 2]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (before, free) = self.around(position);
        write(edge_from(&mut free[..count * len], &[]), before)?;
        self.push(position, axis, [count, spacing, len]);
        Ok(())
    }

    /// Keeps the fences that `add` has written.
    #[inline(never)]
    fn push(&mut self, position: [usize; 2], axis: usize, [count, spacing, len]: [usize; 3]) {
        self.used += count * len;
        let [axis, nearest, spacing, count, start, len] =
            [axis, position[axis] + spacing, spacing, count, position[1 - axis], len]
                .map(|value| value as u32);
        self.sets[self.depth] = Set { axis, nearest, spacing, count, start, len };
        self.depth += 1;
    }

    /// Drops the fence that a walk has just reached at `position`, and all sets within its part.
    pub fn pass(&mut self, position: [usize; 2]) {
        let mut end = 0;
        for (depth, set) in self.sets[..self.depth].iter_mut().enumerate() {
            end += set.count as usize * set.len as usize;
            if position[set.axis as usize] == set.nearest as usize {
                (set.nearest, set.count) = (set.nearest.wrapping_add(set.spacing), set.count - 1);
                (self.used, self.depth) =
                    (end - set.len as usize, depth + usize::from(set.count > 0));
                return;
            }
        }
    }
}
