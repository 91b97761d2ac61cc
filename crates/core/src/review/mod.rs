//! Reviews a plan with no model: what it lacks, what is wrong with it, and when it will be done.
//!
//! Findings are data, which the window words. Their `Display` is the sentence for a model.

mod apply;
mod deferred;
mod dismissal;
mod groups;
mod layers;
mod lexicon;
mod mentions;
mod parts;
mod problems;
mod profile;
mod reachability;
mod results;
mod set_up;
mod shared_files;
mod sizing;
mod stage;
mod suggestions;
mod what_if;

use std::collections::HashSet;

use serde::Serialize;
use uuid::Uuid;

use self::profile::Profiles;
use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::model::{Granularity, Result, Workflow};
use crate::project::Disk;
use crate::rules::{Estimates, Forecast, Snapshot, files_of, minutes_to_finish, workflow_to_read};

pub use self::apply::{
    Accepted, AcceptedDependency, AcceptedGroup, Applied, accept_suggestions, apply_review,
};
pub use self::dismissal::{forget_dismissals, set_dismissed};
pub use self::results::{
    Capped, GroupBasis, PlanProblem, Reason, SuggestedDependency, SuggestedGroup, TaskEstimate,
};

/// The most suggested dependencies, suggested groups or problems in one review.
const MOST_RESULTS: usize = 500;

/// Pairs of a task and what it would wait for.
type Dismissed = HashSet<(Uuid, Uuid)>;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Review {
    pub problems: Vec<PlanProblem>,
    /// Any or all of them can be added without a cycle.
    pub suggested_dependencies: Vec<SuggestedDependency>,
    pub suggested_groups: Vec<SuggestedGroup>,
    pub suggested_granularity: Granularity,
    /// For each unfinished task that has no estimate of its own.
    pub estimates: Vec<TaskEstimate>,
    /// Of the plan as it is, without the suggestions.
    pub forecast: Forecast,
    pub capped: Vec<Capped>,
    /// How many suggested dependencies the person has turned down.
    pub dismissed: usize,
    /// The forecast's minutes with every suggestion added. `None` if no dependency is suggested.
    pub minutes_if_applied: Option<u32>,
}

/// What a rule found, and whether it stopped before the end.
struct RuleOutput<T> {
    items: Vec<T>,
    is_capped: bool,
}

impl<T> RuleOutput<T> {
    fn first_of(mut items: Vec<T>, has_stopped_early: bool) -> Self {
        let is_capped = has_stopped_early || items.len() > MOST_RESULTS;
        items.truncate(MOST_RESULTS);
        Self { items, is_capped }
    }
}

/// It only reads. `agents` is as in `forecasts`.
pub fn review_plan(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    agents: Option<u32>,
) -> Result<Review> {
    store.read(|rows| {
        Review::read(rows, &Disk::beside(store), &workflow_to_read(rows, caller, workflow)?, agents)
    })
}

impl Review {
    fn read(rows: Rows, disk: &Disk, workflow: &Workflow, agents: Option<u32>) -> Result<Self> {
        let dismissed = rows.dismissed(workflow.uuid)?;
        let mut plan = Snapshot::load(rows, workflow)?;
        let estimates = Estimates::of(rows, workflow, &plan)?;
        let forecast = Forecast::of(&plan, &estimates, agents)?;

        let profiles = Profiles::of(&plan);
        let granularity = sizing::fitting_granularity(&plan, workflow.granularity);
        let files = files_of(rows, disk, &Caller::person(None), workflow)?;
        let problems =
            problems::find(&profiles, &files, workflow.granularity.unwrap_or(granularity));
        let dependencies = suggestions::find(&profiles, &dismissed);
        let groups = groups::find(&profiles);
        let computed = sizing::computed_estimates(&plan, &estimates);
        let capped = [
            (Capped::Tasks, profiles.is_capped),
            (Capped::Problems, problems.is_capped),
            (Capped::SuggestedDependencies, dependencies.is_capped),
            (Capped::SuggestedGroups, groups.is_capped),
        ];
        let mut review = Self {
            problems: problems.items,
            suggested_dependencies: dependencies.items,
            suggested_groups: groups.items,
            suggested_granularity: granularity,
            minutes_if_applied: None,
            estimates: computed,
            forecast,
            capped: capped.into_iter().filter_map(|(part, is)| is.then_some(part)).collect(),
            dismissed: dismissed.len(),
        };
        if !review.suggested_dependencies.is_empty() {
            what_if::suppose_applied(&mut plan, &review);
            let minutes = minutes_to_finish(&plan, &estimates, review.forecast.agents);
            review.minutes_if_applied = Some(minutes);
        }
        Ok(review)
    }
}
