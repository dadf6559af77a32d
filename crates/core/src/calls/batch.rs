//! Many maps of one shape.

use super::solve;
use crate::arch::Width;
use crate::kernel::simd::{batch::SideBySide, vector::MAX_LANES};
use crate::workspace::Scratch;
use crate::{batch::Batch, error::Result, kernel::tile::Job, plan, rules::Goal};

/// Writes the need of each map to its slot of `needs`.
pub fn solve(job: &Job, maps: &Batch, needs: Scratch, workspace: Option<Scratch>) -> Result {
    let maps = if plan::transposes_batch(maps.first()) { maps.transposed() } else { *maps };
    // With fewer maps than threads, the threads share each map.
    #[cfg(any(unix, windows))]
    if let crew @ 2.. = plan::crew(job.threads, maps.first().len().saturating_mul(maps.count()))
        && crew <= maps.count()
    {
        let (job, share) = (Job { threads: 1, ..*job }, plan::batch_share(maps.count(), crew));
        return crate::sweep::threads::share(
            crew,
            needs.chunks_mut(share).enumerate(),
            &mut [],
            |(index, needs), _| {
                in_order(&job, &maps.cut(index * share..index * share + needs.len()), needs, None)
            },
        );
    }
    in_order(job, &maps, needs, workspace)
}

/// Solves the maps side by side where the lanes can, else one by one.
fn in_order(job: &Job, maps: &Batch, needs: Scratch, mut workspace: Option<Scratch>) -> Result {
    let (mut done, count) = (0, maps.count());
    let side_by_side = |width, first: usize, needs: Scratch| {
        let len = plan::batch_lanes(maps.first(), needs.len());
        (len > 0)
            .then(|| SideBySide {
                rules: job.rules,
                maps: maps.cut(first..first + len),
                needs: &mut needs[..len],
            })
            .and_then(|task| job.backend.run(width, task))
            .unwrap_or(0)
    };
    while done < count {
        done += side_by_side(Width::Many, done, &mut needs[done..]);
        // The next few were too much for 32 bits. Later ones get another chance.
        let end = count.min(done + MAX_LANES);
        done += side_by_side(Width::Wide, done, &mut needs[done..end]);
        while done < end {
            let debt = solve::shared_first(
                job,
                maps.cut(done..end).first(),
                Goal::Need,
                workspace.as_deref_mut(),
            )?;
            needs[done].write(debt.need());
            done += 1;
        }
    }
    Ok(())
}
