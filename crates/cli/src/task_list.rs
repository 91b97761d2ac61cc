//! New tasks as a person gives them: by name, or as a list on standard input.

use std::io::{self, Read};

use anyhow::{Result, bail};
use workflow_base::text;
use workflow_core::Error;
use workflow_core::model::{Counted, limits};
use workflow_core::rules::TaskFields;

pub(crate) const STANDARD_INPUT: &str = "-";

pub(crate) fn named(name: &str) -> TaskFields {
    TaskFields { name: Some(name.to_owned()), ..TaskFields::default() }
}

/// In any encoding, since Windows PowerShell does not pipe UTF-8.
pub(crate) fn piped_list() -> Result<Vec<TaskFields>> {
    let mut bytes = Vec::new();
    io::stdin().take(limits::MESSAGE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    limits::check(Counted::MessageBytes, bytes.len()).map_err(|error| error.at("list"))?;
    let refused = |reason| Error::invalid(reason).at("list");
    let list =
        text::decode(&bytes).ok_or_else(|| refused("is not text. Write one task a line."))?;
    match workflow_exchange::list::read(&list)? {
        tasks if tasks.is_empty() => bail!(refused("is empty. Write one task a line.")),
        tasks => Ok(tasks),
    }
}
