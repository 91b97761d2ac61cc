//! Why a sync did not finish.

use std::fmt;

use serde::{Deserialize, Serialize};
use workflow_base::wording::excerpt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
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
