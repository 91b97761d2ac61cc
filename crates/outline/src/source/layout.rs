//! Declarations as an outline of bounded size.

use std::collections::{HashMap, HashSet};
use workflow_base::wording::counted;

use super::captures::Role;
use super::declarations::{Declarations, Member, Owner, Scope};
use super::languages::Language;
use super::{Outline, imports};

pub(super) const MAX_ENTRY_BYTES: usize = 600;
const MAX_TYPES_BYTES: usize = 4000;
const MAX_FIELDS_BYTES: usize = 8000;
const MAX_METHODS_BYTES: usize = 16000;
const MAX_IMPORTS_BYTES: usize = 3000;

#[derive(Default)]
pub(super) struct Extracted {
    pub found: Declarations,
    /// Said after the length of the file.
    pub remark: Option<String>,
    /// Why declarations may be missing.
    pub gap: Option<String>,
}

pub(super) fn lay_out(extracted: Extracted, language: &Language, lines: &str) -> Outline {
    let Extracted { mut found, remark, gap } = extracted;
    list_empty_objects_as_fields(&mut found);
    let headings = headings(&found);
    let mut seen = HashSet::new();
    let types = found.scopes.iter().filter(|scope| scope.role != Role::Group);
    let types = types.map(|scope| scope.signature.clone()).filter(|text| seen.insert(text.clone()));
    let imports = imports::merged(&found.imports, language.import_separator);

    let mut omissions = Omissions::default();
    let types = omissions.fit(types.collect(), MAX_TYPES_BYTES, "type");
    let fields = omissions.fit(under_headings(&found.fields, &headings), MAX_FIELDS_BYTES, "field");
    let methods =
        omissions.fit(under_headings(&found.methods, &headings), MAX_METHODS_BYTES, "method");
    let imports = omissions.fit(imports, MAX_IMPORTS_BYTES, "import");

    let sentences = [
        (!types.is_empty()).then(|| types.join("; ")),
        Some(lines.to_owned()),
        remark,
        gap.map(|gap| format!("Partial outline: {gap}")),
        omissions.sentence(),
    ];
    let description = sentences.into_iter().flatten().collect::<Vec<_>>().join(". ") + ".";
    Outline { description, fields, methods, imports }
}

/// A group is only named above its members, so one without any would vanish.
fn list_empty_objects_as_fields(found: &mut Declarations) {
    let empty = found.scopes.iter().filter(|s| s.role == Role::Group && !s.has_members);
    let as_field = |s: &Scope| Member { owner: s.parent.clone(), signature: s.signature.clone() };
    found.fields.extend(empty.map(as_field));
}

/// By scope: its name, or its path where two scopes share the name.
fn headings<'a>(found: &'a Declarations) -> Vec<&'a str> {
    let mut paths: HashMap<&str, HashSet<&str>> = HashMap::new();
    for scope in &found.scopes {
        paths.entry(&scope.name).or_default().insert(&scope.path);
    }
    let heading = |s: &'a Scope| if paths[&*s.name].len() > 1 { &*s.path } else { &*s.name };
    found.scopes.iter().map(heading).collect()
}

/// The file's own members first, then each owner's under its name.
fn under_headings(members: &[Member], headings: &[&str]) -> Vec<String> {
    let mut sections = vec![Vec::new()];
    let mut positions = HashMap::new();
    let mut seen = HashSet::new();
    for member in members {
        let heading = match &member.owner {
            Owner::File => None,
            Owner::Scope(index) => Some(headings[*index]),
            Owner::Named(name) => Some(name.as_str()),
        };
        let position = heading.map_or(0, |heading| {
            *positions.entry(heading).or_insert_with(|| {
                sections.push(vec![format!("{heading}:")]);
                sections.len() - 1
            })
        });
        if seen.insert((position, &member.signature)) {
            sections[position].push(member.signature.clone());
        }
    }
    sections.concat()
}

#[derive(Default)]
struct Omissions {
    left_out: Vec<String>,
    clipped: usize,
}

impl Omissions {
    fn fit(&mut self, mut entries: Vec<String>, max_bytes: usize, noun: &str) -> Vec<String> {
        let is_heading = |entry: &String| entry.ends_with(':');
        let mut used = 0;
        let overflows = |entry: &String| {
            // With its quotes and comma, so that many short entries are bounded too.
            used += entry.len().min(MAX_ENTRY_BYTES) + 3;
            used > max_bytes
        };
        if let Some(fitting) = entries.iter().position(overflows) {
            let rest = entries.drain(fitting..).filter(|entry| !is_heading(entry));
            self.left_out.push(counted(rest.count(), noun));
            entries.pop_if(|last| is_heading(last));
        }
        for entry in entries.iter_mut().filter(|entry| entry.len() > MAX_ENTRY_BYTES) {
            let ending = if is_heading(entry) { " [cut]:" } else { " [cut]" };
            entry.truncate(entry.floor_char_boundary(MAX_ENTRY_BYTES));
            entry.push_str(ending);
            self.clipped += 1;
        }
        entries
    }

    fn sentence(&self) -> Option<String> {
        let losses = [
            (!self.left_out.is_empty()).then(|| format!("{} left out", self.left_out.join(", "))),
            (self.clipped > 0).then(|| format!("{} cut", counted(self.clipped, "long line"))),
        ];
        let losses: Vec<_> = losses.into_iter().flatten().collect();
        (!losses.is_empty()).then(|| format!("Shortened: {}", losses.join("; ")))
    }
}
