//! Shared workflows, with a list of commits for a remote.

mod context;
mod merging;
mod model;
mod publishing;
mod telling;
mod untrusted;

use std::cell::Cell;

use uuid::Uuid;
use workflow_base::Home;
use workflow_core::model::{ContextNames, Route};
use workflow_core::project::ProjectFolder;
use workflow_core::sharing::{self, Commit, ConflictView, JoinTarget, Joining, Received};

use crate::history::assert_history_tells_all;
use crate::support::*;
use model::{PEOPLE, Weather};

const ANN: usize = 0;
const BO: usize = 1;

struct Team {
    copies: Vec<Client>,
    folder: tempfile::TempDir,
    workflow: Uuid,
    log: Vec<Commit>,
    /// What the remote has lost, and clones still hold.
    lost: Vec<Commit>,
}

fn route() -> Route {
    Route { remote: "origin".into(), is_branch: false }
}

impl Team {
    /// Ann has the plan, and has yet to share it.
    fn before_sharing(plan: Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let open = |name| Client::in_plan(Store::open(&folder.path().join(name)).unwrap());
        let copies = PEOPLE.map(open).into();
        let mut team =
            Self { copies, folder, workflow: Uuid::nil(), log: Vec::new(), lost: Vec::new() };
        let creator = Caller::person(Some(team.project(ANN)));
        ops::create_workflow(&mut team.copies[ANN], &creator, &from(plan)).unwrap();
        team.workflow = sharing::publication(&team.copies[ANN], &creator, "Plan").unwrap().workflow;
        team
    }

    /// As `share` does, with all the context that it lists.
    fn share(&mut self, copy: usize) {
        let listed = sharing::publication(&self.copies[copy], &agent(), "Plan").unwrap().context;
        self.share_with(copy, &listed);
    }

    fn share_with(&mut self, copy: usize, agreed: &ContextNames) {
        let store = &mut self.copies[copy];
        sharing::start_sharing(store, self.workflow, route(), PEOPLE[copy], agreed).unwrap();
    }

    fn shared(mut self) -> Self {
        self.share(ANN);
        [0, 1, 2, 0, 1].into_iter().for_each(|copy| drop(self.sync(copy)));
        self
    }

    fn with_tasks(tasks: Value) -> Self {
        Self::before_sharing(json!({ "feature_name": "Plan", "tasks": tasks })).shared()
    }

    fn project(&self, copy: usize) -> ProjectFolder {
        let folder = self.folder.path().join(PEOPLE[copy]);
        ProjectFolder::named(folder.to_str().unwrap(), &Home::new(self.folder.path().join("home")))
            .unwrap()
    }

    fn fetch(&mut self, copy: usize) -> Received {
        let joining = Joining {
            place: JoinTarget::Project(self.project(copy)),
            route: route(),
            person: PEOPLE[copy].into(),
        };
        self.repair(copy);
        let tip = self.tip(copy);
        let start =
            self.log.iter().position(|commit| commit.parent == tip).unwrap_or(self.log.len());
        sharing::receive(&mut self.copies[copy], self.workflow, &self.log[start..], Some(&joining))
            .unwrap()
    }

    fn tip(&self, copy: usize) -> Option<String> {
        sharing::link(&self.copies[copy], self.workflow).unwrap().and_then(|link| link.tip)
    }

    fn repair(&mut self, copy: usize) {
        let (mut tip, mut lost) = (self.tip(copy), Vec::new());
        while let Some(commit) = self.lost.iter().find(|commit| Some(&commit.id) == tip.as_ref()) {
            lost.insert(0, commit.clone());
            tip = commit.parent.clone();
        }
        if !lost.is_empty() {
            let kept = 1 + self.log.iter().position(|it| Some(&it.id) == tip.as_ref()).unwrap();
            let log = [&self.log[..kept], &lost].concat();
            sharing::take_back(&mut self.copies[copy], self.workflow, &log, kept).unwrap();
        }
    }

    fn append(&mut self, content: Vec<u8>) -> String {
        let (id, parent) =
            (Uuid::new_v4().to_string(), self.log.last().map(|last| last.id.clone()));
        self.log.push(Commit { id: id.clone(), parent, content });
        id
    }

    fn exchange(&mut self, copy: usize, hears_reply: bool) -> Received {
        let received = self.fetch(copy);
        assert_eq!(received.trouble, None);
        if let Some(outgoing) = sharing::outgoing(&mut self.copies[copy], self.workflow).unwrap() {
            assert_eq!(outgoing.parent.as_ref(), self.log.last().map(|last| &last.id));
            let commit = self.append(outgoing.content.clone());
            if hears_reply {
                sharing::confirm_push(&mut self.copies[copy], &outgoing, &commit, false).unwrap();
            }
        }
        received
    }

    fn sync(&mut self, copy: usize) -> Received {
        self.exchange(copy, true)
    }

    /// Ann's changes reach the remote before Bo's. Returns the conflicts, which both then have.
    fn ann_then_bo(&mut self) -> Vec<ConflictView> {
        [ANN, BO, ANN].into_iter().for_each(|copy| drop(self.sync(copy)));
        assert_eq!(model::state(&self.copies[ANN], "Ann"), model::state(&self.copies[BO], "Bo"));
        sharing::conflicts(&self.copies[ANN], &agent(), PLAN).unwrap()
    }

    fn edit(&mut self, copy: usize, task: &str, fields: Value) {
        self.copies[copy].edit(task, json!({ "task": fields }));
    }

    fn add(&mut self, copy: usize, task: Value) -> String {
        self.copies[copy].add(task).task_ids[0].to_string()
    }

    fn tasks(&self, copy: usize) -> Value {
        json!(self.copies[copy].detail().tasks)
    }

    fn published(&self) -> String {
        self.log.iter().map(|commit| String::from_utf8_lossy(&commit.content)).collect()
    }
}

impl model::Team for Team {
    fn store(&mut self, copy: usize) -> &mut Store {
        &mut self.copies[copy]
    }

    fn sync(&mut self, copy: usize, weather: Weather) {
        match weather {
            // It fetches, and then the line goes down.
            Weather::Outage => assert_eq!(self.fetch(copy).trouble, None),
            _ => drop(self.exchange(copy, weather == Weather::Fine)),
        }
    }
}

/// Each outage takes the remote's last commits with it, though none of those that set it up.
struct Rewinding {
    team: Team,
    set_up: usize,
}

impl model::Team for Rewinding {
    fn store(&mut self, copy: usize) -> &mut Store {
        self.team.store(copy)
    }

    fn sync(&mut self, copy: usize, weather: Weather) {
        let Team { log, lost, .. } = &mut self.team;
        match weather {
            Weather::Outage => lost.extend(log.drain((log.len() - 1 - copy).max(self.set_up)..)),
            _ => model::Team::sync(&mut self.team, copy, weather),
        }
    }
}

#[test]
fn three_copies_end_equal_and_whole_on_a_remote_that_keeps_losing_commits() {
    let lost = Cell::new(0);
    let check = |steps: Vec<model::Step>| {
        let team = Team::before_sharing(model::first_plan()).shared();
        let mut rewinding = Rewinding { set_up: team.log.len(), team };
        model::run(&mut rewinding, &steps);
        rewinding.team.copies.iter().for_each(|store| assert_history_tells_all(store, "Plan"));
        lost.set(lost.get() + rewinding.team.lost.len());
        Ok(())
    };
    seeded_runner(24).run(&model::steps(120), check).unwrap();
    assert!(lost.get() > 24, "only {} commits were lost", lost.get());
}

#[test]
fn three_copies_end_equal_and_acyclic_with_no_text_lost() {
    let conflicts = Cell::new(0);
    let check = |steps: Vec<model::Step>| {
        let mut team = Team::before_sharing(model::first_plan()).shared();
        conflicts.set(conflicts.get() + model::run(&mut team, &steps));
        team.copies.iter().for_each(|store| assert_history_tells_all(store, "Plan"));
        Ok(())
    };
    seeded_runner(24).run(&model::steps(120), check).unwrap();
    assert!(conflicts.get() > 24, "only {} conflicts were tried", conflicts.get());
}
