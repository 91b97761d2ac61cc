//! Asks a client for its roots. They are deprecated, but still how some editors name the open folder.
//!
//! Up to 2025 a server sends a request, and hears when the roots change. In the newest protocol it
//! does neither: it answers a call with the question, and the client calls again with its roots.
#![expect(deprecated)]

use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{
    ClientRequest, ClientResult, InputRequest, InputRequiredResult, ListRootsResult,
    ProtocolVersion, ServerRequest,
};
use rmcp::service::{Peer, PeerRequestOptions, RequestContext};

/// After that, rmcp tells the client that the request is cancelled.
const TIMEOUT: Duration = Duration::from_secs(2);
const QUESTION: &str = "roots";

/// Those that came with a call.
#[derive(Clone)]
pub(crate) struct Roots(Vec<String>);

pub(crate) fn has_no_handshake(context: &RequestContext<RoleServer>) -> bool {
    context.protocol_version().is_some_and(|used| used >= ProtocolVersion::V_2026_07_28)
}

fn has_roots(context: &RequestContext<RoleServer>) -> bool {
    context.client_capabilities().is_some_and(|client| client.roots.is_some())
}

fn addresses(listed: ListRootsResult) -> Vec<String> {
    listed.roots.into_iter().map(|root| root.uri).collect()
}

/// In the older protocols it asks for them.
pub(crate) async fn of(context: &RequestContext<RoleServer>) -> Vec<String> {
    if has_no_handshake(context) || !has_roots(context) {
        return context.extensions.get().map(|Roots(given)| given.clone()).unwrap_or_default();
    }
    ask(&context.peer).await
}

pub(crate) async fn ask(peer: &Peer<RoleServer>) -> Vec<String> {
    let request = ServerRequest::ListRootsRequest(Default::default());
    let asking = peer.send_request_with_option(request, PeerRequestOptions::with_timeout(TIMEOUT));
    let Ok(asked) = asking.await else { return Vec::new() };
    match asked.await_response().await {
        Ok(ClientResult::ListRootsResult(listed)) => addresses(listed),
        _ => Vec::new(),
    }
}

/// In the newest protocol: the question to answer `request` with. If it was asked already, the
/// answer is put in `context` as [`Roots`].
pub(crate) fn question_for(
    request: &ClientRequest,
    context: &mut RequestContext<RoleServer>,
) -> Option<InputRequiredResult> {
    let (answers, state) = match request {
        _ if !has_no_handshake(context) || !has_roots(context) => return None,
        ClientRequest::CallToolRequest(it) => {
            (&it.params.input_responses, &it.params.request_state)
        }
        ClientRequest::GetPromptRequest(it) => {
            (&it.params.input_responses, &it.params.request_state)
        }
        ClientRequest::ReadResourceRequest(it) => {
            (&it.params.input_responses, &it.params.request_state)
        }
        _ => return None,
    };
    // The state comes back even from a client that gives no answer, which is so not asked twice.
    if answers.is_none() && state.is_none() {
        let question = (QUESTION.to_owned(), InputRequest::ListRoots(Default::default()));
        return Some(InputRequiredResult::new(Some([question].into()), Some(QUESTION.to_owned())));
    }
    let answer = answers.as_ref().and_then(|answers| answers.get(QUESTION));
    let listed = answer.and_then(|answer| serde_json::from_value(answer.clone()).ok());
    context.extensions.insert(Roots(listed.map(addresses).unwrap_or_default()));
    None
}
