//! Workflows that are made from a template.

use workflow_core::views::Detail;

use crate::support::*;

fn created(sidecar: &mut Client, given: Value) -> Detail {
    let plan = sidecar.try_create(given).unwrap().value.workflow_id;
    views::detail(&sidecar.store, &sidecar.caller, Some(&plan), None, None).unwrap()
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
    let listed = views::list_workflows(&sidecar.store, &sidecar.caller, None, false).unwrap();
    assert_eq!(each!(listed, feature_name), ["Crash"]);
    assert!(["Since 2.3.", "at its cause"].iter().all(|it| listed[0].description.contains(it)));
    let tasks = sidecar.tasks();
    assert_eq!(each!(tasks[6..], dependencies), [ids([6]), ids([7])]);
    assert_eq!(tasks[7].group, tasks[5].group);
}
