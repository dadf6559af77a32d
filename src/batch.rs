//! Many maps of one shape.

use crate::arch::Kernel;
use crate::kernel::{lanes, simd::MAX_LANES, simd::Simd};
use crate::rules::{Rules, need};
use crate::workspace::Scratch;
use crate::{error::Result, map::Stack, solve, threads, tile::Job};

/// Writes the need of each map of `stack`.
pub fn solve(job: &Job, stack: &Stack, needs: Scratch, workspace: Option<Scratch>) -> Result {
    let map = stack.get(0);
    let turn = if map.rows().min(map.cols()) < 4 {
        map.cols() < map.rows()
    } else {
        map.is_column_major()
    };
    let stack = if turn { stack.transposed() } else { *stack };
    let cells = map.rows().saturating_mul(map.cols());
    let crew = threads::worth_starting(job.threads, cells.saturating_mul(needs.len()));
    // With fewer maps than threads, the threads share each map.
    if crew == 1 || needs.len() < crew {
        return in_turn(job, &stack, 0, needs, workspace);
    }
    let piece = needs.len().div_ceil(8 * crew);
    let piece = if piece > MAX_LANES { piece.next_multiple_of(MAX_LANES) } else { piece };
    let job = Job { threads: 1, ..*job };
    threads::split(crew, needs, piece, |first, needs| in_turn(&job, &stack, first, needs, None))
}

/// Solves the maps from `first` on: side by side where the lanes can, else one by one.
fn in_turn(
    job: &Job,
    stack: &Stack,
    first: usize,
    needs: Scratch,
    mut workspace: Option<Scratch>,
) -> Result {
    let mut done = 0;
    while done < needs.len() {
        let rest =
            SideBySide { rules: job.rules, stack, first: first + done, needs: &mut needs[done..] };
        done += job.backend.run(rest).unwrap_or(0);
        for slot in needs[done..].iter_mut().take(MAX_LANES) {
            slot.write(need(solve::debt(job, &stack.get(first + done), workspace.as_deref_mut())?));
            done += 1;
        }
    }
    Ok(())
}

struct SideBySide<'a> {
    rules: Rules,
    stack: &'a Stack,
    first: usize,
    needs: Scratch<'a>,
}

impl Kernel for SideBySide<'_> {
    type Output = usize;
    const STRIPS: bool = false;

    fn suits(&self, _lanes: usize) -> bool {
        self.needs.len() > 1 && lanes::suits(&self.stack.get(0))
    }

    fn run<S: Simd>(self, simd: S) -> usize {
        lanes::solve(simd, self.rules, self.stack, self.first, self.needs)
    }
}
