//! Resolves what a task waits for, and writes those dependencies.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;
use workflow_base::wording::quote;

use super::ancestry::Ancestry;
use super::cycles::{SHOWN_STEPS, ids_of};
use crate::db::{Links, Rows, Writer};
use crate::model::{
    Ambiguous, At, Counted, Dependency, Error, Group, Invalid, Notice, Refusal, Remark, Result,
    Task, TaskId, TaskLink, Warning, Workflow, limits,
};
use crate::rules::lookup::{group_if_known, no_such_task, task_by_id_or_key};

/// The tasks of one call. They can refer to each other before any of them is stored.
#[derive(Default)]
pub(crate) struct Batch {
    keys: HashMap<String, Uuid>,
    names: HashMap<String, Vec<Uuid>>,
    /// The top-level tasks of a new workflow, which can be named by position.
    pub positions: Vec<Uuid>,
    /// How errors name each task: its id does not exist until the call succeeds.
    pub labels: HashMap<Uuid, String>,
}

pub(crate) enum Awaited {
    Task(Uuid),
    Group(Group),
}

/// `3`, `"3.0"` and `"#3"` are one key.
fn key_form(key: &str) -> String {
    let key = key.trim();
    match TaskId::parse(key) {
        Some(id) if !key.contains(char::is_alphabetic) => id.number().to_string(),
        _ => key.to_owned(),
    }
}

impl Batch {
    pub(crate) fn enter(&mut self, task: &Task, key: Option<&str>, argument: &str) -> Result<()> {
        if let Some(key) = key
            && let Some(other) = self.keys.insert(key_form(key), task.uuid)
        {
            return Err(Invalid::KeyTaken {
                key: key.to_owned(),
                other: self.labels[&other].clone(),
            })
            .at("key");
        }
        self.names.entry(task.name.clone()).or_default().push(task.uuid);
        self.labels.insert(task.uuid, format!("{argument} {}", quote(&task.name)));
        Ok(())
    }

    fn task_if_known(
        &self,
        rows: Rows,
        workflow: &Workflow,
        reference: &str,
    ) -> Result<Option<Uuid>> {
        let position =
            TaskId::parse_plain(reference).and_then(|id| (id.number() as usize).checked_sub(1));
        let in_batch =
            self.keys.get(&key_form(reference)).or_else(|| self.positions.get(position?));
        if let Some(task) = in_batch {
            return Ok(Some(*task));
        }
        let mut stored = task_by_id_or_key(rows, workflow, reference)?;
        let mut new = &[][..];
        if stored.is_empty() {
            stored = rows.tasks_with_name(workflow.uuid, reference.trim())?;
            new = self.names.get(reference.trim()).map_or(new, Vec::as_slice);
        }
        match (&stored[..], new) {
            ([], []) => Ok(None),
            ([task], []) => Ok(Some(task.uuid)),
            ([], [task]) => Ok(Some(*task)),
            _ => {
                let new = new.iter().map(|task| self.labels[task].clone());
                let candidates = stored.iter().map(|task| task.label()).chain(new).collect();
                let error =
                    Error::from(Ambiguous::Tasks { written: reference.to_owned(), candidates });
                Err(error.followed_by(Remark::NewTaskByKey))
            }
        }
    }

    fn unknown(&self, rows: Rows, workflow: &Workflow, reference: &str) -> Result<Error> {
        let keys = self.keys.keys().map(|key| (key.clone(), format!("key {}", quote(key))));
        let names = self.names.keys().map(|name| (name.clone(), quote(name)));
        let mut spellings: Vec<_> = keys.chain(names).collect();
        spellings.sort();
        let error = no_such_task(rows, workflow, reference, spellings)?;
        Ok(match self.positions.len() {
            0 => error,
            count => error.followed_by(Remark::Positions(count)),
        })
    }

    pub(crate) fn task(&self, rows: Rows, workflow: &Workflow, reference: &str) -> Result<Uuid> {
        match self.task_if_known(rows, workflow, reference)? {
            Some(task) => Ok(task),
            None => Err(self.unknown(rows, workflow, reference)?),
        }
    }

    pub(crate) fn targets(
        &self,
        rows: Rows,
        workflow: &Workflow,
        references: &[String],
    ) -> Result<Vec<Awaited>> {
        let target = |reference: &str| {
            if let Some(task) = self.task_if_known(rows, workflow, reference)? {
                return Ok(Awaited::Task(task));
            }
            match group_if_known(rows, workflow, reference)? {
                Some(group) => Ok(Awaited::Group(group)),
                None => Err(self.unknown(rows, workflow, reference)?),
            }
        };
        let numbered = references.iter().enumerate();
        numbered
            .map(|(index, name)| target(name).at(format_args!("dependencies[{index}]")))
            .collect()
    }
}

/// Refuses lists of targets that come to too many dependencies, before any is written. Each is given
/// with the number of tasks that are to wait for it.
pub(crate) fn check_link_count<'a>(
    rows: Rows,
    lists: impl IntoIterator<Item = (usize, &'a [Awaited])>,
) -> Result<()> {
    let mut total = 0;
    for (waiting, targets) in lists {
        let (mut count, mut groups) = (0, HashSet::new());
        for target in targets {
            count += match target {
                Awaited::Task(_) => 1,
                Awaited::Group(it) if groups.insert(it.uuid) => {
                    rows.counts(it.uuid)?.total() as usize
                }
                Awaited::Group(_) => 0,
            };
        }
        // One task with too many is refused for that, which says more.
        total += waiting * count.min(limits::DEPENDENCIES_PER_TASK);
    }
    limits::check(Counted::DependenciesInCall, total)
}

/// Writes dependencies, and remembers which argument asked for each.
#[derive(Default)]
pub(crate) struct Linker {
    pub ancestry: Ancestry,
    positions: HashMap<(Uuid, Uuid), usize>,
}

impl Linker {
    /// Makes `targets` the whole of what `task` waits for.
    pub(crate) fn link(
        &mut self,
        writer: &mut Writer,
        task: &Task,
        targets: &[Awaited],
    ) -> Result<()> {
        let (mut wanted, mut groups) = (Vec::new(), HashSet::new());
        for (index, target) in targets.iter().enumerate() {
            if matches!(target, Awaited::Group(group) if !groups.insert(group.uuid)) {
                continue;
            }
            let tasks =
                self.expand(writer, task, target).at(format_args!("dependencies[{index}]"))?;
            for depends_on in tasks {
                if self.positions.insert((task.uuid, depends_on), index).is_none() {
                    wanted.push(depends_on);
                }
            }
        }
        limits::check_dependency_count(wanted.len())?;

        let present: HashSet<Uuid> = writer.awaited(task.uuid, Links::All)?.into_iter().collect();
        for &depends_on in present.difference(&wanted.iter().copied().collect()) {
            writer.delete(&Dependency { task: task.uuid, depends_on })?;
        }
        for &depends_on in wanted.iter().filter(|new| !present.contains(new)) {
            writer.insert(&Dependency { task: task.uuid, depends_on })?;
        }
        Ok(())
    }

    fn expand(&mut self, writer: &mut Writer, task: &Task, target: &Awaited) -> Result<Vec<Uuid>> {
        let group = match target {
            Awaited::Task(other)
                if self.ancestry.are_related(writer.rows(), task.uuid, *other)? =>
            {
                let depends_on = writer.task_link(*other)?.id;
                writer.warn(Warning::DependencyDropped { task: task.id, depends_on });
                return Ok(Vec::new());
            }
            Awaited::Task(other) => return Ok(vec![*other]),
            Awaited::Group(group) => group,
        };
        let mut members = Vec::new();
        for member in writer.tasks_in_group(group.uuid)? {
            if member.uuid != task.uuid
                && !self.ancestry.are_related(writer.rows(), task.uuid, member.uuid)?
            {
                members.push(member.uuid);
            }
        }
        if members.is_empty() {
            return Err(Invalid::EmptyGroup { name: group.name.clone() }.into());
        }
        Ok(members)
    }

    /// The refusal of `cycle`, in which each task waits for the next. It is laid at the
    /// argument that closed it; `argument_of` knows the tasks that the call described.
    pub(crate) fn refuse(
        &self,
        rows: Rows,
        cycle: &[Uuid],
        batch: &Batch,
        argument_of: impl Fn(Uuid) -> Option<String>,
    ) -> Result<Error> {
        let edges = cycle.iter().zip(cycle.iter().cycle().skip(1));
        let by_dependency = edges.clone().enumerate().filter_map(|(at, (&task, &next))| {
            let index = self.positions.get(&(task, next))?;
            Some((task, at, format!("{}.dependencies[{index}]", argument_of(task)?)))
        });
        let by_parent = || {
            let mut tasks = cycle.iter().enumerate();
            tasks.find_map(|(at, &task)| Some((task, at, format!("{}.parent", argument_of(task)?))))
        };
        let (_, first, argument) =
            by_dependency.max().or_else(by_parent).unwrap_or((Uuid::nil(), 0, "task".to_owned()));

        let label = |task: &Uuid| match batch.labels.get(task) {
            Some(label) => Ok(label.clone()),
            None => rows.task_link(*task).map(|task| task.label()),
        };
        let shown = cycle.iter().cycle().skip(first).take(cycle.len().min(SHOWN_STEPS));
        let path = shown.map(label).collect::<Result<Vec<_>>>()?;
        Ok(Error::from(Refusal::Cycle { tasks: ids_of(rows, cycle)?, path }).at(argument))
    }
}

pub(crate) fn describe_dependencies(rows: Rows, task: &Task) -> Result<Option<Notice>> {
    let dependencies = TaskLink::ids(&rows.dependencies_of(task.uuid)?);
    Ok((!dependencies.is_empty()).then_some(Notice::Waits { task: task.id, dependencies }))
}
