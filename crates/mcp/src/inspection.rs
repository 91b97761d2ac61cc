//! The readers of messages and arguments, apart from any server or store.

use std::io::BufRead;

use serde_json::{Map, Value, json};
use workflow_core::Result;
use workflow_replies::ToolSet;

use crate::tool::Tool;
use crate::transport::{Frame, decode, refusal};

/// What becomes of one line of input.
#[derive(Debug, Clone, PartialEq)]
pub enum Line {
    /// The message as the server gets it.
    Passed(Value),
    /// The answer, if it gets one.
    Refused(Option<Value>),
}

pub fn lines(mut input: impl BufRead) -> Vec<Line> {
    let line = |frame: Frame| match decode(&frame) {
        Ok(message) => Line::Passed(json!(message)),
        Err(error) => Line::Refused(refusal(&frame, &error)),
    };
    std::iter::from_fn(|| Frame::read(&mut input).ok()?).map(line).collect()
}

#[derive(Clone, Copy)]
pub struct ToolReader(&'static Tool);

pub fn tools() -> impl Iterator<Item = ToolReader> {
    crate::tools::all().map(ToolReader)
}

impl ToolReader {
    pub fn name(self) -> &'static str {
        self.0.name
    }

    pub fn schema(self) -> Value {
        json!(self.0.listing(ToolSet::Standard).input_schema)
    }

    pub fn read(self, given: Map<String, Value>) -> Result<Map<String, Value>> {
        self.0.read_arguments(given)?.all()
    }
}
