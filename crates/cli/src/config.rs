//! `workflow-manager config`.

use anyhow::Result;
use serde_json::Map;
use workflow_core::Store;
use workflow_core::project::Launch;
use workflow_core::settings::Setting;

use crate::Report;
use crate::options::Config;

pub(crate) fn run(request: &Config, launch: &Launch) -> Result<Report> {
    let named = request.key.as_deref().map(Setting::named).transpose()?;
    if let (Some(setting), Some(value)) = (&named, &request.value) {
        Store::open(launch.data_folder())?.change_setting(setting, value)?;
    }
    let store = Store::open_if_made(launch.data_folder())?;
    let (mut lines, mut json) = (Vec::new(), Map::new());
    for setting in named.as_ref().map_or(Setting::ALL, std::slice::from_ref) {
        let value =
            store.as_ref().map_or(Ok(setting.default_value()), |store| store.setting(setting))?;
        lines.push(format!("{} = {value}", setting.name()));
        json.insert(setting.name().to_owned(), value.into());
    }
    Ok(Report { text: lines.join("\n"), json: json.into() })
}
