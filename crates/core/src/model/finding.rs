//! What an import passed over, repaired or had to guess.

use std::fmt;

use serde::Serialize;
use workflow_base::wording::{one_line, quote};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    /// Deleted or archived in the source.
    Deleted,
    Draft,
    /// The detail is its type.
    NotWork,
    /// It has no name, and nothing to make one of.
    Nameless,
    /// A line, a row or a file. The detail says why, in English.
    Unreadable,
    /// An earlier import brought it, and it was deleted from the workflow.
    DeletedHere,
    /// A whole plan.
    NoTasks,
    /// A file with an earlier state of the workflow whose id is the detail.
    OlderCopy,

    /// In these three the detail is the task that it would have waited for.
    Cycle,
    Dangling,
    /// One is above the other, which already fixes their order.
    Related,
    /// In these two the detail is the parent.
    MissingParent,
    ParentCycle,
    /// The detail is the id.
    RepeatedId,
    /// The detail is how many were dropped.
    TooManyDependencies,
    /// The detail is the field.
    TooLong,
    /// It was open under a finished parent, which is the detail.
    LeftOver,

    /// The detail is what was written.
    UnknownStatus,
    /// The detail is the field and its value.
    UnknownValue,
    /// A reference could have meant another task. The detail is the one taken.
    Ambiguous,
    /// The subject is a plan, and the detail counts its subtasks' bare numbers that fit both a
    /// sibling and a top-level task.
    ReadAsSiblings,
    /// It was to run only if the task in the detail fails.
    Conditional,
    /// The workflow has it already, and the source's has changed since.
    Changed,
    /// A file summary, table or standard of its name is there already, and differs.
    ContextKept,
    /// An earlier import brought it, and the source no longer has it.
    LeftSource,
    /// Its number was given out before. The detail is the id that it gets.
    Renumbered,
    /// A link that does not join a finish to a start. The detail is what was written.
    OtherLink,
    /// The subject is a column of completion dates that are only planned.
    PlannedDates,
    /// The subject is a column of dates, and the detail counts the tasks that it alone completed.
    CompletedByDate,
    /// The workflow has it already, and it gains a dependency on the task in the detail.
    NowWaits,
    /// The subject is the column that names the tasks, and the detail another that could have.
    ReadAsNames,
    /// The subject is a column of merged cells, and the detail counts the blanks that were filled.
    FilledDown,
    /// A row with text and no name. The detail is the task above, which got the text.
    Continued,
    /// A cell seems to have swallowed the rows below it. The detail is its column.
    HoldsRows,
    /// A Markdown table that may list tasks, and is kept as text.
    UnreadTable,
    /// A plain bullet among a checklist's items, which is kept as text.
    NoBox,
}

impl FindingKind {
    /// Whether a whole record was left out.
    pub fn is_passed_over(self) -> bool {
        use FindingKind::*;
        matches!(
            self,
            Deleted | Draft | NotWork | Nameless | Unreadable | DeletedHere | NoTasks | OlderCopy
        )
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Finding {
    pub kind: FindingKind,
    /// The record: its id in the source and the start of its name, or its place.
    pub subject: String,
    pub detail: String,
}

const SHOWN_CHARACTERS: usize = 240;

impl Finding {
    pub fn new(kind: FindingKind, subject: &str, detail: &str) -> Self {
        let [subject, detail] = [subject, detail].map(|text| one_line(text, SHOWN_CHARACTERS));
        Self { kind, subject, detail }
    }

    /// A record by its id, if it has one, and its name.
    pub fn label(id: Option<&str>, name: &str) -> String {
        match id {
            Some(id) if name.trim().is_empty() => id.to_owned(),
            Some(id) => format!("{id} {}", quote(name.trim())),
            None => quote(name.trim()),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use FindingKind::*;
        let Self { kind, subject, detail } = self;
        let dropped = |why| format!("dropped its dependency on {detail}, which {why}");
        let told = match kind {
            Deleted => "passed over, since it is deleted or archived in the source".to_owned(),
            Draft => "passed over, since it is a draft".to_owned(),
            NotWork => format!("passed over, since it is not a task ({detail})"),
            Nameless => "passed over, since it has no name".to_owned(),
            Unreadable => format!("passed over, since it cannot be read: {detail}"),
            DeletedHere => "passed over, since it was deleted from this workflow".to_owned(),
            NoTasks => "passed over, since it has no tasks".to_owned(),
            OlderCopy => format!("passed over, since another file has a later state of {detail}"),
            ReadAsSiblings => format!(
                "{detail} dependencies of subtasks are bare numbers, and were read as their siblings"
            ),
            Cycle => dropped("would close a cycle"),
            Dangling => dropped("is not among the imported tasks"),
            Related => dropped("is its own parent or subtask: a parent already waits for those"),
            MissingParent => {
                format!("has no parent, since {detail} is not among the imported tasks")
            }
            ParentCycle => format!("has no parent, since {detail} lies under it"),
            RepeatedId => format!("an earlier task has the id {detail} too. Both are kept"),
            TooManyDependencies => format!("dropped the {detail} dependencies over the limit"),
            TooLong => {
                format!("its {detail} is over the limit. The whole is in its description or notes")
            }
            LeftOver => format!(
                "cancelled, since its parent {detail} is finished. Reopen it to have it done"
            ),
            UnknownStatus => format!("is pending, since the status {detail} is unknown"),
            UnknownValue => format!("{detail} was not understood, and is in its description"),
            Ambiguous => format!("an unclear reference was read as {detail}"),
            Conditional => {
                format!("was to run only if {detail} fails. Here it simply waits for it")
            }
            Changed => "has changed in the source since it was imported, and stays as it is here"
                .to_owned(),
            ContextKept => "is in the context already, and stays as it is there".to_owned(),
            LeftSource => "is no longer in the source, and stays here".to_owned(),
            Renumbered => format!("is {detail} here, since its own number was given out before"),
            OtherLink => format!("its link {detail} was read as waiting for that task to finish"),
            PlannedDates => {
                "was read as planned dates, which complete no task and are in the descriptions"
                    .to_owned()
            }
            CompletedByDate => format!(
                "a date in this column made {detail} of the tasks completed. If the dates are only \
                 planned, add a Status column"
            ),
            NowWaits => format!("was here already, and now also waits for {detail}"),
            ReadAsNames => {
                format!("was read as the tasks' names, and {detail} is in their descriptions")
            }
            FilledDown => {
                format!("was read as merged cells, so {detail} of its blanks took the group above")
            }
            Continued => format!("has no name, so its text was added to {detail}"),
            HoldsRows => format!(
                "its cell under {detail} holds what look like whole rows. If they are, remove or \
                 double the quote that opens it"
            ),
            NoBox => {
                "has no checkbox, so it is text in a description. Give it `[ ]` to make a task"
                    .to_owned()
            }
            UnreadTable => {
                "this table was kept as text. To make tasks of its rows, import it from a file of \
                 its own"
                    .to_owned()
            }
        };
        write!(f, "{subject}: {told}.")
    }
}
