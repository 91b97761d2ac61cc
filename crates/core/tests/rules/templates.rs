//! Workflows that are made from a template.

use std::fs;
use std::path::PathBuf;
use workflow_core::model::{Invalid, Language, NotFound, Refusal, Wanted};
use workflow_core::templates::{self, SavedTemplate, TemplateList};
use workflow_core::views::Detail;

use crate::support::*;

fn created(sidecar: &mut Client, given: Value) -> Detail {
    let plan = sidecar.try_create(given).unwrap().value.workflow_id;
    views::detail(sidecar, &sidecar.caller, Some(&plan), None, None).unwrap()
}

#[test]
fn every_built_in_template_makes_the_same_whole_plan_in_both_languages() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.sidecar();
    let is_chinese = |text: &String| text.contains(|c| matches!(c, '\u{4e00}'..='\u{9fff}'));
    for template in ["feature", "crud", "bugfix", "refactor", "release"] {
        let [english, chinese] = ["en", "zh"].map(|language| {
            let given =
                json!({ "feature_name": "Gift cards", "template": template, "language": language });
            let mut plan = created(&mut sidecar, given);
            assert!(!json!(plan).to_string().contains("{{"));
            assert!(json!(plan.tasks).to_string().contains("Gift cards"));
            for task in &mut plan.tasks {
                let texts = [&task.name, &task.description, &task.acceptance[0]];
                assert_eq!(texts.map(is_chinese), [language == "zh"; 3], "{task:?}");
                assert!(task.kind.is_some() && task.group.is_some(), "{task:?}");
                let words = [&mut task.name, &mut task.description];
                words.into_iter().chain(&mut task.acceptance).for_each(String::clear);
            }
            plan.tasks
        });
        assert_eq!(json!(english), json!(chinese), "{template}");
        assert_eq!(english.iter().filter(|task| task.dependencies.is_empty()).count(), 1);
    }
}

#[test]
fn a_release_stops_for_the_person_before_anything_is_published() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.sidecar();
    created(&mut sidecar, json!({ "feature_name": "2.4.0", "template": "release" }));
    let (mut claim, mut done) = (sidecar.claim().value, Vec::new());
    while let Some(briefing) = claim.briefing {
        done.extend(briefing.task.key);
        claim = sidecar.go_on(briefing.task.id, json!({}));
    }
    assert_eq!(done, ["scope", "notes", "bump", "build", "rehearse", "approve"]);
}

#[test]
fn names_are_forgiving_and_the_language_follows_the_caller() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.sidecar();
    for (template, feature, first) in [
        ("bug fix", "Crash", "Reproduce: Crash"),
        ("Bug-Fix", "The 登录 button does nothing on iOS", "Reproduce: The 登录"),
        ("BUG_FIX", "OAuth token 过期", "复现问题：OAuth"),
        ("缺陷修复", "NPE", "复现问题：NPE"),
        ("bugfix", "ログイン失敗", "Reproduce: "),
        ("CRUD module", "Order", "Define the Order model"),
    ] {
        let plan = created(&mut sidecar, json!({ "feature_name": feature, "template": template }));
        assert!(plan.tasks[0].name.contains(first), "{}", plan.tasks[0].name);
    }
}

#[test]
fn the_callers_tasks_follow_the_templates_and_a_retry_adds_nothing() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.sidecar();
    let given = json!({ "feature_name": "Crash", "description": "Since 2.3.", "template": "bugfix", "tasks": [
        { "name": "Backport", "dependencies": ["verify"] },
        { "name": "Tell support", "dependencies": [1], "group": "Repair" },
    ] });
    let [first, retry] = [(); 2].map(|()| sidecar.try_create(given.clone()).unwrap().value);
    assert_eq!((first.task_ids.len(), &first.task_ids), (8, &retry.task_ids));
    let listed = views::list_workflows(&sidecar, &sidecar.caller, None, false).unwrap();
    assert_eq!(each!(listed, feature_name), ["Crash"]);
    assert!(["Since 2.3.", "at its cause"].iter().all(|it| listed[0].description.contains(it)));
    let tasks = sidecar.tasks();
    assert_eq!(each!(tasks[6..], dependencies), [ids([6]), ids([7])]);
    assert_eq!(tasks[7].group, tasks[5].group);
}

impl Fixture {
    fn save_as(&self, new: Value) -> workflow_core::Result<SavedTemplate> {
        templates::save_template(&self.store, "Plan", &from(new))
    }

    fn template_list(&self) -> TemplateList {
        templates::Library::of(&self.store).list(Language::En).unwrap()
    }

    fn write_template(&self, file: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let folder = self.folder.path().join("templates");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(file), bytes).unwrap();
        folder.join(file)
    }

    fn detail_of(&self, workflow: &str) -> Value {
        json!(views::detail(&self.store, &agent(), Some(workflow), None, None).unwrap())
    }

    fn made_from(&mut self, new: Value) -> Value {
        let created = ops::create_workflow(&mut self.store, &agent(), &from(new)).unwrap();
        self.detail_of(&created.value.workflow_id)
    }
}

fn saved_names(list: &TemplateList) -> Vec<&str> {
    list.templates.iter().filter(|t| !t.is_built_in).map(|t| t.name.as_str()).collect()
}

#[test]
fn a_saved_workflow_keeps_its_structure_and_drops_its_progress() {
    let mut fixture = Fixture::with_plan(json!([
        { "name": "Twin", "key": "db", "type": "database", "group": "Data", "priority": "high",
          "order": 3, "estimated_minutes": 20, "files": ["db/*"], "acceptance": ["It runs"] },
        { "name": "Twin", "dependencies": ["db"], "needs_review": true, "group": "API",
          "description": "Show {{name}}, {{{ raw }}}, {{{{x}}}} and {{feature_name}} in Vue",
          "subtasks": ["1"] },
    ]));
    fixture.add(after("Last", &[3]));
    let group = json!({ "name": "Data", "description": "Tables first" });
    fixture.group(group).unwrap();
    let fresh = fixture.detail_of("Plan");
    fixture.complete("db", json!({ "notes": "A private note" }));

    let saved = fixture.save_as(json!({ "name": "My API" })).unwrap();
    assert!(!fs::read_to_string(&saved.file).unwrap().contains("private"));
    let copy = fixture.made_from(json!({ "feature_name": "Copy", "template": "my_api" }));
    assert_eq!((&copy["tasks"], &copy["groups"]), (&fresh["tasks"], &fresh["groups"]));
}

#[test]
fn a_cancelled_task_does_not_come_back_as_work() {
    let mut fixture = Fixture::with_plan(json!([
        "Dropped", "First", { "name": "Last", "dependencies": ["1", "2"] },
    ]));
    fixture.update("1", json!({ "status": "cancelled" }));
    fixture.save_as(json!({ "name": "Mine" })).unwrap();
    let tasks = &fixture.made_from(json!({ "feature_name": "Copy", "template": "mine" }))["tasks"];
    assert_eq!(
        json!([tasks[0]["name"], tasks[1]["dependencies"], tasks[2]]),
        json!(["First", ["task-1"], null])
    );
}

#[test]
fn named_words_and_the_workflows_own_name_become_variables() {
    let mut fixture = Fixture::with_plan(json!([{
        "name": "Plan: OrderService lists Orders, not Ordering or a Planet",
        "description": "GET /{order} has a border. 创建订单表",
        "files": ["src/order/*"],
    }]));
    let words = json!([
        { "text": "Order", "variable": "Type", "label": "The class" },
        { "text": "order", "variable": "folder", "default": "{{feature_name}}" },
        { "text": "订单", "variable": "Type" },
    ]);
    fixture.save_as(json!({ "name": "Service", "words": words })).unwrap();
    let listed = fixture.template_list().templates.pop().unwrap();
    assert_eq!((listed.title.as_str(), listed.variables.len()), ("Service", 2));

    let mut new = json!({ "feature_name": "carts", "template": "service" });
    let refused = fixture.try_create(new.clone());
    assert_eq!(
        cause_of(refused),
        Invalid::MissingVariables { names: vec!["Type".into()], labels: vec!["The class".into()] }
            .into()
    );
    new["variables"] = json!({ "type": "Cart" });
    let task = fixture.made_from(new)["tasks"][0].take();
    assert_eq!(task["name"], "carts: CartService lists Carts, not Ordering or a Planet");
    assert_eq!(task["description"], "GET /{carts} has a border. 创建Cart表");
    assert_eq!(task["files"], json!(["src/carts/*"]));

    let refusal = |word| cause_of(fixture.save_as(json!({ "name": "B", "words": [word] })));
    let absent = json!({ "text": "Invoice", "variable": "x" });
    assert_eq!(refusal(absent), Invalid::WordNotFound { word: "Invoice".into() }.into());
    let spaced = json!({ "text": "Order", "variable": "a b" });
    assert_eq!(refusal(spaced), Invalid::NotAVariableName { name: "a b".into() }.into());
    assert_eq!(
        refusal(json!({ "text": " ", "variable": "x" })),
        Invalid::Empty { wanted: Wanted::Word }.into()
    );
    assert_eq!(saved_names(&fixture.template_list()), ["service"]);
}

#[test]
fn any_name_gives_a_safe_file_in_the_folder_and_finds_it_again() {
    let mut fixture = Fixture::with_plan(json!(["Only"]));
    let long = "长".repeat(300);
    for (title, name) in [
        ("../../up", "up"),
        (r"C:\Users\me", "c-users-me"),
        ("NUL", "nul-template"),
        ("com1.", "com1-template"),
        ("API: v2?  ", "api-v2"),
        ("C++", "c++"),
        ("C#", "c#"),
        (&long, &long[..180]),
    ] {
        let saved = fixture.save_as(json!({ "name": title })).unwrap();
        let file = fixture.folder.path().join("templates").join(format!("{name}.json"));
        assert_eq!((saved.name.as_str(), PathBuf::from(saved.file)), (name, file));
        let plan = fixture.made_from(json!({ "feature_name": "X", "template": title }));
        assert_eq!(plan["task_count"], 1);
    }
    assert_eq!(
        cause_of(fixture.save_as(json!({ "name": "../.." }))),
        Invalid::Empty { wanted: Wanted::FileName }.into()
    );
    assert_eq!(fs::read_dir(fixture.folder.path().join("templates")).unwrap().count(), 8);

    let outside = from(json!({ "file_name": "x/../../up.json", "bytes": [] }));
    assert!(templates::Library::of(&fixture).restore(&outside, true).is_err());
}

#[test]
fn a_name_in_use_is_replaced_only_on_request_and_both_that_and_deleting_can_be_undone() {
    let fixture = Fixture::with_plan(json!(["New"]));
    let library = templates::Library::of(&fixture);
    let by_hand = "\u{feff}{ \"tasks\": [{ \"name\": \"Old\" }] }\r\n";
    let file = fixture.write_template("Hot Fix.JSON", by_hand);
    let taken = Refusal::NameTaken { name: "hotfix".into() }.into();
    assert_eq!(cause_of(fixture.save_as(json!({ "name": "hotfix" }))), taken);

    let saved = fixture.save_as(json!({ "name": "hotfix", "replace": true })).unwrap();
    assert!(fs::read_to_string(&file).unwrap().contains("New"));
    let replaced = saved.replaced.unwrap();
    refused!(library.restore(&replaced, false), Refusal::NameTaken { .. });
    library.restore(&replaced, true).unwrap();

    let deleted = library.delete("hot-fix").unwrap();
    assert!(!file.exists());
    library.restore(&deleted, false).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), by_hand);
}

#[test]
fn a_saved_template_may_take_the_place_of_a_built_in_one_until_it_is_deleted() {
    let mut fixture = Fixture::with_plan(json!(["Ours"]));
    let library = templates::Library::of(&fixture);
    assert_eq!(
        cause_of(library.delete("bugfix")),
        NotFound::BuiltInTemplate { name: "bugfix".into() }.into()
    );
    assert!(fixture.save_as(json!({ "name": "Bug fix" })).is_err());
    fixture.save_as(json!({ "name": "Bug fix", "replace": true })).unwrap();
    assert_eq!(fixture.template_list().templates.len(), 5);
    assert_eq!(
        fixture.made_from(json!({ "feature_name": "A", "template": "修复" }))["task_count"],
        1
    );
    library.delete("bugfix").unwrap();
    assert_eq!(
        fixture.made_from(json!({ "feature_name": "B", "template": "修复" }))["task_count"],
        6
    );
}

#[test]
fn a_built_in_template_answers_to_its_titles_and_its_source_is_a_valid_file() {
    let fixture = Fixture::with_plan(json!([]));
    let library = templates::Library::of(&fixture);
    let [english, chinese] = [Language::En, Language::Zh].map(|l| library.list(l).unwrap());
    for (en, zh) in english.templates.iter().zip(&chinese.templates) {
        let source = library.source(&en.title, Language::Zh).unwrap();
        assert_eq!(library.source(&zh.title, Language::Zh).unwrap(), source);
        assert!(en.variables.iter().map(|v| &v.name).eq(zh.variables.iter().map(|v| &v.name)));
        fixture.write_template(&format!("my-{}.json", en.name), source);
    }
    assert_eq!(saved_names(&fixture.template_list()).len(), 5);
    assert_eq!(
        cause_of(fixture.save_as(json!({ "name": "Empty" }))),
        Invalid::NoTasksToSave { workflow: label(&fixture, "Plan") }.into()
    );
}

#[test]
fn files_read_alike_in_any_encoding_and_a_broken_one_hides_no_other() {
    let fixture = Fixture::with_plan(json!([]));
    let name = "为订单模块创建数据库表";
    let text = format!(
        "{{\r\n\"tasks\": [{{\"name\": \"{name}\", \"priority\": \"高\", \"estimated_minutes\": \"2h\"}}]\r\n}}"
    );
    let marked = format!("\u{feff}{text}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(bytes));
    fixture.write_template("be.json", utf16(u16::to_be_bytes));
    fixture.write_template("bom.json", &marked);
    fixture.write_template("gbk.json", encoding_rs::GBK.encode(&text).0);
    fixture.write_template("le.json", utf16(u16::to_le_bytes));
    fixture.write_template("._le.json", [0, 5, 22]);
    fixture.write_template("notes.txt", "Not a template");
    let broken = [
        ("a-cut.json", "{\"tasks\": [\n", "line 2"),
        ("b-empty.json", "{}", "needs a task"),
        ("c-typo.json", r#"{"tasks":[{"name":"{{entiy}}"}]}"#, "'{{entiy}}' is not among"),
        ("d-word.json", r#"{"tasks":[{"name":"A","priority":"soon"}]}"#, "not a priority"),
    ];
    for (file, text, _) in broken {
        fixture.write_template(file, text);
    }
    fs::create_dir(fixture.folder.path().join("templates/folder.json")).unwrap();

    let list = fixture.template_list();
    assert_eq!(saved_names(&list), ["be", "bom", "gbk", "le"]);
    assert!(list.templates[5..].iter().all(|template| template.task_names == [name]));
    assert_eq!(list.broken.len(), 5);
    for (found, (file, _, problem)) in list.broken.iter().zip(broken) {
        assert!(found.file.ends_with(file) && found.problem.contains(problem), "{found:?}");
    }
}
