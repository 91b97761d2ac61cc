//! Our own format: whole workflows, versioned, and read back without loss.

use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use workflow_core::Result;
use workflow_core::model::Invalid;
use workflow_core::transfer::Plan;

use workflow_base::wording::one_line;

pub(crate) const FORMAT: &str = "workflow-manager";
/// Rises only with a change that an older release would misread. A new field is no such change.
const VERSION: u32 = 2;
const DETAIL_CHARACTERS: usize = 300;

#[derive(Serialize, Deserialize)]
struct ExportFile<Plans> {
    format: String,
    version: u32,
    workflows: Plans,
}

pub fn write(workflows: &[Plan]) -> Result<String> {
    let document = ExportFile { format: FORMAT.to_owned(), version: VERSION, workflows };
    Ok(serde_json::to_string_pretty(&document)? + "\n")
}

/// `None` for any other text.
pub(crate) fn read(text: &str, file: &Path) -> Result<Option<Vec<Plan>>> {
    let head = serde_json::from_str::<ExportFile<IgnoredAny>>(text).ok();
    let Some(ExportFile { version, .. }) = head.filter(|head| head.format == FORMAT) else {
        return Ok(None);
    };
    if version > VERSION {
        return Err(Invalid::ExportTooNew { version, known: VERSION }.into());
    }
    workflows(text, file).map(Some)
}

pub(crate) fn workflows(text: &str, file: &Path) -> Result<Vec<Plan>> {
    let whole: ExportFile<Vec<Plan>> = serde_json::from_str(text).map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        // It quotes the value, whatever its length.
        let detail =
            one_line(error.to_string().trim_end_matches(&place), DETAIL_CHARACTERS) + &place;
        Invalid::DamagedExport { file: file.display().to_string(), detail }
    })?;
    Ok(whole.workflows)
}
