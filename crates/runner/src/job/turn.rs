//! One turn of a task's agent. It is judged by the store and the hand-in, never by the model's words.
//! The agent's process lasts only as long, so nothing of it can change the files while they land.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use workflow_agents::{Act, Conversation, Event, Start, ToolServer, TurnEnd, Unready};
use workflow_base::Timestamp;
use workflow_core::context::Completion;
use workflow_core::run::{Tenure, Worker};

use super::permissions::Request;
use super::{Flow, Job};
use crate::problem::{Problem, Result};
use crate::prompts;
use crate::record::{self, Step};
use crate::runner::TICK;
use crate::state::{Setback, Stage, TranscriptEntry};

/// For an interrupted agent to say what it has spent.
const GRACE: Duration = Duration::from_secs(3);

/// How a turn came to its end.
enum Ending {
    ByAgent {
        end: TurnEnd,
        last_words: String,
    },
    Forgot,
    /// The run is ending, the task has been moved, or the person has a word for it.
    Interrupted,
    Stalled,
}

impl Job<'_> {
    pub(super) fn work(&mut self) -> Result<Flow> {
        let runner = self.runner;
        let task = runner.lock().record.task(self.id).clone();
        if let Some(setback) = task.failure() {
            let (handle, question) =
                (self.handle().unwrap_or_default(), prompts::to_person(setback));
            runner.claims.ask(&mut self.store, self.id, &handle, &question)?;
            self.save(|job| job.has_waited = true)?;
            return Ok(Flow::Leave);
        }
        // A turn may have been cut short after it handed in.
        self.hear_person()?;
        if self.take_hand_in(None)? {
            return Ok(Flow::GoOn);
        }
        if !self.has_agent || !runner.lock().lets_spend(self.id) {
            return Ok(Flow::Leave);
        }
        let prompt = self.prompt()?;
        if !self.may_go_on() {
            return Ok(Flow::Leave);
        }
        let mut conversation = self.open()?;
        runner.reach(self.id, Stage::Working);
        self.log(TranscriptEntry::Prompt { text: prompt.clone() });
        self.save(|job| job.told = Some(job.words.len()))?;
        self.refusal.take();
        conversation.prompt(&prompt);
        let ending = self.follow(conversation.as_mut())?;
        drop(conversation);
        runner.note(|state| {
            state.shares.remove(&self.id);
            let task = state.record.task(self.id);
            (task.act, task.permission) = (None, None);
        });
        self.judge(ending)
    }

    fn prompt(&mut self) -> Result<String> {
        let (has_tools, job) = (self.runner.options.agent.converses(), self.record());
        let is_new = !self.is_briefed || job.agent.conversation.is_none();
        if is_new && self.briefing.is_none() {
            self.claim()?;
        }
        let mut parts = Vec::new();
        if job.agent.conversation.is_none() {
            parts.push(prompts::rules(&self.runner.checks.commands()?, has_tools));
        }
        parts.extend(self.briefing.take().map(|it| prompts::task(&it, has_tools)));
        parts.extend((is_new && job.told.is_some()).then(|| prompts::BEGUN.to_owned()));
        parts.extend(job.setback.into_iter().chain(job.words));
        Ok(if parts.is_empty() { prompts::GO_ON.to_owned() } else { parts.join("\n\n") })
    }

    fn open(&self) -> Result<Box<dyn Conversation>> {
        let (runner, job) = (self.runner, self.record());
        let (plan, shown) =
            (&runner.runs.plan, |path: &std::path::Path| path.display().to_string());
        let worker = Worker {
            workflow_id: plan.workflow_id.clone(),
            handle: job.agent.handle.unwrap_or_default(),
        };
        let variables = [
            (Worker::VARIABLE, worker.to_string()),
            ("WORKFLOW_DATA_DIR", shown(&plan.data_folder)),
            (&runner.marker, "1".to_owned()),
            ("WORKFLOW_ID", worker.workflow_id),
            ("WORKFLOW_TASK_ID", self.id.to_string()),
        ];
        let variables = Vec::from(variables.map(|(name, value)| (name.to_owned(), value)));
        let server = ToolServer {
            name: workflow_clients::SERVER_NAME,
            program: runner.program.clone(),
            arguments: vec!["--project".to_owned(), shown(&self.folder)],
            variables: variables.clone(),
        };
        let start = Start {
            choice: runner.options.agent.clone(),
            path: runner.machine.path.clone(),
            folder: self.folder.clone(),
            variables,
            server: Some(server),
            scratch: runner.runs.file(&format!("server-{}.json", job.worktree)),
            resumes: job.agent.conversation,
            budget_usd: runner.lock().shares.get(&self.id).copied(),
        };
        start.open().map_err(|why| self.unready(why))
    }

    fn unready(&self, why: Unready) -> Problem {
        Problem::Agent { agent: self.runner.options.agent.title(), why }
    }

    fn follow(&mut self, conversation: &mut dyn Conversation) -> Result<Ending> {
        let patience = Duration::from_secs(self.runner.options.stall_seconds.into());
        let (mut heard, mut version) = (Instant::now(), self.store.data_version()?);
        let (mut requests, mut last_words) = (VecDeque::new(), String::new());
        let mut cut: Option<(Ending, Instant)> = None;
        loop {
            let event = conversation.next(TICK);
            if event.is_some() || !requests.is_empty() {
                heard = Instant::now();
            }
            // The end of a turn follows what it has cost.
            let has_spent = matches!(event, Some(Event::Spent(_) | Event::Filled(_)));
            match event {
                Some(Event::TurnEnded(end)) => {
                    return Ok(cut.map_or(Ending::ByAgent { end, last_words }, |it| it.0));
                }
                Some(Event::Forgot) => return Ok(Ending::Forgot),
                Some(Event::Asks { id, act, paths }) => {
                    requests.push_back(Request { id, act: self.as_shown(act), paths });
                }
                Some(event) => {
                    if let Event::Said(text) = &event {
                        last_words.clone_from(text);
                    }
                    self.show(event)?;
                }
                None => {}
            }
            if let Some((ending, _)) = cut.take_if(|(_, since)| since.elapsed() > GRACE) {
                return Ok(ending);
            }
            if cut.is_some() {
                continue;
            }
            self.settle(&mut requests, conversation)?;
            if heard.elapsed() > patience && self.git.was_edited_within(patience) {
                heard = Instant::now();
            }
            // An agent that has asked a question ends its turn by itself.
            let (now, tenure) = (self.store.data_version()?, self.tenure()?);
            let is_own = matches!(tenure, Tenure::Own { .. });
            let has_word =
                std::mem::replace(&mut version, now) != now && is_own && self.hear_person()?;
            let is_over = self.runner.is_ending()
                || !(is_own || tenure == Tenure::Asking)
                || (self.runner.lock().is_over_budget() && !has_spent);
            if is_over || has_word || heard.elapsed() > patience {
                let ending =
                    if is_over || has_word { Ending::Interrupted } else { Ending::Stalled };
                if !conversation.interrupt() {
                    return Ok(ending);
                }
                cut = Some((ending, Instant::now()));
            }
        }
    }

    /// With paths from its own folder, so that each agent's read alike.
    fn as_shown(&self, Act { kind, subject }: Act) -> Act {
        let own = format!("{}{}", self.folder.display(), std::path::MAIN_SEPARATOR);
        let is_path =
            matches!(kind, workflow_agents::ActKind::Read | workflow_agents::ActKind::Edit);
        Act { kind, subject: if is_path { subject.replace(&own, "") } else { subject } }
    }

    fn show(&self, event: Event) -> Result<()> {
        let (runner, id) = (self.runner, self.id);
        match event {
            Event::Opened(conversation) => {
                self.save(|job| job.agent.conversation = Some(conversation))?
            }
            Event::Said(text) => self.log(TranscriptEntry::Said { text }),
            Event::Output { text, failed } => self.log(TranscriptEntry::Output { text, failed }),
            Event::Acts(act) => {
                let act = self.as_shown(act);
                runner.note(|state| state.record.task(id).act = Some(act.clone()));
                self.log(TranscriptEntry::Act { act });
            }
            Event::Filled(share) => {
                runner.note(|state| state.record.job(id).agent.filled = Some(share))
            }
            Event::Spent(usage) => {
                runner.save(|record| {
                    record.run.usage = record.run.usage + usage;
                    record.task(id).usage = record.task(id).usage + usage;
                })?;
                let spend = |share: &mut f64| {
                    *share = (*share - usage.cost_usd.unwrap_or_default()).max(0.0)
                };
                runner.lock().shares.entry(id).and_modify(spend);
            }
            _ => runner.note(|state| state.record.task(id).active_at = Timestamp::now()),
        }
        Ok(())
    }

    fn judge(&mut self, ending: Ending) -> Result<Flow> {
        let (end, last_words) = match ending {
            Ending::ByAgent { end, last_words } => (end, last_words),
            Ending::Forgot => {
                return self.save(|job| job.agent.conversation = None).map(|()| Flow::GoOn);
            }
            Ending::Interrupted => return Ok(Flow::GoOn),
            Ending::Stalled => {
                return self.set_back(
                    Setback::Stalled { seconds: self.runner.options.stall_seconds },
                    |_| (),
                );
            }
        };
        match end {
            TurnEnd::Limited(until) => self.runner.note(|state| state.pause(until)),
            TurnEnd::SignedOut => return Err(self.unready(self.runner.options.agent.signed_out())),
            TurnEnd::CannotStart(detail) => {
                return Err(self.unready(Unready::CannotStart { detail }));
            }
            TurnEnd::Done | TurnEnd::HandedIn(_) => {
                (self.runner.lock().pauses_in_a_row, self.is_briefed) = (0, true);
                self.save(record::Job::forget_what_was_told)?;
            }
            _ => {}
        }
        if !matches!(self.fresh_tenure()?, Tenure::Own { .. }) {
            return Ok(Flow::Leave);
        }
        let printed = if let TurnEnd::HandedIn(notes) = &end { Some(notes.clone()) } else { None };
        if self.take_hand_in(printed)? {
            return Ok(Flow::GoOn);
        }
        match end {
            // Its question may have been answered already.
            TurnEnd::Done if self.hear_person()? => Ok(Flow::GoOn),
            // Codex ends its turn at a denial, and is not told why.
            TurnEnd::Done if self.refusal.get() == Some(prompts::DENIED) => {
                self.save(|job| job.setback = Some(prompts::DENIED.to_owned())).map(|()| Flow::GoOn)
            }
            TurnEnd::Done => {
                let why = self.refusal.get().map(str::to_owned);
                self.set_back(Setback::NoHandIn { last_words }, |job| {
                    job.setback = why.or(job.setback.take())
                })
            }
            TurnEnd::Failed(output) | TurnEnd::Exited(output) => {
                self.set_back(Setback::AgentFailed { output }, |_| ())
            }
            _ => Ok(Flow::GoOn),
        }
    }

    fn take_hand_in(&self, printed: Option<String>) -> Result<bool> {
        let plan = &self.runner.runs.plan;
        let of_command = || printed.map(|notes| Completion { notes, ..Completion::default() });
        let Some(said) = plan.hand_in(self.id).or_else(of_command) else { return Ok(false) };
        self.save(|job| {
            job.said.add(said);
            if job.summary.is_empty() {
                job.summary = job.said.summary.clone().unwrap_or_else(|| job.said.notes.clone());
            }
            job.forget_what_was_told();
            // Words of the person's that it has not heard come first.
            if job.words.is_empty() {
                job.step = Step::Land { is_approved: false };
            }
        })?;
        plan.forget_hand_in(self.id);
        Ok(true)
    }
}
