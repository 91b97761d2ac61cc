//! How each shared workflow stands with its remote.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::wording::excerpt;

use super::share::repository_of;
use super::{Route, Share};
use crate::plan::{Workflow, short_id, workflow_to_read};
use crate::store::Rows;
use crate::{Caller, Result, Store, Timestamp, limits};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TroubleKind {
    NoGit,
    /// The project's folder is gone, or is no git repository.
    NoRepository,
    Unreachable,
    /// The remote wants credentials that git did not have without asking.
    SignIn,
    /// The remote answered, and would not take a push.
    Refused,
    /// The remote no longer has the log.
    Missing,
    /// The remote's log no longer holds this copy's tip.
    Rewound,
    TooNew,
    /// A commit breaks the format or a rule.
    Invalid,
    #[serde(other)]
    Other,
}

impl TroubleKind {
    /// Whether only a person can get the sync going again, by a repair.
    pub fn needs_repair(self) -> bool {
        matches!(self, Self::Missing | Self::Rewound | Self::Invalid)
    }
}

/// Why the last sync did not finish. The workflow can be worked on all the same.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct Trouble {
    pub kind: TroubleKind,
    /// In English, often in git's own words. It may be blank.
    pub detail: String,
}

impl Trouble {
    pub fn new(kind: TroubleKind, detail: impl AsRef<str>) -> Self {
        let detail = detail.as_ref().split(char::is_control).filter(|part| !part.is_empty());
        let detail = detail.collect::<Vec<_>>().join(" ");
        Self { kind, detail: if detail.len() > 600 { excerpt(&detail) } else { detail } }
    }
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cause, fix) = match self.kind {
            TroubleKind::NoGit => ("git could not be started", "Install git 2.29 or later."),
            TroubleKind::NoRepository => (
                "The project's folder is gone, or is no git repository",
                "Link the workflow to its project again.",
            ),
            TroubleKind::Unreachable => {
                ("The remote cannot be reached", "Changes are kept, and go out when it can.")
            }
            TroubleKind::SignIn => (
                "The remote wants you to sign in",
                "Run `workflow-manager sync` in a terminal, where git may ask. The app and the \
                 servers then sign in as that terminal does.",
            ),
            TroubleKind::Refused => (
                "The remote refused the push",
                "News still arrives, and your changes are kept. To send them or to add tasks, \
                 ask for the right to push.",
            ),
            TroubleKind::Missing => (
                "The remote no longer has this workflow",
                "Publish this copy again with `workflow-manager sync --repair`, or stop sharing.",
            ),
            TroubleKind::Rewound => (
                "The remote's history of this workflow was rewound or replaced",
                "Merge this copy into it with `workflow-manager sync --repair`, or stop sharing.",
            ),
            TroubleKind::TooNew => (
                "A teammate uses a newer Workflow Manager",
                "Update it here. Changes are kept, and go out then.",
            ),
            TroubleKind::Invalid => (
                "The remote has a change that cannot be accepted",
                "Take it off the remote with `workflow-manager sync --repair`, or stop sharing.",
            ),
            TroubleKind::Other => ("The sync failed", "Changes are kept, and it is tried again."),
        };
        match self.detail.trim_end_matches('.') {
            "" => write!(f, "{cause}. {fix}"),
            detail => write!(f, "{cause} ({detail}). {fix}"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SyncState {
    Synced,
    Pending,
    Failed,
    Stopped,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct ShareStatus {
    pub workflow_id: String,
    pub name: String,
    pub state: SyncState,
    pub route: Route,
    /// How many changes the remote does not have yet.
    pub pending: u32,
    pub trouble: Option<Trouble>,
    pub needs_repair: bool,
    /// When something last came or went.
    pub exchanged_at: Option<Timestamp>,
    /// By git name, this store's person first.
    pub people: Vec<String>,
    pub conflicts: u32,
    /// How many tasks are claimed, here or by teammates.
    pub claims: u32,
}

/// What a transport needs to know of a shared workflow.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Link {
    pub workflow: Uuid,
    pub workflow_id: String,
    /// `None` if the project's folder is gone.
    pub repository: Option<PathBuf>,
    pub route: Route,
    pub tip: Option<String>,
    pub person: String,
    pub has_pending: bool,
    /// Among what is pending.
    pub has_claim: bool,
    pub trouble: Option<Trouble>,
}

/// What a store knows of a workflow that a remote has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Acquaintance {
    Stranger,
    Shared,
    /// It is here and takes no part: it was stopped, imported or restored from before.
    Unshared,
    Erased,
}

fn status_of(rows: Rows, workflow: Workflow, share: Share) -> Result<ShareStatus> {
    let (people, progress) = (share.people(), share.progress);
    let pending = rows.outbox_extent(workflow.uuid)?.0
        + rows.count_own_entries_after(workflow.uuid, progress.cursor)?;
    let trouble = progress.trouble.filter(|_| !share.is_stopped);
    Ok(ShareStatus {
        claims: rows.claim_count(workflow.uuid)?,
        state: match () {
            () if share.is_stopped => SyncState::Stopped,
            () if trouble.is_some() => SyncState::Failed,
            () if pending > 0 || progress.letter_request.is_some() => SyncState::Pending,
            () => SyncState::Synced,
        },
        workflow_id: workflow.id(),
        route: progress.route,
        pending,
        needs_repair: trouble.as_ref().is_some_and(|trouble| trouble.kind.needs_repair()),
        trouble,
        exchanged_at: progress.exchanged_at,
        people,
        conflicts: rows.conflict_count(workflow.uuid)?,
        name: workflow.name,
    })
}

fn link_of(rows: Rows, share: Share) -> Result<Option<Link>> {
    let Share { workflow: uuid, person, progress, .. } = share;
    let Some(workflow) = rows.workflow(uuid)? else { return Ok(None) };
    Ok(Some(Link {
        workflow: uuid,
        workflow_id: short_id(uuid),
        repository: repository_of(rows, &workflow)?,
        has_pending: progress.letter_request.is_some()
            || rows.outbox_extent(uuid)?.0 > 0
            || rows.has_own_entries_after(uuid, progress.cursor)?,
        has_claim: rows.has_unsent_claim(uuid, progress.cursor)?,
        route: progress.route,
        tip: progress.tip,
        person,
        trouble: progress.trouble,
    }))
}

impl Store {
    /// Of every workflow that is shared or was.
    pub fn share_statuses(&self) -> Result<Vec<ShareStatus>> {
        self.read(|rows| {
            let mut statuses = Vec::new();
            for share in rows.shares()? {
                let Some(workflow) = rows.workflow(share.workflow)? else { continue };
                statuses.push(status_of(rows, workflow, share)?);
            }
            Ok(statuses)
        })
    }

    pub fn share_status(&self, caller: &Caller, workflow: &str) -> Result<Option<ShareStatus>> {
        self.read(|rows| {
            let workflow = workflow_to_read(rows, caller, Some(workflow))?;
            rows.share(workflow.uuid)?.map(|share| status_of(rows, workflow, share)).transpose()
        })
    }

    pub fn links(&self) -> Result<Vec<Link>> {
        self.read(|rows| {
            let active = rows.shares()?.into_iter().filter(|share| !share.is_stopped);
            active.filter_map(|share| link_of(rows, share).transpose()).collect()
        })
    }

    /// `None` unless it is shared.
    pub fn link(&self, workflow: Uuid) -> Result<Option<Link>> {
        self.read(|rows| {
            rows.active_share(workflow)?.map_or(Ok(None), |share| link_of(rows, share))
        })
    }

    pub fn acquaintance(&self, workflow: Uuid) -> Result<Acquaintance> {
        self.read(|rows| {
            Ok(match (rows.workflow(workflow)?, rows.share(workflow)?) {
                (None, None) => Acquaintance::Stranger,
                (None, Some(_)) => Acquaintance::Erased,
                (Some(_), Some(share)) if !share.is_stopped => Acquaintance::Shared,
                (Some(_), _) => Acquaintance::Unshared,
            })
        })
    }

    /// How a sync ended. It writes only what is news.
    pub fn note_trouble(&mut self, workflow: Uuid, trouble: Option<Trouble>) -> Result<()> {
        self.amend_share(workflow, |share| share.progress.trouble.clone_from(&trouble))
    }

    /// For a person whose git name may have changed.
    pub fn note_person(&mut self, workflow: Uuid, person: &str) -> Result<()> {
        let person = limits::name(person)?;
        self.amend_share(workflow, |share| share.person.clone_from(&person))
    }

    /// For a log that has moved between a ref of its own and a branch.
    pub fn note_branch(&mut self, workflow: Uuid, is_branch: bool) -> Result<()> {
        self.amend_share(workflow, |share| share.progress.route.is_branch = is_branch)
    }

    fn amend_share(&mut self, workflow: Uuid, amend: impl Fn(&mut Share)) -> Result<()> {
        let amended = |rows: Rows| {
            let Some(before) = rows.share(workflow)? else { return Ok(None) };
            let mut after = before.clone();
            amend(&mut after);
            Ok((after != before).then_some(after))
        };
        if self.read(amended)?.is_none() {
            return Ok(());
        }
        self.write_aside(|rows| amended(rows)?.map_or(Ok(()), |share| rows.save_share(&share)))
    }
}
