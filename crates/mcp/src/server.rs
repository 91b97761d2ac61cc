//! The protocol's side: what the server says it is, and where each request goes.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CustomRequest, CustomResult, ErrorCode,
    GetPromptRequestParams, GetPromptResponse, Implementation, ListPromptsResult,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ResourceContents,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Map, Value, json};
use tokio::sync::Mutex;
use workflow_base::wording::{list, nearest, quote};
use workflow_core::caller::{Cancellation, Presence};
use workflow_core::project::{Launch, ProjectFolder};
use workflow_core::run::Worker;
use workflow_core::templates::Library;
use workflow_core::views::{self, WorkflowSummary};
use workflow_core::{Caller, Code, Error, Result, Store, db, ops};
use workflow_replies::{Envelope, ToolSet, advice};

use crate::paging::Readings;
use crate::progress::ProgressSender;
use crate::prompts::{self, PromptRequest, PromptWriter};
use crate::resources::{self, Address, JSON, MARKDOWN};
use crate::roots::{self, Roots};
use crate::stores::{Stores, Work};
use crate::tool::{AGENT, Call, Tool};
use crate::transport::Signals;
use crate::usage::{OnStart, UsageLog};
use crate::{answering, reply, tools};

const INSTRUCTIONS: &str = "Keeps plans across conversations and agents. To resume, call \
    workflow_get_current_task with no arguments. For new work, plan once: send all tasks, with \
    dependencies, in one workflow_create. Then workflow_claim_task, do the task, and \
    workflow_complete_task with notes, your agent handle and claim_next: true, until task is \
    null. Later tasks are briefed from your notes. On a long task, save checkpoints with \
    workflow_update_progress; its status blocked asks the user a question. Each subagent makes \
    its own claim.";

type Context = RequestContext<RoleServer>;

const SLOW_READ: Work = Work { writes: false, is_quick: false };
/// What a page leaves of the promised 8,000 tokens, less a margin.
const MESSAGE_TOKENS: usize = 1_000;

pub(crate) struct Server {
    pub launch: Arc<Launch>,
    stores: Stores,
    tools: ToolSet,
    worker: Option<Worker>,
    presence: Arc<Presence>,
    signals: Arc<Signals>,
    readings: Arc<Readings>,
    pub usage: UsageLog,
    /// Worked out at the first call, and again when the client's roots change or it is gone.
    project: Mutex<Option<Option<ProjectFolder>>>,
}

impl Server {
    pub(crate) fn new(
        launch: Launch,
        tools: ToolSet,
        signals: Arc<Signals>,
        on_start: OnStart,
    ) -> Self {
        let (launch, worker) = (Arc::new(launch), Worker::of_process());
        Self {
            stores: Stores::new(launch.clone()),
            usage: UsageLog::new(launch.clone(), on_start),
            launch,
            tools: if worker.is_some() { ToolSet::Worker } else { tools },
            worker,
            presence: Arc::default(),
            signals,
            readings: Arc::default(),
            project: Mutex::default(),
        }
    }

    async fn caller(&self, context: &Context) -> Caller {
        let mut project = self.project.lock().await;
        let is_gone =
            |found: &Option<ProjectFolder>| found.as_ref().is_some_and(ProjectFolder::is_gone);
        if context.extensions.get::<Roots>().is_some() || project.as_ref().is_none_or(is_gone) {
            *project = Some(self.find_project(context).await);
        }
        let client =
            context.client_info().map_or_else(|| "unknown".to_owned(), |client| client.name);
        Caller::agent(client, project.clone().flatten()).through(self.presence.clone())
    }

    /// The caller of a prompt or a resource, whose project may have moved here.
    async fn reader(&self, context: &Context) -> Result<Caller> {
        let caller = self.caller(context).await;
        if let Some(folder) = &caller.project {
            self.stores.enter(folder).await?;
        }
        Ok(caller)
    }

    async fn find_project(&self, context: &Context) -> Option<ProjectFolder> {
        let roots =
            if self.launch.would_use_roots() { roots::of(context).await } else { Vec::new() };
        context.client_info().inspect(|client| self.usage.record_start(&client.name, &roots));
        self.launch.project(&roots)
    }

    fn listed(&self) -> impl Iterator<Item = &'static Tool> {
        let is_listed = |tool: &&Tool| self.tools != ToolSet::Lean || tool.is_lean;
        tools::callable(self.tools).into_iter().filter(is_listed)
    }

    async fn answer(
        &self,
        tool: &'static Tool,
        given: Map<String, Value>,
        context: Context,
    ) -> Result<Envelope> {
        let arguments = tool.read_arguments(given)?;
        let (caller, signals) = (self.caller(&context).await, self.signals.clone());
        let (progress, notifying) = ProgressSender::of(&context);
        let request = context.id.clone();
        let cancellation = Cancellation::when(move || signals.heed_cancellation(&request));
        let caller = match &self.worker {
            Some(worker) => worker.caller(caller),
            None => caller.with_handle(arguments.optional(AGENT.name)),
        };
        let call = Call {
            caller: caller.clone(),
            arguments,
            launch: self.launch.clone(),
            tools: self.tools,
            worker: self.worker.clone(),
            cancellation: cancellation.clone(),
            progress,
            guess: None,
            readings: self.readings.clone(),
            request: 0,
        };
        let may_claim = tool.may_claim(&call);
        let answering =
            answering::answer(&self.stores, tool, call, || self.signals.has_input_ended());
        let (reply, ()) = tokio::join!(answering, notifying);
        if !may_claim {
            // Heeding it now spares the client a reply that it does not want.
            cancellation.is_requested();
        }
        if reply.as_ref().is_err_and(|error| error.code() == Code::Storage) {
            return reply;
        }
        self.usage.record_call(&caller.actor);
        match self.signals.is_cancelled(&context.id) {
            true => reply,
            false => self.with_messages(reply, caller).await,
        }
    }

    /// Adds whatever the person has written to the caller, to an error too.
    async fn with_messages(&self, mut reply: Result<Envelope>, caller: Caller) -> Result<Envelope> {
        let deliver =
            move |store: &mut Store| ops::deliver_messages(store, &caller, MESSAGE_TOKENS);
        // They stay due, so a failure here must not cost the caller its reply.
        for message in self.stores.run(Work::QUICK_READ, deliver).await.unwrap_or_default() {
            match reply {
                Ok(ref mut envelope) => envelope.warnings.push(message.to_string()),
                Err(error) => reply = Err(error.followed_by(message.to_string())),
            }
        }
        reply
    }

    async fn write_prompt(
        &self,
        request: GetPromptRequestParams,
        context: &Context,
    ) -> Result<String> {
        match prompts::find(&request.name, request.arguments.unwrap_or_default())? {
            (PromptWriter::Alone(write), arguments) => write(&arguments),
            (PromptWriter::FromStore(write), arguments) => {
                let request = PromptRequest { caller: self.reader(context).await?, arguments };
                self.stores.run(SLOW_READ, move |store| write(store, &request)).await
            }
        }
    }

    /// Clients list resources as they connect. That must not make a store, nor settle the project
    /// before the client is ready to name its roots.
    async fn workflows_to_list(&self, context: &Context) -> Result<Vec<WorkflowSummary>> {
        if !self.launch.data_folder().join(Store::FILE_NAME).exists() {
            return db::check_store(self.launch.data_folder()).map(|_| Vec::new());
        }
        let settled = self.project.lock().await.clone();
        let reader = Caller::person(match settled {
            Some(project) => project,
            None => self.find_project(context).await,
        });
        self.stores
            .run(SLOW_READ, move |store| views::list_workflows(store, &reader, None, false))
            .await
    }

    async fn read(&self, uri: &str, context: &Context) -> Result<ReadResourceResult> {
        let (text, mime_type) = match Address::parse(uri)? {
            Address::Template { name, language } => (self.library().source(&name, language)?, JSON),
            Address::Report { workflow } => {
                self.stores.save_counts();
                let caller = self.reader(context).await?;
                let read = move |store: &mut Store| resources::report(store, &caller, &workflow);
                (self.stores.run(SLOW_READ, read).await?, MARKDOWN)
            }
        };
        Ok(ReadResourceResult::new(vec![
            ResourceContents::text(text, uri).with_mime_type(mime_type),
        ]))
    }

    fn library(&self) -> Library {
        Library::in_data_folder(self.launch.data_folder())
    }
}

pub(crate) fn identity() -> Implementation {
    Implementation::new("workflow-manager", env!("CARGO_PKG_VERSION"))
}

/// Only a tool has a result in which to fail.
fn protocol_error(error: Error) -> ErrorData {
    match error.code() {
        Code::Storage => ErrorData::internal_error(advice::error(&error), None),
        _ => ErrorData::invalid_params(advice::error(&error), None),
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder().enable_tools();
        // A worker's prompt holds its instructions.
        if self.worker.is_some() {
            return ServerConfig::new(tools.build()).with_server_info(identity());
        }
        ServerConfig::new(tools.enable_prompts().enable_resources().build())
            .with_server_info(identity())
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.listed().map(|tool| tool.listing(self.tools)).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut callable = tools::callable(self.tools).into_iter();
        let Some(tool) = callable.find(|tool| tool.name == request.name) else {
            let near =
                list(nearest(&request.name, self.listed().map(|tool| tool.name), |name| name));
            let message = format!("There is no tool {}. Nearest: {near}.", quote(&request.name));
            return Err(ErrorData::invalid_params(message, None));
        };
        let result = self.answer(tool, request.arguments.unwrap_or_default(), context).await;
        tracing::debug!(tool = tool.name, error = ?result.as_ref().err(), "Called.");
        Ok(result
            .map_or_else(|error| reply::failure(&error), |value| reply::success(&value))
            .into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::listing()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let text = self.write_prompt(request, &context).await.map_err(protocol_error)?;
        Ok(prompts::message(text).into())
    }

    async fn list_resources(
        &self,
        request: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let cursor = request.and_then(|request| request.cursor).filter(|cursor| !cursor.is_empty());
        let workflows = self.workflows_to_list(&context).await;
        resources::page(&self.library(), workflows, cursor.as_deref()).map_err(protocol_error)
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(resources::patterns()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let read = self.read(&request.uri, &context).await;
        read.map(Into::into).map_err(|error| match error.code() {
            // rmcp turns this code into the one that the client's protocol has for it.
            Code::NotFound => ErrorData::resource_not_found(
                advice::error(&error),
                Some(json!({ "uri": request.uri })),
            ),
            _ => protocol_error(error),
        })
    }

    /// rmcp takes a request whose params it cannot read for one of an unknown method.
    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: Context,
    ) -> Result<CustomResult, ErrorData> {
        let needed = match request.method.as_str() {
            "prompts/get" => "name, a string, and may have arguments, an object",
            "resources/read" => "uri, a string",
            unknown => {
                let reason = format!("There is no method {}.", quote(unknown));
                return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, reason, None));
            }
        };
        Err(ErrorData::invalid_params(
            format!("The params of {} need {needed}.", request.method),
            None,
        ))
    }

    /// So that a project's entry is known to work before any call. The first call asks again, since
    /// a client that is still starting may not have all its roots.
    async fn on_initialized(
        &self,
        NotificationContext { peer, .. }: NotificationContext<RoleServer>,
    ) {
        let client = peer.peer_info().filter(|it| it.capabilities.roots.is_some());
        if let Some(client) = client.filter(|_| self.launch.would_use_roots()) {
            self.usage.record_start(&client.client_info.name, &roots::ask(&peer).await);
        }
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        *self.project.lock().await = None;
    }
}
