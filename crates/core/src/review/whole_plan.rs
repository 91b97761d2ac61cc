//! Some tasks are about all the others under their parent: "Set up the project", "Write tests".

use std::collections::BTreeMap;

use super::Reason;
use super::profile::{LARGEST_WHOLE, Profile, Profiles};
use super::stage::Stage::{self, *};
use super::subjects::earlier_work;
use super::suggestions::Candidate;
use super::vocabulary::Cue;
use crate::schedule::WorkKind;

/// Nearest layers first, so that most of the farther links are already implied.
const STAGES: [Stage; 13] = [
    Endpoint, Backend, Service, Repository, Entity, Table, Setup, Research, Frontend, Test, Docs,
    Review, Release,
];
/// A plan may well have unit, integration and end-to-end tests.
const MOST_CLOSING: usize = 4;
const MOST_FOUNDATIONS: usize = 2;

pub(super) fn by_whole_plan(profiles: &Profiles) -> Vec<Candidate> {
    let mut families: BTreeMap<Option<usize>, Vec<&Profile>> = BTreeMap::new();
    for profile in &profiles.all {
        families.entry(profile.node.parent).or_default().push(profile);
    }
    let mut candidates = Vec::new();
    for stage in STAGES {
        let is_rival = |task: &&Profile| match stage {
            Table | Review => task.stage == stage,
            _ => task.kind == stage.kind(),
        };
        let is_alone = profiles.all.iter().filter(is_rival).count() == 1;
        let most = if stage.is_closing() { MOST_CLOSING } else { MOST_FOUNDATIONS };
        for family in families.values().filter(|family| family.len() <= LARGEST_WHOLE) {
            let of_stage = family.iter().filter(|task| task.stage == stage);
            let wide: Vec<_> = of_stage.filter(|task| is_wide(profiles, task, is_alone)).collect();
            for whole in &wide {
                // Several of one stage each stand for their own group.
                let is_in_scope = |other: &&Profile| match whole.node.group {
                    _ if wide.len() == 1 => true,
                    None => wide.len() <= most,
                    group => other.node.group == group,
                };
                let mut others: Vec<_> = family.iter().copied().filter(is_in_scope).collect();
                whole.keep_named_layers(&mut others);
                candidates.extend(others.iter().filter_map(|other| link_with_whole(whole, other)));
            }
        }
    }
    candidates
}

/// One with a subject is about the whole if nothing else shares that, or if its given type makes
/// it the one layer that the next can rest on.
fn is_wide(profiles: &Profiles, task: &Profile, is_alone: bool) -> bool {
    let is_typed = task.task.kind.as_deref().and_then(WorkKind::of_type).is_some();
    // A release and its notes share their version, and are about the whole all the same.
    let is_apart = |o: &Profile| o.at == task.at || (task.stage == Docs && o.stage == Release);
    let shares_nothing = task.subjects.iter().all(|s| profiles.about(&s.stem).all(is_apart));
    let matches_nothing = || earlier_work(profiles, task).iter().all(|o| o.stage.is_closing());
    match task.stage {
        // "Investigate" alone does not say that all else waits for it.
        Research if !task.has(Cue::Opening) => false,
        _ if task.subjects.is_empty() => true,
        Test if task.has(Cue::Broad) || task.has(Cue::BothEnds) => matches_nothing(),
        _ if !is_alone => false,
        Service | Backend | Endpoint => is_typed,
        Frontend => is_typed && shares_nothing,
        Research | Test => shares_nothing,
        // The type is also given to wording that describes no other work.
        Docs => shares_nothing && WorkKind::of(None, &task.task.name) == WorkKind::Docs,
        Review => matches_nothing(),
        Release => is_typed || matches_nothing(),
        _ => is_typed || shares_nothing,
    }
}

fn link_with_whole(whole: &Profile, other: &Profile) -> Option<Candidate> {
    if whole.stage.is_closing() || (whole.stage, other.kind) == (Frontend, WorkKind::Backend) {
        let reason = match whole.stage {
            // No kind of work stands for a review.
            Review => Reason::Foundation { first: other.kind },
            _ => Reason::Closing { then: whole.kind },
        };
        let closing = || Candidate { is_closing: true, ..Candidate::new(whole, other, reason) };
        return whole.stage.follows(other.stage).then(closing);
    }
    (other.stage <= Frontend && other.stage.follows(whole.stage))
        .then(|| Candidate::new(other, whole, Reason::Foundation { first: whole.kind }))
}
