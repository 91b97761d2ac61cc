//! One call of a tool: who makes it, and with what.

use std::sync::Arc;

use serde::Serialize;
use workflow_core::caller::Cancellation;
use workflow_core::project::Launch;
use workflow_core::transfer::SourceFiles;
use workflow_core::{Caller, Result, Store};
use workflow_exchange::import::go_server_files_to_offer;
use workflow_replies::workflows::Guess;
use workflow_replies::{Audience, Envelope, ToolSet, importing};

use super::fields::IN_CURSOR;
use super::{CURSOR, Draft, TASK, WORKFLOW};
use crate::arguments::Arguments;
use crate::paging;
use crate::progress::ProgressSender;

#[derive(Clone)]
pub(crate) struct Call {
    pub caller: Caller,
    pub launch: Arc<Launch>,
    pub tools: ToolSet,
    pub arguments: Arguments,
    pub cancellation: Cancellation,
    pub progress: ProgressSender,
    pub guess: Option<Guess>,
}

impl Call {
    pub(crate) fn workflow(&self) -> Option<&str> {
        self.arguments.optional(WORKFLOW.name)
    }

    pub(crate) fn task(&self) -> &str {
        self.arguments.text(TASK.name)
    }

    pub(crate) fn audience(&self) -> Audience {
        Audience::Agent(self.tools)
    }

    /// The page of a read that was asked for. A guessed workflow is named in the cursor too, since
    /// work in another may change the guess before the next page.
    pub(crate) fn page(&self, fields: impl Serialize) -> Result<Draft> {
        let whole = Envelope::of_read(fields).guessing(self.guess.clone());
        let whole = Envelope { warnings: self.arguments.warnings.clone(), ..whole };
        let mut reply = paging::page(whole, self.arguments.optional(CURSOR.name))?;
        if let (Some(guess), Some(cursor)) = (&self.guess, &mut reply.next_cursor) {
            *cursor = format!("{}{IN_CURSOR}{cursor}", guess.workflow_id);
        }
        Ok(Draft { reply, claim: None, workflow: None })
    }

    /// Until a store has a workflow, a call that finds none says what the Go server left beside it.
    pub(crate) fn import_offer(&self, store: &Store) -> Result<Option<String>> {
        let (folder, project) = (self.launch.data_folder(), self.caller.project.as_ref());
        Ok((!go_server_files_to_offer(folder, Some(store))?.is_empty()).then(|| {
            let files =
                SourceFiles::in_project(project, &folder.to_string_lossy(), self.launch.home());
            importing::go_server_offer(folder, files.is_ok())
        }))
    }
}
