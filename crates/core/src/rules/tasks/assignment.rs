//! Assigns tasks to the people of a shared workflow, whose agents alone are then offered them.

use uuid::Uuid;

use crate::caller::Caller;
use crate::db::Writer;
use crate::model::{
    Actor, At, Counted, Refusal, Result, Share, Task, Warning, append_paragraph, limits,
};

/// Sets the person as the team spells them. A blank name is nobody.
pub(crate) fn assign(
    writer: &mut Writer,
    caller: &Caller,
    task: &mut Task,
    written: &str,
) -> Result<()> {
    let name = limits::optional_name(Some(written)).at("assignee")?;
    task.assignee = match (name, writer.share(task.workflow)?) {
        (None, _) => None,
        (Some(name), Some(share)) => Some(teammate_meant(writer, share, name)),
        // Models name roles here, which would keep the task from everyone once it is shared.
        (Some(name), None) if caller.actor != Actor::Person => {
            append_paragraph(&mut task.description, &format!("assignee: {name}"));
            writer.warn(Warning::AssigneeNotShared);
            return limits::check(Counted::TextBytes, task.description.len()).at("description");
        }
        (Some(_), None) => return Err(Refusal::NotShared).at("assignee"),
    };
    Ok(())
}

fn teammate_meant(writer: &mut Writer, share: Share, name: String) -> String {
    let people = share.people();
    match people.iter().find(|person| person.to_lowercase() == name.to_lowercase()) {
        Some(known) => known.clone(),
        None if name.eq_ignore_ascii_case("me") || name == "我" => share.person,
        None => {
            writer.warn(Warning::UnknownAssignee { name: name.clone(), known: people });
            name
        }
    }
}

/// Unfinished subtasks that had the task's former assignee follow it to the new one.
pub(crate) fn assign_subtasks(
    writer: &mut Writer,
    task: Uuid,
    former: &Option<String>,
) -> Result<()> {
    let assignee = writer.task(task)?.assignee;
    let mut due = writer.subtasks(task)?;
    while let Some(link) = due.pop() {
        let subtask = writer.task(link.uuid)?;
        if subtask.assignee == *former && *former != assignee && !subtask.status.is_finished() {
            writer.update(&subtask, &Task { assignee: assignee.clone(), ..subtask.clone() })?;
            due.extend(writer.subtasks(link.uuid)?);
        }
    }
    Ok(())
}
