//! Imports plans as one change, or tells what that would do.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use uuid::Uuid;

use super::fit;
use super::links::Index;
use super::place::{Destination, Place};
use super::plan::{Plan, PlanAgent, PlanContext};
use super::prepare::{Additions, Preparation};
use super::recognise::{Recognised, earlier_import, take_likenesses};
use super::report::{ImportProgress, ImportReport, ImportStage, ImportedWorkflow};
use super::write::Saving;
use crate::caller::Caller;
use crate::context::checked_item;
use crate::db::{Outcome, Rows, Store};
use crate::model::{
    Action, Actor, Body, Finding, FindingKind, Result, Workflow, append_paragraph, limits,
};
use crate::ops::{note_repository, unused_uuid};
use crate::project::{KeptPaths, ProjectFolder};
use crate::rules::must_be_named;

/// Room after a name for a format and a number.
const SUFFIX_CHARACTERS: usize = 30;

#[derive(Debug, Clone, Default)]
pub struct Import {
    pub plans: Vec<Plan>,
    /// What was passed over outside any plan, such as a file.
    pub findings: Vec<Finding>,
    /// Names a new workflow. Of several, it goes before each one's own name.
    pub name: Option<String>,
    /// Goes before a new workflow's own.
    pub description: String,
    /// For every workflow, in place of the caller's project and of their own.
    pub project: Option<ProjectFolder>,
    /// Makes new workflows even of plans that were imported before.
    pub as_new: bool,
}

pub(super) struct Prepared {
    pub stored: Option<Workflow>,
    pub workflow: Workflow,
    pub destination: Destination,
    pub additions: Additions,
    pub agents: HashMap<String, PlanAgent>,
    pub context: Vec<PlanContext>,
}

/// Adds what is new in the plans, all or nothing, as one change that can be undone.
pub fn import(
    store: &mut Store,
    caller: &Caller,
    mut import: Import,
    progress: &mut (dyn FnMut(ImportProgress) + Send),
) -> Result<Outcome<ImportReport>> {
    let step = ImportProgress { stage: ImportStage::Checking, done: 0, total: 0 };
    progress(step);
    // An agent could write itself any evidence.
    let tasks = import.plans.iter_mut().flat_map(|plan| &mut plan.tasks);
    for output in
        tasks.filter_map(|task| task.output.as_mut()).filter(|_| caller.actor != Actor::Person)
    {
        (output.evidence, output.trust) = (None, None);
    }
    let project = import.project.clone().or_else(|| caller.project.clone());
    let (places, mut folders) = (Place::of_each(store, caller, &import)?, Vec::new());
    let outcome = store.write(caller, Action::Import, |writer| {
        let (prepared, mut report) = Importer::run(writer.rows(), import, places)?;
        let total = prepared.iter().map(Prepared::record_count).sum();
        let step = ImportProgress { stage: ImportStage::Saving, done: 0, total };
        let mut saving = Saving { step, report: progress };
        for (plan, told) in prepared.into_iter().zip(&mut report.workflows) {
            told.workflow_id = Some(plan.workflow.id());
            caller.turn_to(plan.workflow.uuid);
            if let Destination::Folder(folder) = &plan.destination {
                folders.push(folder.clone());
            }
            plan.write(writer, &mut saving)?;
        }
        (saving.report)(ImportProgress { stage: ImportStage::Finishing, ..saving.step });
        writer.settle()?;
        report.must_be_named = must_be_named(writer.rows(), caller, project.as_ref())?;
        Ok(report)
    })?;
    folders.iter().for_each(|folder| note_repository(store, folder));
    Ok(outcome)
}

/// What `import` would report. New workflows have no id yet.
pub fn preview_import(store: &Store, caller: &Caller, import: Import) -> Result<ImportReport> {
    let places = Place::of_each(store, caller, &import)?;
    store.read(|rows| Ok(Importer::run(rows, import, places)?.1))
}

/// Whether any workflow, archived or not, has been made or imported.
pub fn has_workflows(store: &Store) -> Result<bool> {
    store.read(|rows| Ok(!rows.all_workflows()?.is_empty()))
}

struct Importer<'a> {
    rows: Rows<'a>,
    import: Import,
    is_single: bool,
    /// Those of workflows and tasks that an earlier plan of this import has taken.
    uuids: HashSet<Uuid>,
    /// Those that it has given to new workflows, in lower case.
    names: HashSet<String>,
}

impl<'a> Importer<'a> {
    fn run(
        rows: Rows<'a>,
        mut import: Import,
        places: Vec<Place>,
    ) -> Result<(Vec<Prepared>, ImportReport)> {
        import.name = limits::optional_name(import.name.as_deref()).map_err(|e| e.at("name"))?;
        let (plans, findings) = (take(&mut import.plans), take(&mut import.findings));
        let (uuids, names) = Default::default();
        let mut importer = Self { rows, import, is_single: plans.len() == 1, uuids, names };
        let results =
            plans.into_iter().zip(places).map(|(plan, place)| importer.prepare(plan, place));
        let (prepared, workflows) = results.collect::<Result<(Vec<_>, Vec<_>)>>()?;
        Ok((prepared, ImportReport { workflows, findings, must_be_named: false }))
    }

    fn earlier_workflow(&self, plan: &Plan, project: Option<Uuid>) -> Result<Option<Workflow>> {
        if self.import.as_new {
            return Ok(None);
        }
        if let Some(uuid) = plan.uuid {
            return Ok(self.rows.workflow(uuid)?.filter(|_| !self.uuids.contains(&uuid)));
        }
        let mut candidates = self.rows.workflows_seen_from(project)?;
        candidates.retain(|workflow| {
            (plan.archived || !workflow.archived) && !self.uuids.contains(&workflow.uuid)
        });
        earlier_import(self.rows, plan, candidates)
    }

    fn new_workflow(&self, plan: &mut Plan) -> Result<Workflow> {
        let is_free = |uuid: &Uuid| !uuid.is_nil() && !self.uuids.contains(uuid);
        let uuid = match plan.uuid.filter(is_free) {
            Some(own) if self.rows.workflow_with_prefix(own.as_fields().0)?.is_none() => own,
            _ => unused_uuid(self.rows)?,
        };
        Ok(Workflow {
            uuid,
            project: None,
            name: limits::name(&plan.feature_name).map_err(|error| error.at("feature_name"))?,
            description: take(&mut plan.description),
            granularity: plan.granularity,
            archived: plan.archived,
            sample: plan.sample,
            created_at: plan.created_at.unwrap_or(self.rows.now),
            origin: plan.source.clone().map(Box::new),
        })
    }

    fn rename(&self, plan: &mut Plan) {
        plan.feature_name = match (&self.import.name, take(&mut plan.feature_name)) {
            (Some(name), _) if self.is_single => name.clone(),
            (Some(name), own) => format!("{name}: {own}"),
            (None, own) => own,
        };
        let own = std::mem::replace(&mut plan.description, self.import.description.clone());
        match plan.description.is_empty() {
            true => plan.description = own,
            false => append_paragraph(&mut plan.description, &own),
        }
    }

    /// The tools in one folder all name their plans after it.
    fn name_apart(&mut self, plan: &mut Plan, project: Option<Uuid>) -> Result<()> {
        let open = self.rows.workflows_seen_from(project)?.into_iter().filter(|w| !w.archived);
        let stored: HashSet<String> = open.map(|workflow| workflow.name.to_lowercase()).collect();
        let start = fit::shortened(&plan.feature_name, limits::NAME_CHARACTERS - SUFFIX_CHARACTERS);
        let format = plan.format().name();
        let numbered = (2..).map(|number| format!("{start} ({format} {number})"));
        let mut names =
            [plan.feature_name.clone(), format!("{start} ({format})")].into_iter().chain(numbered);
        let free = names.find(|name| {
            !stored.contains(&name.to_lowercase()) && self.names.insert(name.to_lowercase())
        });
        plan.feature_name = free.unwrap_or_default();
        Ok(())
    }

    fn prepare(&mut self, mut plan: Plan, place: Place) -> Result<(Prepared, ImportedWorkflow)> {
        let rows = self.rows;
        self.rename(&mut plan);
        fit::fit(&mut plan);
        let index = Index::of(&plan.tasks, &mut plan.findings);
        if !plan.is_own() {
            take_likenesses(&mut plan.tasks, &index);
            fit::times(&mut plan, rows.now);
        }
        let Place { destination, mut paths } = place;
        let project = destination.stored(rows)?;
        let stored = self.earlier_workflow(&plan, project)?;
        if stored.is_none() && !self.is_single && !plan.is_own() {
            self.name_apart(&mut plan, project)?;
        }
        let workflow = match &stored {
            // Undoing its import archived it, and importing it again brings it back.
            Some(stored) => {
                Workflow { archived: stored.archived && plan.archived, ..stored.clone() }
            }
            None => Workflow { project, ..self.new_workflow(&mut plan)? },
        };
        self.uuids.insert(workflow.uuid);

        if stored.as_ref().is_some_and(|stored| stored.project.is_none()) {
            paths = KeptPaths::default();
        }
        let known = Recognised::of(rows, &mut plan, stored)?;
        let additions = Preparation {
            rows,
            workflow: workflow.uuid,
            known: &known,
            paths: &paths,
            uuids: &mut self.uuids,
        }
        .run(&mut plan, &index)?;
        let context = new_context(rows, &mut plan, workflow.context_owner(), &paths)?;

        let project = match known.workflow {
            Some(_) => rows.project(workflow.project)?.and_then(|mut known| known.folders.pop()),
            None => destination.folder(),
        };
        let agents = take(&mut plan.agents).into_iter().map(|a| (a.id.clone(), a)).collect();
        let told =
            ImportedWorkflow::of(&workflow, &known, &additions, context.len(), project, plan);
        let stored = known.workflow;
        Ok((Prepared { stored, workflow, destination, additions, agents, context }, told))
    }
}

/// The project's own context is never overwritten.
fn new_context(
    rows: Rows,
    plan: &mut Plan,
    owner: Uuid,
    paths: &KeptPaths,
) -> Result<Vec<PlanContext>> {
    let mut new = Vec::new();
    for mut item in take(&mut plan.context) {
        let label = Finding::label(None, &item.name);
        match checked_item(&item.name, &item.body) {
            Ok(_) if matches!(item.body, Body::File(_)) => item.name = paths.normalised(&item.name),
            Ok((name, _)) => item.name = name,
            Err(error) => {
                plan.note(FindingKind::Unreadable, &label, &error.to_string());
                continue;
            }
        }
        match rows.context_item(owner, item.body.kind(), &item.name)? {
            None => new.push(item),
            Some(stored) if stored.body == item.body => {}
            Some(_) => plan.note(FindingKind::ContextKept, &label, ""),
        }
    }
    Ok(new)
}
