//! Any agent that speaks the Agent Client Protocol.

mod updates;

use std::collections::HashMap;
use std::io;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use agent_client_protocol::schema::ProtocolVersion;
use agent_client_protocol::v1::ConnectionTo;
use agent_client_protocol::v1::schema::{
    EnvVariable, InitializeRequest, LoadSessionRequest, McpServer, McpServerStdio,
    NewSessionRequest, PermissionOptionKind, PromptRequest, RequestPermissionOutcome,
    RequestPermissionRequest, RequestPermissionResponse, SelectedPermissionOutcome, SessionId,
    SessionNotification, SetSessionModeRequest,
};
use agent_client_protocol::{
    Agent, Client, Error, Lines, on_receive_notification, on_receive_request,
};
use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};

use self::updates::Updates;
use crate::pipes::Pipes;
use crate::{Conversation, Event, Start, ToolServer};

/// It answers a request with an option of that kind, or else as cancelled.
type Answer = Box<dyn FnOnce(PermissionOptionKind) + Send>;

struct Shared {
    updates: Updates,
    asked: HashMap<String, Answer>,
}

#[derive(Clone)]
struct Session(Arc<Mutex<Shared>>);

struct Acp {
    pipes: Pipes,
    prompts: UnboundedSender<String>,
    events: Receiver<Event>,
    session: Session,
}

/// Without a `mode`, the agent keeps the one that it is set to.
pub(crate) fn open(
    command: Command,
    mode: Option<&'static str>,
    start: &Start,
) -> io::Result<Box<dyn Conversation>> {
    let ((heard, lines), (prompts, prompted), (told, events)) =
        (unbounded(), unbounded(), mpsc::channel());
    // Some agents log to their output.
    let pipes = Pipes::of(command, start, move |line| {
        line.starts_with('{').then(|| heard.unbounded_send(Ok(line)));
    })?;
    let input = futures::sink::unfold(pipes.input.clone(), async |input, line: String| {
        input.as_ref().map(|input| input.send(line));
        io::Result::Ok(input)
    });
    let updates = Updates::new(told, start.server.as_ref().map(|server| server.name));
    let session = Session(Arc::new(Mutex::new(Shared { updates, asked: HashMap::new() })));
    let (own, start) = (session.clone(), start.clone());
    std::thread::spawn(move || {
        let (on_update, on_request, talking) = (own.clone(), own.clone(), own.clone());
        let connection = Client
            .v1()
            .on_receive_notification(
                async move |news: SessionNotification, _| {
                    on_update.lock().updates.read(news.update);
                    Ok(())
                },
                on_receive_notification!(),
            )
            .on_receive_request(
                async move |request: RequestPermissionRequest, responder, _| {
                    let RequestPermissionRequest { tool_call, options, .. } = request;
                    let answer = move |kind| {
                        let option = options.into_iter().find(|it| it.kind == kind);
                        let outcome = option.map_or(RequestPermissionOutcome::Cancelled, |it| {
                            RequestPermissionOutcome::Selected(SelectedPermissionOutcome::new(
                                it.option_id,
                            ))
                        });
                        let _ = responder.respond(RequestPermissionResponse::new(outcome));
                    };
                    let mut shared = on_request.lock();
                    let id = shared.updates.ask(tool_call);
                    shared.asked.insert(id, Box::new(answer));
                    Ok(())
                },
                on_receive_request!(),
            )
            .connect_with(Lines::new(Box::pin(input), lines), async |agent| {
                talking.talk(agent, &start, mode, prompted).await
            });
        if let Err(error) = futures::executor::block_on(connection) {
            own.lock().updates.end_turn(Err(error));
        }
    });
    Ok(Box::new(Acp { pipes, prompts, events, session }))
}

fn server_of(ToolServer { name, program, arguments, variables }: &ToolServer) -> McpServer {
    let variables = variables.iter().map(|(name, value)| EnvVariable::new(name, value));
    McpServer::Stdio(
        McpServerStdio::new(*name, program).args(arguments.clone()).env(variables.collect()),
    )
}

impl Session {
    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn talk(
        &self,
        agent: ConnectionTo<Agent>,
        start: &Start,
        mode: Option<&'static str>,
        mut prompts: UnboundedReceiver<String>,
    ) -> Result<(), Error> {
        let Some(id) = Self::begin(&agent, start).await? else {
            self.lock().updates.tell(Event::Forgot);
            return Ok(());
        };
        if let Some(mode) = mode {
            agent.send_request(SetSessionModeRequest::new(id.clone(), mode)).block_task().await?;
        }
        self.lock().updates.tell(Event::Opened(id.to_string()));
        while let Some(text) = prompts.next().await {
            self.lock().updates.begin_turn();
            let prompt = PromptRequest::new(id.clone(), vec![text.into()]);
            let reply = agent.send_request(prompt).block_task().await;
            self.lock().updates.end_turn(reply);
        }
        Ok(())
    }

    /// `None` if the conversation to resume is not to be had.
    async fn begin(agent: &ConnectionTo<Agent>, start: &Start) -> Result<Option<SessionId>, Error> {
        let hello =
            agent.send_request(InitializeRequest::new(ProtocolVersion::V1)).block_task().await?;
        let servers = Vec::from_iter(start.server.iter().map(server_of));
        let Some(id) = start.resumes.clone().map(SessionId::new) else {
            let request = NewSessionRequest::new(&start.folder).mcp_servers(servers);
            return Ok(Some(agent.send_request(request).block_task().await?.session_id));
        };
        let request = LoadSessionRequest::new(id.clone(), &start.folder).mcp_servers(servers);
        let is_loaded = hello.agent_capabilities.load_session
            && agent.send_request(request).block_task().await.is_ok();
        Ok(is_loaded.then_some(id))
    }
}

impl Conversation for Acp {
    fn prompt(&mut self, text: &str) {
        let _ = self.prompts.unbounded_send(text.to_owned());
    }

    /// Gemini CLI forgets the whole of a turn that is cancelled, and nothing of one that is cut off.
    fn interrupt(&mut self) -> bool {
        false
    }

    /// Never "always", which some agents write to the person's own settings.
    fn decide(&mut self, id: &str, refusal: Option<&str>) {
        use PermissionOptionKind::{AllowOnce, RejectOnce};
        if let Some(answer) = self.session.lock().asked.remove(id) {
            answer(if refusal.is_some() { RejectOnce } else { AllowOnce });
        }
    }

    fn next(&mut self, wait: Duration) -> Option<Event> {
        let exited = |last_words| Some(Event::TurnEnded(crate::TurnEnd::Exited(last_words)));
        self.pipes.receive(&self.events, wait).unwrap_or_else(exited)
    }
}
