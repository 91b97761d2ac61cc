//! Claude Code, over its stream-json.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Map, Value, json};
use workflow_base::{Timestamp, private};

use crate::pipes::Pipes;
use crate::{Act, ActKind, Conversation, Event, Start, ToolServer, TurnEnd, Usage};

const TIME_TO_SAVE: Duration = Duration::from_secs(2);
const USUAL_CONTEXT: f64 = 200_000.0;

/// Each tool's kind, and the input that is its subject.
const TOOLS: [(&str, ActKind, &str); 10] = [
    ("Bash", ActKind::Command, "command"),
    ("PowerShell", ActKind::Command, "command"),
    ("Read", ActKind::Read, "file_path"),
    ("Edit", ActKind::Edit, "file_path"),
    ("Write", ActKind::Edit, "file_path"),
    ("NotebookEdit", ActKind::Edit, "notebook_path"),
    ("Grep", ActKind::Search, "pattern"),
    ("Glob", ActKind::Search, "pattern"),
    ("WebFetch", ActKind::Fetch, "url"),
    ("WebSearch", ActKind::Fetch, "query"),
];

struct Claude {
    pipes: Pipes,
    lines: Receiver<String>,
    reader: Reader,
}

/// Turns its lines into events.
#[derive(Default)]
struct Reader {
    events: VecDeque<Event>,
    /// How the names of our tools begin.
    own_tools: String,
    is_resuming: bool,
    /// By request, the input that an allowance must repeat.
    asked: HashMap<String, Value>,
    /// What the API said in this turn.
    error: Option<String>,
    resets_at: Option<Timestamp>,
    context: f64,
}

pub(crate) fn open(mut command: Command, start: &Start) -> io::Result<Box<dyn Conversation>> {
    let mut reader = Reader { is_resuming: start.resumes.is_some(), ..Reader::default() };
    if let Some(ToolServer { name, program, arguments, variables }) = &start.server {
        let env =
            Map::from_iter(variables.iter().map(|(name, value)| (name.clone(), json!(value))));
        // Or else the model spends a call on finding its tools.
        let server =
            json!({ "command": program, "args": arguments, "env": env, "alwaysLoad": true });
        private::replace(&start.scratch, &json!({ "mcpServers": { *name: server } }).to_string())?;
        command.arg("--mcp-config").arg(&start.scratch).arg(format!("--allowedTools=mcp__{name}"));
        reader.own_tools = format!("mcp__{name}__");
    }
    // This brings the project's CLAUDE.md without its settings.
    command
        .arg("--add-dir")
        .arg(&start.folder)
        .env("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD", "1");
    // It would end its turn to wait for one, and they end with the turn.
    command.env("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1");
    command.args(start.resumes.iter().map(|id| format!("--resume={id}")));
    command.args(start.budget_usd.map(|dollars| format!("--max-budget-usd={dollars}")));
    let (sender, lines) = mpsc::channel();
    let pipes = Pipes::of(command, start, move |line| drop(sender.send(line)))?;
    Ok(Box::new(Claude { pipes, lines, reader }))
}

impl Conversation for Claude {
    fn prompt(&mut self, text: &str) {
        self.pipes.send(json!({ "type": "user", "message": { "role": "user", "content": text } }));
    }

    fn interrupt(&mut self) -> bool {
        let request = json!({ "subtype": "interrupt" });
        self.pipes
            .send(json!({ "type": "control_request", "request_id": "stop", "request": request }));
        true
    }

    fn decide(&mut self, id: &str, refusal: Option<&str>) {
        let response = match (self.reader.asked.remove(id), refusal) {
            (None, _) => return,
            (Some(input), None) => json!({ "behavior": "allow", "updatedInput": input }),
            (_, Some(reason)) => json!({ "behavior": "deny", "message": reason }),
        };
        let response = json!({ "subtype": "success", "request_id": id, "response": response });
        self.pipes.send(json!({ "type": "control_response", "response": response }));
    }

    fn next(&mut self, wait: Duration) -> Option<Event> {
        if self.reader.events.is_empty() {
            match self.pipes.receive(&self.lines, wait) {
                Ok(line) => self.reader.read(&serde_json::from_str(&line?).unwrap_or_default()),
                Err(last_words) => return Some(Event::TurnEnded(TurnEnd::Exited(last_words))),
            }
        }
        self.reader.events.pop_front().or(Some(Event::Alive))
    }
}

impl Drop for Claude {
    fn drop(&mut self) {
        self.pipes.let_end(TIME_TO_SAVE);
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Array(parts) => Vec::from_iter(parts.iter().map(text)).join("\n"),
        Value::Object(_) => text(&value["text"]),
        _ => value.as_str().unwrap_or_default().to_owned(),
    }
}

fn tokens_in(usage: &Value) -> u64 {
    let counts =
        ["input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
    counts.iter().filter_map(|name| usage[name].as_u64()).sum()
}

impl Reader {
    fn read(&mut self, line: &Value) {
        match line["type"].as_str().unwrap_or_default() {
            "system" if line["subtype"] == "init" => {
                self.is_resuming = false;
                self.events.push_back(Event::Opened(text(&line["session_id"])));
            }
            "assistant" | "user" => self.read_message(line),
            "rate_limit_event" if line["rate_limit_info"]["status"] == "rejected" => {
                let seconds = line["rate_limit_info"]["resetsAt"].as_i64();
                self.resets_at = seconds.map(|it| Timestamp(it.saturating_mul(1000)));
            }
            "control_request" if line["request"]["subtype"] == "can_use_tool" => {
                let (id, request) = (text(&line["request_id"]), &line["request"]);
                let act = self.act(&text(&request["tool_name"]), &request["input"], true);
                self.asked.insert(id.clone(), request["input"].clone());
                // It has allowed what it safely can, so no path of its own makes this one ordinary.
                self.events.push_back(Event::Asks { id, act, paths: Vec::new() });
            }
            "result" if self.is_resuming && line["is_error"] == true => {
                self.events.push_back(Event::Forgot);
            }
            "result" => self.read_result(line),
            _ => {}
        }
    }

    /// A request shows all that would change what the person agrees to.
    fn act(&self, tool: &str, input: &Value, is_request: bool) -> Act {
        let has_more = |kind| match kind {
            ActKind::Command => input["dangerouslyDisableSandbox"] == true,
            ActKind::Search => true,
            _ => false,
        };
        let known = TOOLS.iter().find(|it| it.0 == tool && !(is_request && has_more(it.1)));
        let own = tool.strip_prefix(&self.own_tools).filter(|_| !self.own_tools.is_empty());
        let (kind, subject) = match (known, own) {
            (Some((_, kind, subject)), _) => (*kind, text(&input[subject])),
            (_, Some(name)) => (ActKind::Report, name.to_owned()),
            _ => (ActKind::Other, format!("{tool} {input}")),
        };
        Act { kind, subject }
    }

    fn read_message(&mut self, line: &Value) {
        let is_own = line["type"] == "assistant" && line["parent_tool_use_id"].is_null();
        if is_own {
            self.error = line["error"].as_str().map(str::to_owned);
            self.context = self.context.max(tokens_in(&line["message"]["usage"]) as f64);
        }
        for part in line["message"]["content"].as_array().into_iter().flatten() {
            self.events.extend(match part["type"].as_str().unwrap_or_default() {
                "text" if is_own => Some(Event::Said(text(part))),
                "tool_use" => {
                    Some(Event::Acts(self.act(&text(&part["name"]), &part["input"], false)))
                }
                "tool_result" => Some(Event::Output {
                    text: text(&part["content"]),
                    failed: part["is_error"] == true,
                }),
                _ => None,
            });
        }
    }

    fn read_result(&mut self, line: &Value) {
        let models = |name| line[name].as_object().map(|it| Vec::from_iter(it.values()));
        // The total may count on from an earlier process, so it serves only where nothing else does.
        let usage = match models("model_usage_since_last_result") {
            Some(models) => {
                let all = |name| models.iter().map(move |model| &model[name]);
                let counts = [
                    "inputTokens",
                    "outputTokens",
                    "cacheReadInputTokens",
                    "cacheCreationInputTokens",
                ];
                Usage {
                    tokens: Some(counts.into_iter().flat_map(all).filter_map(Value::as_u64).sum()),
                    cost_usd: Some(
                        all("costUSD").filter_map(Value::as_f64).fold(0.0, |a, b| a + b),
                    ),
                }
            }
            None => Usage {
                tokens: Some(tokens_in(&line["usage"])),
                cost_usd: line["total_cost_usd"].as_f64(),
            },
        };
        let sizes = models("modelUsage")
            .into_iter()
            .flatten()
            .filter_map(|it| it["contextWindow"].as_f64());
        // Past the usual size, each call costs too much for a warm start to be worth it.
        let filled = self.context / sizes.fold(USUAL_CONTEXT, f64::min);

        let (error, resets_at) = (self.error.take(), self.resets_at.take());
        let end = match (error.as_deref(), line["terminal_reason"].as_str().unwrap_or_default()) {
            _ if line["is_error"] != true => TurnEnd::Done,
            (Some("rate_limit"), _) => TurnEnd::Limited(resets_at),
            (Some("authentication_failed"), _) => TurnEnd::SignedOut,
            _ if line["subtype"] == "error_max_budget_usd" => TurnEnd::OutOfBudget,
            (_, reason) if reason.starts_with("aborted") => TurnEnd::Done,
            _ => TurnEnd::Failed(text(&json!([line["result"], line["errors"]])).trim().to_owned()),
        };
        self.asked.clear();
        self.events.extend([Event::Spent(usage), Event::Filled(filled), Event::TurnEnded(end)]);
    }
}
