//! Finds tasks that may run at the same time on the same files.

use std::collections::{BTreeMap, HashSet};

use super::profile::Profiles;
use super::reach::{Reach, ranks};
use super::{Found, MOST_FINDINGS, PlanProblem};
use crate::claims::Footprint;
use crate::schedule::Event;

/// A folder or a glob cannot be looked up, and is compared with every other entry.
const MOST_COMPARISONS: usize = 2_000_000;

pub(super) fn find(profiles: &Profiles) -> Found<PlanProblem> {
    let mut problems = Vec::new();
    let is_complete = search(profiles, &mut problems).is_some();
    Found::first_of(problems, !is_complete)
}

/// `None` if it stopped at a limit.
fn search(profiles: &Profiles, problems: &mut Vec<PlanProblem>) -> Option<()> {
    let mut listing: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for profile in profiles.unfinished().filter(|profile| !profile.task.is_done()) {
        for file in &profile.task.files {
            listing.entry(file).or_default().push(profile.at);
        }
    }
    let footprint = Footprint::of(listing.keys().map(|&file| (file, file)));
    let (plan, mut comparisons_left) = (profiles.plan, MOST_COMPARISONS);
    let (ranks, mut reach, mut seen) = (ranks(plan), Reach::of(plan), HashSet::new());
    let rank = |task: usize| ranks[Event::Finish(task).slot()];
    for (&file, own) in &listing {
        comparisons_left = comparisons_left.checked_sub(footprint.pattern_count())?;
        for other_file in footprint.all_overlaps_with(file) {
            let mut tasks = [&own[..], &listing[other_file]].concat();
            comparisons_left = comparisons_left.checked_sub(tasks.len())?;
            tasks.sort_by_key(|&task| rank(task));
            tasks.dedup();
            // They all run one after another exactly if each waits for the one before it.
            for pair in tasks.windows(2).filter(|pair| seen.insert((pair[0], pair[1]))) {
                let (first, then) = (pair[0], pair[1]);
                let is_later = |event: Event<usize>| ranks[event.slot()] > rank(first);
                if reach.waits(Event::Finish(then), Event::Finish(first), is_later)? {
                    continue;
                }
                let is_own = own.binary_search(&first).or(own.binary_search(&then)).is_ok();
                problems.push(PlanProblem::SameFiles {
                    task: plan.nodes[first].task.id,
                    other: plan.nodes[then].task.id,
                    file: if is_own { file } else { other_file }.to_owned(),
                });
                if problems.len() > MOST_FINDINGS {
                    return None;
                }
            }
        }
    }
    Some(())
}
