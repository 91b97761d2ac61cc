//! Tells an agent that its task was reworded while it worked.

use uuid::Uuid;
use workflow_base::wording::quote;

use crate::db::Writer;
use crate::model::{Agent, Status, Task};

fn wording(task: &Task) -> (Uuid, &str, &str, &[String]) {
    (task.uuid, &task.name, &task.description, &task.acceptance)
}

pub(crate) fn is_reworded(before: &Task, after: &Task) -> bool {
    wording(before) != wording(after)
}

impl Agent {
    /// The task alone is learnt too, to tell a changed wording from one that was forgotten.
    pub(crate) fn learn_wording(&mut self, task: &Task) {
        self.knows.learn(&task.uuid);
        self.knows.learn(&wording(task));
    }

    /// Once for each wording. `advice` says what to do about it.
    pub(crate) fn hear_of_edits(&mut self, writer: &mut Writer, task: &Task, advice: &str) {
        let is_at_work = matches!(task.status, Status::InProgress | Status::Blocked);
        if is_at_work && self.knows.has(&task.uuid) && !self.knows.has(&wording(task)) {
            self.learn_wording(task);
            writer.warn(format!(
                "{} {} was reworded since your briefing. {advice}",
                task.id,
                quote(&task.name)
            ));
        }
    }
}
