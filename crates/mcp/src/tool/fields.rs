//! The arguments that several tools share, and how a tool reads its own.

use serde_json::{Map, Value, json};
use workflow_core::model::has_shape_of_handle;
use workflow_core::{Code, Error, Result};

use super::{Effect, Run, Tool};
use crate::arguments::{Arguments, Field, Kind, Prose, field};

pub(crate) const WORKFLOW: Field = field("workflow_id", Kind::Name).also(&["workflow"]);
pub(crate) const TASK: Field = field("task_id", Kind::Name).required().also(&["id"]);
pub(crate) const WAIT_SECONDS: Field = field("wait_seconds", Kind::Seconds).also(&["wait"]);
pub(crate) const CURSOR: Field = field("cursor", Kind::Name).also(&["next_cursor"]);
pub(crate) const AGENT: Field = field("agent", Kind::Name).also(&["agent_id", "handle"]);
pub(crate) const CLAIM_NEXT: Field = field("claim_next", Kind::Flag);
pub(crate) const MAX_TOKENS: Field = field("max_tokens", Kind::Count);
pub(crate) const CLEAR: Field = field("clear", Kind::Names).about("Fields to empty");
/// Follows the workflow's id, in a cursor that has one.
pub(super) const IN_CURSOR: char = ':';

impl Tool {
    pub(crate) fn read_arguments(&self, mut given: Map<String, Value>) -> Result<Arguments> {
        let prose = match self.run {
            Run::Write(Effect::Records, _) => Prose::Joins { field: "notes", shown_as: "notes" },
            _ => Prose::Refused,
        };
        // An agent is told to pass its handle from then on, and may well pass it to any tool.
        let name = AGENT.name;
        let is_spare = !self.takes(AGENT)
            && given.get(name).and_then(Value::as_str).is_some_and(has_shape_of_handle);
        let handle = is_spare.then(|| given.shift_remove(name));
        let mut arguments =
            Arguments::read(self.fields, prose, given).map_err(|error| self.with_example(error))?;
        handle.flatten().into_iter().for_each(|handle| arguments.set(name, handle));
        let cursor = arguments.optional(CURSOR.name).map(str::to_owned);
        if let Some((workflow, cursor)) = cursor.as_ref().and_then(|it| it.split_once(IN_CURSOR)) {
            arguments.set(CURSOR.name, cursor);
            if !arguments.has(WORKFLOW.name) {
                arguments.set(WORKFLOW.name, workflow.trim());
            }
        }
        Ok(arguments)
    }

    /// Shows a valid call. It holds the argument at fault, so that its shape can be seen.
    fn with_example(&self, error: Error) -> Error {
        if error.code() != Code::InvalidArgument {
            return error;
        }
        let mut call: Map<String, Value> = serde_json::from_str(self.example).unwrap_or_default();
        let at_fault = error.argument().split(['.', '[']).next();
        if let Some(field) = self.fields.iter().find(|field| Some(field.name) == at_fault) {
            call.entry(field.name).or_insert_with(|| sample(field.kind));
        }
        error.followed_by(format!("A valid call: {}", Value::from(call)))
    }
}

fn sample(kind: Kind) -> Value {
    match kind {
        Kind::Text | Kind::Title | Kind::Name => json!("…"),
        Kind::Texts | Kind::Names => json!(["…"]),
        Kind::Integer | Kind::Count | Kind::Minutes | Kind::Seconds => json!(10),
        Kind::Flag => json!(false),
        Kind::Word(words, _) => json!(words.first()),
        Kind::Task => json!({ "name": "…" }),
        Kind::Tasks => json!([{ "name": "…" }]),
        Kind::TableSchema => json!({ "columns": ["…"] }),
        Kind::Pairs => json!(["name=value"]),
    }
}
