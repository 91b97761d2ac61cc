//! Orders the layers of one subject: its table, its API, its page and its tests.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::lexicon::{Cue, NameWord};
use super::profile::Profile;
use super::results::Reason;
use super::stage::WorkStage::{self, *};
use super::stage::named_by;
use super::suggestions::Candidate;

/// Names that share only a part of their subjects are seldom about the same work.
pub(super) fn by_layer(tasks: &[&Profile]) -> Vec<Candidate> {
    let mut about: BTreeMap<BTreeSet<&str>, Vec<&Profile>> = BTreeMap::new();
    for task in tasks {
        about.entry(subject_of(task)).or_default().push(task);
    }
    // "Write tests" is about a plan's only subject, and says too little beside several.
    let unnamed = about.remove(&BTreeSet::new()).unwrap_or_default();
    let mut subjects: Vec<_> = about.into_values().collect();
    match &mut subjects[..] {
        [] => subjects.push(unnamed),
        [only] => only.extend(unnamed),
        _ => {}
    }
    let mut candidates = Vec::new();
    for mut tasks in subjects {
        // Nearest layers first, so that the farther links are already implied.
        tasks.sort_by_key(|task| Reverse(task.stage));
        for task in tasks.iter().rev() {
            for other in tasks.iter().filter(|other| builds_on(task, other.stage)) {
                let reason = Reason::SharedSubject { first: other.kind, then: task.kind };
                candidates.push(Candidate::new(task, other, reason));
            }
        }
    }
    candidates
}

/// Without what is done to it, unless that is all: "Cancel order" is about orders.
fn subject_of<'a>(task: &'a Profile) -> BTreeSet<&'a str> {
    let is_action = |word: &NameWord| word.cue() == Some(Cue::Action);
    let is_all_action = task.subjects.iter().all(is_action);
    let things = task.subjects.iter().filter(|word| is_all_action || !is_action(word));
    things.map(|word| word.stem.as_str()).collect()
}

fn builds_on(task: &Profile, first: WorkStage) -> bool {
    let highest = match task.stage {
        Entity => Table,
        Repository => Entity,
        Service | Backend => Repository,
        Endpoint => Service,
        Frontend => Endpoint,
        // "Order API tests" do not wait for the page.
        Test => task.phrase.iter().filter_map(named_by).max().unwrap_or(Frontend),
        _ => return false,
    };
    (Table..=highest).contains(&first) && first != Other
}
