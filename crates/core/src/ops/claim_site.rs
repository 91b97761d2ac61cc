//! Where a claim's work will be done, and whose code is missing there.

use std::collections::HashSet;

use uuid::Uuid;

use super::claim_task::Claimed;
use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::evidence::{Seen, Site, lacking_for};
use crate::model::{Result, short_id};
use crate::project::Disk;
use crate::rules::{ClaimRequest, LOOKAHEAD, Purpose, Target, candidates, find_group, find_target};

impl Claimed {
    /// For the claim that follows a completion which looked at no files, such as a retry.
    pub(super) fn site_of_agent(
        &self,
        store: &Store,
        disk: &Disk,
        caller: &Caller,
    ) -> Option<Seen> {
        let request = ClaimRequest { agent: Some(self.agent.clone()), ..ClaimRequest::default() };
        let site = find_site(store, disk, caller, Some(&short_id(self.workflow)), &request);
        Some(Seen { site: site.ok()??, files: None })
    }
}

/// The claim's `worktree`, or else the one that its agent last named, or else the caller's own.
pub(super) fn find_site(
    store: &Store,
    disk: &Disk,
    caller: &Caller,
    workflow: Option<&str>,
    request: &ClaimRequest,
) -> Result<Option<Site>> {
    let found = store.read(|rows| {
        let target = find_target(rows, caller, workflow, request.agent.as_deref(), Purpose::Claim)?;
        Ok((Site::of(rows, disk, caller, &target.workflow)?, target.identity))
    });
    // The write says what is wrong.
    let Ok((own, identity)) = found else { return Ok(None) };
    if own.as_ref().is_some_and(Site::is_in_git) {
        store.require_patience()?;
    }
    if let Some(written) = &request.worktree {
        return Site::named(own.as_ref(), written).map(Some);
    }
    let last = identity.agent().and_then(|agent| caller.session()?.worktree_of(&agent.handle));
    Ok(last.and_then(|root| own.as_ref()?.at_root(&root)).or(own))
}

/// Of what the tasks that a claim may get wait for, that whose code is not in its checkout.
/// `finishing` is about to free more.
pub(super) fn lacking_code(
    rows: Rows,
    site: Option<&Site>,
    caller: &Caller,
    workflow: Option<&str>,
    request: &ClaimRequest,
    finishing: Option<Uuid>,
) -> Result<HashSet<Uuid>> {
    let Some(site) = site.filter(|site| site.is_in_git() && request.task_id.is_none()) else {
        return Ok(HashSet::new());
    };
    let Target { workflow, identity } =
        find_target(rows, caller, workflow, request.agent.as_deref(), Purpose::Claim)?;
    let group =
        request.group_id.as_deref().map(|it| find_group(rows, &workflow, it)).transpose()?;
    let ready = candidates(
        rows,
        workflow.uuid,
        identity.agent(),
        group.map(|it| it.uuid),
        &HashSet::new(),
        LOOKAHEAD,
    )?;
    let freed =
        finishing.map(|task| rows.first_dependents_of(task, LOOKAHEAD as usize)).transpose()?;
    let waiting = freed.iter().flatten().map(|it| it.uuid).chain(ready.iter().map(|it| it.uuid));
    lacking_for(rows, site, &Vec::from_iter(waiting))
}
