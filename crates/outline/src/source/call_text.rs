//! A call as a few tokens. Only names and the signatures of functions are picked from it, so no
//! value can come along.

use tree_sitter::Node;

use super::calls::{access, arguments, callee, is_call, is_function, last_name, may_wrap};
use super::signature::{ELLIPSIS, SignatureWriter};

const MAX_DEPTH: usize = 12;

impl SignatureWriter<'_> {
    /// `reactive`, `z.string().min(…)` or `memo(Button)`.
    pub(crate) fn call_text(&self, call: Node) -> String {
        // With no name of its own, an export is known by what is passed.
        let is_export = call.parent().is_some_and(|parent| parent.kind() == "export_statement");
        let text = self.path(call, is_export, 0).unwrap_or_else(|| ELLIPSIS.to_owned());
        let bare = text.strip_suffix("(…)").or_else(|| text.strip_suffix("()"));
        bare.filter(|bare| !is_export && !bare.contains('(')).unwrap_or(&text).to_owned()
    }

    /// Names, joined by dots and calls.
    fn path(&self, node: Node, is_export: bool, depth: usize) -> Option<String> {
        if depth > MAX_DEPTH || node.has_error() || !self.can_write(node) {
            return None;
        }
        if let Some((object, name)) = access(node) {
            let object = self.path(object, false, depth + 1);
            return Some(format!(
                "{}.{}",
                object.as_deref().unwrap_or(ELLIPSIS),
                self.text_of(name)
            ));
        }
        if !is_call(node) {
            return matches!(node.kind(), "identifier" | "this").then(|| self.text_of(node));
        }
        let mut text = self.path(callee(node)?, false, depth + 1)?;
        if node.kind() == "new_expression" {
            text.insert_str(0, "new ");
        }
        text.extend(node.child_by_field_name("type_arguments").map(|types| self.text_of(types)));
        let mut shown = Vec::new();
        for (position, argument) in arguments(node).into_iter().enumerate() {
            let telling = match is_function(argument) {
                true => may_wrap(node, self.code).then(|| self.function(argument)),
                false => self.name_passed(argument, position, is_export, depth + 1),
            };
            shown.push(telling.unwrap_or_else(|| ELLIPSIS.to_owned()));
        }
        shown.dedup();
        if shown.is_empty()
            && node.child_by_field_name("arguments").is_some_and(|a| a.kind() == "template_string")
        {
            shown.push(ELLIPSIS.to_owned());
        }
        Some(format!("{text}({})", shown.join(", ")))
    }

    /// A class or a component, or a call that is given one or a function.
    fn name_passed(
        &self,
        node: Node,
        position: usize,
        is_export: bool,
        depth: usize,
    ) -> Option<String> {
        if is_call(node) {
            let text = self.path(node, is_export, depth)?;
            return (!text.ends_with("(…)") && !text.ends_with("()")).then_some(text);
        }
        // Django's `ForeignKey(to=User)`.
        let is_target =
            node.child_by_field_name("name").is_some_and(|key| self.source_of(key) == "to");
        let node = node.child_by_field_name("value").filter(|_| is_target).unwrap_or(node);
        let is_capital = last_name(node, self.code)?.starts_with(char::is_uppercase);
        let tells = is_export || (is_capital && (position == 0 || is_target));
        tells.then(|| self.path(node, false, depth)).flatten()
    }

    fn function(&self, node: Node) -> String {
        let part = |field| {
            node.child_by_field_name(field).map(|part| self.text_of(part)).unwrap_or_default()
        };
        let is_async = node.child(0).is_some_and(|first| first.kind() == "async");
        let parts = ["type_parameters", "parameter", "parameters", "return_type"].map(part);
        format!("{}{} => {ELLIPSIS}", if is_async { "async " } else { "" }, parts.concat())
    }
}
