//! Progress notifications, for a client that asked for them with a token.

use std::fmt::Display;

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

#[derive(Clone)]
pub(crate) struct ProgressSender(Option<UnboundedSender<String>>);

impl ProgressSender {
    /// The future sends what is told, and ends when every copy of `Self` is gone.
    pub(crate) fn of(
        context: &RequestContext<RoleServer>,
    ) -> (Self, impl Future<Output = ()> + use<>) {
        let asked = context.meta.get_progress_token().map(|token| {
            let (sender, news) = unbounded_channel::<String>();
            (sender, (token, context.peer.clone(), news))
        });
        let (sender, receiving) = asked.unzip();
        let forward = async move {
            let Some((token, peer, mut news)) = receiving else { return };
            // The protocol wants a number that rises with every notification.
            let mut count = 0.0;
            while let Some(message) = news.recv().await {
                count += 1.0;
                let progress = ProgressNotificationParam::new(token.clone(), count);
                let _ = peer.notify_progress(progress.with_message(message)).await;
            }
        };
        (Self(sender), forward)
    }

    pub(crate) fn tell(&self, message: impl Display) {
        if let Some(sender) = &self.0 {
            let _ = sender.send(message.to_string());
        }
    }
}
