//! Turns of an agent that converses. A script stands in for Claude Code, for what its real program
//! cannot be made to do at will.

use serde_json::json;

use super::*;
use crate::support::{assert_mentions, pluck};

/// `TURN` is what it does in each.
const CLAUDE: &str = r#"[ "$1" != auth ] || { echo '{"loggedIn":true}'; exit; }
session=$$; budget=
for word; do case $word in --resume=*) session=${word#*=};; --max-budget-usd=*) budget=${word#*=};; esac; done
[ ! -e "$HOME/forgot-$session" ] || { echo '{"type":"result","is_error":true}'; exit 1; }
call() {
  { echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"x","version":"1"}}}'
    echo '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"workflow_'$1'","arguments":'"$2"'}}'
    await reply-$$; } | "$SIDECAR" | { read -r _; read -r reply; echo "$reply" >> "$HOME/replies"; touch "$HOME/reply-$$"; }
  rm "$HOME/reply-$$"
}
hand_in() { echo $n > $n.txt; call complete_task '{"notes":"Turn '$turn'."}'; }
ask() {
  echo '{"type":"control_request","request_id":"r","request":{"subtype":"can_use_tool","tool_name":"Bash","input":{"command":"'"$1"'"}}}'
  read -r answer; case $answer in *'"allow"'*) note "$1: yes";; *) note "$1: no";; esac
}
while read -r line; do
  next_turn; printf %s "$line" > "$HOME/prompt-$n-$turn"; echo $session > "$HOME/session-$n-$turn"
  echo '{"type":"system","subtype":"init","session_id":"'$session'"}'
  end='"is_error":false'
  TURN
  echo '{"type":"result",'$end',"model_usage_since_last_result":{"m":{"inputTokens":90,"outputTokens":10,"costUSD":0.25}}}'
done"#;

fn start(project: &Project, turn: &str, more: &[&str]) -> Running {
    project.install("claude", &CLAUDE.replace("TURN", turn));
    project.spawn(&[&["run", "Plan", "--yes"], more].concat())
}

fn same_session(project: &Project, a: &str, b: &str) -> bool {
    project.read(&format!("session-{a}")) == project.read(&format!("session-{b}"))
}

#[test]
fn an_agent_that_only_says_that_it_is_done_is_reminded_and_then_reported() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let says = r#"echo 1 > 1.txt; echo '{"type":"assistant","message":{"content":[{"type":"text","text":"All done!"}]}}'"#;
    let outcome = start(&project, says, &["--no-wait"]).outcome();
    assert_eq!(
        task_in(&outcome, 1)["setback"],
        json!({ "kind": "no_hand_in", "last_words": "All done!" })
    );
    assert_eq!((&outcome["failed"], project.landed()), (&json!(["task-1"]), vec![]));
    assert_eq!((&outcome["cost_usd"], &task_in(&outcome, 1)["tokens"]), (&json!(1.0), &json!(400)));
}

#[test]
fn a_question_frees_the_agent_and_its_answer_resumes_the_conversation_in_a_later_run() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B"]));
    let turn = r#"case $n$turn in 11) call update_progress '{"note":"Which colour?","status":"blocked","answer":"Red"}'
        call update_progress '{"note":"Which colour?","status":"blocked"}';; *) hand_in;; esac"#;
    let outcome = start(&project, turn, &["--no-wait", "--agents", "1"]).outcome();
    assert_eq!((&outcome["waiting"], project.landed()), (&json!(["task-1"]), vec![2]), "{outcome}");
    project.shell().run(&["answer", "Plan", "1", "Blue."]);
    assert_eq!(start(&project, turn, &[]).outcome()["exit"], 0);
    assert!(same_session(&project, "1-1", "1-2") && !same_session(&project, "1-1", "2-1"));
    assert_mentions(project.read("prompt-1-2"), &["Blue."]);
    assert_eq!(pluck(&project.output(1)["answers"], "answer"), json!(["Blue."]));
}

#[test]
fn a_conversation_that_is_gone_starts_afresh_with_the_rules_and_the_work() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let turn = "if [ $turn = 1 ]; then touch early ~/forgot-$session; echo crashed >&2; exit 1; else hand_in; fi";
    assert_eq!(start(&project, turn, &[]).outcome()["exit"], 0);
    assert_mentions(
        project.read("prompt-1-2"),
        &["your own git worktree", "has begun already", "crashed"],
    );
    assert_eq!(project.files_on_branch(), "1.txt early list.txt");
}

#[test]
fn tasks_of_a_group_share_a_conversation_while_it_has_room() {
    let scratch = Scratch::new();
    let task = |name: &str, group: &str, after: &[u32]| json!({ "name": name, "group": group, "dependencies": after });
    let tasks = json!([
        task("A", "API", &[]),
        task("B", "API", &[1]),
        task("C", "API", &[2]),
        task("D", "UI", &[3])
    ]);
    let project = Project::new(&scratch, tasks);
    let turn = r#"hand_in; [ $n != 2 ] || echo '{"type":"assistant","message":{"usage":{"input_tokens":150000}}}'"#;
    assert_eq!(start(&project, turn, &[]).outcome()["exit"], 0);
    let shared =
        [("1-1", "2-1"), ("2-1", "3-1"), ("3-1", "4-1")].map(|(a, b)| same_session(&project, a, b));
    assert_eq!(shared, [true, false, false]);
    assert!(
        !project.read("prompt-2-1").contains("Turn 1.")
            && project.read("prompt-3-1").contains("Turn 1.")
    );
}

#[test]
fn a_word_from_the_person_interrupts_the_turn_and_opens_the_next() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let running =
        start(&project, "if [ $turn = 1 ]; then read -r interrupt; else hand_in; fi", &[]);
    project.await_file("prompt-1-1");
    project.shell().run(&["run", "--tell", "1", "Use bcrypt."]);
    assert_eq!(task_in(&running.outcome(), 1)["tries"], 0);
    assert_mentions(project.read("prompt-1-2"), &["Use bcrypt."]);
    let entries = project.shell().json(&["run", "Plan", "--transcript", "1"])["entries"].take();
    assert_eq!(pluck(&entries, "kind"), json!(["prompt", "told", "prompt", "reached", "reached"]));
}

#[test]
fn only_a_check_runs_unasked_and_a_permission_holds_once_or_for_the_run() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", { "name": "B", "dependencies": [1] }]));
    project.add_check("true", &[]);
    let turn = "if [ $n = 1 ]; then ask true; ask 'true; rm x'; ask make; ask make; else ask make; fi; hand_in";
    let (running, mut last) = (start(&project, turn, &["--stall", "1"]), json!(null));
    for (subject, decision) in [
        ("true; rm x", &["--deny", "1"][..]),
        ("make", &["--allow", "1"]),
        ("make", &["--allow", "1", "--always"]),
    ] {
        last = project.await_task(1, |it| it["permission"].is_object() && it["permission"] != last)
            ["permission"]
            .take();
        assert_eq!(last["act"], json!({ "kind": "command", "subject": subject }));
        project.shell().run(&[&["run"], decision].concat());
    }
    assert_eq!(running.outcome()["exit"], 0);
    assert_eq!(
        project.notes(),
        ["true: yes", "true; rm x: no", "make: yes", "make: yes", "make: yes"]
    );

    project.shell().run(&["add", "Plan", "C"]);
    start(&project, turn, &["--no-wait", "--stall", "900"]).outcome();
    assert_eq!(project.notes()[5..], ["make: no"]);
}

#[test]
fn at_a_usage_limit_nothing_starts_until_the_time_that_was_named() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B"]));
    let turn = r#"note $(date +%s); if [ $n$turn = 11 ]; then until=$(($(date +%s) + 3)); echo $until > ~/until
        echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$until'}}'
        echo '{"type":"assistant","error":"rate_limit"}'; end='"is_error":true'; else hand_in; fi"#;
    let outcome = start(&project, turn, &["--agents", "1", "--no-wait"]).outcome();
    assert_eq!((&outcome["exit"], &task_in(&outcome, 1)["tries"]), (&json!(0), &json!(0)));
    assert!(project.notes()[1..].iter().all(|began| **began >= *project.read("until").trim()));
    assert!(same_session(&project, "1-1", "1-2"));
}

#[test]
fn the_budget_stops_the_run_and_counts_on_when_it_is_taken_up() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B", "C", "D"]));
    let run = |budget| {
        start(&project, "note $budget; hand_in", &["--agents", "1", "--budget", budget]).outcome()
    };
    let outcome = run("0.5");
    assert_eq!(
        (&outcome["phase"], &outcome["cost_usd"], &outcome["exit"]),
        (&json!("over_budget"), &json!(0.5), &json!(1))
    );
    assert_eq!(
        (project.notes(), project.landed()),
        (vec!["0.5".to_owned(), "0.25".to_owned()], vec![1, 2])
    );
    assert_eq!(run("0.5")["code"], "invalid_argument");
    assert_eq!((&run("$1")["phase"], project.landed().len()), (&json!("finished"), 4));
}

#[test]
fn agents_at_work_are_together_given_no_more_than_the_budget() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B", "C"]));
    let turn = "note $budget; [ $n != 3 ] || touch ~/go; [ $n != 1 ] || await go; [ $n != 2 ] || await prompt-1-1; hand_in";
    assert_eq!(start(&project, turn, &["--agents", "2", "--budget", "8"]).outcome()["exit"], 0);
    assert_eq!(project.notes(), ["4", "4", "3.75"]);
}

#[test]
fn a_stalled_agent_is_ended_and_tried_again() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let turn = "if [ $turn = 1 ]; then read -r interrupt; else echo {}; hand_in; fi";
    let outcome = start(&project, turn, &["--stall", "3"]).outcome();
    assert_eq!(
        (&outcome["exit"], &task_in(&outcome, 1)["setback"]["kind"]),
        (&json!(0), &json!("stalled"))
    );
}

#[test]
fn an_agent_that_is_signed_out_midway_stops_the_run_at_no_cost_in_tries() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let turn =
        r#"echo '{"type":"assistant","error":"authentication_failed"}'; end='"is_error":true'"#;
    let outcome = start(&project, turn, &[]).outcome();
    assert_eq!(
        (&outcome["problem"]["why"]["kind"], &task_in(&outcome, 1)["tries"]),
        (&json!("signed_out"), &json!(0))
    );
}

#[test]
fn a_hand_in_counts_though_the_runner_is_killed_before_the_turn_ends() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let running = start(&project, "hand_in; touch ~/handed; sleep 600", &[]);
    project.await_file("handed");
    drop(running);
    assert_eq!(
        (&start(&project, "false", &[]).outcome()["exit"], project.read("turns-1").len()),
        (&json!(0), 1)
    );
    assert_eq!(project.output(1)["notes"], "Turn 1.");
}

#[test]
fn nothing_that_an_agent_left_running_changes_the_files_while_they_are_checked() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    project.add_check("touch ~/checking; sleep 0.3; [ ! -e late ]", &[]);
    let outcome = start(
        &project,
        "{ await checking; touch late; } > /dev/null 2>&1 & hand_in",
        &["--no-wait"],
    )
    .outcome();
    assert_eq!((&outcome["exit"], &task_in(&outcome, 1)["tries"]), (&json!(0), &json!(0)));
}

#[test]
fn a_task_that_was_reworded_meanwhile_is_not_handed_in_unawares() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let running = start(&project, "await go; hand_in; hand_in", &[]);
    project.await_file("prompt-1-1");
    project
        .sidecar()
        .call("edit_task", json!({ "task_id": 1, "task": { "description": "In blue." } }));
    project.signal("go");
    assert_eq!(running.outcome()["exit"], 0);
    let refused =
        Vec::from_iter(project.read("replies").lines().map(|it| it.contains(r#""isError":true"#)));
    assert_eq!(refused, [true, false]);
}

#[test]
fn the_decisions_that_were_approved_stand_when_the_work_lands() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!([{ "name": "A", "needs_review": true }]));
    let turn = r#"echo $turn > a; call complete_task '{"notes":"Round '$turn'.","decisions":["Way '$turn'"]}'"#;
    for verdict in [&["send-back", "Plan", "1", "No."][..], &["approve", "Plan", "1"]] {
        start(&project, turn, &["--no-wait"]).outcome();
        project.shell().run(verdict);
    }
    assert_eq!(start(&project, turn, &[]).outcome()["exit"], 0);
    let output = project.output(1);
    assert_eq!(
        (&output["summary"], &output["key_decisions"]),
        (&json!("Round 2."), &json!(["Way 2"]))
    );
    assert_mentions(
        project.sh(&format!("git log -1 --format=%b {}", project.branch)),
        &["Round 1."],
    );
}
