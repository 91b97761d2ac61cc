//! A task and its notes as an agent reads them. Empty optional fields are left out.

use serde::Serialize;
use uuid::Uuid;
use workflow_base::wording::excerpt;

use crate::db::Rows;
use crate::model::{GroupId, LineComment, Note, NoteKind, Priority, Result, Status, Task, TaskId};
use crate::rules::{Node, Snapshot, with_authors};

/// A task in replies, with ids in place of uuids. The panel and the graph are built on it too.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct TaskView {
    pub id: TaskId,
    pub name: String,
    pub status: Status,
    /// Its own; a subtask also waits for its parent's.
    pub dependencies: Vec<TaskId>,
    /// Those of them that an import guessed from the order of its source.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inferred_dependencies: Vec<TaskId>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<Priority>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_minutes: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<GroupId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<TaskId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub acceptance: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_review: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
}

impl TaskView {
    fn new(
        task: &Task,
        awaited: impl Iterator<Item = (Uuid, TaskId)> + Clone,
        group: Option<GroupId>,
        parent: Option<TaskId>,
    ) -> Self {
        let inferred = awaited.clone().filter(|(uuid, _)| task.infers(*uuid));
        Self {
            id: task.id,
            name: task.name.clone(),
            status: task.status,
            dependencies: awaited.map(|(_, id)| id).collect(),
            inferred_dependencies: inferred.map(|(_, id)| id).collect(),
            kind: task.kind.clone(),
            priority: task.priority,
            order: task.order,
            estimated_minutes: task.estimated_minutes,
            group,
            parent,
            key: task.key.clone(),
            description: task.description.clone(),
            files: task.files.clone(),
            acceptance: task.acceptance.clone(),
            needs_review: task.needs_review,
            assignee: task.assignee.clone(),
        }
    }

    pub(crate) fn of_node(plan: &Snapshot, node: &Node) -> Self {
        Self::new(
            &node.task,
            node.dependencies.iter().map(|&at| (plan.nodes[at].task.uuid, plan.nodes[at].task.id)),
            node.group.map(|at| plan.groups[at].id),
            node.parent.map(|at| plan.nodes[at].task.id),
        )
    }

    pub(crate) fn of(rows: Rows, task: &Task) -> Result<Self> {
        Ok(Self::new(
            task,
            rows.dependencies_of(task.uuid)?.iter().map(|other| (other.uuid, other.id)),
            rows.group(task.group)?.map(|group| group.id),
            task.parent.map(|parent| rows.task_link(parent)).transpose()?.map(|parent| parent.id),
        ))
    }
}

/// What the person said: to a question, or on sending the task back from review.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Answer {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sent_back: bool,
    /// Empty where a task was sent back with `comments` alone.
    pub answer: String,
    /// The agent on whose word it rests, if the person did not write it here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relayed_by: Option<String>,
}

impl Answer {
    pub(crate) fn shortened(&self) -> Self {
        Self {
            question: self.question.as_deref().map(excerpt),
            answer: excerpt(&self.answer),
            ..self.clone()
        }
    }
}

/// A task's notes as an agent reads them, oldest first.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Thread {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checkpoints: Vec<String>,
    /// The start of each checkpoint that the person wrote.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub from_user: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answer>,
    /// On the lines of its diff, from the last time that it was sent back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<LineComment>,
    /// The start of each question that was closed with no answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub withdrawn_questions: Vec<String>,
    /// All that is asked and open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
}

impl Thread {
    pub(crate) fn of(rows: Rows, task: Uuid) -> Result<Self> {
        let mut thread = Self::default();
        for (Note { kind, text, comments, .. }, author) in with_authors(rows, task)? {
            let question = thread.question.take_if(|_| kind.closes());
            if kind == NoteKind::SentBack {
                thread.comments = comments;
            }
            match kind {
                NoteKind::Checkpoint | NoteKind::Approved => {
                    thread.from_user.extend(author.is_person.then(|| excerpt(&text)));
                    thread.checkpoints.push(text);
                }
                NoteKind::Question => {
                    let earlier = thread.question.take().map(|earlier| earlier + "\n\n");
                    thread.question = Some(earlier.unwrap_or_default() + &text);
                }
                NoteKind::Answer | NoteKind::SentBack => thread.answers.push(Answer {
                    question,
                    sent_back: kind == NoteKind::SentBack,
                    answer: text,
                    relayed_by: author.name.filter(|_| !author.is_person),
                }),
                NoteKind::Withdrawn => thread.withdrawn_questions.push(text),
                NoteKind::Left | NoteKind::Hold | NoteKind::Released => {}
            }
        }
        Ok(thread)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.checkpoints.is_empty()
            && self.answers.is_empty()
            && self.withdrawn_questions.is_empty()
            && self.question.is_none()
    }
}
