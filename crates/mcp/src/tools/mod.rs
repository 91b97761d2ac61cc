//! The tools. Each declares its arguments, calls the core once and shapes the reply.

mod briefings;
mod claims;
mod context;
mod example;
mod importing;
mod report;
mod review;
mod search;
mod set;
mod tasks;
mod workflows;

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::ToolAnnotations;
use serde_json::{Map, Value, json};
use workflow_base::wording::list;
use workflow_core::caller::Cancellation;
use workflow_core::model::has_shape_of_handle;
use workflow_core::ops::{Account, Provisional};
use workflow_core::project::Launch;
use workflow_core::rules::ClaimRequest;
use workflow_core::{Caller, Code, Error, Outcome, Result, Store, views};

pub(crate) use claims::AGENT;
pub use set::ToolSet;

use crate::arguments::{Arguments, Field, Kind, Prose, field, object_schema};
use crate::progress::Progress;
use crate::stores::Work;
use crate::{paging, reply};

const WORKFLOW: Field = field("workflow_id", Kind::Name).also(&["workflow"]);
const TASK: Field = field("task_id", Kind::Name).required().also(&["id"]);
const CURSOR: Field = field("cursor", Kind::Name).also(&["next_cursor"]);
/// Follows the workflow's id, in a cursor that has one.
const IN_CURSOR: char = ':';

/// A longer list would hold up other calls for more than a few milliseconds.
const QUICK_BATCH: usize = 50;
/// So would parsing what these arguments name.
const PARSED: [&str; 6] =
    ["created_files", "modified_files", "file_path", "ddl", "template", "from_file"];

pub(crate) fn all() -> impl Iterator<Item = &'static Tool> {
    [
        workflows::TOOLS,
        briefings::TOOLS,
        claims::TOOLS,
        tasks::TOOLS,
        context::TOOLS,
        search::TOOLS,
        review::TOOLS,
        report::TOOLS,
    ]
    .into_iter()
    .flatten()
}

pub(crate) struct Tool {
    pub name: &'static str,
    about: &'static str,
    fields: &'static [Field],
    /// The arguments of a valid call, as JSON, for the error of one that cannot be read.
    example: &'static str,
    is_lean: bool,
    run: Run,
}

type Read = fn(&Store, &Call) -> Result<Value>;
type Write = fn(&mut Store, &Call) -> Result<Written>;

enum Run {
    Read(Reach, Read),
    Write(Effect, Write),
    /// Reads a whole plan, and adds to it only when the flag is set.
    ReadUnless {
        flag: &'static str,
        read: Read,
        write: Write,
    },
}

/// How much a read looks at.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// One task and what bears on it, at the same cost in a plan of any size.
    OneTask,
    Plan,
    /// With the tokens that were served.
    PlanAndCounts,
}

/// What a write does to what is there, for clients that ask before running a tool.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Adds,
    /// Starts a task, which a cancelled request must not.
    Claims,
    /// Adds, with prose in unknown arguments joining the notes. Repeating it adds nothing.
    Records,
    /// Overwrites or removes. Repeating it changes nothing more.
    Replaces,
    /// Replaces only the fields that it is given.
    Edits,
}

#[derive(Clone)]
pub(crate) struct Call {
    pub caller: Caller,
    pub launch: Arc<Launch>,
    pub tools: ToolSet,
    pub arguments: Arguments,
    pub cancellation: Cancellation,
    pub progress: Progress,
    /// It reads one of several active workflows, and does not say which.
    pub is_guess: bool,
}

impl Call {
    pub(crate) fn may_claim(&self, tool: &Tool) -> bool {
        matches!(tool.run, Run::Write(Effect::Claims, _))
            || self.arguments.get(claims::CLAIM_NEXT.name) == Ok(true)
    }

    /// The same claim again, as the agent and in the workflow that its first try settled on.
    pub(crate) fn continued(&self, workflow: &str, agent: Option<&str>) -> Self {
        let mut call = self.clone();
        call.arguments.set(WORKFLOW.name, workflow);
        call.arguments.set(AGENT.name, agent);
        call
    }

    /// The claim of a completion's `claim_next`, as a call of its own.
    pub(crate) fn next_claim(&self) -> Result<(&'static Tool, Self)> {
        let tool = &claims::CLAIM;
        let mut arguments = tool.read_arguments(Map::new())?;
        let budget: Option<u64> = self.arguments.get(briefings::MAX_TOKENS.name)?;
        budget.inspect(|budget| arguments.set(briefings::MAX_TOKENS.name, *budget));
        Ok((tool, Self { arguments, ..self.clone() }))
    }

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
    wait: Option<Wait>,
    provisional: Option<Provisional>,
}

fn written<T>(outcome: Outcome<T>, fields: impl FnOnce(T) -> Value) -> Result<Written> {
    let Outcome { value, warnings, .. } = outcome;
    Ok(Written { fields: fields(value), warnings, wait: None, provisional: None })
}

/// A claim that found nothing, and whose caller would rather wait than hear so.
pub(crate) struct Wait {
    pub longest: Duration,
    pub workflow: String,
    pub request: ClaimRequest,
}

pub(crate) struct Reply {
    pub value: Value,
    pub wait: Option<Wait>,
    /// A claim that the reply tells of, and that the remote has yet to confirm.
    pub provisional: Option<Provisional>,
}

pub(crate) struct Served {
    pub reply: Reply,
    /// The workflow that the call was about.
    pub account: Option<Account>,
}

impl Tool {
    pub(crate) fn work(&self, call: &Call) -> Work {
        let is_small = || {
            call.arguments.longest_list() <= QUICK_BATCH
                && PARSED.iter().all(|name| !call.arguments.has(name))
        };
        match self.run {
            Run::Read(reach, _) => Work { writes: false, is_quick: reach == Reach::OneTask },
            Run::Write(..) => Work { writes: true, is_quick: is_small() },
            Run::ReadUnless { flag, .. } => {
                Work { writes: call.arguments.get(flag) == Ok(true), is_quick: false }
            }
        }
    }

    fn takes(&self, wanted: Field) -> bool {
        self.fields.iter().any(|field| field.name == wanted.name)
    }

    pub(crate) fn is_listed_in(&self, tools: ToolSet) -> bool {
        tools.choose(true, self.is_lean)
    }

    /// Whether it reads what is the project's, whichever of its workflows is meant.
    fn reads_project(&self) -> bool {
        ["workflow_search", "workflow_get_file_summary"].contains(&self.name)
    }

    /// Whether its reply tells of the tokens that were served.
    pub(crate) fn reads_counts(&self) -> bool {
        matches!(self.run, Run::Read(Reach::PlanAndCounts, _))
    }

    /// States only the hints that differ from the protocol's defaults.
    pub(crate) fn listing(&self, tools: ToolSet) -> rmcp::model::Tool {
        let hints = ToolAnnotations::new().open_world(false);
        let hints = match self.run {
            Run::Read(..) => hints.read_only(true),
            Run::Write(Effect::Adds | Effect::Claims, _) | Run::ReadUnless { .. } => {
                hints.destructive(false)
            }
            Run::Write(Effect::Records, _) => hints.destructive(false).idempotent(true),
            Run::Write(Effect::Replaces | Effect::Edits, _) => hints.idempotent(true),
        };
        rmcp::model::Tool::new(self.name, self.about, object_schema(self.fields, tools))
            .with_annotations(hints)
    }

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

    /// A call as a client made it.
    pub(crate) fn serve(&self, store: &mut Store, call: &Call) -> Result<Served> {
        let reply = self.call(store, call)?;
        Ok(Served { reply, account: Account::of_last_call(store) })
    }

    pub(crate) fn call(&self, store: &mut Store, call: &Call) -> Result<Reply> {
        match self.attempt(store, call) {
            Err(error) if error.code() == Code::NotFound && error.argument() == WORKFLOW.name => {
                let offer = importing::offer(store, call)?;
                Err(offer.map_or(error, |offer| Error::new(Code::NotFound, offer)))
            }
            Err(error) if error.code() == Code::InvalidArgument => Err(self
                .blank_warning(call)
                .into_iter()
                .fold(call.arguments.with_unknown_names(error), Error::followed_by)),
            reply => reply,
        }
    }

    fn attempt(&self, store: &mut Store, call: &Call) -> Result<Reply> {
        match self.run {
            Run::ReadUnless { flag, write, .. } if call.arguments.get(flag)? => {
                self.write(write, store, call)
            }
            Run::Write(_, write) => self.write(write, store, call),
            Run::Read(_, read) | Run::ReadUnless { read, .. } => {
                let value = self.read(read, store, call)?;
                Ok(Reply { value, wait: None, provisional: None })
            }
        }
    }

    /// One that names no workflow says which it took, if there are others. So does its cursor,
    /// since work in another may change the choice before the next page.
    fn read(&self, read: Read, store: &Store, call: &Call) -> Result<Value> {
        let is_open = self.takes(WORKFLOW) && call.workflow().is_none() && !self.reads_project();
        let choice = is_open.then(|| views::other_workflows(store, &call.caller).ok()).flatten();
        let choice = choice.filter(|(_, others)| !others.is_empty());
        let whole = match &choice {
            None => read(store, call)?,
            Some((id, others)) => reply::joined([
                json!({ "workflow_id": id, "other_workflows": others }),
                read(store, &Call { is_guess: true, ..call.clone() })?,
            ]),
        };
        let whole = reply::with_warnings(whole, call.arguments.warnings.clone());
        let mut page = paging::page(whole, call.arguments.optional(CURSOR.name))?;
        if let (Some((id, _)), Some(Value::String(cursor))) = (choice, page.get_mut("next_cursor"))
        {
            *cursor = format!("{id}{IN_CURSOR}{cursor}");
        }
        Ok(page)
    }

    fn write(&self, write: Write, store: &mut Store, call: &Call) -> Result<Reply> {
        let Written { fields, warnings, wait, provisional } = write(store, call)?;
        let blank = Vec::from_iter(self.blank_warning(call));
        let warnings = [call.arguments.warnings.clone(), blank, warnings].concat();
        Ok(Reply { value: reply::of_write(fields, warnings), wait, provisional })
    }

    /// Some clients send every unused argument as an empty text, so that must never erase one.
    fn blank_warning(&self, call: &Call) -> Option<String> {
        let blanks = &call.arguments.blank_texts;
        (matches!(self.run, Run::Write(Effect::Edits, _)) && !blanks.is_empty()).then(|| {
            let fix = match self.takes(tasks::CLEAR) {
                true => "To empty a field, name it in clear.",
                false => "The user can empty it in the window.",
            };
            format!("{}: an empty text changes nothing. {fix}", list(blanks))
        })
    }
}
