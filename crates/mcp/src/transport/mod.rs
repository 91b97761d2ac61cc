//! Line-delimited JSON on stdio. Unlike rmcp's own transport, it answers a message that is
//! too large or garbled as a tool failure, and then goes on to the next.

mod framing;
mod signals;

use std::convert::Infallible;
use std::io::{self, Write};
use std::sync::Arc;
use std::thread;

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, ErrorCode, JsonRpcMessage, JsonRpcRequest,
    ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use workflow_core::Error;
use workflow_replies::advice;

use crate::arguments::as_object;
use crate::reply;
pub(crate) use framing::Frame;
pub(crate) use signals::Signals;

pub(crate) struct Stdio {
    /// A message, or the answer to one that was refused.
    incoming: mpsc::UnboundedReceiver<Result<ClientJsonRpcMessage, Value>>,
    signals: Arc<Signals>,
}

/// Input has a thread that never waits for the rest, so a client that writes much before it
/// reads anything is not left stuck behind its own unread replies.
pub(crate) fn stdio(signals: Arc<Signals>) -> Stdio {
    let (messages, incoming) = mpsc::unbounded_channel();
    let transport = Stdio { incoming, signals: signals.clone() };
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Ok(Some(frame)) = Frame::read(&mut stdin) {
            match decode(&frame) {
                Ok(message) if signals.passes_in(&message) => drop(messages.send(Ok(message))),
                Ok(_) => {}
                Err(error) => {
                    tracing::warn!("Refused a message: {:?}.", error.code());
                    if let Some(reply) = refusal(&frame, &error) {
                        let _ = messages.send(Err(reply));
                    }
                }
            }
        }
        signals.note_end_of_input();
    });
    transport
}

/// If the client has gone, the end of its input stops the server.
fn write_line(message: &impl Serialize) {
    if let Ok(mut line) = serde_json::to_vec(message) {
        line.push(b'\n');
        let mut stdout = io::stdout().lock();
        let _ = stdout.write_all(&line).and_then(|()| stdout.flush());
    }
}

pub(crate) fn decode(frame: &Frame) -> Result<ClientJsonRpcMessage, Error> {
    let unreadable = |error| {
        Error::invalid(format!(
            "The message cannot be read: {error}. Send one JSON-RPC object to a line, in UTF-8."
        ))
    };
    let mut message: Value = serde_json::from_slice(frame.within_limits()?).map_err(unreadable)?;
    // Set aside, since rmcp would copy them whole as it tries each kind of message.
    let is_call = message["method"] == "tools/call";
    let params = message.get_mut("params").and_then(Value::as_object_mut).filter(|_| is_call);
    let arguments = params.and_then(|params| params.remove("arguments")).map(as_object);
    let arguments = arguments.transpose().map_err(|error| error.at("arguments"))?;

    let mut message = serde_json::from_value(message).map_err(unreadable)?;
    if let JsonRpcMessage::Request(JsonRpcRequest {
        request: ClientRequest::CallToolRequest(call),
        ..
    }) = &mut message
    {
        call.params.arguments = arguments;
    }
    Ok(message)
}

/// The answer to a message that was refused; none for a notification or a response.
pub(crate) fn refusal(frame: &Frame, error: &Error) -> Option<Value> {
    let protocol_error = |id: &Value, code: ErrorCode| {
        let error = json!({ "code": code, "message": advice::error(error) });
        json!({ "jsonrpc": "2.0", "id": id, "error": error })
    };
    let Some(envelope) = frame.envelope() else {
        let code =
            if frame.is_batch() { ErrorCode::INVALID_REQUEST } else { ErrorCode::PARSE_ERROR };
        return Some(protocol_error(&Value::Null, code));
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
        if self.signals.passes_out(&message) {
            write_line(&message);
        }
        std::future::ready(Ok(()))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            match self.incoming.recv().await? {
                Ok(message) => return Some(message),
                Err(refusal) => write_line(&refusal),
            }
        }
    }

    async fn close(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
