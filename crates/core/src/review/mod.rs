//! Reviews a plan with no model: what it lacks, what is wrong with it, and when it will be done.
//!
//! Findings are data, which the window words. Their `Display` is the sentence for a model.

mod apply;
mod appraisal;
mod deferred;
mod dismissal;
mod findings;
mod groups;
mod layers;
mod mentions;
mod parts;
mod problems;
mod profile;
mod reach;
mod set_up;
mod shared_files;
mod sizing;
mod stage;
mod suggestions;
mod vocabulary;

use std::collections::HashSet;

use serde::Serialize;
use uuid::Uuid;

use self::profile::Profiles;
use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::model::{Granularity, Result, Workflow};
use crate::rules::{Estimates, Forecast, Snapshot, files_of, workflow_to_read};

pub use self::{apply::*, appraisal::*, dismissal::*, findings::*};

/// The most suggested dependencies, suggested groups or problems in one review.
pub const MOST_FINDINGS: usize = 500;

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
}

/// What a rule found, and whether it stopped before the end.
struct Found<T> {
    items: Vec<T>,
    is_capped: bool,
}

impl<T> Found<T> {
    fn first_of(mut items: Vec<T>, has_stopped_early: bool) -> Self {
        let is_capped = has_stopped_early || items.len() > MOST_FINDINGS;
        items.truncate(MOST_FINDINGS);
        Self { items, is_capped }
    }
}

/// It only reads. `agents` is as in [`Store::forecast`].
pub fn review_plan(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    agents: Option<u32>,
) -> Result<Review> {
    Ok(appraise_plan(store, caller, workflow, agents)?.review)
}

/// The same, with what bears on its forecast.
pub fn appraise_plan(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    agents: Option<u32>,
) -> Result<Appraisal> {
    store.read(|rows| Appraisal::read(rows, &workflow_to_read(rows, caller, workflow)?, agents))
}

impl Appraisal {
    fn read(rows: Rows, workflow: &Workflow, agents: Option<u32>) -> Result<Self> {
        let dismissed = rows.dismissed(workflow.uuid)?;
        let plan = Snapshot::load(rows, workflow)?;
        let estimates = Estimates::of(rows, workflow, &plan)?;
        let forecast = Forecast::of(&plan, &estimates, agents)?;

        let profiles = Profiles::of(&plan);
        let granularity = sizing::fitting_granularity(&plan, workflow.granularity);
        let files = files_of(rows, &Caller::person(None), workflow)?;
        let problems =
            problems::find(&profiles, &files, workflow.granularity.unwrap_or(granularity));
        let dependencies = suggestions::find(&profiles, &dismissed);
        let groups = groups::find(&profiles);
        let capped = [
            (Capped::Tasks, profiles.is_capped),
            (Capped::Problems, problems.is_capped),
            (Capped::SuggestedDependencies, dependencies.is_capped),
            (Capped::SuggestedGroups, groups.is_capped),
        ];
        let review = Review {
            problems: problems.items,
            suggested_dependencies: dependencies.items,
            suggested_groups: groups.items,
            suggested_granularity: granularity,
            estimates: sizing::computed_estimates(&plan, &estimates),
            forecast,
            capped: capped.into_iter().filter_map(|(part, is)| is.then_some(part)).collect(),
            dismissed: dismissed.len(),
        };
        Ok(Self::of(review, plan, &estimates))
    }
}
