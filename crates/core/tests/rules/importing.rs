//! The rules of an import, whatever format it comes in.

use std::collections::BTreeSet;

use proptest::option::weighted;
use proptest::prelude::*;
use workflow_core::Outcome;
use workflow_core::model::{FindingKind, WorkflowFilter};
use workflow_core::transfer::{self, ImportReport, ImportStage, Plan};
use workflow_core::views::ChangeKind;

use crate::round_trip::import_of;
use crate::support::*;

fn empty() -> Fixture {
    Fixture::with_plan(json!([])).sibling()
}

fn plan(format: &str, tasks: Value) -> Plan {
    let source = json!({ "format": format, "path": "/plans/one" });
    from(json!({ "feature_name": "Plan", "source": source, "tasks": tasks }))
}

fn listed(names: &[&str]) -> Plan {
    let task = |(name, id): (&&str, u32)| json!({ "id": id.to_string(), "name": name });
    plan("task_master", names.iter().zip(1..).map(task).collect())
}

impl Fixture {
    fn import(&mut self, plans: impl Into<Vec<Plan>>) -> Outcome<ImportReport> {
        let (person, import) = (Caller::person(None), import_of(plans.into()));
        let preview = transfer::preview_import(&self.store, &person, import.clone()).unwrap();
        let outcome = transfer::import(&mut self.store, &person, import, &mut |_| {}).unwrap();
        assert_eq!(findings(&preview), findings(&outcome.value));
        outcome
    }

    fn field(&self, name: &str) -> Value {
        let tasks = self.detail().tasks;
        tasks.iter().map(|task| json!(task)[name].clone()).collect()
    }

    fn open_workflows(&self) -> usize {
        views::list_workflows(&self.store, &agent(), None, true).unwrap().len()
    }
}

pub fn findings(report: &ImportReport) -> Vec<String> {
    let of_workflows = report.workflows.iter().flat_map(|it| &it.findings);
    report.findings.iter().chain(of_workflows).map(ToString::to_string).collect()
}

fn kinds(outcome: &Outcome<ImportReport>) -> Vec<FindingKind> {
    outcome.value.workflows.iter().flat_map(|w| &w.findings).map(|found| found.kind).collect()
}

#[test]
fn each_repair_is_made_and_listed() {
    let mut fixture = empty();
    let outcome = fixture.import([plan(
        "task_master",
        json!([
            { "id": "1", "name": "A", "dependencies": ["3", "9"] },
            { "id": "2", "name": "B", "dependencies": ["1"], "parent": "gone" },
            { "id": "3", "name": "C", "dependencies": ["2"] },
            { "id": "3", "name": "Twin", "status": "completed" },
            { "id": "x", "name": "Under", "parent": "Twin", "dependencies": ["Twin"] },
            { "id": "y" },
        ]),
    )]);
    assert_eq!(
        findings(&outcome.value),
        [
            "3 'Twin': an earlier task has the id 3 too. Both are kept.",
            "y: passed over, since it has no name.",
            "2 'B': has no parent, since 'gone' is not among the imported tasks.",
            "1 'A': dropped its dependency on '9', which is not among the imported tasks.",
            "1 'A': dropped its dependency on 3 'C', which would close a cycle.",
            "x 'Under': dropped its dependency on 3 'Twin', which is its own parent or subtask: a parent already waits for those.",
            "x 'Under': cancelled, since its parent 3 'Twin' is finished. Reopen it to have it done.",
        ]
    );
    assert_eq!(fixture.field("dependencies"), json!([[], ["task-1"], ["task-2"], [], []]));
    assert_eq!(fixture.field("key"), json!([null, null, null, null, "x"]));
    assert_eq!(fixture.field("description")[3], "Id in the source: 3");
}

#[test]
fn any_tangle_becomes_a_plan_that_can_be_finished_with_every_edge_accounted_for() {
    let other = || (1..14_u32).prop_map(|number| number.to_string());
    let others = || prop::collection::btree_set(other(), 0..3);
    let tangles = prop::collection::vec((weighted(0.3, other()), others(), others()), 1..13);
    let result = seeded_runner(150).run(&tangles, |tangle| {
        let tasks = |with_guesses: bool| -> Value {
            let task = |((parent, stated, guessed), id): (&(_, _, BTreeSet<String>), u32)| {
                let guessed = if with_guesses { json!(guessed) } else { json!([]) };
                json!({ "id": id.to_string(), "name": "T", "parent": parent, "dependencies": stated, "inferred_dependencies": guessed })
            };
            tangle.iter().zip(1..).map(task).collect()
        };
        let mut fixture = empty();
        let plain = transfer::preview_import(&fixture, &agent(), import_of(vec![plan("csv", tasks(false))]));
        let outcome = fixture.import([plan("csv", tasks(true))]);
        let told = &outcome.value.workflows[0];
        let stated: usize = tangle.iter().map(|(_, stated, _)| stated.len()).sum();
        let is_dropped = |kind: &&FindingKind| {
            matches!(kind, FindingKind::Cycle | FindingKind::Dangling | FindingKind::Related)
        };
        let kept = told.dependency_count - told.inferred_count;
        assert_eq!(kept + kinds(&outcome).iter().filter(is_dropped).count(), stated);
        assert_eq!(kept, plain.unwrap().workflows[0].dependency_count, "a guess cost an edge");
        assert_eq!(fixture.import([plan("csv", tasks(true))]).position, None);

        for _ in &tangle {
            let claimed = fixture.claim().value;
            let task = claimed.briefing.expect("a cycle is left").task.id.to_string();
            fixture.complete(&task, json!({}));
        }
        Ok(())
    });
    result.unwrap();
}

#[test]
fn inferred_dependencies_are_marked_wherever_they_show() {
    let mut fixture = empty();
    let tasks = json!([{ "name": "A" }, { "name": "B" }, { "name": "C", "dependencies": ["A"], "inferred_dependencies": ["A", "B"] }]);
    assert_eq!(fixture.import([plan("kiro", tasks)]).value.workflows[0].inferred_count, 1);
    assert_eq!(fixture.field("dependencies")[2], json!(["task-1", "task-2"]));
    assert_eq!(fixture.field("inferred_dependencies"), json!([null, null, ["task-2"]]));
    let [a, b, c] = ["A", "B", "C"].map(|name| views::task_panel(&fixture, "Plan", name).unwrap());
    let marks = [a.frees, b.frees, c.waits_for].concat().into_iter().map(|t| t.is_inferred);
    assert_eq!(marks.collect::<Vec<_>>(), [false, true, false, true]);
    let links = views::diagram(&fixture, "Plan").unwrap().links;
    assert_eq!(links.iter().map(|link| link.is_inferred).collect::<Vec<_>>(), [false, true]);
    let exported = json!(transfer::export(&fixture, &agent(), PLAN).unwrap().tasks[2]);
    assert_eq!(exported["inferred_dependencies"], json!(["task-2"]));
}

#[test]
fn a_subtask_inherits_a_dependency_with_its_mark() {
    let mut fixture = empty();
    let tasks = json!([{ "name": "A" }, { "name": "B", "inferred_dependencies": ["A"] }, { "name": "C", "parent": "B" }]);
    fixture.import([plan("kiro", tasks)]);
    assert!(views::task_panel(&fixture, "Plan", "C").unwrap().waits_for[0].is_inferred);
}

#[test]
fn a_second_import_adds_what_is_new_and_leaves_what_was_done_here() {
    let mut fixture = empty();
    let mut source = listed(&["A", "B", "C", "D"]);
    source.tasks[3] = from(json!({ "id": "4", "name": "D", "dependencies": ["1"] }));
    fixture.import([source.clone()]);
    let store = &mut fixture.client;
    store.edit("1", json!({ "task": { "name": "Renamed here" } }));
    store.edit("4", json!({ "task": { "dependencies": [] } }));
    ops::delete_task(store, &agent(), PLAN, "2").unwrap();

    source.tasks[2] =
        from(json!({ "id": "3", "name": "Renamed there", "dependencies": ["5", "1"] }));
    source.tasks.push(from(json!({ "id": "5", "name": "E" })));
    let outcome = fixture.import([source]);
    use FindingKind::{Changed, DeletedHere, NowWaits};
    assert_eq!(kinds(&outcome), [DeletedHere, Changed, NowWaits, NowWaits]);
    assert_eq!(
        findings(&outcome.value)[2],
        "3 'Renamed there': was here already, and now also waits for 5 'E'."
    );
    assert_eq!(fixture.field("name"), json!(["Renamed here", "C", "D", "E"]));
    assert_eq!(fixture.field("dependencies"), json!([[], ["task-1", "task-5"], [], []]));

    ops::undo(&mut fixture, outcome.position.unwrap()).unwrap();
    assert_eq!(fixture.field("dependencies"), json!([[], [], []]));
}

#[test]
fn a_task_put_in_between_is_the_only_new_one_though_the_ids_shift() {
    let mut fixture = empty();
    fixture.import([listed(&["A", "B", "C"])]);
    let outcome = fixture.import([listed(&["A", "New", "B", "C"])]);
    let told = "2 'New': is task-4 here, since its own number was given out before.";
    assert_eq!(findings(&outcome.value), [told]);
    assert_eq!(fixture.field("name"), json!(["A", "B", "C", "New"]));
}

#[test]
fn a_task_that_left_the_source_is_listed_and_stays() {
    let mut fixture = empty();
    fixture.import([listed(&["A", "B"])]);
    let warnings = findings(&fixture.import([listed(&["A"])]).value);
    assert_eq!(warnings, ["task-2 'B': is no longer in the source, and stays here."]);
    assert_eq!(fixture.field("name"), json!(["A", "B"]));
}

#[test]
fn an_import_that_was_made_anew_is_not_redone() {
    for earlier in [vec![], vec![listed(&["A"])]] {
        let mut fixture = empty();
        fixture.import(earlier);
        let first = fixture.import([listed(&["A", "B"])]).position.unwrap();
        ops::undo(&mut fixture, first).unwrap();
        let second = fixture.import([listed(&["A", "B"])]).position.unwrap();
        assert_eq!(ops::redo(&mut fixture, first).unwrap_err().code(), Code::Conflict);
        ops::undo(&mut fixture, second).unwrap();
        ops::redo(&mut fixture, first).unwrap();
        assert_eq!(ops::redo(&mut fixture, second).unwrap_err().code(), Code::Conflict);
        assert_eq!((fixture.field("name"), fixture.open_workflows()), (json!(["A", "B"]), 1));
    }
}

#[test]
fn imports_that_followed_each_other_are_redone_in_turn() {
    let mut fixture = empty();
    let names = ["A", "B", "C"];
    let positions = [1, 2, 3].map(|n| fixture.import([listed(&names[..n])]).position.unwrap());
    for position in positions.into_iter().rev() {
        ops::undo(&mut fixture, position).unwrap();
    }
    for position in positions {
        ops::redo(&mut fixture, position).unwrap();
    }
    assert_eq!(fixture.field("name"), json!(names));
}

#[test]
fn a_plan_is_known_by_its_tasks_with_its_file_or_its_title() {
    let elsewhere = |names: &[&str], title: &str| {
        let mut moved = listed(names);
        moved.source = from(json!({ "format": "task_master", "path": "/other", "title": title }));
        moved
    };
    for (second, workflows) in [
        (listed(&["X", "Y", "Z"]), 2),
        (listed(&["A", "Y", "Z"]), 1),
        (elsewhere(&["A", "B", "C", "D"], ""), 1),
        (elsewhere(&["A", "Y", "Z"], ""), 2),
        (elsewhere(&["A", "B", "C"], "Next release"), 2),
    ] {
        let mut fixture = empty();
        fixture.import([listed(&["A", "B", "C"])]);
        fixture.import([second.clone()]);
        assert_eq!(fixture.open_workflows(), workflows, "{second:?}");
    }
}

#[test]
fn an_import_of_several_workflows_is_undone_and_redone_as_one() {
    let mut fixture = empty();
    let mut second = listed(&["X"]);
    second.feature_name = "Second".into();
    let position = fixture.import([listed(&["A", "B"]), second.clone()]).position.unwrap();
    let story = &views::activity(&fixture, "Plan", None, 9).unwrap()[0].summary;
    assert_eq!((story.kind, story.count), (ChangeKind::Imported, 2));

    let others = views::activity(&fixture, "Second", None, 9).unwrap()[0].position;
    ops::undo(&mut fixture, others).unwrap();
    assert_eq!(fixture.open_workflows(), 0);
    assert_eq!(ops::undo(&mut fixture, position).unwrap_err().code(), Code::Conflict);
    ops::redo(&mut fixture, position).unwrap();
    assert_eq!(fixture.open_workflows(), 2);

    // Erasing one leaves none of its text in the other's history.
    fixture.archive("Second");
    ops::erase_workflow(&mut fixture, &agent(), "Second").unwrap();
    assert!(!format!("{:?}", history(&fixture)).contains("Second"));
    ops::undo(&mut fixture, position).unwrap();
    assert_eq!(fixture.import([listed(&["A", "B"])]).value.workflows[0].added_task_count, 2);
}

#[test]
fn our_own_export_brings_back_a_workflow_whose_import_was_undone() {
    let original = Fixture::with_plan(json!(["A"]));
    let (mut copy, plans) = (original.sibling(), transfer::export_all(&original).unwrap());
    let position = copy.import(plans.clone()).position.unwrap();
    ops::undo(&mut copy, position).unwrap();
    copy.import(plans);
    let all = views::list_workflows(&copy, &agent(), Some(WorkflowFilter::All), true).unwrap();
    assert_eq!((all.len(), copy.open_workflows(), all[0].task_count), (1, 1, 1));
}

#[test]
fn texts_over_a_limit_are_kept_whole_elsewhere() {
    let (name, description) = ("名".repeat(600), "文".repeat(200_000));
    let mut fixture = empty();
    let tasks =
        json!([{ "name": name, "group": "group-7" }, { "name": "B", "description": description }]);
    assert_eq!(kinds(&fixture.import([plan("csv", tasks)])), [FindingKind::TooLong; 2]);
    let [first, second] = ["1", "2"].map(|id| views::task_panel(&fixture, "Plan", id).unwrap());
    assert_eq!((first.task.name.chars().count(), first.task.description), (500, name));
    assert_eq!(first.group_name.unwrap(), "Group 7");
    let notes: String = second.notes.iter().map(|note| note.text.as_str()).collect();
    assert_eq!(second.task.description + &notes, description);
}

#[test]
fn too_many_tasks_are_refused_with_nothing_written_of_any_plan() {
    let mut fixture = empty();
    let mut huge = listed(&[]);
    huge.tasks = vec![from(json!({ "name": "T" })); 100_001];
    let import = import_of(vec![listed(&["A"]), huge]);
    let error = transfer::import(&mut fixture, &agent(), import, &mut |_| {}).unwrap_err();
    assert_eq!((error.code(), views::history_position(&fixture).unwrap()), (Code::TooLarge, 0));
}

#[test]
fn a_long_ring_loses_one_edge_and_tells_its_progress() {
    let task = |n: u32| json!({ "id": n.to_string(), "name": "T", "dependencies": [((n + 4_998) % 5_000 + 1).to_string()] });
    let (mut fixture, mut steps) = (empty(), Vec::new());
    let import = import_of(vec![plan("csv", (1..=5_000).map(task).collect())]);
    let outcome =
        transfer::import(&mut fixture, &agent(), import, &mut |step| steps.push(step)).unwrap();
    assert_eq!(
        findings(&outcome.value),
        ["1 'T': dropped its dependency on 5000 'T', which would close a cycle."]
    );
    let saving: Vec<_> = steps.iter().filter(|step| step.stage == ImportStage::Saving).collect();
    assert!(saving.len() > 2 && saving.is_sorted_by_key(|step| step.done));
    assert_eq!(steps.last().map(|step| (step.done, step.total)), Some((9_999, 9_999)));
}
