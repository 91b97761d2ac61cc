//! JSON schemas in the plain subset that every client accepts: no `$ref`, unions, defaults
//! or formats; every array has `items` and every object `properties`.

use serde_json::{Map, Value, json};
use workflow_replies::ToolSet;

use super::task::TASK_FIELDS;
use super::{Field, Kind, field};

const TABLE_FIELDS: &[Field] = &[
    field("columns", Kind::Texts),
    field("indexes", Kind::Texts),
    field("relations", Kind::Texts),
];

pub(crate) fn object_schema(fields: &[Field], tools: ToolSet) -> Map<String, Value> {
    let set = tools.choose(ToolSet::Standard, ToolSet::Lean);
    let listed = || fields.iter().filter(|field| field.listed_in.contains(&set));
    let properties: Map<_, _> =
        listed().map(|field| (field.name.to_owned(), property(field, tools))).collect();
    let required: Vec<_> =
        listed().filter(|field| field.is_required).map(|field| field.name).collect();
    let mut schema = Map::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), properties.into()),
    ]);
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    schema
}

fn property(field: &Field, tools: ToolSet) -> Value {
    let mut schema = match field.kind {
        Kind::Text | Kind::Title | Kind::Name | Kind::Word([], _) => json!({ "type": "string" }),
        Kind::Texts | Kind::Names | Kind::Pairs => {
            json!({ "type": "array", "items": { "type": "string" } })
        }
        Kind::Integer | Kind::Count | Kind::Minutes | Kind::Seconds => json!({ "type": "integer" }),
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Word(words, _) => json!({ "type": "string", "enum": words }),
        Kind::Task => object_schema(TASK_FIELDS, tools).into(),
        Kind::Tasks => json!({ "type": "array", "items": object_schema(TASK_FIELDS, tools) }),
        Kind::TableSchema => object_schema(TABLE_FIELDS, tools).into(),
    };
    if !field.about.is_empty() {
        schema["description"] = field.about.into();
    }
    schema
}
