//! Infers dependencies between the stages of one subject: its table, its service, its page.

use super::Reason;
use super::profile::{LARGEST_WHOLE, Profile, Profiles};
use super::stage::Stage;
use super::suggestions::{Candidate, MOST_LOOSE_ENDS};
use super::vocabulary::{Class, Cue, spelled_out};

/// A subject in more names than this is the plan's own, and links nothing.
const MOST_SHARING: usize = 40;
/// If more tasks of one stage match equally well, the subject does not say which is meant.
const MOST_TIES: usize = 4;

pub(super) fn by_subject(profiles: &Profiles) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for task in profiles.pending() {
        for other in earlier_work(profiles, task) {
            let subject = spelled_out(task.subjects.iter().filter(|s| other.is_about(s)));
            let reason = match task.stage {
                // No kind of work stands for a review.
                Stage::Review => Reason::Foundation { first: other.kind },
                _ => Reason::SharedSubject { subject, first: other.kind, then: task.kind },
            };
            candidates.push(Candidate::new(task, other, reason));
        }
    }
    candidates
}

/// The best matches by subject in each stage that the task follows.
pub(super) fn earlier_work<'a>(profiles: &'a Profiles, task: &Profile) -> Vec<&'a Profile<'a>> {
    let sharing = task.subjects.iter().map(|subject| profiles.about(&subject.stem));
    let mut earlier: Vec<&Profile> =
        sharing.filter(|tasks| tasks.len() <= MOST_SHARING).flatten().collect();
    earlier.retain(|other| task.stage.follows(other.stage));
    earlier.sort_by_key(|other| (other.stage, other.at));
    earlier.dedup_by_key(|other| other.at);
    earlier.retain(|other| is_match(profiles, task, other) && !is_beside_the_point(task, other));
    task.keep_named_layers(&mut earlier);
    let stages = earlier.chunk_by(|a, b| a.stage == b.stage);
    stages.flat_map(|of_one_stage| best_matches(profiles, task, of_one_stage)).collect()
}

fn shared_weight(profiles: &Profiles, one: &Profile, other: &Profile) -> f64 {
    one.subjects.iter().filter(|s| other.is_about(s)).map(|s| profiles.weight(s)).sum()
}

/// A match shares most of the narrower name's subject and some of the wider's, or in a backlog,
/// where words meet by chance, most of both.
fn is_match(profiles: &Profiles, task: &Profile, other: &Profile) -> bool {
    let is_backlog = profiles.all.len() > LARGEST_WHOLE;
    // A plan's main subject weighs little, yet it is all that its table is named by.
    let is_layered = other.stage != Stage::Other && task.stage != Stage::Other;
    if !is_backlog && is_layered && (other.is_within(task) || task.is_within(other)) {
        return true;
    }
    let shared = shared_weight(profiles, task, other);
    let [own, others] = [task, other].map(|one| shared_weight(profiles, one, one));
    let share_of_wider = if is_backlog { 0.7 } else { 0.25 };
    shared > own.min(others) / 2.0 && shared >= own.max(others) * share_of_wider
}

fn is_beside_the_point(task: &Profile, other: &Profile) -> bool {
    match (task.stage, other.stage) {
        // The list of users does not call the "User login API".
        (Stage::Endpoint | Stage::Frontend, Stage::Service | Stage::Backend | Stage::Endpoint) => {
            !other.heads.iter().any(|head| task.is_about(head))
        }
        // Unit tests are of logic, unless the screen is all that they are about.
        (Stage::Test, Stage::Frontend) => {
            task.has(Cue::Unit) && !task.subjects.iter().all(|subject| other.is_about(subject))
        }
        _ => false,
    }
}

/// The best share the most.
fn best_matches<'a>(
    profiles: &Profiles,
    task: &Profile,
    others: &[&'a Profile<'a>],
) -> Vec<&'a Profile<'a>> {
    // Words such as "list" are no subject, but tell which of its endpoints a page calls.
    let alike = |other: &Profile| {
        let generic = task.phrase.iter().filter(|word| word.class == Class::Generic);
        let shared = generic.filter(|word| other.phrase.iter().any(|own| own.stem == word.stem));
        if task.stage == Stage::Frontend { shared.count() } else { 0 }
    };
    let score = |other: &Profile| (shared_weight(profiles, task, other), alike(other));
    let leader = others.iter().copied().reduce(|a, b| if score(b) > score(a) { b } else { a });
    let Some(leader) = leader else { return Vec::new() };
    // One that shares another part of the subject is no rival: "carts and orders" needs both.
    let adds_to_leader = |other: &Profile| {
        task.subjects.iter().any(|subject| other.is_about(subject) && !leader.is_about(subject))
    };
    let (best, mut matches) = (score(leader), others.to_vec());
    matches.retain(|other| score(other) == best || adds_to_leader(other));
    if matches.len() > MOST_TIES {
        // These leave no doubt: "Order tests" cover every endpoint for orders.
        let covers = |o: &Profile| task.stage.is_closing() && task.is_within(o);
        matches.retain(|o| o.stage != Stage::Other && (o.is_within(task) || covers(o)));
    }
    if matches.len() > MOST_LOOSE_ENDS { Vec::new() } else { matches }
}
