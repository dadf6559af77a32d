//! Many maps of one shape.

use super::solve;
use crate::kernel::simd::batch::SideBySide;
use crate::workspace::Scratch;
use crate::{arch::Width, hints::outlined};
use crate::{batch::Batch, error::Result, kernel::tile::Job, plan, rules::Goal};

/// Writes the need of each map to its slot of `needs`.
pub fn solve(job: &Job, maps: &Batch, needs: Scratch, workspace: Option<Scratch>) -> Result {
    let maps = if plan::transposes_batch(maps.first()) { maps.transposed() } else { *maps };
    let stretch = plan::batch_stretch(&maps, job.rules);
    // With fewer maps than threads, the threads share each map.
    #[cfg(any(unix, windows))]
    if let crew @ 2.. = plan::crew(job.threads, maps.first().len().saturating_mul(maps.count()))
        && crew <= maps.count()
    {
        let (job, share) = (Job { threads: 0, ..*job }, plan::batch_share(maps.count(), crew));
        return crate::sweep::threads::share(
            crew,
            needs.chunks_mut(share).enumerate(),
            &mut [],
            |(index, needs), _| {
                let maps = &maps.cut(index * share..index * share + needs.len());
                in_order(&job, maps, stretch, needs, None)
            },
        );
    }
    in_order(job, &maps, stretch, needs, workspace)
}

/// Solves the maps side by side where the lanes can, else one by one. If there is a `stretch`, it first brings so many
/// at a time into the cache.
fn in_order(
    job: &Job,
    maps: &Batch,
    stretch: Option<usize>,
    needs: Scratch,
    mut workspace: Option<Scratch>,
) -> Result {
    let (mut done, mut ready) = (0, if stretch.is_some() { 0 } else { maps.count() });
    let side_by_side = outlined!(|width, first: usize, needs: Scratch| {
        let (Job { backend, rules, .. }, maps) = (*job, maps.cut(first..first + needs.len()));
        backend.run(width, &mut SideBySide { backend, rules, maps, needs }).unwrap_or(0)
    });
    let mut detour = 0;
    while done < maps.count() {
        if let Some(stretch) = stretch.filter(|_| done == ready) {
            ready = maps.count().min(done + stretch);
            maps.cut(done..ready).across(0, 0, maps.first().len()).touch();
        }
        let mut end = done + plan::batch_lanes(maps.first(), job.rules, ready - done);
        if done == end {
            end = ready;
        } else {
            let solved = side_by_side(Width::Many, done, &mut needs[done..end]);
            done += solved;
            if done < end {
                // The next few were too much for 32 bits. Later ones get another chance.
                detour = plan::batch_detour(maps.first(), detour, solved);
                end = end.min(done + detour);
                done += side_by_side(Width::Wide, done, &mut needs[done..end]);
            }
        }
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
