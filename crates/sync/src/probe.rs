//! Tries a shared workflow's remote as a server would, and changes nothing.

use std::time::Duration;

use workflow_core::Store;
use workflow_core::model::Trouble;
use workflow_core::sharing::RemoteLink;

use crate::{GitOptions, Variables, rounds};

const TIMEOUT: Duration = Duration::from_secs(15);

/// `environment` is all that a client gives the server.
pub fn try_remote(store: &Store, link: &RemoteLink, environment: Variables) -> Result<(), Trouble> {
    let options = GitOptions::within(TIMEOUT).in_environment(environment);
    let repository = rounds::open(store, link.repository.clone(), &link.route.remote, &options)?;
    repository.try_reading()?;
    repository.try_pushing()
}
