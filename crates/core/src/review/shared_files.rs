//! Finds tasks that may run at the same time on the same files.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::profile::Profiles;
use super::reachability::{Reachability, ranks};
use super::results::PlanProblem;
use super::{MOST_RESULTS, RuleOutput};
use crate::model::Event;
use crate::project::{Comparisons, Footprint, ProjectFiles, file_name_of};

const MOST_COMPARISONS: usize = 2_000_000;

/// About what a look for a path in the project costs, in comparisons.
const LOOKUP: usize = 200;

/// The tasks that list each file, folder or glob.
type TasksByFile = BTreeMap<String, Vec<usize>>;

pub(super) fn find(profiles: &Profiles, files: &ProjectFiles) -> RuleOutput<PlanProblem> {
    let mut problems = Vec::new();
    let (listing, is_resolved) = listing(profiles, files);
    let is_complete = search(profiles, &listing, &mut problems).is_some();
    RuleOutput::first_of(problems, !is_resolved || !is_complete)
}

/// Also whether every path could be resolved within the limit. The rest stay as written.
fn listing(profiles: &Profiles, files: &ProjectFiles) -> (TasksByFile, bool) {
    let mut written: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for profile in profiles.unfinished().filter(|profile| !profile.task.is_done()) {
        for file in &profile.task.files {
            written.entry(file).or_default().push(profile.at);
        }
    }
    let mut namesakes: HashMap<&str, Vec<String>> = HashMap::new();
    for file in written.keys() {
        namesakes.entry(ProjectFiles::name_of(file)).or_default().push(files.normalise(file));
    }
    let has_patterns = written.keys().any(|file| file_name_of(file).is_none());
    let (mut listing, mut cost) = (TasksByFile::new(), 0);
    for (file, tasks) in written {
        let planned = &namesakes[ProjectFiles::name_of(file)];
        // With no namesake and no pattern to meet, it does not matter where a file lies.
        let could_meet = has_patterns || planned.len() > 1;
        cost += if could_meet { LOOKUP + planned.len() } else { 0 };
        let paths = match could_meet && cost <= MOST_COMPARISONS {
            true => files.resolve(file, planned),
            false => vec![file.to_owned()],
        };
        paths.into_iter().for_each(|path| listing.entry(path).or_default().extend(&tasks));
    }
    listing.values_mut().for_each(|tasks| tasks.sort_unstable());
    (listing, cost <= MOST_COMPARISONS)
}

/// `None` if it stopped at a limit.
fn search(
    profiles: &Profiles,
    listing: &TasksByFile,
    problems: &mut Vec<PlanProblem>,
) -> Option<()> {
    let footprint = Footprint::of(listing.keys().map(|file| (&**file, file)));
    let (plan, budget) = (profiles.plan, Comparisons::at_most(MOST_COMPARISONS));
    let (ranks, mut reach, mut seen) = (ranks(plan), Reachability::of(plan), HashSet::new());
    let rank = |task: usize| ranks[Event::Finish(task).slot()];
    for (file, own) in listing {
        for other_file in footprint.all_overlaps_with(file, &budget) {
            let mut tasks = [&own[..], &listing[other_file]].concat();
            budget.spend(tasks.len()).then_some(())?;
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
                if problems.len() > MOST_RESULTS {
                    return None;
                }
            }
        }
    }
    (!budget.are_spent()).then_some(())
}
