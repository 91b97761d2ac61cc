//! Imports, as briefly as they can be named.

use std::collections::{HashMap, HashSet};

/// The path in a string literal, less whatever a URL carries besides a place.
pub(super) fn unquoted(literal: &str) -> Option<String> {
    let path = literal.trim_matches(['"', '\'', '`']);
    // With its closing quote missing, a path runs on into whatever follows.
    if path.is_empty() || path.contains(['\n', '"', '\'', '`']) || path.starts_with("data:") {
        return None;
    }
    let path = path.split('?').next()?;
    let Some((scheme, address)) = path.split_once("://") else { return Some(path.to_owned()) };
    let authority = address.split('/').next()?;
    let host_start = authority.rfind('@').map_or(0, |at| at + 1);
    Some(format!("{scheme}://{}", &address[host_start..]))
}

/// Each once, and `a.B` with `a.C` as `a.{B, C}`.
pub(super) fn merged(imports: &[String], separator: Option<&str>) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut positions = HashMap::new();
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for import in imports.iter().filter(|import| !import.is_empty() && seen.insert(*import)) {
        let is_plain = !import.contains(['{', ' ']);
        match separator.filter(|_| is_plain).and_then(|separator| import.rsplit_once(separator)) {
            Some((parent, name)) => {
                let position = *positions.entry(parent).or_insert_with(|| {
                    groups.push((parent, Vec::new()));
                    groups.len() - 1
                });
                groups[position].1.push(name);
            }
            None => groups.push((import, Vec::new())),
        }
    }
    let separator = separator.unwrap_or_default();
    let written = |(parent, names): (&str, Vec<&str>)| match names[..] {
        [] => parent.to_owned(),
        [name] => format!("{parent}{separator}{name}"),
        _ => format!("{parent}{separator}{{{}}}", names.join(", ")),
    };
    groups.into_iter().map(written).collect()
}
