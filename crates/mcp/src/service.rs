//! What is done around every request, whatever it asks for.

use rmcp::model::{ClientNotification, ClientRequest, MetaObject, ServerConfig, ServerResult};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, Service};
use serde_json::json;

use crate::roots;
use crate::server::{Server, identity};

pub(crate) struct EveryRequest(pub Server);

impl Service<RoleServer> for EveryRequest {
    async fn handle_request(
        &self,
        request: ClientRequest,
        mut context: RequestContext<RoleServer>,
    ) -> Result<ServerResult, ErrorData> {
        let (server, has_no_handshake) = (&self.0, roots::has_no_handshake(&context));
        if !server.usage.has_start() {
            let client = match &request {
                ClientRequest::InitializeRequest(it) => Some(it.params.client_info.clone()),
                _ => context.client_info(),
            };
            client.inspect(|client| server.usage.record_start(&client.name, &[]));
        }
        let wants_roots = server.launch.would_use_roots();
        let question = if wants_roots { roots::question_for(&request, &mut context) } else { None };
        let mut result = match question {
            Some(question) => ServerResult::InputRequiredResult(question),
            None => server.handle_request(request, context).await?,
        };
        // With no handshake the server is named in every result. rmcp does so only for discovery.
        if let Some(meta) = meta_of(&mut result).filter(|_| has_no_handshake) {
            let key = "io.modelcontextprotocol/serverInfo".to_owned();
            meta.get_or_insert_default().0.insert(key, json!(identity()));
        }
        Ok(result)
    }

    async fn handle_notification(
        &self,
        notification: ClientNotification,
        context: NotificationContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.0.handle_notification(notification, context).await
    }

    fn get_info(&self) -> ServerConfig {
        self.0.get_info()
    }
}

fn meta_of(result: &mut ServerResult) -> Option<&mut Option<MetaObject>> {
    match result {
        ServerResult::CallToolResult(result) => Some(&mut result.meta),
        ServerResult::InputRequiredResult(result) => Some(&mut result.meta),
        ServerResult::GetPromptResult(result) => Some(&mut result.meta),
        ServerResult::ReadResourceResult(result) => Some(&mut result.meta),
        ServerResult::ListToolsResult(result) => Some(&mut result.meta),
        ServerResult::ListPromptsResult(result) => Some(&mut result.meta),
        ServerResult::ListResourcesResult(result) => Some(&mut result.meta),
        ServerResult::ListResourceTemplatesResult(result) => Some(&mut result.meta),
        _ => None,
    }
}
