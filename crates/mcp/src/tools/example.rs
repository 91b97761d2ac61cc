//! Shows a valid call beside the error of one whose arguments cannot be read.

use serde_json::{Map, Value, json};
use workflow_core::{Code, Error};

use super::Tool;
use crate::arguments::Kind;

impl Tool {
    /// The call holds the argument at fault, so that its shape can be seen.
    pub(super) fn with_example(&self, error: Error) -> Error {
        if error.code() != Code::InvalidArgument {
            return error;
        }
        let mut call: Map<String, Value> = serde_json::from_str(self.example).unwrap_or_default();
        let at_fault = error.argument().split(['.', '[']).next();
        if let Some(field) = self.fields.iter().find(|field| Some(field.name) == at_fault) {
            call.entry(field.name).or_insert_with(|| sample(field.kind));
        }
        error.followed_by(format!("A valid call: {}", Value::from(call)))
    }
}

fn sample(kind: Kind) -> Value {
    match kind {
        Kind::Text | Kind::Title | Kind::Name => json!("…"),
        Kind::Texts | Kind::Names => json!(["…"]),
        Kind::Integer | Kind::Count | Kind::Minutes | Kind::Seconds => json!(10),
        Kind::Flag => json!(false),
        Kind::Word(words, _) => json!(words.first()),
        Kind::Task => json!({ "name": "…" }),
        Kind::Tasks => json!([{ "name": "…" }]),
        Kind::TableSchema => json!({ "columns": ["…"] }),
        Kind::Pairs => json!(["name=value"]),
    }
}
