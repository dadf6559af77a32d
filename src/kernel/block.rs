//! The recurrence in lanes. Each lane solves its own block, four columns wide and a few rows deep.

use super::simd::{Simd, four};
use super::window::{CAPPED, FLOOR, FREE, Mode, WALLED};
use crate::workspace::Room;
use core::cell::Cell;

/// The most rows in the blocks of all lanes together.
pub const MAX_HEIGHT: usize = 64;

/// Room for a `Row` for each row of the blocks.
pub type Rows = Room<{ 16 * MAX_HEIGHT }>;

/// One row of every lane's block, as a vector for each column.
pub type Row<S> = [<S as Simd>::V; 4];

/// The blocks' right edges, bottom row first, and where their left edges go. The two may be one.
pub struct Sides<'a, S: Simd> {
    pub right: &'a [Cell<S::V>],
    pub left: &'a [Cell<S::V>],
    /// Lanes that are negative here pass their edge on as it is, and raise no alarm.
    pub idle: Option<S::V>,
}

/// Solves the first `width` columns of the blocks from the bottom row up. `cells` gives each row,
/// and `solved` takes its debts. Returns the top row, or nothing on an alarm.
#[inline(always)]
pub fn climb<S: Simd, const MODE: Mode>(
    simd: S,
    limit: i32,
    width: usize,
    mut below: Row<S>,
    sides: Sides<S>,
    mut cells: impl FnMut(usize) -> Row<S>,
    mut solved: impl FnMut(usize, Row<S>),
) -> Option<Row<S>> {
    let (zero, top, limit) = (simd.splat(0), simd.splat(i32::MAX), simd.splat(limit));
    let mut watch = zero;
    for (row, (right, left)) in sides.right.iter().zip(sides.left).enumerate() {
        let cells = cells(row);
        let mut beside = right.get();
        if MODE == WALLED && width < 4 {
            beside = simd.min_unsigned(beside, top);
        }
        four(inlined!(|step| {
            let col = 3 - step;
            if col >= width {
                return;
            }
            let cell = cells[col];
            let next = match MODE {
                FREE | FLOOR => simd.min(beside, below[col]),
                _ => simd.min_unsigned(beside, below[col]),
            };
            // Unlike max(next - cell, 0), this turns negative exactly when it overflows.
            let floored = simd.sub(simd.max(next, cell), cell);
            beside = match MODE {
                FREE => simd.sub(next, cell),
                FLOOR => floored,
                CAPPED => {
                    let healed = simd.min(cell, simd.sub(next, limit));
                    simd.if_negative(next, next, simd.sub(next, healed))
                }
                // With every other column held to `i32::MAX`, each cell has such a neighbour, so
                // `next` is never above that, and a wall cannot wrap it.
                _ if col % 2 == 1 => simd.min_unsigned(floored, top),
                _ => floored,
            };
            below[col] = beside;
            match MODE {
                // `next` is negative if either neighbour is, so every other column sees them all.
                FREE | FLOOR if col % 2 == 0 => watch = simd.or(watch, next),
                // The magnitude of a wall comes out negative, and so does not count.
                WALLED => watch = simd.max(watch, simd.abs(cell)),
                _ => {}
            }
        }));
        left.set(match sides.idle {
            Some(idle) => simd.if_negative(idle, right.get(), beside),
            None => beside,
        });
        solved(row, below);
    }
    let alarm = match MODE {
        FREE | FLOOR => simd.or(watch, simd.or(below[0], below[2])),
        WALLED => simd.sub(limit, watch),
        _ => return Some(below),
    };
    let alarm = match sides.idle {
        Some(idle) => simd.if_negative(idle, zero, alarm),
        None => alarm,
    };
    if simd.any_negative(alarm) { None } else { Some(below) }
}
