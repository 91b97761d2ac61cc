//! One call of a tool: who makes it, and with what.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
use workflow_core::caller::Cancellation;
use workflow_core::project::Launch;
use workflow_core::run::Worker;
use workflow_core::transfer::SourceFiles;
use workflow_core::views::Unread;
use workflow_core::{Caller, Result, Store};
use workflow_exchange::import::go_server_files_to_offer;
use workflow_replies::workflows::Guess;
use workflow_replies::{Audience, Envelope, ToolSet, importing};

use super::fields::IN_CURSOR;
use super::{CURSOR, Draft, TASK, WORKFLOW};
use crate::arguments::Arguments;
use crate::paging::{self, PAGE_TOKENS, Reading, Readings};
use crate::progress::ProgressSender;

#[derive(Clone)]
pub(crate) struct Call {
    pub caller: Caller,
    pub launch: Arc<Launch>,
    pub tools: ToolSet,
    pub worker: Option<Worker>,
    pub arguments: Arguments,
    pub cancellation: Cancellation,
    pub progress: ProgressSender,
    pub guess: Option<Guess>,
    pub readings: Arc<Readings>,
    /// A digest of what a read asks for, which is the same for each of its pages.
    pub request: u64,
}

impl Call {
    pub(crate) fn workflow(&self) -> Option<&str> {
        let own = self.worker.as_ref().map(|worker| worker.workflow_id.as_str());
        own.or(self.arguments.optional(WORKFLOW.name))
    }

    pub(crate) fn task(&self) -> &str {
        self.arguments.text(TASK.name)
    }

    pub(crate) fn audience(&self) -> Audience {
        Audience::Agent(self.tools)
    }

    /// The page of a read that was asked for.
    pub(crate) fn page(&self, fields: impl Serialize) -> Result<Draft> {
        self.page_of(Reading::new(json!(fields), None))
    }

    /// The same where the items of its lists are read as the pages need them.
    pub(crate) fn page_with(
        &self,
        store: &Store,
        fields: impl Serialize,
        unread: Unread,
    ) -> Result<Draft> {
        let mut reading = Reading::new(json!(fields), Some(unread));
        // The cursor is of a reading that is gone, and may point anywhere.
        let tokens = if self.cursor().is_some() { usize::MAX } else { PAGE_TOKENS };
        reading.extend(store, &self.caller, tokens)?;
        self.page_of(reading)
    }

    /// `None` unless its cursor is of a reading that is still kept.
    pub(super) fn next_page(&self, store: &Store) -> Option<Result<Draft>> {
        let mut reading = self.readings.take(self.request, paging::reading_of(self.cursor()?)?)?;
        Some(reading.extend(store, &self.caller, PAGE_TOKENS).and_then(|()| self.page_of(reading)))
    }

    fn cursor(&self) -> Option<&str> {
        self.arguments.optional(CURSOR.name)
    }

    /// A guessed workflow is named in the cursor too, since work in another may change the guess
    /// before the next page.
    fn page_of(&self, mut reading: Reading) -> Result<Draft> {
        let mut around = Envelope { fields: reading.fields.take(), ..Envelope::default() }
            .guessing(self.guess.clone());
        (reading.fields, around.warnings) = (around.fields.take(), self.arguments.warnings.clone());
        let mut reply = paging::page(around, &mut reading, self.cursor())?;
        if let Some(cursor) = &mut reply.next_cursor {
            self.readings.keep(self.request, reading);
            if let Some(guess) = &self.guess {
                *cursor = format!("{}{IN_CURSOR}{cursor}", guess.workflow_id);
            }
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
