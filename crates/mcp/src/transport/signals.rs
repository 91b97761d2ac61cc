//! What the reading thread has seen. A call learns of it at once, though the call itself may
//! be keeping the runtime from its next message.
//!
//! rmcp would drop the reply to any cancelled request, even one that had already claimed a
//! task. So a tool call's cancellation stops here, and drops the reply only if it was heeded.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};

#[derive(PartialEq)]
enum State {
    Running,
    Cancelled,
    Heeded,
}

#[derive(Default)]
pub(crate) struct Signals {
    /// The tool calls that have no reply yet.
    calls: Mutex<HashMap<RequestId, State>>,
    has_begun: AtomicBool,
    input_ended: AtomicBool,
}

impl Signals {
    pub(super) fn passes_in(&self, message: &ClientJsonRpcMessage) -> bool {
        // rmcp gives up on a client whose first message is not a request.
        let is_request = matches!(message, JsonRpcMessage::Request(_));
        if !self.has_begun.fetch_or(is_request, Ordering::Relaxed) && !is_request {
            return false;
        }
        match message {
            JsonRpcMessage::Request(sent)
                if matches!(sent.request, ClientRequest::CallToolRequest(_)) =>
            {
                self.calls().insert(sent.id.clone(), State::Running);
            }
            JsonRpcMessage::Notification(sent) => {
                if let ClientNotification::CancelledNotification(notice) = &sent.notification
                    && let Some(id) = &notice.params.request_id
                    && let Some(state) = self.calls().get_mut(id)
                {
                    if *state == State::Running {
                        *state = State::Cancelled;
                    }
                    return false;
                }
            }
            _ => {}
        }
        true
    }

    pub(super) fn passes_out(&self, message: &ServerJsonRpcMessage) -> bool {
        let id = match message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        id.and_then(|id| self.calls().remove(id)) != Some(State::Heeded)
    }

    /// Whether the request was cancelled. If so, it will get no reply.
    pub(crate) fn heed_cancellation(&self, request: &RequestId) -> bool {
        let mut calls = self.calls();
        let cancelled = calls.get_mut(request).filter(|state| **state != State::Running);
        cancelled.map(|state| *state = State::Heeded).is_some()
    }

    /// The same, without deciding what becomes of its reply.
    pub(crate) fn is_cancelled(&self, request: &RequestId) -> bool {
        self.calls().get(request).is_some_and(|state| *state != State::Running)
    }

    pub(super) fn note_end_of_input(&self) {
        self.input_ended.store(true, Ordering::Relaxed);
    }

    pub(crate) fn has_input_ended(&self) -> bool {
        self.input_ended.load(Ordering::Relaxed)
    }

    fn calls(&self) -> MutexGuard<'_, HashMap<RequestId, State>> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
