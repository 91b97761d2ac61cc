//! Claude Code's hook.

use serde_json::{Value, json};
use workflow_clients::{Client, InstallOptions, Problem, System};

use crate::support::Scratch;

const SETTINGS: &str = ".claude/settings.json";
const THEIRS: &str =
    r#"{ "hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": "date" }] }] } }"#;

fn groups(scratch: &Scratch, file: &str) -> Value {
    serde_json::from_str::<Value>(&scratch.text(file)).unwrap()["hooks"]["SessionStart"].take()
}

#[test]
fn it_is_off_unless_asked_for_and_then_stays_until_taken_out() {
    let (scratch, target) = (Scratch::on(System::Linux), Client::CLAUDE_CODE.for_user());
    scratch.write(SETTINGS, THEIRS);
    scratch.add(&target, None).unwrap();
    assert_eq!(scratch.text(SETTINGS), THEIRS);

    for wish in [Some(true), Some(true), None] {
        scratch.add(&target, wish).unwrap();
    }
    let ours = json!({
        "matcher": "startup|resume|clear|compact|fork",
        "hooks": [{ "type": "command", "command": scratch.machine.installed_sidecar(), "args": ["brief"] }],
    });
    assert_eq!(groups(&scratch, SETTINGS).as_array().unwrap()[1..], [ours]);
    assert!(target.status(&scratch.machine).has_hook);

    scratch.add(&target, Some(false)).unwrap();
    assert_eq!(scratch.text(SETTINGS), THEIRS);
    scratch.add(&target, Some(true)).unwrap();
    scratch.write(SETTINGS, scratch.text(SETTINGS).replace("date", "pwd"));
    scratch.remove(&target).unwrap();
    assert_eq!(
        groups(&scratch, SETTINGS),
        json!([{ "hooks": [{ "type": "command", "command": "pwd" }] }])
    );
}

#[test]
fn it_reads_the_servers_store_and_stays_out_of_a_projects_shared_settings() {
    let scratch = Scratch::on(System::Linux);
    let (target, untouched) =
        (Client::CLAUDE_CODE.for_project(&scratch.path("shop")).unwrap(), scratch.tree());
    let wanted = InstallOptions {
        hook: Some(true),
        options: vec![("--data-dir".into(), "/my plans".into())],
    };
    let plan = target.install(&scratch.machine, &wanted).unwrap();
    plan.apply(&scratch.machine, &scratch.path("bundled")).unwrap();
    assert_eq!(
        groups(&scratch, "shop/.claude/settings.local.json")[0]["hooks"][0]["args"],
        json!(["brief", "--data-dir", "/my plans"])
    );
    scratch.remove(&target).unwrap();
    assert_eq!(scratch.tree(), untouched);
}

#[test]
fn a_hook_that_cannot_be_had_stops_the_whole_install() {
    let scratch = Scratch::on(System::Linux);
    scratch.write(SETTINGS, "{ broken");
    let (target, before) = (Client::CLAUDE_CODE.for_user(), scratch.tree());
    assert!(matches!(scratch.add(&target, Some(true)), Err(Problem::UnreadableConfig { .. })));
    assert!(matches!(
        scratch.add(&Client::CURSOR.for_user(), Some(true)),
        Err(Problem::NoHook { .. })
    ));
    assert_eq!(scratch.tree(), before);
    assert!(scratch.add(&target, None).is_ok());
}

#[test]
fn one_that_came_from_another_home_folder_is_repaired_and_removed() {
    let (old, new, target) =
        (Scratch::on(System::Linux), Scratch::on(System::Linux), Client::CLAUDE_CODE.for_user());
    old.add(&target, Some(true)).unwrap();
    new.add(&target, None).unwrap();
    new.write(SETTINGS, old.text(SETTINGS));
    drop(old);
    assert!(matches!(target.status(&new.machine).problem, Some(Problem::PointsNowhere { .. })));
    new.add(&target, None).unwrap();
    assert_eq!(target.status(&new.machine).problem, None);
    new.remove(&target).unwrap();
    assert!(!new.text(SETTINGS).contains("brief"));
}

#[test]
fn of_two_keys_with_one_name_the_last_is_edited_and_the_first_stays_hidden() {
    for (text, left) in [
        (
            r#"{"hooks":{"SessionStart":[{"hooks":[DATE]}]},"hooks":{"SessionStart":[{"hooks":[OURS]}]}}"#,
            r#"{"hooks":{"SessionStart":[{"hooks":[DATE]}]},"hooks":{}}"#,
        ),
        (
            r#"{"hooks":{"SessionStart":[{"hooks":[DATE]}],"SessionStart":[{"hooks":[OURS]}]}}"#,
            r#"{"hooks":{"SessionStart":[{"hooks":[DATE]}],"SessionStart":[]}}"#,
        ),
        (
            r#"{"hooks":{"SessionStart":[{"hooks":[DATE],"hooks":[OURS]}]}}"#,
            r#"{"hooks":{"SessionStart":[{"hooks":[DATE],"hooks":[]}]}}"#,
        ),
    ] {
        let (scratch, target) = (Scratch::on(System::Linux), Client::CLAUDE_CODE.for_user());
        let ours = json!({ "command": scratch.machine.installed_sidecar(), "args": ["brief"] });
        let filled = |text: &str| {
            text.replace("DATE", r#"{"command":"date"}"#).replace("OURS", &ours.to_string())
        };
        scratch.write(SETTINGS, filled(text));
        scratch.add(&target, Some(true)).unwrap();
        assert_eq!(scratch.text(SETTINGS), filled(text));
        scratch.remove(&target).unwrap();
        assert_eq!(scratch.text(SETTINGS).split_whitespace().collect::<String>(), filled(left));
        scratch.add(&target, Some(true)).unwrap();
        assert!(target.status(&scratch.machine).has_hook, "{text}");
    }
}
