//! What the store keeps of a shared workflow.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use uuid::Uuid;
use workflow_base::Timestamp;

use super::{Action, Body, Change, Item, Kind, Letter, Trouble};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Share {
    pub workflow: Uuid,
    /// The git name of this store's person.
    pub person: String,
    pub is_stopped: bool,
    pub progress: SyncProgress,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SyncProgress {
    pub route: Route,
    /// The last commit that the rows hold. `None` before the first.
    pub tip: Option<String>,
    /// How many commits lead up to it.
    pub length: u64,
    /// The position up to which the history has gone to the outbox.
    pub cursor: i64,
    pub letters: Letter,
    /// The token under which this copy asks for a letter, until it has one.
    pub letter_request: Option<Uuid>,
    pub teammates: BTreeSet<String>,
    pub trouble: Option<Trouble>,
    /// When something last came or went.
    pub exchanged_at: Option<Timestamp>,
    /// The positions in the history at which it was last not shared. Context that was saved then
    /// was not meant for the team.
    pub unshared: Range<i64>,
    /// The context that the person was asked about, and did not agree to share.
    pub withheld: ContextNames,
    /// False while the outbox is as a store of format 6 filled it.
    pub asks_for_context: bool,
    /// A repair has made the outbox the whole workflow, and nothing has come or gone since.
    pub starts_anew: bool,
}

/// Where a workflow's log is kept.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Route {
    /// The name of a git remote, or an address.
    pub remote: String,
    pub is_branch: bool,
}

impl Share {
    /// It was stopped before anything reached the remote.
    pub(crate) fn was_called_off(&self) -> bool {
        self.is_stopped && self.progress.tip.is_none()
    }

    /// This store's person first.
    pub(crate) fn people(&self) -> Vec<String> {
        let others = self.progress.teammates.iter().filter(|name| **name != self.person);
        [&self.person].into_iter().chain(others).cloned().collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SharedItem {
    pub uuid: Uuid,
    pub workflow: Uuid,
    pub name: String,
    pub body: Body,
}

impl SharedItem {
    pub(crate) fn new(workflow: Uuid, name: String, body: Body) -> Self {
        Self { uuid: uuid_for(workflow, body.kind(), &name), workflow, name, body }
    }

    /// Whether it says anything that `other` does not. Which version of a file it is of says
    /// nothing, and nor does a list that a refresh has dropped.
    pub(crate) fn adds_to(&self, other: &Self) -> bool {
        match (&self.body, &other.body) {
            _ if self.uuid != other.uuid => true,
            (Body::File(own), Body::File(other)) => {
                let (own, other) = (&own.summary, &other.summary);
                let lists = [
                    (&own.fields, &other.fields),
                    (&own.methods, &other.methods),
                    (&own.dependencies, &other.dependencies),
                ];
                (&own.description, &own.file_type) != (&other.description, &other.file_type)
                    || lists.iter().any(|(own, other)| !own.is_empty() && own != other)
            }
            (Body::Table(own), Body::Table(other)) => own.schema != other.schema,
            (own, other) => own != other,
        }
    }
}

/// Two people who describe one file make one record.
fn uuid_for(workflow: Uuid, kind: Kind, name: &str) -> Uuid {
    let hash = Sha256::digest(format!("{workflow} {} {name}", kind.as_str()));
    Uuid::from_slice(&hash[..16]).unwrap_or_default()
}

/// Items of a project's context.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct ContextNames {
    /// The paths whose summaries someone wrote.
    pub files: BTreeSet<String>,
    pub tables: BTreeSet<String>,
    pub standards: BTreeSet<String>,
}

impl ContextNames {
    pub(crate) fn add(&mut self, item: Item) {
        match item.body.kind() {
            Kind::File => self.files.insert(item.name),
            Kind::Table => self.tables.insert(item.name),
            Kind::Standard => self.standards.insert(item.name),
        };
    }

    pub(crate) fn contains(&self, item: &SharedItem) -> bool {
        match item.body.kind() {
            Kind::File => self.files.contains(&item.name),
            Kind::Table => self.tables.contains(&item.name),
            Kind::Standard => self.standards.contains(&item.name),
        }
    }

    /// Takes out the items of that name, and says whether there were any.
    pub fn remove(&mut self, name: &str) -> bool {
        self.files.remove(name) | self.tables.remove(name) | self.standards.remove(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.standards.iter().chain(&self.tables).chain(&self.files)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// An entry's shared changes, with this store's handles.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Pending {
    pub uuid: Uuid,
    pub position: i64,
    pub at: Timestamp,
    pub action: Action,
    /// A handle or a client's name; `None` for the person.
    pub agent: Option<String>,
    pub changes: Vec<Change>,
}
