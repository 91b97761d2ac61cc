//! The MCP server: forgiving arguments in, lean replies out. The rules are the core's.

mod answering;
mod arguments;
mod claim;
#[cfg(feature = "inspection")]
pub mod inspection;
mod paging;
mod progress;
mod prompts;
mod reply;
mod resources;
mod roots;
mod server;
mod service;
mod stores;
mod tool;
mod tools;
mod transport;
mod usage;

use std::io;
use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use workflow_core::project::Launch;
use workflow_replies::ToolSet;

pub use usage::OnStart;

/// Serves on standard input and output until the input closes.
pub fn serve(launch: Launch, tools: ToolSet, on_start: OnStart) -> io::Result<()> {
    workflow_base::platform::use_one_heap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let signals = Arc::new(transport::Signals::default());
    let transport = transport::stdio(signals.clone());
    let served = runtime.block_on(async {
        let server = service::EveryRequest(server::Server::new(launch, tools, signals, on_start));
        match server.serve(transport).await {
            Ok(service) => service.waiting().await.map(drop).map_err(io::Error::other),
            // Clients start a server only to probe it.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            // Its own words would repeat the message, and so the user's text.
            Err(ServerInitializeError::ExpectedInitializeRequest(_)) => {
                Err(io::Error::other("The client's first request did not open a connection."))
            }
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // A write still waiting for the lock has nobody left to answer.
    runtime.shutdown_background();
    served
}
