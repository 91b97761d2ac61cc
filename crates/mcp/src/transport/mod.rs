//! Line-delimited JSON on stdio. Unlike rmcp's own transport, it answers a message that is
//! too large or garbled as a tool failure, and then goes on to the next.

mod framing;

use std::convert::Infallible;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ErrorCode, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use workflow_core::Error;

use crate::reply;
use framing::Frame;

const QUEUED_MESSAGES: usize = 16;

pub(crate) struct Stdio {
    incoming: tokio::sync::mpsc::Receiver<ClientJsonRpcMessage>,
    outgoing: Lines,
    input_ended: Arc<AtomicBool>,
}

impl Stdio {
    pub(crate) fn input_ended(&self) -> Arc<AtomicBool> {
        self.input_ended.clone()
    }
}

/// `None` ends the output.
type Lines = mpsc::Sender<Option<String>>;

pub(crate) struct Output {
    lines: Lines,
    writer: JoinHandle<io::Result<()>>,
}

impl Output {
    /// Returns once every queued reply is written, or the client has gone.
    pub(crate) fn finish(self) {
        let _ = self.lines.send(None);
        let _ = self.writer.join();
    }
}

/// Each direction has a thread, so a client that is slow to read never stops its own input.
pub(crate) fn stdio() -> (Stdio, Output) {
    let (outgoing, lines) = mpsc::channel::<Option<String>>();
    let writer = thread::spawn(move || {
        let mut stdout = io::stdout().lock();
        lines.into_iter().map_while(|line| line).try_for_each(|line| {
            stdout.write_all((line + "\n").as_bytes())?;
            stdout.flush()
        })
    });
    let (messages, incoming) = tokio::sync::mpsc::channel(QUEUED_MESSAGES);
    let refusals = outgoing.clone();
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Ok(Some(frame)) = Frame::read(&mut stdin) {
            match decode(&frame) {
                Ok(message) => drop(messages.blocking_send(message)),
                Err(error) => {
                    tracing::warn!("Refused a message: {:?}.", error.code());
                    refusal(&frame, &error).map(|reply| refusals.send(Some(reply.to_string())));
                }
            }
        }
    });
    (
        Stdio { incoming, outgoing: outgoing.clone(), input_ended: Arc::default() },
        Output { lines: outgoing, writer },
    )
}

fn decode(frame: &Frame) -> Result<ClientJsonRpcMessage, Error> {
    let unreadable = |error| {
        Error::invalid(format!(
            "The message cannot be read: {error}. Send one JSON-RPC object to a line, in UTF-8."
        ))
    };
    let mut message: Value = serde_json::from_slice(frame.within_limits()?).map_err(unreadable)?;
    if message["method"] == "tools/call"
        && let Some(arguments) = message.pointer_mut("/params/arguments")
    {
        *arguments =
            crate::arguments::as_object(arguments.take()).map_err(|e| e.at("arguments"))?.into();
    }
    serde_json::from_value(message).map_err(unreadable)
}

/// The answer to a message that was refused; none for a notification or a response.
fn refusal(frame: &Frame, error: &Error) -> Option<Value> {
    let protocol_error = |id: &Value, code: ErrorCode| json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": error.to_string() } });
    let Some(envelope) = frame.envelope() else {
        return Some(protocol_error(&Value::Null, ErrorCode::PARSE_ERROR));
    };
    match (envelope.get("id"), envelope.get("method")) {
        (Some(id), Some(method)) if method == "tools/call" => {
            Some(json!({ "jsonrpc": "2.0", "id": id, "result": reply::failure(error) }))
        }
        (None, Some(_)) => None,
        (_, None) if envelope.contains_key("result") || envelope.contains_key("error") => None,
        (id, _) => Some(protocol_error(id.unwrap_or(&Value::Null), ErrorCode::INVALID_REQUEST)),
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = Infallible;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Infallible>> + Send + 'static {
        // If the client has gone, the end of its input stops the server.
        let _ = serde_json::to_string(&message).map(|line| self.outgoing.send(Some(line)));
        std::future::ready(Ok(()))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let message = self.incoming.recv().await;
        self.input_ended.store(message.is_none(), Ordering::Relaxed);
        message
    }

    async fn close(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
