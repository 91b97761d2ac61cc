//! What surrounds the fields of every reply.

use serde::Serialize;
use serde_json::{Value, json};
use workflow_base::object;
use workflow_core::Code;
use workflow_core::views::OtherWorkflow;

use crate::workflows::Guess;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ReplyStatus {
    Success,
    Error,
}

#[derive(Default, Serialize)]
pub struct Envelope {
    /// A read has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<ReplyStatus>,
    /// That of a [`Guess`], unless the fields give it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workflow_id: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_workflows: Vec<OtherWorkflow>,
    /// As JSON, so that a reply of any shape can be paged.
    #[serde(flatten)]
    pub fields: Value,
    /// The person's messages to an agent come last among them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

impl Envelope {
    pub fn of_read(fields: impl Serialize) -> Self {
        Self { fields: json!(fields), ..Self::default() }
    }

    pub fn of_write(fields: impl Serialize, warnings: Vec<String>) -> Self {
        Self { status: Some(ReplyStatus::Success), warnings, ..Self::of_read(fields) }
    }

    pub fn guessing(self, guess: Option<Guess>) -> Self {
        let Some(Guess { workflow_id, other_workflows }) = guess else { return self };
        let workflow_id = self.fields.get("workflow_id").is_none().then_some(workflow_id);
        Self { workflow_id, other_workflows, ..self }
    }

    pub fn of_error(code: Option<Code>, message: &str) -> Self {
        Self { status: Some(ReplyStatus::Error), ..Self::of_read(object! { code?, message }) }
    }
}
