//! `workflow-manager config`.

use anyhow::Result;
use clap::Args;
use serde_json::Map;
use workflow_core::model::Setting;
use workflow_core::project::Launch;
use workflow_core::{Store, ops, views};

use crate::output::{Printout, Text};

#[derive(Args)]
pub(crate) struct Config {
    /// lease_minutes: how long a claim lasts with no word from its agent.
    /// backups_kept: how many automatic backups stay.
    /// sync_seconds: how often shared workflows are asked for news
    key: Option<String>,
    /// The new value
    value: Option<String>,
}

pub(crate) fn run(request: &Config, launch: &Launch) -> Result<Printout> {
    let named = request.key.as_deref().map(Setting::named).transpose()?;
    if let (Some(setting), Some(value)) = (&named, &request.value) {
        ops::change_setting(&mut Store::open(launch.data_folder())?, setting, value)?;
    }
    let store = Store::open_if_made(launch.data_folder())?;
    let (mut lines, mut json) = (Vec::new(), Map::new());
    for setting in named.as_ref().map_or(Setting::ALL, std::slice::from_ref) {
        let value =
            store.as_ref().map_or(Ok(setting.default), |store| views::setting(store, setting))?;
        lines.push(format!("{} = {value}", setting.name));
        json.insert(setting.name.to_owned(), value.into());
    }
    Ok(Printout::new(Text::from_iter(lines), json))
}
