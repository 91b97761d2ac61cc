//! The tools. Each declares its arguments, calls the core once and shapes the reply.

mod context;
mod progress;
mod tasks;
mod workflows;

use rmcp::model::ToolAnnotations;
use serde_json::{Map, Value};
use workflow_core::store::Home;
use workflow_core::{Caller, Outcome, Result, Store};

use crate::arguments::{Arguments, Field, Kind, Prose, field, object_schema};
use crate::{paging, reply};

const WORKFLOW: Field = field("workflow_id", Kind::Name).also(&["workflow"]);
const TASK: Field = field("task_id", Kind::Name).required().also(&["id"]);
const CURSOR: Field = field("cursor", Kind::Name).also(&["next_cursor"]);

pub(crate) fn all() -> impl Iterator<Item = &'static Tool> {
    [workflows::TOOLS, progress::TOOLS, tasks::TOOLS, context::TOOLS].into_iter().flatten()
}

pub(crate) struct Tool {
    pub name: &'static str,
    about: &'static str,
    fields: &'static [Field],
    run: Run,
}

enum Run {
    Read(fn(&Store, &Call) -> Result<Value>),
    Write(Effect, fn(&mut Store, &Call) -> Result<Written>),
}

/// What a write does to what is there, for clients that ask before running a tool.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Adds,
    /// Adds, with prose in unknown arguments joining the notes. Repeating it adds nothing.
    Records,
    /// Overwrites or removes. Repeating it changes nothing more.
    Replaces,
}

struct Call<'a> {
    caller: &'a Caller,
    home: &'a Home,
    arguments: &'a Arguments,
}

impl Call<'_> {
    fn workflow(&self) -> Option<&str> {
        self.arguments.optional(WORKFLOW.name)
    }

    fn task(&self) -> &str {
        self.arguments.text(TASK.name)
    }
}

struct Written {
    fields: Value,
    warnings: Vec<String>,
}

fn written<T>(outcome: Outcome<T>, fields: impl FnOnce(T) -> Value) -> Result<Written> {
    Ok(Written { fields: fields(outcome.value), warnings: outcome.warnings })
}

impl Tool {
    pub(crate) fn only_reads(&self) -> bool {
        matches!(self.run, Run::Read(_))
    }

    /// States only the hints that differ from the protocol's defaults.
    pub(crate) fn listing(&self) -> rmcp::model::Tool {
        let hints = ToolAnnotations::new().open_world(false);
        let hints = match self.run {
            Run::Read(_) => hints.read_only(true),
            Run::Write(Effect::Adds, _) => hints.destructive(false),
            Run::Write(Effect::Records, _) => hints.destructive(false).idempotent(true),
            Run::Write(Effect::Replaces, _) => hints.idempotent(true),
        };
        rmcp::model::Tool::new(self.name, self.about, object_schema(self.fields))
            .with_annotations(hints)
    }

    pub(crate) fn call(
        &self,
        store: &mut Store,
        home: &Home,
        caller: &Caller,
        given: Map<String, Value>,
    ) -> Result<Value> {
        let prose = match self.run {
            Run::Write(Effect::Records, _) => Prose::Joins { field: "notes", shown_as: "notes" },
            _ => Prose::Refused,
        };
        let arguments = Arguments::read(self.fields, prose, given)?;
        let call = Call { caller, home, arguments: &arguments };
        match self.run {
            Run::Read(read) => {
                let whole = reply::with_warnings(read(store, &call)?, arguments.warnings.clone());
                paging::page(whole, arguments.optional(CURSOR.name))
            }
            Run::Write(_, write) => {
                let Written { fields, warnings } = write(store, &call)?;
                Ok(reply::of_write(fields, [arguments.warnings, warnings].concat()))
            }
        }
    }
}
