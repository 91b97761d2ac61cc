//! Which outputs, files, tables and standards a briefing holds, and what gives way in a tight one.

use crate::support::*;

#[test]
fn a_briefing_holds_what_bears_on_the_task_and_nothing_else() {
    let task = json!({ "name": "查询orders表", "description": "See Cart.ts", "type": "backend", "files": ["api/*.rs"], "dependencies": [1] });
    let (_scratch, mut sidecar) = with_plan(json!(["Base", "Unrelated", task]));
    sidecar.complete(1, json!({ "notes": "Made it.", "modified_files": ["base.rs"] }));
    sidecar.complete(2, notes("Elsewhere."));
    for path in ["api/main.rs", "base.rs", "web/Cart.ts", "web/Other.ts"] {
        sidecar.summarise(path, json!({}));
    }
    for table in ["orders", "order", "users"] {
        sidecar.save_schema(table, json!({ "columns": ["id"] }));
    }
    sidecar.standard("all", "Rule", &[]);
    sidecar.standard("by type", "Rule", &["Backend"]);
    sidecar.standard("by glob", "Rule", &["**/*.rs"]);
    sidecar.standard("other", "Rule", &["frontend", "*.css"]);

    let briefing = sidecar.briefing(3);
    let output = json!({ "id": "task-1", "summary": "Made it.", "files": ["base.rs"] });
    assert_eq!(json!(briefing.dependency_outputs), json!([output]));
    assert_eq!(keys(&briefing.file_summaries), ["api/main.rs", "base.rs", "web/Cart.ts"]);
    assert_eq!(keys(&briefing.db_schemas), ["orders"]);
    assert_eq!(keys(&briefing.code_standards), ["all", "by glob", "by type"]);
}

#[test]
fn a_subtask_is_told_what_it_is_part_of_and_where_notes_go_on() {
    let api = json!({ "name": "API", "description": "Use the coupons table.", "acceptance": ["Single use"], "dependencies": [1], "subtasks": ["Read"] });
    let (_scratch, mut sidecar) = with_plan(json!(["Base", api]));
    sidecar.edit_workflow(json!({ "description": "For 20 users." })).unwrap();
    sidecar.ddl("CREATE TABLE coupons (code text); CREATE TABLE orders (id int);");
    sidecar.complete(1, notes(&"x".repeat(201)));
    let parent = json!({ "id": "task-2", "name": "API", "description": "Use the coupons table.", "acceptance": ["Single use"] });
    for briefing in [&sidecar.briefing("Read"), sidecar.claim().brief()] {
        assert_eq!(json!(briefing.parent_task), parent);
        assert_eq!(briefing.workflow_description.as_deref(), Some("For 20 users."));
        assert_eq!(keys(&briefing.db_schemas), ["coupons"]);
        assert!(briefing.dependency_outputs[0].notes_continue);
    }
}

#[test]
fn a_briefing_names_a_cancelled_dependency_and_each_file_of_another_once() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", "B", after("C", &[1, 2])]));
    sidecar.complete(1, json!({ "created_files": ["a.sql"], "modified_files": ["a.sql"] }));
    sidecar.set(2, "cancelled");
    let claim = sidecar.claim();
    assert_eq!(claim.brief().cancelled_dependencies, ids([2]));
    assert_eq!(claim.brief().dependency_outputs[0].files, ["a.sql"]);
}

#[test]
fn claim_next_only_names_what_its_agent_has_and_any_other_briefing_sends_it() {
    let tasks = json!(["Mine", "Theirs", after("C", &[1, 2]), after("D", &[1, 2, 3])]);
    let (_scratch, mut sidecar) = with_plan(tasks);
    sidecar.standard("Style", "Tabs.", &[]);
    let first = sidecar.claim();
    assert_eq!(json!(first.brief().code_standards), json!({ "Style": "Tabs." }));
    sidecar.complete("Theirs", notes("By another."));

    let next = sidecar.go_on("Mine", notes("By me.")).briefing.unwrap();
    let expected = json!([{ "id": "task-2", "summary": "By another." }]);
    assert_eq!(json!(next.dependency_outputs), expected);
    assert_eq!(next.already_sent, ["task-1", "Style"]);
    assert!(next.code_standards.is_empty());

    sidecar.standard("Style", "Spaces.", &[]);
    sidecar.complete("Theirs", json!({ "summary": "Corrected." }));
    let next = sidecar.go_on("C", notes("By me.")).briefing.unwrap();
    assert_eq!(each!(next.dependency_outputs, summary), ["Corrected."]);
    assert_eq!(json!(next.code_standards), json!({ "Style": "Spaces." }));
    assert_eq!(next.already_sent, ["task-1", "task-3"]);
    let again = sidecar.claim_as(&first.agent);
    assert_eq!(each!(again.brief().dependency_outputs, id), ids([1, 2, 3]));
}

#[test]
fn a_briefing_outlines_the_files_that_bear_on_its_task() {
    let (scratch, mut sidecar) = with_plan(json!([
        touching("Planned", &["Planned.java"]),
        touching("Listed", &["Listed.java", "ToBeMade.java", "few", "many/*.java"]),
        { "name": "Named", "description": "修改Named.java和b/Twice.java, as in Node.js. Not Twice.java." },
        after("Dependent", &[1]),
        { "name": "Class", "description": "Call OrderService for the order." },
    ]));
    (0..7).for_each(|at| scratch.classes(&[&format!("many/M{at}.java")]));
    scratch.classes(&["Planned.java", "Listed.java", "few/One.java", "deep/Named.java"]);
    scratch.classes(&["a/Twice.java", "b/Twice.java", "OrderService.java", "Order.java"]);
    assert_eq!(sidecar.briefed_files("Named"), ["b/Twice.java", "deep/Named.java"]);
    for path in ["many/M3.java", "OrderService.java", "Order.java"] {
        sidecar.summarise(path, json!({}));
    }
    assert_eq!(sidecar.briefed_files("Listed"), ["Listed.java", "few/One.java", "many/M3.java"]);
    assert_eq!(sidecar.briefed_files("Dependent"), ["Planned.java"]);
    assert_eq!(sidecar.briefed_files("Class"), ["OrderService.java"]);
}

#[test]
fn an_agent_is_not_sent_the_outline_of_what_it_has_just_written() {
    let (scratch, mut sidecar) = with_plan(json!(["Make", after("Use", &[1])]));
    let agent = sidecar.start();
    scratch.classes(&["Made.java"]);
    let next = sidecar.go_on(1, json!({ "agent": agent, "created_files": ["Made.java"] }));
    assert!(next.brief().file_summaries.is_empty());
    assert_eq!(next.brief().already_sent, ["task-1"]);
}

#[test]
fn a_path_in_prose_may_hold_brackets_signs_and_chinese() {
    let paths = "app/[id]/page.tsx app/(auth)/page.tsx routes/$id.tsx routes/+page.ts web/用户列表.vue my-file.ts";
    let paths = Vec::from_iter(paths.split(' '));
    let tasks =
        paths.iter().flat_map(|path| [format!("Edit ({path})."), format!("修改{path}和别的")]);
    let (scratch, sidecar) = with_plan(tasks.clone().collect());
    for path in paths.iter().chain(&["file.ts", "page.ts"]) {
        scratch.write(&format!("shop/{path}"), "");
    }
    for (at, task) in tasks.enumerate() {
        assert_eq!(sidecar.briefed_files(&task), [paths[at / 2]], "{task}");
    }
}

#[test]
fn a_standard_applies_where_its_glob_could_meet_the_tasks() {
    let (_scratch, mut sidecar) = with_plan(json!([touching("Style", &["web/**/*.css"])]));
    for scope in ["*.css", "web/**", "api/**", "*.rs", "backend"] {
        sidecar.standard(scope, "Rule", &[scope]);
    }
    assert_eq!(keys(&sidecar.next().unwrap().code_standards), ["*.css", "web/**"]);
}

#[test]
fn a_standard_for_an_extension_reaches_a_planned_folder_but_no_file_without_one() {
    let cases = [("Makefile", &[][..]), ("bin/serve", &["bin"]), ("payments", &["*.py"])];
    let (scratch, mut sidecar) = with_plan(json!(cases.map(|(path, _)| touching(path, &[path]))));
    scratch.write("shop/bin/serve", "#!/bin/sh");
    for scope in ["*.py", "bin"] {
        sidecar.standard(scope, "Rule", &[scope]);
    }
    for (path, expected) in cases {
        assert_eq!(keys(&sidecar.briefing(path).code_standards), expected, "{path}");
    }
}

#[test]
fn a_standard_for_a_word_that_reaches_no_task_says_so() {
    let (scratch, mut sidecar) = with_plan(json!([{ "name": "A", "type": "Billing" }]));
    scratch.write("shop/vendor/a.py", "");
    let mut save = |scopes: &[&str]| sidecar.standard("Style", "PEP 8", scopes).warnings;
    let expected = [Warning::IdleScopes { scopes: vec!["python".into()] }];
    assert_eq!(save(&["python", "billing"]), expected);
    assert_eq!(save(&["billing", "test", "vendor", "*.rs", ".go", "later/"]), []);
}

#[test]
fn tables_and_standards_are_known_by_what_people_call_them() {
    let tasks = json!([
        "给订单表加索引",
        "Add a status to OrderItem",
        "Coupon API endpoint",
        touching("Tidy", &["py"])
    ]);
    let (scratch, mut sidecar) = with_plan(tasks);
    scratch.write("shop/py/u.py", "");
    sidecar
        .ddl("CREATE TABLE orders (id int) COMMENT='订单表'; CREATE TABLE order_items (id int);");
    for scope in ["backend", ".py", "*.java"] {
        sidecar.standard(scope, "Rule", &[scope]);
    }
    assert_eq!(keys(&sidecar.briefing(1).db_schemas), ["orders"]);
    assert_eq!(keys(&sidecar.briefing(2).db_schemas), ["order_items"]);
    assert_eq!(keys(&sidecar.briefing(3).code_standards), ["backend"]);
    assert_eq!(keys(&sidecar.briefing(4).code_standards), [".py"]);
}

#[test]
fn context_belongs_to_the_project_and_a_workflow_brings_its_own_along() {
    let scratch = Scratch::new();
    let mut desktop = scratch.sidecar_in(None);
    for name in ["First", "Loose"] {
        desktop.create(name, json!([]));
    }
    let file = scratch.write("shop/src/a.rs", "");
    desktop.naming("First").summarise(file.display(), json!({}));
    desktop.standard("Tabs", "No", &[]);
    scratch.link("First", "shop");
    assert!(desktop.naming("Loose").read(views::context_references).available_files.is_empty());
    scratch.write("shop/src/a.rs", "changed");
    assert!(desktop.naming("First").file("a.rs").stale);

    let mut code = scratch.sidecar();
    code.create("Second", json!([]));
    code.naming("Second").edit_workflow(json!({ "remove": ["standard:Tabs"] })).unwrap();
    let names = code.read(views::context_references);
    let expected = json!([["src/a.rs"], []]);
    assert_eq!(json!([names.available_files, names.available_standards]), expected);
}

#[test]
fn a_tight_briefing_keeps_the_tasks_own_file_and_its_table() {
    let task = json!({ "name": "Fill orders", "files": ["Z.java"], "dependencies": [1] });
    let (scratch, mut sidecar) = with_plan(json!(["Base", task]));
    let members: String = (0..40).map(|at| format!("void step{at}(String input) {{}}\n")).collect();
    for path in ["shop/A.java", "shop/Z.java"] {
        scratch.write(path, &format!("class Steps {{ {members} }}"));
    }
    sidecar.ddl("CREATE TABLE orders (id int)");
    sidecar.complete(1, json!({ "created_files": ["A.java"] }));
    let tight = sidecar.briefing_within(2, 700);
    assert_eq!([keys(&tight.file_summaries), keys(&tight.db_schemas)], [["Z.java"], ["orders"]]);
    let left_out = json!({ "task_outputs": [], "file_summaries": ["A.java"], "standards_and_schemas": [], "plan": [] });
    assert_eq!(json!(tight.left_out), left_out);
}

#[test]
fn the_last_answer_and_checkpoint_are_briefed_under_any_budget() {
    for words in [0, 1_400, 30_000] {
        let (scratch, mut sidecar) =
            with_plan(json!([{ "name": "A", "description": "word ".repeat(words) }]));
        let (agent, long) = (sidecar.start(), "Refactored marshalling. ".repeat(200));
        (0..9).for_each(|step| _ = sidecar.update(1, json!({ "note": format!("{step} {long}") })));
        sidecar.ask(1, "Which?");
        scratch.person().decide(ops::answer_question, 1, "Cookies.");
        for budget in [1, 1_500, 6_000, 100_000] {
            let claim = sidecar.claim_with(json!({ "agent": agent, "max_tokens": budget }));
            let thread = &claim.brief().thread;
            assert_eq!(thread.answers[0].answer, "Cookies.", "{words} {budget}");
            assert_eq!(claim.brief().left_out.task_outputs, ["task-1"]);
            let has_last = thread.checkpoints.last().is_some_and(|it| it.starts_with('8'));
            assert!(has_last || words > 0 || budget < 6_000);
        }
    }
}
