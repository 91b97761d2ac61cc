//! The protocol's side: what the server says it is, and where each request goes.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse,
    Implementation, ListPromptsResult, ListToolsResult, PaginatedRequestParams, ProtocolVersion,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::Mutex;
use workflow_core::Caller;
use workflow_core::project::{Launch, ProjectFolder};
use workflow_core::wording::{list, nearest, quote};

use crate::stores::Stores;
use crate::{prompts, reply, tools};

const INSTRUCTIONS: &str = "Keeps plans across conversations. To resume, call \
    workflow_get_current_task with no arguments. For new work, send the whole plan, with \
    dependencies and estimates, in one workflow_create. Then loop: workflow_get_current_task, do \
    the work, workflow_complete_task with notes on what you did and decided. Later tasks are \
    briefed from those notes.";

const ROOTS_PATIENCE: Duration = Duration::from_secs(2);

pub(crate) struct Server {
    launch: Arc<Launch>,
    stores: Stores,
    /// Worked out at the first call, and again when the client's roots change.
    project: Mutex<Option<Option<ProjectFolder>>>,
}

impl Server {
    pub(crate) fn new(launch: Launch) -> Self {
        let launch = Arc::new(launch);
        Self { stores: Stores::new(launch.clone()), launch, project: Mutex::default() }
    }

    async fn caller(&self, context: &RequestContext<RoleServer>) -> Caller {
        let mut project = self.project.lock().await;
        if project.is_none() {
            let roots =
                if self.launch.would_use_roots() { roots(context).await } else { Vec::new() };
            *project = Some(self.launch.project(&roots));
        }
        let client =
            context.client_info().map_or_else(|| "unknown".to_owned(), |client| client.name);
        Caller::agent(client, project.clone().flatten())
    }
}

/// Roots are deprecated, and a server may not ask for them in the newest protocol. They are
/// still how some editors name the open folder.
#[expect(deprecated)]
async fn roots(context: &RequestContext<RoleServer>) -> Vec<String> {
    let may_ask =
        context.protocol_version().is_some_and(|version| version < ProtocolVersion::V_2026_07_28)
            && context.client_capabilities().is_some_and(|client| client.roots.is_some());
    if !may_ask {
        return Vec::new();
    }
    match tokio::time::timeout(ROOTS_PATIENCE, context.peer.list_roots()).await {
        Ok(Ok(listed)) => listed.roots.into_iter().map(|root| root.uri).collect(),
        _ => Vec::new(),
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_prompts().build())
            .with_server_info(Implementation::new("workflow-manager", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::all().map(tools::Tool::listing).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = tools::all().find(|tool| tool.name == request.name) else {
            let near =
                list(nearest(&request.name, tools::all().map(|tool| tool.name), |name| name));
            let message = format!("There is no tool {}. Nearest: {near}.", quote(&request.name));
            return Err(ErrorData::invalid_params(message, None));
        };
        let caller = self.caller(&context).await;
        let result = self.stores.run(tool, caller, request.arguments.unwrap_or_default()).await;
        tracing::debug!(tool = tool.name, error = ?result.as_ref().err(), "Called.");
        Ok(result
            .map_or_else(|error| reply::failure(&error), |value| reply::success(&value))
            .into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::listing()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        prompts::get(&request.name, request.arguments.unwrap_or_default())
            .map(Into::into)
            .map_err(|error| ErrorData::invalid_params(error.to_string(), None))
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        *self.project.lock().await = None;
    }
}
