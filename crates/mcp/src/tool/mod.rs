//! What a tool is, and what its declaration tells clients and the server.

mod call;
mod draft;
mod fields;
mod running;

use rmcp::model::ToolAnnotations;
use workflow_core::{Result, Store};
use workflow_replies::ToolSet;

pub(crate) use call::Call;
pub(crate) use draft::Draft;
pub(crate) use fields::{
    AGENT, CLAIM_NEXT, CLEAR, CURSOR, MAX_TOKENS, TASK, WAIT_SECONDS, WORKFLOW,
};

use crate::arguments::{Field, object_schema};
use crate::stores::Work;

/// A longer list would hold up other calls for more than a few milliseconds.
const QUICK_BATCH: usize = 50;
/// So would parsing what these arguments name.
const PARSED: [&str; 6] =
    ["created_files", "modified_files", "file_path", "ddl", "template", "from_file"];

pub(crate) struct Tool {
    pub name: &'static str,
    pub about: &'static str,
    pub fields: &'static [Field],
    /// The arguments of a valid call, as JSON, for the error of one that cannot be read.
    pub example: &'static str,
    pub is_lean: bool,
    pub run: Run,
}

type Read = fn(&Store, &Call) -> Result<Draft>;
type Write = fn(&mut Store, &Call) -> Result<Draft>;

pub(crate) enum Run {
    Read(Extent, Read),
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
pub(crate) enum Extent {
    /// One task and what bears on it, at the same cost in a plan of any size.
    OneTask,
    Plan,
    /// With the tokens that were served.
    PlanAndCounts,
}

/// What a write does to what is there, for clients that ask before running a tool.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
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

impl Tool {
    pub(crate) fn work(&self, call: &Call) -> Work {
        let is_small = || {
            call.arguments.longest_list() <= QUICK_BATCH
                && PARSED.iter().all(|name| !call.arguments.has(name))
        };
        match self.run {
            Run::Read(extent, _) => Work { writes: false, is_quick: extent == Extent::OneTask },
            Run::Write(..) => Work { writes: true, is_quick: is_small() },
            Run::ReadUnless { flag, .. } => {
                Work { writes: call.arguments.get(flag) == Ok(true), is_quick: false }
            }
        }
    }

    pub(crate) fn may_claim(&self, call: &Call) -> bool {
        matches!(self.run, Run::Write(Effect::Claims, _))
            || call.arguments.get(CLAIM_NEXT.name) == Ok(true)
    }

    fn takes(&self, wanted: Field) -> bool {
        self.fields.iter().any(|field| field.name == wanted.name)
    }

    /// Whether it reads what is the project's, whichever of its workflows is meant.
    fn reads_project(&self) -> bool {
        ["workflow_search", "workflow_get_file_summary"].contains(&self.name)
    }

    /// Whether its reply tells of the tokens that were served.
    pub(crate) fn reads_counts(&self) -> bool {
        matches!(self.run, Run::Read(Extent::PlanAndCounts, _))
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
}
