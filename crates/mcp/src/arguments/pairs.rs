//! Names with their values, as an object, as `name=value` strings or as `{name, value}` objects.

use serde_json::{Map, Value};
use workflow_base::wording::quote;
use workflow_core::{Error, Result};

use super::coerce::{as_list, as_object, as_text, is_absent, is_absent_word};

/// An object of strings.
pub(super) fn read(value: Value) -> Result<Map<String, Value>> {
    let mut pairs = Map::new();
    for (index, item) in as_list(value, true)?.into_iter().enumerate() {
        let found = pairs_in(item).map_err(|error| error.at(format_args!("[{index}]")))?;
        for (name, value) in found.into_iter().filter(|(_, value)| !is_absent(value)) {
            let value = Value::from(as_text(value).map_err(|error| error.at(quote(&name)))?);
            if pairs.get(&name).is_some_and(|earlier| *earlier != value) {
                return Err(Error::invalid(format!("{} has two values. Give one.", quote(&name))));
            }
            pairs.insert(name, value);
        }
    }
    Ok(pairs)
}

fn pairs_in(item: Value) -> Result<Map<String, Value>> {
    let one = |name: &str, value: Value| Map::from_iter([(name.trim().to_owned(), value)]);
    match &item {
        Value::String(text) if !text.trim().starts_with('{') && !is_absent_word(&item) => {
            match text.split_once(['=', '＝']) {
                Some((name, value)) => Ok(one(name, value.trim().into())),
                None => Err(Error::invalid(format!(
                    "{} has no value. Write it as \"name=value\".",
                    quote(text)
                ))),
            }
        }
        _ => {
            let fields = as_object(item)?;
            Ok(match (fields.len(), fields.get("name"), fields.get("value")) {
                (2, Some(Value::String(name)), Some(value)) => one(name, value.clone()),
                _ => fields,
            })
        }
    }
}
