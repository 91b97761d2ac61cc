//! The core's sentences, each with the tool or the command that is the way out.

use workflow_core::Error;
use workflow_core::model::{
    AgentName, Cause, Choices, Invalid, NoPlan, NotFound, Notice, Refusal, Storage, Trouble,
    TroubleKind,
};

const HOW_TO_RESTORE: &str = "Restore a backup in the Workflow Manager window, or run \
    `workflow-manager restore FILE` with --data-dir set to the store's folder. \
    `workflow-manager backup --list` names the backups.";

const TAKE_OVER: &str = "claim it with task_id and takeover: true.";

pub const HOW_TO_START_AFRESH: &str =
    "To start afresh instead, move its backups folder and every workflow.db file away";

/// It reads as "argument: cause. Fix."
pub fn error(error: &Error) -> String {
    match error.argument() {
        "" => reason(error),
        argument => format!("{argument}: {}", reason(error)),
    }
}

/// The same without the argument.
pub fn reason(error: &Error) -> String {
    let cause = [Some(error.cause().to_string()), way_out(error.cause())];
    let remarks = error.remarks().iter().map(ToString::to_string);
    Vec::from_iter(cause.into_iter().flatten().chain(remarks)).join(" ")
}

pub fn notices(notices: &[Notice]) -> String {
    let sentences = notices.iter().map(|notice| match notice {
        Notice::Refused(refusal) => error(refusal),
        Notice::ClaimedByTeammates(_) => {
            format!("{notice} If the user says that work has stopped, {TAKE_OVER}")
        }
        Notice::Unclaimed(_) => format!("{notice} If nobody is at work on one, {TAKE_OVER}"),
        other => other.to_string(),
    });
    Vec::from_iter(sentences).join(" ")
}

pub fn trouble(trouble: &Trouble) -> String {
    let repair = match trouble.kind {
        TroubleKind::SignIn => {
            return format!(
                "{trouble} Run `workflow-manager sync` in a terminal, where git may ask. The app and \
                 the servers then sign in as that terminal does."
            );
        }
        TroubleKind::Missing => "Publish this copy again",
        TroubleKind::Rewound => "Merge this copy into it",
        TroubleKind::Invalid => "Take it off the remote",
        _ => return trouble.to_string(),
    };
    format!("{trouble} {repair} with `workflow-manager sync --repair`, or stop sharing.")
}

fn way_out(cause: &Cause) -> Option<String> {
    Some(match cause {
        Cause::Refusal(Refusal::Archived { .. }) => {
            "Only if the user wants it back, edit the workflow with unarchive: true.".to_owned()
        }
        Cause::Refusal(Refusal::Assigned { .. }) => {
            "Leave task_id out, or pass takeover: true if the user wants you to do it.".to_owned()
        }
        Cause::Refusal(Refusal::InProgress { holder, .. }) => format!(
            "{}If that work has stopped, pass takeover: true. Otherwise leave task_id out.",
            match holder {
                Some(AgentName::Own { .. }) => "If that is you, pass your handle as agent. ",
                _ => "",
            }
        ),
        Cause::Refusal(Refusal::OnHold { workflow_id, task }) => format!(
            "Only the user can lift that, in the window or with their own `workflow-manager answer \
             {workflow_id} {task} TEXT`. Go on with another task."
        ),
        Cause::Refusal(Refusal::AwaitsAnswer { .. }) => {
            "With workflow_update_progress, pass on what \
            they say as answer, or withdraw a question of your own with status in_progress. \
            Otherwise go on with another task."
                .to_owned()
        }
        Cause::Refusal(Refusal::InReview { workflow_id, task }) => format!(
            "Ask them to, in the window or with their own `workflow-manager approve {workflow_id} \
             {task}`, and go on with another task."
        ),
        Cause::Refusal(Refusal::NoLetterYet) => {
            "Run `workflow-manager sync` with the right to push, then add to it.".to_owned()
        }
        Cause::Invalid(Invalid::CompletedAsProgress) => {
            "Call workflow_complete_task, with notes.".to_owned()
        }
        Cause::Invalid(Invalid::OutsideProject { .. }) => {
            "Copy it in, or ask the user to run `workflow-manager import` on it.".to_owned()
        }
        Cause::Invalid(Invalid::NoPlanFound { found: NoPlan::OtherText, .. }) => {
            "For a plain list, run `workflow-manager create NAME - < FILE`.".to_owned()
        }
        Cause::NotFound(NotFound::ActiveWorkflow {
            project: Some(_),
            choices:
                choices @ (Choices::NoPlanYet | Choices::Archived(_) | Choices::MissingProjects(_)),
        }) => {
            let sync = "One that teammates share comes with the command `workflow-manager sync`.";
            how_to_relink(choices).map_or(sync.to_owned(), |relink| format!("{relink} {sync}"))
        }
        Cause::NotFound(
            NotFound::Workflow { choices, .. } | NotFound::ActiveWorkflow { choices, .. },
        )
        | Cause::Invalid(Invalid::WorkflowRequired { choices }) => how_to_relink(choices)?,
        Cause::Storage(Storage::StoreDamaged { .. } | Storage::UnreadableRecord { .. }) => {
            HOW_TO_RESTORE.to_owned()
        }
        Cause::Storage(Storage::StoreMissing) => {
            format!("{HOW_TO_RESTORE} {HOW_TO_START_AFRESH}, and restart the client.")
        }
        _ => return None,
    })
}

fn how_to_relink(choices: &Choices) -> Option<String> {
    let advice = "If one was moved here, call workflow_edit with its workflow_id and this folder as \
                  project: all that it has will follow. Otherwise create a workflow.";
    matches!(choices, Choices::MissingProjects(_)).then(|| advice.to_owned())
}
