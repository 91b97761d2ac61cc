//! Any run can be undone step by step and redone, and no undo out of turn leaves the plan unsound.

use proptest::sample::Index;
use workflow_core::model::NoteKind;

use super::plan::Plan;
use crate::history::assert_history_tells_all;
use crate::support::*;

/// The position of the newest entry, and all that can be read of the plan at that point.
pub struct Moment(i64, Value);

impl Moment {
    pub fn of(store: &Store) -> Self {
        let detail = views::detail(store, &Caller::person(None), PLAN, None, None).unwrap();
        let panels = detail.tasks.iter().map(|task| {
            let panel = views::task_panel(store, "Plan", &task.id.to_string()).unwrap();
            // That an agent once lost a task stays true.
            let notes = panel.notes.iter().filter(|note| note.kind != NoteKind::Left);
            let notes: Vec<_> = notes.map(|note| &note.text).collect();
            let holder = panel.claim.map(|claim| claim.handle);
            json!([panel.output, notes, holder, panel.started_at, panel.finished_at])
        });
        let all = json!([detail.tasks, detail.groups, panels.collect::<Value>()]);
        Self(views::history_position(store).unwrap(), all)
    }
}

pub fn check_in_turn(fixture: &mut Fixture, columns: &rusqlite::Connection, moments: &[Moment]) {
    let steps: Vec<_> = moments.windows(2).filter(|pair| pair[0].0 != pair[1].0).collect();
    for [before, after] in steps.iter().rev().map(|pair| [&pair[0], &pair[1]]) {
        ops::undo(fixture, after.0).unwrap();
        assert_eq!(Moment::of(fixture).1, before.1);
    }
    Plan::read(fixture).check(fixture, columns);
    for after in steps.iter().map(|pair| &pair[1]) {
        ops::redo(fixture, after.0).unwrap();
        assert_eq!(Moment::of(fixture).1, after.1);
    }
    Plan::read(fixture).check(fixture, columns);
}

/// Returns what became of each attempt.
pub fn check_out_of_turn(
    fixture: &mut Fixture,
    columns: &rusqlite::Connection,
    moments: &[Moment],
    picks: &[Index],
) -> Vec<&'static str> {
    let mut seen = Vec::new();
    // The first entries made the workflows.
    for position in picks.iter().map(|pick| pick.get(moments).0).filter(|position| *position > 2) {
        let before = Moment::of(fixture);
        match ops::undo(fixture, position).or_else(|_| ops::redo(fixture, position)) {
            Ok(_) => seen.push("reversed"),
            Err(error) => {
                assert!(matches!(error.code(), Code::Conflict | Code::Cycle), "{error}");
                assert_eq!(Moment::of(fixture).0, before.0);
                seen.push("overtaken");
            }
        }
        let plan = Plan::read(fixture);
        plan.check(fixture, columns);
        for task in plan.0.values() {
            let panel = views::task_panel(fixture, "Plan", &task.id.to_string()).unwrap();
            assert_eq!(panel.finished_at.is_some(), task.status.is_finished());
            assert!(task.status != Status::Pending || panel.claim.is_none());
        }
    }
    assert_history_tells_all(fixture, "Plan");
    views::activity(fixture, "Plan", None, 1000).unwrap();
    seen
}
