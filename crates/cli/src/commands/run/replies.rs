//! What the person types at the run's own terminal.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use indicatif::{MultiProgress, ProgressDrawTarget};
use workflow_base::wording::list;
use workflow_core::model::TaskId;
use workflow_core::{Caller, Error, Result, Store, ops};
use workflow_runner::{Decision, RunRequest, RunTask, Runs, Stage};

use crate::output::{Text, eprint_text};

/// The tasks as they were last shown, which is what a reply is to.
pub(super) type Shown = Arc<Mutex<Vec<RunTask>>>;

pub(super) fn listen(runs: Runs, mut store: Store, lines: MultiProgress) -> Shown {
    let shown = Shown::default();
    let seen = shown.clone();
    std::thread::spawn(move || {
        let mut typed = io::stdin().lines().map_while(io::Result::ok);
        while let Some(mut line) = typed.next() {
            let tasks = seen.lock().unwrap_or_else(PoisonError::into_inner).clone();
            // The live lines would wipe out what is being typed.
            if line.trim().is_empty() {
                let _ = lines.clear();
                lines.set_draw_target(ProgressDrawTarget::hidden());
                eprintln!("Your reply:");
                line = typed.next().unwrap_or_default();
                lines.set_draw_target(ProgressDrawTarget::stderr());
            }
            if !line.trim().is_empty() {
                let said = reply(line.trim(), &tasks, &runs, &mut store)
                    .unwrap_or_else(|it| it.to_string());
                lines.suspend(|| eprint_text(Text::from_iter([said])));
            }
        }
    });
    shown
}

/// The task that a line starts with, or else the only one that waits.
fn addressee<'a>(line: &'a str, tasks: &'a [RunTask]) -> Result<(&'a RunTask, &'a str)> {
    let named = line.split_once(' ').filter(|(word, _)| word.starts_with("task-"));
    if let Some((id, rest)) = named.and_then(|(word, rest)| Some((TaskId::parse(word)?, rest))) {
        let task = tasks.iter().find(|it| it.task_id == id && it.worktree.is_some());
        return Ok((
            task.ok_or_else(|| Error::invalid(format!("{id} is not under way.")))?,
            rest.trim(),
        ));
    }
    let waits = |it: &&RunTask| {
        it.permission.is_some()
            || matches!(it.stage, Stage::Blocked | Stage::Failed | Stage::Review)
    };
    match Vec::from_iter(tasks.iter().filter(waits))[..] {
        [only] => Ok((only, line)),
        [] => Err(Error::invalid(
            "Nothing waits for you. To tell an agent something, start with its task, as in `task-3 Use bcrypt.`",
        )),
        ref several => {
            let ids = list(several.iter().map(|it| it.task_id));
            Err(Error::invalid(format!(
                "Several tasks wait for you, so start with the one that you mean: {ids}."
            )))
        }
    }
}

fn reply(line: &str, tasks: &[RunTask], runs: &Runs, store: &mut Store) -> Result<String> {
    let (task, text) = addressee(line, tasks)?;
    let (person, workflow, id) = (&Caller::person(None), runs.workflow_id(), task.task_id);
    let key = match text.to_lowercase().as_str() {
        "y" | "yes" => Some(Decision::Once),
        "a" => Some(Decision::ForRun),
        "n" | "no" => Some(Decision::Denied),
        _ => None,
    };
    let (named, task_id) = (Some(workflow), &id.to_string());
    let done = match (&task.permission, task.stage, key) {
        (Some(asked), ..) => {
            let decision = key.unwrap_or(Decision::Denied);
            runs.send(&RunRequest::Decide { permission: asked.id.clone(), decision })?;
            key.map_or_else(|| ops::leave_note(store, workflow, id, text).map(drop), |_| Ok(()))?;
            if decision == Decision::Denied { "denied" } else { "allowed" }
        }
        (_, Stage::Blocked | Stage::Failed, _) => {
            ops::answer_question(store, person, named, task_id, text).map(|_| "answered")?
        }
        (_, Stage::Review, Some(Decision::Once)) => {
            ops::approve_task(store, person, named, task_id, "").map(|_| "approved")?
        }
        (_, Stage::Review, Some(_)) => {
            return Err(Error::invalid("Type y to approve it, or else what to change."));
        }
        (_, Stage::Review, None) => {
            ops::send_back(store, person, named, task_id, text.into()).map(|_| "sent back")?
        }
        _ => ops::leave_note(store, workflow, id, text).map(|_| "told")?,
    };
    Ok(format!("{id}: {done}."))
}
