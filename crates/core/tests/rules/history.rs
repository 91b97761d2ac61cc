use std::collections::BTreeMap;

use workflow_core::model::{Action, Actor, Entity, Fields, Language};
use workflow_core::sample;

use crate::support::*;

/// Records rebuilt from the history alone.
#[derive(Default, Debug, PartialEq)]
struct Replay(BTreeMap<(Entity, String), Fields>);

impl Replay {
    /// Fails unless what is replaced is exactly what the change says was there.
    fn apply(
        &mut self,
        entity: Entity,
        uuid: String,
        before: Option<&Fields>,
        after: Option<&Fields>,
    ) {
        let link = if entity == Entity::Note { "task" } else { "depends_on" };
        let other_end = before.or(after).and_then(|fields| fields.get(link));
        let key = (entity, uuid + other_end.and_then(Value::as_str).unwrap_or_default());
        match (before, after) {
            (None, Some(made)) => assert_eq!(self.0.insert(key, made.clone()), None),
            (Some(removed), None) => assert_eq!(self.0.remove(&key).as_ref(), Some(removed)),
            (Some(before), Some(after)) => {
                let record = self.0.get_mut(&key).unwrap();
                for (name, value) in after {
                    assert_eq!(
                        record.insert(name.clone(), value.clone()).unwrap_or_default(),
                        before[name]
                    );
                }
                record.retain(|_, value| !value.is_null());
            }
            (None, None) => panic!("an empty change"),
        }
    }

    fn all(&self, entity: Entity) -> impl Iterator<Item = &Fields> {
        self.0.iter().filter(move |((kind, _), _)| *kind == entity).map(|(_, fields)| fields)
    }

    fn id_of(&self, entity: Entity, uuid: Option<&Value>) -> Value {
        uuid.map_or(Value::Null, |uuid| {
            self.0[&(entity, uuid.as_str().unwrap().to_owned())]["id"].clone()
        })
    }
}

/// Replaying the history gives the store's tasks, and reversing it gives nothing.
pub fn assert_history_tells_all(store: &Store, workflow: &str) {
    let detail = views::detail(store, &agent(), Some(workflow), None, None).unwrap();
    let mut entries = history(store);
    // Tasks may have moved to and from a second workflow.
    let backlog = views::workflow_id(store, &agent(), Some("Backlog")).ok();
    entries.retain(|entry| Some(entry.workflow_id()) != backlog);
    let changes = || entries.iter().flat_map(|entry| &entry.changes);
    let mut replay = Replay::default();
    changes().for_each(|c| {
        replay.apply(c.entity, c.uuid.to_string(), c.before.as_ref(), c.after.as_ref())
    });

    assert_eq!(replay.all(Entity::Task).count(), detail.tasks.len());
    assert_eq!(replay.all(Entity::Group).count(), detail.groups.len());
    let mut notes = 0;
    for task in detail.tasks.iter().map(|task| json!(task)) {
        let replayed = replay.all(Entity::Task).find(|fields| fields["id"] == task["id"]).unwrap();
        for field in [
            "name",
            "status",
            "priority",
            "order",
            "description",
            "files",
            "key",
            "type",
            "needs_review",
        ] {
            assert_eq!(replayed.get(field), task.get(field), "{field}");
        }
        let panel = views::task_panel(store, workflow, task["id"].as_str().unwrap()).unwrap();
        assert_eq!(json!(replayed.get("holder")), json!(panel.claim.map(|claim| claim.handle)));
        notes += panel.notes.len();
        assert_eq!(replay.id_of(Entity::Task, replayed.get("parent")), task["parent"]);
        assert_eq!(replay.id_of(Entity::Group, replayed.get("group")), task["group"]);
        let edges = replay
            .all(Entity::Dependency)
            .filter(|e| replay.id_of(Entity::Task, e.get("task")) == task["id"]);
        let awaited: Vec<_> =
            edges.map(|edge| replay.id_of(Entity::Task, edge.get("depends_on"))).collect();
        let stored = task["dependencies"].as_array().unwrap();
        assert!(awaited.len() == stored.len() && awaited.iter().all(|id| stored.contains(id)));
    }
    let context = crate::long_views::whole_context(store, &agent(), Some(workflow)).unwrap();
    assert_eq!(replay.all(Entity::Output).count(), context.task_outputs.len());
    assert_eq!(replay.all(Entity::Note).count(), notes);
    let items =
        context.file_summaries.len() + context.db_schemas.len() + context.code_standards.len();
    assert_eq!(replay.all(Entity::ContextItem).count(), items);

    changes().rev().for_each(|c| {
        replay.apply(c.entity, c.uuid.to_string(), c.after.as_ref(), c.before.as_ref())
    });
    assert_eq!(replay, Replay::default());
}

#[test]
fn every_kind_of_write_leaves_one_entry_that_replays_and_reverses() {
    let mut plan =
        Fixture::with_plan(json!([{ "name": "A", "description": "Old", "files": ["a"] }]));
    let agent = agent();
    plan.add(json!([{ "name": "B", "dependencies": ["A"] }, "C"]));
    plan.edit("A", json!({ "task": { "name": "Z", "files": [] }, "clear": ["description"] }));
    plan.group(json!({ "name": "G", "task_ids": ["B", "C"] })).unwrap();
    plan.complete("Z", json!({ "notes": "Done." }));
    ops::delete_task(&mut plan, &agent, PLAN, "B").unwrap();
    plan.summarise("a", json!({ "description": "A file" }));
    plan.save_schema("t", json!({ "columns": ["id"] }));
    plan.save_standard("s", json!({ "content": "Rule" }));
    plan.edit_workflow(json!({ "description": "New", "remove": ["t", "G"] })).unwrap();
    for _again in 0..2 {
        ops::archive_workflow(&mut plan, &Caller::person(None), "Plan").unwrap();
    }

    let entries = history(&plan);
    let actions: Vec<_> = entries.iter().map(|entry| entry.action).collect();
    use Action::*;
    assert_eq!(
        actions,
        [
            CreateWorkflow,
            AddTasks,
            EditTask,
            GroupTasks,
            CompleteTask,
            DeleteTask,
            SaveContext,
            SaveContext,
            SaveContext,
            EditWorkflow,
            ArchiveWorkflow
        ],
    );
    assert_eq!(
        (&entries[0].actor, &entries[10].actor),
        (&Actor::Agent("tests".into()), &Actor::Person)
    );
    assert!(entries.iter().all(
        |entry| entry.workflow == entries[0].changes[0].uuid && entry.at.0 == 1_893_499_200_000
    ));
    assert_eq!(
        json!([entries[2].changes[0].before, entries[2].changes[0].after]),
        json!([{ "name": "A", "description": "Old", "files": ["a"] }, { "name": "Z", "description": null, "files": null }]),
    );
    assert_history_tells_all(&plan, "Plan");
}

#[test]
fn both_samples_are_made_through_the_write_path() {
    for language in [Language::En, Language::Zh] {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path()).unwrap();
        let id = sample::create_sample(&mut store, language, "claim").unwrap();
        assert_history_tells_all(&store, &id);
    }
}

#[test]
fn a_repeat_is_a_retry_for_five_minutes_and_only_from_an_agent() {
    let mut fixture = Fixture::with_plan(json!([]));
    assert_eq!(fixture.add_named("Same"), "task-1");
    fixture.wait(5 * MINUTE);
    assert_eq!(fixture.add_named("Same"), "task-1");
    fixture.wait(1);
    assert_eq!(fixture.add_named("Same"), "task-2");

    let by_person = ops::add_tasks(
        &mut fixture,
        &Caller::person(None),
        PLAN,
        &from(json!({ "task": { "name": "Same" } })),
    );
    assert_eq!(by_person.unwrap().value.task_ids[0].to_string(), "task-3");
}

#[test]
fn finished_work_is_still_there_years_later() {
    let mut fixture = Fixture::with_plan(json!(["A"]));
    fixture.complete("A", json!({ "notes": "Kept" }));
    for year in 0..12 {
        fixture.wait(365 * DAY);
        let later = from(json!({ "feature_name": format!("Year {year}") }));
        ops::create_workflow(&mut fixture, &agent(), &later).unwrap();
        fixture.reopen();
    }
    assert_eq!(fixture.record("A").output.notes, "Kept");
    assert_eq!(views::activity(&fixture, "Plan", None, 10).unwrap().len(), 2);
}
