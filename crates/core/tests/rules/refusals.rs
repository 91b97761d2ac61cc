//! Each refusal has its cause, names its argument and leaves every row as it was.

use workflow_core::model::{Choices, Counted, Setting, Wanted};
use workflow_core::{Caller, Code, Error};
use workflow_outline::SkipReason;

use crate::support::*;

/// Runs `refuse` on a plan that has something of every kind to go wrong with.
fn changing_nothing(refuse: impl FnOnce(&mut Client)) {
    let (scratch, mut sidecar) = with_plan(json!([
        { "name": "Schema", "status": "completed" }, { "name": "Login", "dependencies": [1], "group": "Auth" },
        after("Logout", &[2]), "Twin", "Twin", { "name": "Dropped", "status": "cancelled" }, "Gone",
    ]));
    sidecar.delete("Gone").unwrap();
    sidecar.call(json!({ "name": "Empty" }), ops::group_tasks).unwrap();
    sidecar.standard("Auth", "Hash passwords.", &[]);
    for path in ["web/index.ts", "api/index.ts"] {
        sidecar.summarise(path, json!({}));
    }
    sidecar.create("Old", json!(["Kept"]));
    sidecar.archive("Old");
    let before = scratch.dump();
    refuse(&mut sidecar);
    assert!(scratch.dump() == before);
}

/// The call must be refused for this argument, with a cause of this pattern.
macro_rules! at {
    ($argument:literal, $result:expr, $($pattern:tt)+) => {
        assert_eq!(refused!($result, $($pattern)+).argument(), $argument)
    };
}

fn create(sidecar: &mut Client, tasks: Value) -> Result<(), Error> {
    sidecar.try_create(json!({ "feature_name": "New", "tasks": tasks })).map(drop)
}

fn add(sidecar: &mut Client, task: Value) -> Result<(), Error> {
    sidecar.call(json!({ "task": task }), ops::add_tasks).map(drop)
}

fn has(labels: &[String], part: &str) -> bool {
    labels.iter().any(|label| label.contains(part))
}

#[test]
fn a_name_that_means_nothing_comes_back_with_what_is_near() {
    changing_nothing(|it| {
        let detail = |plan, group| views::detail(it, &it.caller, plan, None, group);
        at!("workflow_id", detail(Some("Plna"), None), NotFound::Workflow { choices, .. } if choices.to_string().contains("'Plan'"));
        at!("group_id", detail(None, Some("Nothing")), NotFound::Group { groups, .. } if has(groups, "'Auth'"));
        at!("file_path", it.try_file("ndex.ts"), NotFound::File { nearest, .. } if has(nearest, "'api/index.ts'"));
        let record = views::task_record(it, &it.caller, None, "2");
        refused!(record, NotFound::Output { task, status: Status::Pending } if *task == id(2));
        let mut complete = |task| it.try_complete(task, json!({}));
        at!("task_id", complete("task-99"), NotFound::Task { nearest, .. } if has(nearest, "task-6"));
        at!("task_id", complete("Logni"), NotFound::Task { nearest, .. } if has(nearest, "task-2 'Login'"));
        refused!(complete("task-7"), NotFound::DeletedTask { task } if *task == id(7));

        let error =
            refused!(create(it, json!(["A", "B", "C", after("D", &[9])])), NotFound::Task { .. });
        assert_eq!(error.argument(), "tasks[3].dependencies[0]");
        assert!(error.remarks().contains(&Remark::Positions(4)));
        let typo =
            json!([{ "name": "A", "key": "schema" }, { "name": "B", "dependencies": ["shema"] }]);
        refused!(create(it, typo), NotFound::Task { nearest, .. } if has(nearest, "key 'schema'"));
        let ahead =
            json!([{ "name": "A", "group": "Fresh" }, { "name": "B", "dependencies": ["task-8"] }]);
        at!("tasks[1].dependencies[0]", it.try_add(ahead), NotFound::Task { .. });
        let [orphan, stray] = [("parent", "Nobody"), ("group", "group-9")]
            .map(|(field, name)| add(it, json!({ "name": "A", field: name })));
        at!("task.parent", orphan, NotFound::Task { .. });
        at!("task.group", stray, NotFound::Group { groups, .. } if has(groups, "group-1 'Auth'"));
        let group = json!({ "name": "Fresh", "task_ids": [2, 99] });
        at!("task_ids[1]", it.call(group, ops::group_tasks), NotFound::Task { .. });
        let edit = json!({ "feature_name": "Renamed", "remove": ["Empty", "Emty"] });
        at!("remove[1]", it.edit_workflow(edit), NotFound::ToRemove { .. });
        at!("workflow_id", it.naming("0123abcd").try_add(json!("A")), NotFound::Workflow { .. });
    });
}

#[test]
fn a_name_that_fits_several_things_comes_back_with_each() {
    changing_nothing(|it| {
        let twin = it.try_complete("Twin", json!({}));
        at!("task_id", twin, Ambiguous::Tasks { candidates: c, .. } if has(c, "task-4") && has(c, "task-5"));
        let added = it.try_add(json!(["Login", { "name": "B", "dependencies": ["Login"] }]));
        at!("tasks[1].dependencies[0]", added, Ambiguous::Tasks { candidates: c, .. } if has(c, "task-2") && has(c, "tasks[0]"));
        refused!(it.try_file("index.ts"), Ambiguous::Files { paths, .. } if *paths == ["api/index.ts", "web/index.ts"]);
        let removed = it.edit_workflow(json!({ "remove": ["Auth"] }));
        at!("remove[0]", removed, Ambiguous::Things { candidates: c, .. } if has(c, "'standard:Auth'") && has(c, "group-1"));
    });
}

#[test]
fn a_cycle_comes_back_with_its_path() {
    changing_nothing(|it| {
        let pair = create(it, json!([after("A", &[2]), after("B", &[1])]));
        at!("tasks[1].dependencies[0]", pair, Refusal::Cycle { path, .. } if *path == ["tasks[1] 'B'", "tasks[0] 'A'"]);
        refused!(create(it, json!([after("A", &[1])])), Refusal::Cycle { path, .. } if *path == ["tasks[0] 'A'"]);
        let parents = json!([{ "name": "A", "parent": "B" }, { "name": "B", "parent": "A" }]);
        assert!(
            refused!(create(it, parents), Refusal::Cycle { .. }).argument().ends_with(".parent")
        );
        let edit = it.try_edit(2, json!({ "task": after("Renamed", &[1, 3]) }));
        at!("task.dependencies[1]", edit, Refusal::Cycle { path, .. } if *path == ["task-2 'Renamed'", "task-3 'Logout'"]);
        let own_parent = it.try_edit(2, json!({ "task": { "parent": 2 } }));
        at!("task.parent", own_parent, Refusal::Cycle { .. });
        let part =
            add(it, json!({ "name": "Part", "parent": "Login", "dependencies": ["Logout"] }));
        refused!(part, Refusal::Cycle { path, .. } if *path == ["task 'Part'", "task-3 'Logout'", "task-2 'Login'"]);
    });
}

#[test]
fn a_finished_task_and_an_archived_workflow_stay_as_they_are() {
    use Status::{Cancelled, Completed};
    changing_nothing(|it| {
        let edit = it.try_edit(1, json!({ "task": { "name": "A" } }));
        refused!(edit, Refusal::FinishedIsFixed { status: Completed, .. });
        refused!(it.delete(1), Refusal::FinishedIsFixed { status: Completed, .. });
        refused!(it.delete("Dropped"), Refusal::FinishedIsFixed { status: Cancelled, .. });
        refused!(it.try_complete(6, json!({})), Refusal::Finished { status: Cancelled, .. });
        refused!(it.naming("Old").try_add(json!("A")), Refusal::Archived { .. });
        refused!(it.edit_workflow(json!({ "feature_name": "A" })), Refusal::Archived { .. });
    });
}

#[test]
fn ddl_that_gives_no_table_says_why() {
    changing_nothing(|it| {
        let error = refused!(it.send(ops::save_ddl, "ALTER TABLE a ADD b INT"), Invalid::NoTables);
        assert!(
            matches!(error.remarks(), [Remark::Warning(Warning::StatementSkipped { skipped })] if (skipped.line, skipped.reason) == (1, SkipReason::UnknownTable))
        );
        let long = it.send(ops::save_ddl, &"-- x\n".repeat(60_000));
        at!("ddl", long, TooLarge::OverLimit { counted: Counted::DdlBytes, .. });
    });
}

#[test]
fn a_decision_or_a_setting_that_does_not_fit_says_why() {
    use Status::{Blocked, Pending, Review};
    changing_nothing(|Client { store, .. }| {
        let (by, plan) = (&Caller::person(None), Some("Plan"));
        let answered = ops::answer_question(store, by, plan, "2", "Yes");
        refused!(answered, Refusal::MovedOn { status: Pending, expected: Blocked, .. });
        let approved = ops::approve_task(store, by, plan, "2", "");
        refused!(approved, Refusal::MovedOn { status: Pending, expected: Review, .. });
        let misspelt = ops::approve_task(store, by, Some("Plam"), "2", "");
        refused!(misspelt, NotFound::Workflow { choices: Choices::Nearest(_), .. });
        let sent_back = crate::support::send_back(store, by, plan, "2", " ");
        refused!(sent_back, Invalid::Empty { wanted: Wanted::Comment });
        refused!(Setting::named("lease"), NotFound::Setting { known, .. } if known[0] == "lease_minutes");
        let lease = ops::change_setting(store, &Setting::LEASE_MINUTES, "0");
        refused!(lease, Invalid::OutOfRange { low: 1, high: 10_080, .. });
    });
}

#[test]
fn a_template_that_cannot_be_filled_says_why() {
    changing_nothing(|it| {
        let folder = it.store.folder().join("templates");
        std::fs::create_dir(&folder).unwrap();
        let save = |name, text: &str| std::fs::write(folder.join(name), text).unwrap();
        let host = json!({ "variables": [{ "name": "host", "label": "Server" }], "tasks": [{ "name": "A", "description": "{{host}}".repeat(25_000) }] });
        save("deploy.json", &host.to_string());
        save("typo.json", "{\"tasks\": [\n{\"name\": \"A\", \"dependancies\": []}]}");
        let ring =
            json!([{ "name": "A", "dependencies": ["B"] }, { "name": "B", "dependencies": ["A"] }]);
        save("loop.json", &json!({ "tasks": ring }).to_string());
        let tasks = json!([{ "name": "A", "dependencies": ["tabel"] }]);
        let own = it.try_create(json!({ "feature_name": "X", "template": "crud", "tasks": tasks }));
        at!("tasks[0].dependencies[0]", own, NotFound::Task { written, .. } if written == "tabel");

        let mut fill = |name: Option<&str>, values| {
            it.try_create(json!({ "feature_name": "X", "template": name, "variables": values }))
        };
        for name in ["deplyo", "../workflow.db"] {
            at!("template", fill(Some(name), json!({})), NotFound::NoSuchTemplate { built_in, saved, .. } if built_in.contains(&"bugfix") && has(saved, "'deploy'"));
        }
        let error = refused!(fill(Some("deploy"), json!({ "hots": "a" })), Invalid::MissingVariables { names, labels } if *names == ["host"] && *labels == ["Server"]);
        let unknown =
            Warning::UnknownVariables { names: vec!["hots".into()], known: vec!["host".into()] };
        assert_eq!((error.argument(), error.remarks()), ("variables", &[unknown.into()][..]));
        at!("variables", fill(None, json!({ "a": "b" })), Invalid::VariablesWithoutTemplate);
        let swollen = fill(Some("deploy"), json!({ "host": "y".repeat(200_000) }));
        at!("variables", swollen, TooLarge::OverLimit { .. });
        refused!(fill(Some("typo"), json!({})), Invalid::BrokenTemplate { file, problem, code: Code::InvalidArgument } if file.ends_with("typo.json") && problem.to_string().contains("line 2"));
        at!("template.tasks[1].dependencies[0]", fill(Some("loop"), json!({})), Invalid::BrokenTemplate { file, code: Code::Cycle, .. } if file.ends_with("loop.json"));
    });
}
