//! Three copies of a workflow under random edits, outages and orders of sync. The command line's
//! tests run it too, over git.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use workflow_core::model::{NoteKind, Status, TaskId};
use workflow_core::ops;
use workflow_core::sharing::{self, Settlement, SyncState};
use workflow_core::{Caller, Code, Result, Store, transfer, views};

pub const PEOPLE: [&str; 3] = ["Ann", "Bo", "Cy"];
const PLAN: Option<&str> = Some("Plan");

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Weather {
    Fine,
    Outage,
    /// The remote takes the push, and the copy never hears of it.
    LostReply,
}

/// Three copies that have all joined the workflow "Plan", made of [`first_plan`].
pub trait Team {
    fn store(&mut self, copy: usize) -> &mut Store;
    fn sync(&mut self, copy: usize, weather: Weather);
}

pub fn first_plan() -> Value {
    json!({ "feature_name": "Plan", "tasks": [
        { "name": "Stays" },
        { "name": "Two", "group": "Front", "acceptance": ["a", "b"] },
        { "name": "Three", "dependencies": ["2"], "subtasks": [{ "name": "Five" }] },
        { "name": "Four", "needs_review": true },
    ] })
}

#[derive(Debug, Clone)]
pub struct Step {
    copy: usize,
    kind: u8,
    picks: [usize; 2],
}

pub fn steps(most: usize) -> impl Strategy<Value = Vec<Step>> {
    let step = (0..3_usize, 0..43_u8, 0..60_usize, 0..60_usize);
    prop::collection::vec(
        step.prop_map(|(copy, kind, a, b)| Step { copy, kind, picks: [a, b] }),
        1..most,
    )
}

fn from<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

fn person() -> Caller {
    Caller::person(None)
}

/// All that a copy holds, with what differs by right between copies put alike.
pub fn state(store: &Store, me: &str) -> Value {
    let mut plan = json!(transfer::export(store, &person(), PLAN).unwrap());
    let fields = plan.as_object_mut().unwrap();
    let agents = fields.shift_remove("agents").unwrap_or(json!([]));
    let name_of = |id: &Value| {
        let agent = agents.as_array().unwrap().iter().find(|agent| agent["id"] == *id);
        let name =
            agent.and_then(|agent| agent["name"].as_str()).or(agent.map_or(id.as_str(), |_| None));
        json!(name.unwrap_or(me).split(" · ").next())
    };
    fields.retain(|name, _| !["project", "last_task", "last_group"].contains(&name.as_str()));
    for task in plan["tasks"].as_array_mut().unwrap() {
        task["pauses"] = Value::Null;
        task["holder"] = task.get("holder").map(name_of).into();
        for note in task.get_mut("notes").and_then(Value::as_array_mut).into_iter().flatten() {
            note["author"] = name_of(&note["author"]);
        }
    }
    let cards = views::board(store, "Plan").unwrap().cards;
    plan["columns"] = cards.iter().map(|card| json!([card.id, card.column])).collect();
    plan["conflicts"] = json!(sharing::conflicts(store, &person(), PLAN).unwrap());
    plan
}

/// Each text that the model writes is a word of its own, such as `«12»`.
fn texts_in(state: &Value) -> BTreeSet<u32> {
    let conflicts = state["conflicts"].as_array().unwrap().iter();
    let lost = conflicts.flat_map(|it| it["differences"].as_array().unwrap());
    // The rest of a conflict only quotes the plan.
    let lost = lost.filter(|it| !["parent", "depends_on"].contains(&it["field"].as_str().unwrap()));
    let plan = ["description", "groups", "tasks", "context"].map(|part| &state[part]);
    let all: String = lost.map(|it| &it["lost"]).chain(plan).map(Value::to_string).collect();
    all.split('«').filter_map(|rest| rest.split_once('»')?.0.parse().ok()).collect()
}

fn ids_in(state: &Value) -> BTreeMap<String, String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    state["tasks"].as_array().unwrap().iter().map(|t| (text(&t["id"]), text(&t["uuid"]))).collect()
}

#[derive(Default)]
struct Ledger {
    /// Acknowledged texts, and those that someone who saw them has replaced or deleted.
    written: BTreeSet<u32>,
    retired: BTreeSet<u32>,
    ids: HashMap<String, String>,
    deleted: BTreeSet<String>,
    /// By an undo.
    revived: BTreeSet<String>,
}

impl Ledger {
    fn edited(&mut self, before: &Value, after: &Value) {
        let (then, now) = (texts_in(before), texts_in(after));
        self.written.extend(now.difference(&then));
        self.retired.extend(then.difference(&now));
        let (then, now) = (ids_in(before), ids_in(after));
        self.deleted.extend(then.keys().filter(|id| !now.contains_key(*id)).cloned());
        let is_back = |id: &&String| !then.contains_key(*id) && self.ids.contains_key(*id);
        self.revived.extend(Vec::from_iter(now.keys().filter(is_back).cloned()));
        self.saw(after);
    }

    fn saw(&mut self, state: &Value) {
        for (id, uuid) in ids_in(state) {
            assert_eq!(
                *self.ids.entry(id.clone()).or_insert(uuid.clone()),
                uuid,
                "{id} was reused"
            );
        }
        assert_acyclic(state);
    }
}

/// Takes away whatever waits for nothing, until nothing is left.
fn assert_acyclic(state: &Value) {
    let mut waits: Vec<(String, String)> = Vec::new();
    for task in state["tasks"].as_array().unwrap() {
        let (start, end) = (format!("start {}", task["id"]), format!("end {}", task["id"]));
        let dependencies = task["dependencies"].as_array().into_iter().flatten();
        waits.extend(dependencies.map(|other| (start.clone(), format!("end {other}"))));
        if let Some(parent) = task.get("parent") {
            waits.push((start.clone(), format!("start {parent}")));
            waits.push((format!("end {parent}"), end.clone()));
        }
        waits.push((end, start));
    }
    while !waits.is_empty() {
        let (waiting, count): (BTreeSet<_>, _) =
            (waits.iter().map(|w| w.0.clone()).collect(), waits.len());
        waits.retain(|(_, awaited)| waiting.contains(awaited));
        assert!(waits.len() < count, "a cycle among {waits:?}");
    }
}

fn edit(store: &mut Store, Step { kind, picks: [a, b], .. }: &Step, number: usize) -> Result<()> {
    let (agent, text) = (&Caller::agent("tests", None), format!("«{number}»"));
    let views::Detail { tasks, groups, .. } = views::detail(store, agent, PLAN, None, None)?;
    let (task, other) = (&tasks[a % tasks.len()], tasks[b % tasks.len()].id);
    let (id, name): (TaskId, _) = (task.id, &task.id.to_string());
    let group = groups.get(b % groups.len().max(1)).map(|group| group.id);
    let group_name = ["Front", "back", "Back"][b % 3];
    let mut change =
        |fields| ops::change_tasks(store, "Plan", &[id], &from(fields), None).map(drop);
    match kind {
        0 => change(json!({ "name": text })),
        1 | 2 => change(json!({ "description": text })),
        3 => change(json!({ "acceptance": ([&task.acceptance[..], &[text]].concat()) })),
        4 => change(json!({ "acceptance": task.acceptance.iter().skip(1).collect::<Vec<_>>() })),
        5 => change(
            json!({ "parent": Some(other).filter(|_| b % 5 > 0).map(|id| id.to_string()).unwrap_or_default() }),
        ),
        6 => change(json!({ "group": group.map(|id| id.to_string()).unwrap_or_default() })),
        7 => change(json!({ "status": Status::WORDS[b % Status::WORDS.len()] })),
        8 => change(json!({ "assignee": PEOPLE[b % 3] })),
        9 => change(json!({ "needs_review": b % 2 == 0 })),
        10 | 11 => ops::add_dependency(store, "Plan", id, other).map(drop),
        12 => {
            ops::remove_dependency(store, "Plan", id, *task.dependencies.first().unwrap_or(&other))
                .map(drop)
        }
        13 | 14 => {
            let task = match kind {
                13 => json!({ "name": text, "parent": name }),
                _ => json!({ "name": text, "dependencies": [name], "group": group_name }),
            };
            ops::add_tasks(store, agent, PLAN, &from(json!({ "task": task }))).map(drop)
        }
        15 | 16 if task.id != tasks[0].id => ops::delete_tasks(store, "Plan", &[id]).map(drop),
        17 => ops::claim_task(store, agent, PLAN, &from(json!({ "agent": format!("a{number}") })))
            .map(drop),
        18 | 19 => {
            ops::complete_task(store, agent, PLAN, name, &from(json!({ "notes": text }))).map(drop)
        }
        20 => ops::leave_note(store, "Plan", id, &text).map(drop),
        21 => {
            let question = from(json!({ "note": text, "status": "blocked" }));
            ops::update_progress(store, agent, PLAN, name, &question).map(drop)
        }
        22 => {
            let standard = from(json!({ "content": text }));
            ops::save_standard(store, agent, PLAN, ["Tabs", "Tests"][b % 2], &standard).map(drop)
        }
        23 => {
            let edit = [
                json!({ "description": text }),
                json!({ "remove": [group_name] }),
                json!({ "remove": ["Tabs"] }),
            ];
            ops::edit_workflow(store, agent, PLAN, &from(edit[a % 3].clone())).map(drop)
        }
        24 => {
            let group = json!({ "name": group_name, "description": text, "task_ids": [name] });
            ops::group_tasks(store, agent, PLAN, &from(group)).map(drop)
        }
        25 | 26 => {
            let mut recent = views::activity(store, "Plan", None, 4)?;
            recent.retain(|entry| {
                entry.offers.is_some()
                    && entry.summary.kind != workflow_core::views::ChangeKind::CreatedWorkflow
            });
            let Some(entry) = recent.get(a % 2) else { return Ok(()) };
            ops::undo(store, entry.position).or_else(|_| ops::redo(store, entry.position)).map(drop)
        }
        27 => {
            let conflicts = sharing::conflicts(store, agent, PLAN)?;
            let Some(conflict) = conflicts.get(a % conflicts.len().max(1)) else { return Ok(()) };
            let settlement = [Settlement::Keep, Settlement::Take][b % 2];
            sharing::settle_conflict(store, "Plan", &conflict.id, settlement).map(drop)
        }
        28 => change(json!({ "status": ([Status::Blocked, Status::Deferred][b % 2]) })),
        29..=31 => {
            let waiting = tasks.iter().filter(|task| task.status == Status::Blocked);
            let Some(task) = waiting.cycle().nth(*a) else { return Ok(()) };
            let name = &task.id.to_string();
            let update = match (kind, b % 2) {
                (29, _) => {
                    return ops::answer_question(store, &person(), PLAN, name, &text).map(drop);
                }
                (30, _) => json!({ "answer": text }),
                (_, 0) => json!({ "status": "in_progress", "note": text }),
                _ => json!({ "status": "deferred", "note": text }),
            };
            ops::update_progress(store, agent, PLAN, name, &from(update)).map(drop)
        }
        32 => ops::approve_task(store, &person(), PLAN, name, &text).map(drop),
        33 | 34 => {
            if views::workflow_id(store, agent, Some("Backlog")).is_err() {
                ops::duplicate_workflow(store, "Plan", "Backlog")?;
            }
            let own = views::detail(store, agent, Some("Backlog"), None, None)?.tasks;
            match own.get(a % own.len().max(1)).filter(|_| *kind == 34) {
                Some(own) => ops::move_tasks(store, "Backlog", &[own.id], "Plan").map(drop),
                // The plan keeps one task to pick.
                None if task.id == tasks[0].id || tasks[0].parent.is_some() => Ok(()),
                None => ops::move_tasks(store, "Plan", &[id], "Backlog").map(drop),
            }
        }
        _ => Ok(()),
    }
}

/// The tasks that a person's note has put on hold, with no word of a person's since to end that.
fn held_in(store: &Store) -> BTreeSet<TaskId> {
    let needs = views::needs(store).unwrap().into_iter();
    let blocked = needs.filter(|it| it.workflow_name == "Plan" && it.status == Status::Blocked);
    let is_held = |task: &TaskId| {
        let notes = views::task_panel(store, "Plan", &task.to_string()).unwrap().notes;
        let is_word = |kind| !matches!(kind, NoteKind::Checkpoint | NoteKind::Left);
        let last = notes.iter().rfind(|note| !note.is_by_agent && is_word(note.kind));
        last.is_some_and(|note| note.kind == NoteKind::Hold)
    };
    blocked.map(|need| need.task_id).filter(is_held).collect()
}

/// Returns how many conflicts are left in the end.
pub fn run(team: &mut impl Team, steps: &[Step]) -> usize {
    let mut ledger = Ledger::default();
    ledger.saw(&state(team.store(0), PEOPLE[0]));
    for (number, step) in steps.iter().enumerate() {
        let (copy, me) = (step.copy, PEOPLE[step.copy]);
        let weather = match step.kind {
            ..35 => None,
            35 => Some(Weather::Outage),
            36 => Some(Weather::LostReply),
            _ => Some(Weather::Fine),
        };
        if let Some(weather) = weather {
            team.sync(copy, weather);
            ledger.saw(&state(team.store(copy), me));
            continue;
        }
        let (before, held) = (state(team.store(copy), me), held_in(team.store(copy)));
        if let Err(error) = edit(team.store(copy), step, number) {
            assert_ne!(error.code(), Code::Storage, "{error}");
        }
        if [17, 18, 19, 21, 30, 31].contains(&step.kind) {
            assert!(held.is_subset(&held_in(team.store(copy))), "{step:?} lifted a hold");
        }
        ledger.edited(&before, &state(team.store(copy), me));
    }

    let first = steps[0].picks[0];
    (first..first + 5).for_each(|copy| team.sync(copy % 3, Weather::Fine));
    let end = state(team.store(0), PEOPLE[0]);
    for (copy, me) in PEOPLE.iter().enumerate() {
        let status = sharing::share_status(team.store(copy), &person(), "Plan").unwrap().unwrap();
        assert_eq!(status.state, SyncState::Synced, "{status:?}");
        assert_eq!(state(team.store(copy), me), end, "{me} differs");
    }
    ledger.saw(&end);
    let lost = &(&ledger.written - &ledger.retired) - &texts_in(&end);
    assert!(lost.is_empty(), "the texts of the steps {lost:?} are lost from {end}");
    let mut back = &ledger.deleted - &ledger.revived;
    back.retain(|id| ids_in(&end).contains_key(id));
    assert!(back.is_empty(), "{back:?} came back");
    end["conflicts"].as_array().unwrap().len()
}
