//! Whether a task shares files with those that other agents have in progress, in any workflow of
//! its project.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::model::{Agent, Refusal, Result, Task, Warning, Workflow, limits};
use crate::project::{Comparisons, Disk, Footprint, ProjectFiles, ends_with, file_name_of};
use crate::rules::files_of;

/// A few milliseconds' worth. Past it, a claim takes the first task as if none were clear.
const COMPARISONS_UNDER_LOCK: usize = 30_000;
/// For each task that is in progress.
const COMPARISONS_FOR_WARNING: usize = 500_000;

const MOST_WARNINGS: usize = 3;

/// The second is for a claim that came in while the first lists were looked up.
const LOOKUPS_PER_CLAIM: u32 = 2;

/// The files that work on a task touches: its own, or else those of its parent.
struct TaskFiles {
    task: Task,
    files: Vec<String>,
    /// The task that lists them.
    source: Uuid,
}

impl TaskFiles {
    fn of(rows: Rows, task: Task) -> Result<Self> {
        let (source, files) = match task.parent.filter(|_| task.files.is_empty()) {
            Some(parent) => (parent, rows.files_of_task(parent)?),
            None => (task.uuid, task.files.clone()),
        };
        Ok(Self { task, files, source })
    }
}

pub(super) struct Rivals(Vec<TaskFiles>);

impl Rivals {
    /// Those that list files themselves. A parent's files may or may not be a part's, which is worth
    /// a warning and no more.
    pub(super) fn listing_like(
        rows: Rows,
        task: &Task,
        agent: Option<&Agent>,
    ) -> Result<Option<Self>> {
        let handle = agent.map(|agent| agent.handle.as_str());
        Self::of(rows, task, &task.files, handle, |other| other.source == other.task.uuid)
    }

    /// `None` if their names alone show that they have none of `files`, which spares most claims a
    /// look at the disk.
    fn of(
        rows: Rows,
        task: &Task,
        files: &[String],
        handle: Option<&str>,
        counts: impl Fn(&TaskFiles) -> bool,
    ) -> Result<Option<Self>> {
        if files.is_empty() {
            return Ok(None);
        }
        let mut rivals = Vec::new();
        for other in rows.tasks_in_progress_with_files(task.workflow)? {
            if other.uuid != task.uuid && !handle.is_some_and(|own| other.is_claimed_by(own)) {
                rivals.extend(Some(TaskFiles::of(rows, other)?).filter(&counts));
            }
        }
        let names: Option<HashSet<_>> = compared(files).iter().map(|it| file_name_of(it)).collect();
        let is_other = |file: &String| {
            names
                .as_ref()
                .is_some_and(|own| file_name_of(file).is_some_and(|it| !own.contains(&it)))
        };
        let are_clear = rivals.iter().flat_map(|rival| &rival.files).all(is_other);
        Ok((!are_clear).then_some(Self(rivals)))
    }
}

fn compared(files: &[String]) -> &[String] {
    &files[..files.len().min(limits::COMPARED_FILES)]
}

/// What one list of files means in the project. Each path is given with the index of its entry.
struct Resolved {
    footprint: Footprint<usize>,
    /// In lower case, by their last name, with whether each may be the ending of a longer one.
    by_name: HashMap<String, Vec<(usize, String, bool)>>,
}

impl Resolved {
    fn of(list: &[String], files: &ProjectFiles) -> Self {
        let (mut paths, mut by_name) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (at, written) in list.iter().enumerate() {
            let (real, path) = (files.resolve(written, &[]), files.normalise(written));
            let is_loose = real == [path.as_str()] && files.is_loose(written);
            let name = ProjectFiles::name_of(&path).to_owned();
            by_name.entry(name).or_default().push((at, path.to_lowercase(), is_loose));
            paths.extend(real.into_iter().map(|path| (path, at)));
        }
        Self { footprint: Footprint::of(paths.iter().map(|(path, at)| (&**path, *at))), by_name }
    }

    /// An entry that could name the same file as one of `other`'s.
    fn sharing(&self, other: &Self, budget: &Comparisons) -> Option<usize> {
        let planned = || {
            let namesakes =
                other.by_name.iter().filter_map(|(name, it)| Some((self.by_name.get(name)?, it)));
            let pairs =
                namesakes.flat_map(|(own, theirs)| own.iter().map(move |own| (own, theirs)));
            let fitting = pairs.take_while(|(_, theirs)| budget.spend(theirs.len())).filter(
                |(own, theirs)| {
                    theirs.iter().any(|it| {
                        (own.2 && ends_with(&it.1, &own.1)) || (it.2 && ends_with(&own.1, &it.1))
                    })
                },
            );
            fitting.map(|(own, _)| own.0).min()
        };
        self.footprint.overlap_with(&other.footprint, budget).or_else(planned)
    }
}

/// The lists of files that a claim has looked up. Only the write can tell which it needs, and it
/// cannot look: so it notes them and fails, and is made again.
#[derive(Default)]
pub(crate) struct Footprints {
    known: HashMap<Vec<String>, Resolved>,
    wanted: Option<(Uuid, Vec<Vec<String>>)>,
    lookups_left: u32,
}

impl Footprints {
    /// Runs `write` until it has asked for no list.
    pub(crate) fn supply<T>(
        store: &mut Store,
        disk: &Disk,
        mut write: impl FnMut(&mut Store, &mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut footprints = Self { lookups_left: LOOKUPS_PER_CLAIM, ..Self::default() };
        loop {
            let outcome = write(store, &mut footprints);
            let Some((workflow, lists)) = footprints.wanted.take() else { return outcome };
            let files = store.read(|rows| match rows.workflow(workflow)? {
                Some(workflow) => files_of(rows, disk, &Caller::person(None), &workflow),
                None => Ok(ProjectFiles::default()),
            })?;
            for list in lists {
                footprints.known.entry(list).or_insert_with_key(|list| Resolved::of(list, &files));
            }
            footprints.lookups_left -= 1;
        }
    }

    pub(super) fn first_clear(
        &mut self,
        ready: Vec<Task>,
        rivals: &Rivals,
    ) -> Result<Option<Task>> {
        let theirs = || rivals.0.iter().map(|rival| &rival.files[..]);
        let lists = || theirs().chain(ready.iter().map(|task| compared(&task.files)));
        let unknown = || lists().filter(|list| !self.known.contains_key(*list));
        if let (Some(first), Some(_), 1..) = (ready.first(), unknown().next(), self.lookups_left) {
            self.wanted = Some((first.workflow, unknown().map(<[_]>::to_vec).collect()));
            return Err(Refusal::ChangedMeanwhile { subject: first.id.to_string() }.into());
        }
        let budget = Comparisons::at_most(COMPARISONS_UNDER_LOCK);
        let theirs: Vec<&Resolved> = theirs().filter_map(|list| self.known.get(list)).collect();
        let is_clear = |own: &Resolved| {
            theirs.iter().all(|it| it.sharing(own, &budget).is_none() && !budget.are_spent())
        };
        Ok(ready.into_iter().find(|task| {
            task.files.is_empty() || self.known.get(compared(&task.files)).is_some_and(is_clear)
        }))
    }
}

/// The files of the tasks that a run has under way, or has just chosen.
pub(crate) struct FilesInUse {
    files: ProjectFiles,
    lists: Vec<Resolved>,
}

impl FilesInUse {
    pub(crate) fn new(files: ProjectFiles) -> Self {
        Self { files, lists: Vec::new() }
    }

    pub(crate) fn add(&mut self, list: &[String]) {
        self.lists.push(Resolved::of(compared(list), &self.files));
    }

    pub(crate) fn has_any_of(&self, list: &[String]) -> bool {
        let (own, budget) = (
            Resolved::of(compared(list), &self.files),
            Comparisons::at_most(COMPARISONS_FOR_WARNING),
        );
        self.lists.iter().any(|other| other.sharing(&own, &budget).is_some())
    }
}

/// For the agent that has just claimed `task`.
pub(crate) fn warnings_of_shared_files(
    rows: Rows,
    disk: &Disk,
    workflow: &Workflow,
    task: &Task,
) -> Result<Vec<Warning>> {
    let own = TaskFiles::of(rows, task.clone())?;
    // The parts of one task are meant to run side by side.
    let is_rival = |other: &TaskFiles| other.source != own.source;
    let Some(rivals) = Rivals::of(rows, task, &own.files, task.holder.as_deref(), is_rival)? else {
        return Ok(Vec::new());
    };
    let files = files_of(rows, disk, &Caller::person(None), workflow)?;
    let own = Resolved::of(compared(&own.files), &files);
    let mut warnings = Vec::new();
    for TaskFiles { task: other, files: list, .. } in rivals.0 {
        let budget = Comparisons::at_most(COMPARISONS_FOR_WARNING);
        if let Some(at) = Resolved::of(&list, &files).sharing(&own, &budget) {
            let elsewhere = rows.workflow(other.workflow)?.filter(|it| it.uuid != task.workflow);
            let (workflow, path) = (elsewhere.map(|it| it.name), list[at].clone());
            warnings.push(Warning::SharedFile { other: other.id, workflow, path });
        }
        if warnings.len() == MOST_WARNINGS {
            break;
        }
    }
    Ok(warnings)
}
