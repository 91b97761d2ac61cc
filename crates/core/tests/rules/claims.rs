//! Who gets which task, and what happens when it changes hands.

use crate::support::*;

#[test]
fn a_label_is_no_handle_and_a_handle_gets_its_task_again() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", "B", "C", "D"]));
    let claims = ["claude", "claude", "agent-1"].map(|label| sidecar.claim_as(label));
    assert_eq!(each!(claims, name()), ["A", "B", "C"]);
    assert_ne!(claims[0].agent, claims[1].agent);
    let again = sidecar.claim_as(&claims[1].agent);
    assert_eq!((again.told(), &again.warnings), (claims[1].told(), &claims[1].warnings));
    assert_eq!(sidecar.next_id(), id(4));
}

#[test]
fn claim_next_continues_as_the_holder_and_a_retry_takes_no_further_task() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", "B", "C", "D"]));
    let agent = sidecar.start();
    for (task, next, is_holder) in [(1, "B", true), (4, "C", false)] {
        let first = sidecar.go_on(task, notes("Done."));
        assert_eq!((first.name(), first.agent == agent), (next, is_holder));
        assert_eq!(sidecar.go_on(task, notes("Done.")).told(), first.told());
    }
}

#[test]
fn a_finished_plan_is_not_worth_waiting_for() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    for claim in [sidecar.go_on(1, json!({})), sidecar.claim().value] {
        assert!(claim.briefing.is_none() && !claim.is_worth_waiting);
        assert_eq!(claim.notices, [Notice::AllFinished]);
    }
}

#[test]
fn a_claim_stays_in_its_group_unless_something_critical_waits() {
    let tasks = [("A1", "high"), ("B1", "high"), ("A2", "low"), ("A3", "low"), ("C1", "low")];
    let tasks = tasks.map(|(name, it)| json!({ "name": name, "group": name[..1], "priority": it }));
    let (_scratch, mut sidecar) = with_plan(json!(tasks));
    assert_eq!(sidecar.claim_with(json!({ "group_id": "C" })).name(), "C1");
    assert!(sidecar.claim_with(json!({ "group_id": "C" })).briefing.is_none());
    assert_eq!(sidecar.claim().name(), "A1");
    assert_eq!(sidecar.go_on("A1", json!({})).name(), "A2");
    sidecar.edit("B1", json!({ "task": { "priority": "critical" } }));
    assert_eq!(sidecar.go_on("A2", json!({})).name(), "B1");
    assert_eq!(sidecar.go_on("B1", json!({})).name(), "A3");
}

#[test]
fn a_claim_passes_over_busy_files_while_another_task_is_among_the_next_fifty() {
    for (busy, is_reached) in [(50, true), (51, false)] {
        let mut tasks = vec![touching("Held", &["src/api/**"])];
        tasks.extend(vec![touching("Busy", &["src/api/users.ts"]); busy]);
        tasks.push(touching("Free", &["src/web/page.ts"]));
        let (_scratch, mut sidecar) = with_plan(json!(tasks));
        assert_eq!(sidecar.claim().name(), "Held");
        if is_reached {
            assert_eq!(sidecar.claim().name(), "Free");
        }
        let claim = sidecar.claim();
        assert_eq!(claim.brief().task.id, id(2));
        warned!(claim, SharedFile { other, path, .. } if *other == id(1) && path == "src/api/**");
    }
}

#[test]
fn a_claim_is_warned_of_up_to_three_tasks_on_its_files() {
    let mut tasks = vec![touching("Wide", &["**/*"])];
    tasks.extend(vec![touching("Same", &["src/a.ts"]); 4]);
    let (_scratch, mut sidecar) = with_plan(json!(tasks));
    assert_eq!([(); 5].map(|()| sidecar.claim().warnings.len()), [0, 1, 2, 3, 3]);
}

#[test]
fn a_subtask_with_no_files_is_warned_of_by_its_parents_but_not_among_siblings() {
    let (scratch, mut sidecar) = with_plan(json!([
        { "name": "Rename", "priority": "high", "files": ["web/cart.ts"] },
        { "name": "Page", "priority": "high", "files": ["web/cart.ts"], "subtasks": ["Input", "Button"] },
    ]));
    scratch.write("shop/web/cart.ts", "export function loadCart() {}\n");
    let mut claim = |task| sidecar.claim_with(json!({ "task_id": task }));
    assert!(json!(claim("Input").brief().file_summaries).to_string().contains("loadCart"));
    assert_eq!(claim("Button").warnings, []);
    warned!(claim("Rename"), SharedFile { path, .. } if path == "web/cart.ts");
    sidecar.set("Input", "pending");
    let shared = Warning::SharedFile { other: id(1), workflow: None, path: "web/cart.ts".into() };
    assert_eq!(sidecar.claim().warnings, [shared]);
}

#[test]
fn a_named_task_is_refused_with_what_stands_in_its_way() {
    let (scratch, mut sidecar) = with_plan(json!([
        "Held", after("Waiting", &[1]), { "name": "Done", "status": "completed" },
        { "name": "Asked", "status": "blocked", "subtasks": ["Under"] },
        { "name": "Shown", "status": "review" },
    ]));
    sidecar.claim_as("api");
    let before = scratch.dump();
    let mut claim =
        |task| sidecar.try_claim(json!({ "task_id": task, "takeover": task != "Held" }));
    refused!(claim("Held"), Refusal::InProgress { holder: Some(it), .. } if is_labelled(it, "api"));
    for (task, blocker) in
        [("Waiting", (id(1), Status::InProgress)), ("Under", (id(4), Status::Blocked))]
    {
        refused!(claim(task), Refusal::NotReady { blockers, .. } if *blockers == [blocker]);
    }
    refused!(claim("Done"), Refusal::ClaimOfFinished { status: Status::Completed, .. });
    refused!(claim("Asked"), Refusal::AwaitsAnswer { .. });
    refused!(claim("Shown"), Refusal::AwaitsReview { .. });
    refused!(sidecar.try_claim(json!({ "takeover": true })), Invalid::TakeoverWithoutTask);
    refused!(sidecar.try_claim(json!({ "group_id": "None" })), NotFound::Group { .. });
    assert_eq!(scratch.dump(), before);
}

#[test]
fn an_agent_that_was_taken_over_gets_a_conflict_and_its_notes_are_kept() {
    let (scratch, mut first) = with_plan(json!(["A", "B"]));
    let (loser, mut second) = (first.start(), scratch.sidecar());
    let taken = second.claim_with(json!({ "task_id": 1, "takeover": true }));
    assert_eq!(taken.notices, [Notice::StartedBy(Some(named(&loser)))]);

    refused!(first.try_update(1, json!({ "agent": loser, "note": "Hm." })), Refusal::LostTo { .. });
    // With no handle, its sidecar gives it away.
    for agent in [Some(&loser), None] {
        let late = json!({ "agent": agent, "notes": "Mine.", "created_files": ["a.rs"], "claim_next": true });
        let late = first.try_complete(1, late);
        let error =
            refused!(late, Refusal::LostTo { holder, .. } if *holder == named(&taken.agent));
        assert_eq!(error.remarks(), [Remark::NotesKept]);
    }
    let again = second.claim_as(&taken.agent);
    assert_eq!(again.brief().thread.checkpoints, ["Mine.\n\nCreated: a.rs"]);
    assert_eq!(each!(second.tasks(), status), [Status::InProgress, Status::Pending]);

    second.complete(1, notes("Theirs."));
    let later = first.try_complete(1, json!({ "agent": loser, "notes": "Later." }));
    refused!(later, Refusal::LostTo { is_finished: true, .. });
    let record = second.record(1);
    assert_eq!([&record.output.notes, &record.thread.checkpoints[1]], ["Theirs.", "Later."]);
}

#[test]
fn completing_another_sidecars_task_never_continues_as_its_agent() {
    let (scratch, mut worker) = with_plan(json!(["A", "B", "C"]));
    let (holder, mut stranger) = (worker.start(), scratch.sidecar());
    let done = stranger.complete(1, json!({ "claim_next": true }));
    assert_eq!(done.warnings, [Warning::AgentAtWork { task: id(1), holder: named(&holder) }]);
    assert_eq!(done.value.next.unwrap().name(), "B");
    let own = worker.go_on(1, json!({}));
    assert_eq!((&own.agent, own.name()), (&holder, "C"));
}

#[test]
fn a_dead_agents_task_is_offered_first_with_every_checkpoint() {
    let (scratch, mut doomed) = with_plan(json!(["A"]));
    let agent = doomed.start();
    let steps: Vec<_> = (1..=5).map(|step| format!("Step {step} is done.")).collect();
    for note in steps.iter().flat_map(|note| [note, note]) {
        doomed.update(1, json!({ "agent": agent, "note": note }));
    }
    let mut heir = scratch.sidecar();
    heir.add(json!({ "name": "Urgent", "priority": "critical" }));
    assert_eq!(heir.next_id(), id(2));

    drop(doomed);
    for briefing in [&heir.next().unwrap(), heir.claim().brief()] {
        assert_eq!((briefing.task.id, &briefing.thread.checkpoints), (id(1), &steps));
    }
    refused!(scratch.sidecar().try_complete(1, json!({ "agent": agent })), Refusal::LostTo { .. });
}

#[test]
fn an_agent_that_splits_its_task_gets_the_parts_and_then_the_whole() {
    let (_scratch, mut sidecar) = with_plan(json!(["Whole"]));
    let agent = sidecar.start();
    sidecar.add(json!({ "name": "Part", "parent": "Whole" }));
    assert_eq!(sidecar.claim_as(&agent).name(), "Part");
    assert_eq!(sidecar.go_on("Part", json!({})).name(), "Whole");
}

#[test]
fn a_task_that_was_split_is_neither_busy_nor_abandoned_and_its_parts_are_passed_on() {
    let (scratch, mut splitter) =
        with_plan(json!([touching("Whole", &["a.rs"]), after("After", &[1])]));
    splitter.claim();
    splitter.add(json!({ "name": "Part", "parent": "Whole", "files": ["a.rs"] }));
    drop(splitter);

    let mut heir = scratch.sidecar();
    assert_eq!(heir.current().in_flight[0].waits_for.as_deref(), Some("task-3"));
    assert_eq!(heir.claim().warnings, []);
    assert_eq!(heir.go_on("Part", notes("The work.")).notices, [Notice::SubtasksFinished]);
    heir.complete("Whole", notes("Checked."));
    assert_eq!(each!(heir.claim().brief().dependency_outputs, summary), ["Checked.", "The work."]);
}

#[test]
fn a_task_in_progress_with_no_claim_is_named_to_an_agent_that_would_wait_for_it() {
    let (_scratch, mut sidecar) = with_plan(json!([{ "name": "A", "status": "in_progress" }]));
    assert!(sidecar.claim().notices.contains(&Notice::Unclaimed(ids([1]))));
}

#[test]
fn a_held_task_that_has_gained_a_dependency_says_so() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", "First"]));
    let agent = sidecar.start();
    sidecar.edit("A", json!({ "task": { "dependencies": ["First"] } }));
    let waits = Warning::NowWaits { task: id(1), blockers: ids([2]) };
    assert_eq!(sidecar.claim_as(&agent).warnings, [waits]);
}

#[test]
fn a_task_is_given_back_cancelled_and_reopened_with_its_output_kept() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", after("B", &[1]), after("C", &[1])]));
    sidecar.claim();
    sidecar.update(1, json!({ "status": "pending", "note": "Ran out of time." }));
    assert_eq!(sidecar.claim().brief().thread.checkpoints, ["Ran out of time."]);
    assert_eq!(sidecar.set(1, "cancelled").unblocked, ids([2, 3]));
    let late = sidecar.try_complete(1, notes("Did it anyway."));
    let error = refused!(late, Refusal::Finished { status: Status::Cancelled, .. });
    assert_eq!(error.remarks(), [Remark::NotesKept]);

    sidecar.set(1, "pending");
    sidecar.complete(1, notes("Did it anyway."));
    sidecar.claim();
    refused!(sidecar.try_update(1, json!({ "note": "More." })), Refusal::Finished { .. });
    warned!(sidecar.set(1, "pending"), StartedDependents { started, .. } if *started == ids([2]));
    assert_eq!(each!(sidecar.tasks(), status.as_str()), ["pending", "in_progress", "pending"]);
    let again = sidecar.claim().value.briefing.unwrap();
    assert_eq!([again.task.name, again.earlier_output.unwrap().summary], ["A", "Did it anyway."]);
    sidecar.delete(1).unwrap();
}

#[test]
fn progress_neither_starts_nor_completes_a_task() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let mut set = |status| sidecar.try_update(1, json!({ "status": status }));
    refused!(set("in_progress"), Refusal::Unclaimed { .. });
    refused!(set("completed"), Invalid::CompletedAsProgress);
}

#[test]
fn an_agent_whose_task_was_ended_under_it_is_told_to_stop() {
    let (scratch, mut sidecar) = with_plan(json!(["A", "B", "C", "D", "E"]));
    let (mut person, mut other) = (scratch.person(), scratch.sidecar());
    let [cancelled, completed, deleted, archived, released] =
        [(); 5].map(|()| json!({ "agent": sidecar.start(), "note": "Under way." }));
    person.undo();
    other.set(1, "cancelled");
    person.complete(2, json!({}));
    other.delete(3).unwrap();

    warned!(sidecar.update(5, released), NotClaimed { status: Status::Pending, .. });
    refused!(sidecar.try_update(1, cancelled.clone()), Refusal::Finished { .. });
    refused!(sidecar.try_complete(1, cancelled), Refusal::Finished { .. });
    refused!(sidecar.try_update(2, completed), Refusal::Finished { .. });
    refused!(sidecar.try_complete(3, deleted), NotFound::DeletedTask { .. });
    person.archive("Plan");
    refused!(sidecar.try_complete(4, archived), Refusal::Archived { .. });
}
