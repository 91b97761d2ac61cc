//! What an agent may do unasked, and asking the person about the rest.

use std::collections::VecDeque;
use std::path::{Component, Path, PathBuf};

use workflow_agents::{Act, ActKind, Conversation};
use workflow_base::Timestamp;

use super::Job;
use crate::problem::Result;
use crate::prompts;
use crate::state::{Decision, Permission, TranscriptEntry};

/// An edit in these could make git or an agent run a command.
const GUARDED: [&str; 5] = [".git", ".claude", ".codex", ".gemini", ".mcp.json"];

pub(super) struct Request {
    /// The agent's own.
    pub id: String,
    pub act: Act,
    /// All that it would touch, where the agent says.
    pub paths: Vec<PathBuf>,
}

impl Job<'_> {
    /// Answers those that can be, in order, and shows the person the first that cannot.
    pub(super) fn settle(
        &self,
        requests: &mut VecDeque<Request>,
        agent: &mut dyn Conversation,
    ) -> Result<()> {
        while let Some(request) = requests.front() {
            let (act, is_ordinary) = (request.act.clone(), self.is_ordinary(request)?);
            let mut state = self.runner.lock();
            let shown = state.record.task(self.id).permission.clone();
            let decided = shown.as_ref().and_then(|it| state.decisions.remove(&it.id));
            let refusal = match decided {
                Some(Decision::Denied) => Some(prompts::DENIED),
                Some(_) => None,
                None if is_ordinary || state.allowed.contains(&act) => None,
                None if !self.runner.waits => Some(prompts::NOBODY_TO_ASK),
                None if shown.is_some() => break,
                None => {
                    let (id, since) = (uuid::Uuid::new_v4().to_string(), Timestamp::now());
                    state.record.task(self.id).permission = Some(Permission { id, act, since });
                    state.is_unsaved = true;
                    break;
                }
            };
            state.allowed.extend((decided == Some(Decision::ForRun)).then(|| act.clone()));
            state.is_unsaved |= state.record.task(self.id).permission.take().is_some();
            drop(state);
            if let Some(decision) = decided.or(refusal.map(|_| Decision::Denied)) {
                self.log(TranscriptEntry::Decided { act, decision });
            }
            self.refusal.set(refusal.or(self.refusal.get()));
            agent.decide(&request.id, refusal);
            requests.pop_front();
        }
        Ok(())
    }

    fn is_ordinary(&self, Request { act, paths, .. }: &Request) -> Result<bool> {
        Ok(match act.kind {
            ActKind::Report => true,
            ActKind::Command => {
                self.runner.checks.commands()?.iter().any(|it| it == act.subject.trim())
            }
            ActKind::Read | ActKind::Search | ActKind::Edit => {
                !paths.is_empty()
                    && paths.iter().all(|path| is_within(&self.folder.join(path), &self.git.top))
            }
            ActKind::Fetch | ActKind::Other => false,
        })
    }
}

/// With links followed, as far as the path exists.
fn is_within(path: &Path, worktree: &Path) -> bool {
    let real = || {
        let there = path.ancestors().find(|it| it.symlink_metadata().is_ok())?;
        let whole = dunce::canonicalize(there).ok()?.join(path.strip_prefix(there).ok()?);
        whole.strip_prefix(dunce::canonicalize(worktree).ok()?).ok().map(Path::to_owned)
    };
    let is_plain = |part: Component| matches!(part, Component::Normal(name) if !GUARDED.iter().any(|it| name.eq_ignore_ascii_case(it)));
    real().is_some_and(|inside| inside.components().all(is_plain))
}
