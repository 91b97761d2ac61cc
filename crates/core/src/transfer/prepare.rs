//! Turns a plan into the records that importing it would add. It writes nothing.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use uuid::Uuid;

use super::cycles::{Basis, TaskNode};
use super::links::{Index, Links};
use super::plan::{Plan, PlanGroup, PlanTask};
use super::recognise::{Recognised, Recognition};
use crate::db::Rows;
use crate::model::{
    Counted, Dependency, Finding, FindingKind, Group, GroupId, Letter, Note, NoteKind, Origin,
    Output, Result, Status, Task, TaskId, key_decisions, limits,
};
use crate::project::KeptPaths;

/// A larger number is more likely a date or a ticket than a place in a plan.
const HIGHEST_KEPT_NUMBER: u32 = 1_000_000;

/// A longer id, such as a UUID, would cost every reply more than it tells.
const KEY_CHARACTERS: usize = 24;

/// Holders and authors are still the plan's own names for them.
#[derive(Default)]
pub(super) struct Additions {
    pub groups: Vec<Group>,
    pub tasks: Vec<Task>,
    pub dependencies: Vec<Dependency>,
    pub inferred_count: usize,
    pub dismissed: Vec<Dependency>,
    pub notes: Vec<Note>,
    pub outputs: Vec<Output>,
    pub last_task: u32,
    pub last_group: u32,
    /// This copy's, in a workflow that is there already.
    letter: Option<Letter>,
}

/// Keeps the ids that are wished for where they are free, and counts on for the rest under `own`,
/// this copy's letter. Only a new workflow takes ids with another.
fn numbers(
    wishes: &[Option<(Letter, u32)>],
    own: Option<Letter>,
    last: &mut u32,
    floor: u32,
) -> Vec<(Letter, u32)> {
    let (used_up_to, mut taken) = (*last, HashSet::new());
    let is_free = |(letter, number): &(Letter, u32)| {
        own.is_none_or(|own| own == *letter)
            && (used_up_to + 1..=limits::HIGHEST_NUMBER).contains(number)
    };
    let kept: Vec<_> =
        wishes.iter().map(|wish| wish.filter(|w| is_free(w) && taken.insert(*w))).collect();
    let own = own.unwrap_or_default();
    let counted = taken.into_iter().filter(|(letter, _)| *letter == own).map(|(_, number)| number);
    *last = counted.fold(floor.min(limits::HIGHEST_NUMBER).max(used_up_to), u32::max);
    let or_next = |kept: Option<(Letter, u32)>| {
        kept.unwrap_or_else(|| {
            *last += 1;
            (own, *last)
        })
    };
    kept.into_iter().map(or_next).collect()
}

pub(super) struct Preparation<'a> {
    pub rows: Rows<'a>,
    pub workflow: Uuid,
    pub known: &'a Recognised,
    pub paths: &'a KeptPaths,
    /// Those that this import has given to a record already.
    pub uuids: &'a mut HashSet<Uuid>,
}

impl Preparation<'_> {
    pub(super) fn run(mut self, plan: &mut Plan, index: &Index) -> Result<Additions> {
        let stored = &self.known.stored;
        let mut additions = Additions::default();
        if self.known.workflow.is_some() {
            (additions.last_task, additions.last_group) = self.rows.counters(self.workflow)?;
            additions.letter = Some(self.rows.own_letter(self.workflow)?);
        }
        let links = Links::of(&plan.tasks, index, self.known, &mut plan.findings);
        let Links { nodes, node_of, lost, .. } = links;
        limits::check(Counted::TasksInWorkflow, nodes.len())?;

        let recognitions = take(&mut plan.tasks).into_iter().zip(&self.known.recognitions);
        let mut new: Vec<PlanTask> =
            recognitions.filter(|(_, s)| **s == Recognition::New).map(|(task, _)| task).collect();
        if !plan.is_own() {
            self.hand_down(plan, &nodes, &mut new);
            lost.iter().for_each(|(at, link)| remark(&mut new[*at], link));
        }
        let groups = self.groups(plan, &new, &mut additions);

        let mut uuids: Vec<Uuid> = stored.nodes.iter().map(|node| node.task.uuid).collect();
        for task in &new {
            uuids.push(self.uuid_for(task.uuid.filter(|_| plan.uuid == Some(self.workflow)))?);
        }
        for (node, &task) in nodes.iter().zip(&uuids) {
            let added = node.edges.iter().filter(|edge| edge.basis != Basis::Stored);
            additions
                .dependencies
                .extend(added.map(|e| Dependency { task, depends_on: uuids[e.to] }));
        }

        let is_own = plan.is_own();
        let wish = |task: &PlanTask| {
            let id = TaskId::parse(task.id.as_ref()?)?;
            let is_plain = id.letter() == Letter::NONE && id.number() <= HIGHEST_KEPT_NUMBER;
            (is_own || is_plain).then_some((id.letter(), id.number()))
        };
        let wishes: Vec<_> = new.iter().map(wish).collect();
        let ids = numbers(&wishes, additions.letter, &mut additions.last_task, plan.last_task);
        for ((mut task, (letter, number)), at) in new.into_iter().zip(ids).zip(stored.nodes.len()..)
        {
            let id = TaskId::lettered(letter, number);
            if self.known.workflow.is_some()
                && wish(&task).is_some_and(|own| own != (letter, number))
            {
                plan.note(FindingKind::Renumbered, &task.label(), &id.to_string());
            }
            if !plan.is_own() {
                self.naturalise(&mut task, id);
            }
            let dismissed = task.dismissed_dependencies.iter();
            let dismissed = dismissed.filter_map(|other| node_of[index.find(other)?]);
            let edge = |other: usize| Dependency { task: uuids[at], depends_on: uuids[other] };
            additions.dismissed.extend(dismissed.map(edge));
            let inferred = nodes[at].edges.iter().filter(|edge| edge.basis == Basis::Inferred);
            let inferred: Vec<Uuid> = inferred.map(|edge| uuids[edge.to]).collect();
            additions.inferred_count += inferred.len();
            let record = Task {
                uuid: uuids[at],
                parent: nodes[at].parent.map(|parent| uuids[parent]),
                group: task.group.as_ref().map(|name| groups[&name.to_ascii_lowercase()]),
                ..Task::blank(self.workflow, id, self.rows.now)
            };
            self.fill(record, task, inferred, &mut additions);
        }
        Ok(additions)
    }

    fn uuid_for(&mut self, wish: Option<Uuid>) -> Result<Uuid> {
        Ok(match wish {
            Some(uuid) if self.uuids.insert(uuid) && !self.rows.has_task(uuid)? => uuid,
            _ => Uuid::now_v7(),
        })
    }

    /// Subtasks take their parent's group, and in some tools are over when it is.
    fn hand_down(&self, plan: &mut Plan, nodes: &[TaskNode], new: &mut [PlanTask]) {
        let stored = &self.known.stored;
        let mut due: Vec<usize> =
            (0..nodes.len()).filter(|at| nodes[*at].parent.is_none()).collect();
        due.reverse();
        while let Some(at) = due.pop() {
            due.extend(nodes[at].subtasks.iter().rev());
            let (Some(parent), Some(own)) = (nodes[at].parent, at.checked_sub(stored.nodes.len()))
            else {
                continue;
            };
            let (group, status, label) = match stored.nodes.get(parent) {
                Some(node) => {
                    let group = node.group.map(|group| stored.groups[group].name.clone());
                    (group, Some(node.task.status), node.task.id.to_string())
                }
                None => {
                    let parent = &new[parent - stored.nodes.len()];
                    (parent.group.clone(), parent.status, parent.label())
                }
            };
            let task = &mut new[own];
            task.group = task.group.take().or(group);
            let own_status = task.status.unwrap_or(Status::Pending);
            // A task that is new under a stored parent was added to be done.
            if plan.format().closes_subtasks()
                && parent >= stored.nodes.len()
                && status.is_some_and(Status::is_finished)
                && !own_status.is_finished()
            {
                task.status = Some(Status::Cancelled);
                remark(
                    task,
                    &format!("Still {own_status} in the source, under a finished parent."),
                );
                plan.findings.push(Finding::new(FindingKind::LeftOver, &task.label(), &label));
            }
        }
    }

    /// Each group's UUID by its folded name.
    fn groups(
        &self,
        plan: &Plan,
        new: &[PlanTask],
        additions: &mut Additions,
    ) -> HashMap<String, Uuid> {
        let stored = self.known.stored.groups.iter();
        let mut uuids: HashMap<_, _> =
            stored.map(|g| (g.name.to_ascii_lowercase(), g.uuid)).collect();
        let named = new.iter().filter_map(|task| task.group.as_ref());
        let used: HashSet<String> = named.clone().map(|name| name.to_ascii_lowercase()).collect();
        let keeps_empty = plan.is_own() && self.known.workflow.is_none();
        let listed = plan
            .groups
            .iter()
            .filter(|group| keeps_empty || used.contains(&group.name.to_ascii_lowercase()));
        let unlisted = named.map(|name| PlanGroup { name: name.clone(), ..PlanGroup::default() });
        let mut made = Vec::new();
        for group in listed.cloned().chain(unlisted) {
            uuids.entry(group.name.to_ascii_lowercase()).or_insert_with(|| {
                made.push((Uuid::now_v7(), group));
                made[made.len() - 1].0
            });
        }
        let wish = |(_, group): &(Uuid, PlanGroup)| group.id.map(|id| (id.letter(), id.number()));
        let wishes: Vec<_> = made.iter().map(wish).collect();
        let ids = numbers(&wishes, additions.letter, &mut additions.last_group, plan.last_group);
        let record = |((uuid, group), (letter, number)): ((Uuid, PlanGroup), _)| Group {
            uuid,
            workflow: self.workflow,
            id: GroupId::lettered(letter, number),
            name: group.name,
            description: group.description,
            position: group.position,
        };
        additions.groups = made.into_iter().zip(ids).map(record).collect();
        uuids
    }

    /// Does for another tool's task what our own tools do for one that they are given.
    fn naturalise(&self, task: &mut PlanTask, id: TaskId) {
        if let Some(written) = task.id.take() {
            match TaskId::parse_plain(&written) {
                Some(number) if number == id => {}
                Some(_) => remark(task, &format!("Id in the source: {written}")),
                None if written.chars().count() > KEY_CHARACTERS => {}
                None => task.key = task.key.take().or(Some(written)),
            }
        }
        task.files = self.paths.of(&task.files);
        if let Some(output) = &mut task.output {
            output.created_files = self.paths.of(&output.created_files);
            output.modified_files = self.paths.of(&output.modified_files);
            if output.decisions.is_empty() {
                output.decisions = key_decisions(&output.notes);
            }
        }
    }

    fn fill(&self, blank: Task, task: PlanTask, inferred: Vec<Uuid>, additions: &mut Additions) {
        let (uuid, now) = (blank.uuid, self.rows.now);
        let status = task.status.unwrap_or(Status::Pending);
        let is_begun = !matches!(status, Status::Pending | Status::Deferred);
        let origin = Origin { likeness: task.imported_as, inferred, pauses: task.pauses };
        additions.tasks.push(Task {
            key: task.key.filter(|key| TaskId::parse_plain(key).is_none()),
            name: task.name,
            description: task.description,
            kind: task.kind,
            priority: task.priority,
            order: task.order,
            estimated_minutes: task.estimated_minutes,
            files: task.files,
            acceptance: task.acceptance,
            needs_review: task.needs_review,
            assignee: task.assignee,
            status,
            created_at: task.created_at.unwrap_or(now),
            started_at: task
                .started_at
                .filter(|_| is_begun)
                .or((status == Status::InProgress).then_some(now)),
            finished_at: status.is_finished().then_some(task.finished_at.unwrap_or(now)),
            holder: task.holder.filter(|_| is_begun),
            claimed_at: task.claimed_at.filter(|_| is_begun),
            origin: (origin != Origin::default()).then(|| Box::new(origin)),
            ..blank
        });
        additions.notes.extend(task.notes.into_iter().zip(1..).map(|(note, number)| Note {
            uuid: Uuid::now_v7(),
            task: uuid,
            number,
            kind: note.kind.unwrap_or(NoteKind::Checkpoint),
            agent: note.author,
            at: note.at.unwrap_or(now),
            text: note.text,
            comments: note.comments,
        }));
        additions.outputs.extend(task.output.map(|output| Output {
            task: uuid,
            summary: output.summary,
            decisions: output.decisions,
            created_files: output.created_files,
            modified_files: output.modified_files,
            notes: output.notes,
            evidence: output.evidence,
            trust: output.trust,
        }));
    }
}

/// Our own words give way where the description is full.
fn remark(task: &mut PlanTask, text: &str) {
    if task.description.len() + text.len() + 2 <= limits::TEXT_BYTES {
        task.describe(text);
    }
}
