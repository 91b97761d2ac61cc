//! Turns what an ACP agent reports into events.

use std::collections::HashMap;
use std::sync::mpsc::Sender;

use agent_client_protocol::v1::schema::{
    ContentBlock, PromptResponse, SessionUpdate, ToolCall, ToolCallContent, ToolCallId,
    ToolCallStatus, ToolCallUpdate, ToolKind, UsageUpdate,
};
use agent_client_protocol::{Error, ErrorCode, is_incoming_transport_closed};
use serde_json::{Value, json};

use crate::{Act, ActKind, Event, TurnEnd, Usage};

const SIGN_IN_NEEDED: ErrorCode = ErrorCode::new(-32000);
const TOO_MANY_REQUESTS: ErrorCode = ErrorCode::new(429);
/// The protocol has no code for a usage limit.
const LIMIT_WORDS: [&str; 5] = ["rate limit", "rate_limit", "usage limit", "usagelimit", "quota"];

pub(super) struct Updates {
    events: Sender<Event>,
    own_server: Option<&'static str>,
    /// Before a turn, it only replays an old conversation.
    is_in_turn: bool,
    /// A message comes in pieces.
    saying: String,
    /// Those that have not ended. A request may name no more than the id.
    calls: HashMap<ToolCallId, ToolCall>,
    cost_so_far: f64,
}

fn text_of(block: &ContentBlock) -> &str {
    if let ContentBlock::Text(it) = block { &it.text } else { "" }
}

impl Updates {
    pub(super) fn new(events: Sender<Event>, own_server: Option<&'static str>) -> Self {
        let (is_in_turn, saying, calls, cost_so_far) = Default::default();
        Self { events, own_server, is_in_turn, saying, calls, cost_so_far }
    }

    pub(super) fn tell(&mut self, event: Event) {
        let said = std::mem::take(&mut self.saying);
        for event in
            (!said.trim().is_empty()).then_some(Event::Said(said)).into_iter().chain([event])
        {
            let _ = self.events.send(event);
        }
    }

    pub(super) fn begin_turn(&mut self) {
        self.is_in_turn = true;
    }

    pub(super) fn read(&mut self, update: SessionUpdate) {
        match update {
            SessionUpdate::UsageUpdate(usage) => self.read_usage(usage),
            _ if !self.is_in_turn => return,
            SessionUpdate::AgentMessageChunk(chunk) => self.saying += text_of(&chunk.content),
            SessionUpdate::ToolCall(call) => {
                self.tell(Event::Acts(self.act(&call)));
                self.follow(call);
            }
            SessionUpdate::ToolCallUpdate(update) => {
                let call = self.updated(update);
                self.follow(call);
            }
            _ => {}
        }
        let _ = self.events.send(Event::Alive);
    }

    fn read_usage(&mut self, UsageUpdate { used, size, cost, .. }: UsageUpdate) {
        let _ = self.events.send(Event::Filled(used as f64 / size.clamp(1, 200_000) as f64));
        if let Some(total) = cost.filter(|it| it.currency == "USD").map(|it| it.amount) {
            let more = (total - std::mem::replace(&mut self.cost_so_far, total)).max(0.0);
            let usage = Usage { tokens: None, cost_usd: self.is_in_turn.then_some(more) };
            let _ = self.events.send(Event::Spent(usage));
        }
    }

    fn updated(
        &mut self,
        ToolCallUpdate { tool_call_id: id, fields, meta, .. }: ToolCallUpdate,
    ) -> ToolCall {
        let mut call = self.calls.remove(&id).unwrap_or_else(|| ToolCall::new(id, ""));
        call.update(fields);
        call.meta.get_or_insert_default().extend(meta.into_iter().flatten());
        call
    }

    fn follow(&mut self, call: ToolCall) {
        let failed = call.status == ToolCallStatus::Failed;
        if !failed && call.status != ToolCallStatus::Completed {
            self.calls.insert(call.tool_call_id.clone(), call);
            return;
        }
        let texts = call.content.iter().filter_map(|it| match it {
            ToolCallContent::Content(it) => Some(text_of(&it.content)),
            _ => None,
        });
        self.tell(Event::Output { text: Vec::from_iter(texts).join("\n"), failed });
    }

    /// Returns the request's id.
    pub(super) fn ask(&mut self, update: ToolCallUpdate) -> String {
        let is_new = !self.calls.contains_key(&update.tool_call_id);
        let call = self.updated(update);
        let (id, act) = (call.tool_call_id.to_string(), self.act(&call));
        if is_new {
            self.tell(Event::Acts(act.clone()));
        }
        let diffs = call.content.iter().filter_map(|it| match it {
            ToolCallContent::Diff(diff) => Some(diff.path.clone()),
            _ => None,
        });
        let paths = call.locations.iter().map(|it| it.path.clone()).chain(diffs).collect();
        self.tell(Event::Asks { id: id.clone(), act, paths });
        self.calls.insert(call.tool_call_id.clone(), call);
        id
    }

    /// The protocol does not say whose tool a call is of, so each agent has a way of its own. A title
    /// or an input alone would not do: a model writes those.
    fn own_tool(&self, call: &ToolCall, input: &Value) -> Option<String> {
        let (own, meta) = (self.own_server?, json!(call.meta));
        let gemini = &meta["gemini-cli"]["mcp"];
        let name = match () {
            () if gemini["server_name"] == own => gemini["tool_name"].as_str(),
            () if meta["is_mcp_tool_call"] == true && input["server"] == own => {
                input["tool"].as_str()
            }
            () => call.name.as_deref()?.strip_prefix(&format!("mcp__{own}__")),
        };
        name.map(str::to_owned)
    }

    fn act(&self, call: &ToolCall) -> Act {
        let input = call.raw_input.as_ref().unwrap_or(&Value::Null);
        if let Some(subject) = self.own_tool(call, input) {
            return Act { kind: ActKind::Report, subject };
        }
        let kind = match call.kind {
            ToolKind::Read => ActKind::Read,
            ToolKind::Search => ActKind::Search,
            ToolKind::Edit | ToolKind::Delete | ToolKind::Move => ActKind::Edit,
            ToolKind::Execute if input.is_null() || input["command"].is_string() => {
                ActKind::Command
            }
            ToolKind::Fetch if input.is_null() => ActKind::Fetch,
            _ => ActKind::Other,
        };
        let paths = Vec::from_iter(call.locations.iter().map(|it| it.path.to_string_lossy()));
        let subject = match kind {
            ActKind::Command => input["command"].as_str().unwrap_or(&call.title).to_owned(),
            ActKind::Read | ActKind::Edit if !paths.is_empty() => paths.join(", "),
            ActKind::Other if !input.is_null() => format!("{} {input}", call.title),
            _ => call.title.clone(),
        };
        Act { kind, subject }
    }

    pub(super) fn end_turn(&mut self, reply: Result<PromptResponse, Error>) {
        self.is_in_turn = false;
        self.calls.clear();
        let end = match reply {
            Ok(reply) => {
                let tokens = reply.usage.map(|usage| usage.total_tokens);
                self.tell(Event::Spent(Usage { tokens, cost_usd: None }));
                TurnEnd::Done
            }
            // Its last words say more, and follow.
            Err(error) if is_incoming_transport_closed(&error) => return,
            Err(error) => end_of(&error),
        };
        self.tell(Event::TurnEnded(end));
    }
}

fn end_of(error: &Error) -> TurnEnd {
    let words = error.to_string();
    let names_limit = LIMIT_WORDS.iter().any(|it| words.to_lowercase().contains(it));
    match error.code {
        code if code == TOO_MANY_REQUESTS || names_limit => TurnEnd::Limited(None),
        SIGN_IN_NEEDED => TurnEnd::SignedOut,
        _ => TurnEnd::Failed(words),
    }
}
