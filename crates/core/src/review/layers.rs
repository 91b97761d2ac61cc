//! Infers dependencies from kinds of work: database, backend, frontend, then tests and docs.

use std::collections::BTreeMap;

use super::Reason;
use super::profile::{Profile, Profiles};
use super::suggestions::Candidate;
use super::vocabulary::{Word, spelled_out};
use crate::schedule::WorkKind::{self, *};

/// A subject in more names than this is the plan's own, and links nothing.
const MOST_SHARING: usize = 40;
/// If more tasks of one kind match equally well, the subject does not say which is meant.
const MOST_TIES: usize = 4;
/// More tasks than this, side by side, are a backlog, which has no one foundation or end.
const LARGEST_WHOLE: usize = 100;

/// Whether work of the kind `then` builds on work of the kind `first`, if their subject is one.
pub(super) fn follows(then: WorkKind, first: WorkKind) -> bool {
    match then {
        Research | Setup => false,
        Database => matches!(first, Research | Setup),
        Backend | Other => matches!(first, Research | Setup | Database),
        Frontend => matches!(first, Research | Setup | Database | Backend),
        Fix | Refactor => first == Research,
        Test | Docs => matches!(first, Database | Backend | Other | Frontend | Fix | Refactor),
        Release => !matches!(first, Research | Release),
    }
}

/// For each task, the best match by subject among each kind that it follows.
pub(super) fn by_subject(profiles: &Profiles) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for task in profiles.pending() {
        let sharing = task.subjects.iter().map(|subject| profiles.about(&subject.stem));
        let mut earlier: Vec<&Profile> =
            sharing.filter(|tasks| tasks.len() <= MOST_SHARING).flatten().collect();
        earlier.retain(|other| follows(task.kind, other.kind));
        earlier.sort_by_key(|other| (other.kind, other.at));
        earlier.dedup_by_key(|other| other.at);
        for of_one_kind in earlier.chunk_by(|a, b| a.kind == b.kind) {
            for other in best_matches(profiles, task, of_one_kind) {
                let subject = spelled_out(task.subjects.iter().filter(|s| other.is_about(s)));
                let reason = Reason::SharedSubject { subject, first: other.kind, then: task.kind };
                candidates.push(Candidate::new(task, other, reason));
            }
        }
    }
    candidates
}

/// A match shares most of the narrower name's subject and some of the wider's, or in a backlog,
/// where words meet by chance, most of both. The best share the most.
fn best_matches<'a>(
    profiles: &Profiles,
    task: &Profile,
    others: &[&'a Profile<'a>],
) -> Vec<&'a Profile<'a>> {
    let weight_within = |one: &Profile, other: &Profile| -> f64 {
        one.subjects.iter().filter(|s| other.is_about(s)).map(|s| profiles.weight(s)).sum()
    };
    let own = weight_within(task, task);
    let share_of_wider = if profiles.all.len() > LARGEST_WHOLE { 0.7 } else { 0.25 };
    let matches = others.iter().filter_map(|&other| {
        let shared = weight_within(task, other);
        let others = weight_within(other, other);
        let is_match = shared > own.min(others) / 2.0 && shared >= own.max(others) * share_of_wider;
        is_match.then_some((shared, other))
    });
    let mut matches: Vec<_> = matches.collect();
    let best = matches.iter().map(|(shared, _)| *shared).fold(0.0, f64::max);
    // One that shares another part of the subject is no rival: "carts and orders" needs both.
    let leader = matches.iter().find(|(shared, _)| *shared == best).map(|(_, other)| *other);
    let adds_to_leader = |other: &Profile| {
        let is_new = |subject: &Word| leader.is_some_and(|leader| !leader.is_about(subject));
        task.subjects.iter().any(|subject| other.is_about(subject) && is_new(subject))
    };
    matches.retain(|(shared, other)| *shared == best || adds_to_leader(other));
    match matches.len() {
        ..=MOST_TIES => matches.into_iter().map(|(_, other)| other).collect(),
        _ => Vec::new(),
    }
}

/// Some tasks are about all the others under their parent: "Set up the project", "Write tests".
pub(super) fn by_whole_plan(profiles: &Profiles) -> Vec<Candidate> {
    let mut families: BTreeMap<Option<usize>, Vec<&Profile>> = BTreeMap::new();
    for profile in &profiles.all {
        families.entry(profile.node.parent).or_default().push(profile);
    }
    let mut candidates = Vec::new();
    // Nearest layers first, so that most of the farther links are already implied.
    for kind in [Backend, Database, Setup, Frontend, Test, Docs, Release] {
        let is_alone = profiles.all.iter().filter(|task| task.kind == kind).count() == 1;
        let is_wide = |task: &Profile| {
            task.kind == kind
                && (task.subjects.is_empty() || is_alone && is_whole_by_being_alone(profiles, task))
        };
        for family in families.values().filter(|family| family.len() <= LARGEST_WHOLE) {
            let wide: Vec<_> = family.iter().filter(|task| is_wide(task)).collect();
            for whole in &wide {
                // Several of one kind each stand for their own group.
                let is_in_scope = |other: &Profile| match whole.node.group {
                    _ if wide.len() == 1 => true,
                    None => wide.len() == 2,
                    group => other.node.group == group,
                };
                let others = family.iter().filter(|other| is_in_scope(other));
                candidates.extend(others.filter_map(|other| link_with_whole(whole, other)));
            }
        }
    }
    candidates
}

/// The plan's only task of a kind is about the whole if nothing else shares its subject, or if
/// its given type makes it the one layer that the next can rest on.
fn is_whole_by_being_alone(profiles: &Profiles, only: &Profile) -> bool {
    let is_typed = only.task.kind.as_deref().and_then(WorkKind::of_type).is_some();
    let shares_nothing =
        only.subjects.iter().all(|subject| profiles.about(&subject.stem).len() == 1);
    match only.kind {
        Backend => is_typed,
        Frontend => is_typed && shares_nothing,
        Test => shares_nothing,
        // The type is also given to wording that describes no other work.
        Docs => shares_nothing && WorkKind::of(None, &only.task.name) == Docs,
        _ => is_typed || shares_nothing,
    }
}

fn link_with_whole(whole: &Profile, other: &Profile) -> Option<Candidate> {
    match (whole.kind, other.kind) {
        (Test | Docs | Release, _) | (Frontend, Backend) => follows(whole.kind, other.kind)
            .then(|| Candidate::new(whole, other, Reason::Closing { then: whole.kind })),
        (first, then @ (Database | Backend | Other | Frontend)) => {
            follows(then, first).then(|| Candidate::new(other, whole, Reason::Foundation { first }))
        }
        _ => None,
    }
}
