//! Fits a briefing to its budget of tokens, and names what had to go.

use serde::Serialize;
use workflow_base::tokens::{estimate_json, likely_fits};

use super::briefing::{Briefing, LeftOut};
use super::task::Answer;

/// Room for the fields that a reply puts around the briefing.
const ENVELOPE_TOKENS: usize = 60;

/// What a field's name costs, once it holds anything.
const FIELD_TOKENS: usize = 6;

const NAMES_SHOWN: usize = 8;

struct Room {
    tokens: usize,
    /// The first piece of a field also pays for the field's name.
    opening: usize,
}

impl Room {
    fn next_field(&mut self) -> &mut Self {
        self.opening = FIELD_TOKENS;
        self
    }

    fn take(&mut self, piece: &impl Serialize) -> bool {
        let left = self.tokens.checked_sub(estimate_json(piece) + self.opening + 1);
        left.inspect(|left| (self.tokens, self.opening) = (*left, 0)).is_some()
    }

    fn take_or_name(
        &mut self,
        piece: &impl Serialize,
        name: impl ToString,
        names: &mut Vec<String>,
    ) -> bool {
        let fits = self.take(piece);
        names.extend((!fits).then(|| name.to_string()));
        fits
    }

    /// Keeps an unbroken run of the newest. Returns whether any had to go.
    fn keep_newest(&mut self, pieces: &mut Vec<impl Serialize>) -> bool {
        let dropped = pieces.len() - pieces.iter().rev().take_while(|p| self.take(p)).count();
        pieces.drain(..dropped);
        dropped > 0
    }
}

impl Briefing {
    pub(super) fn within(mut self, max_tokens: usize) -> Self {
        shorten(&mut self.already_sent);
        let budget = max_tokens.saturating_sub(ENVELOPE_TOKENS);
        let LeftOut { task_outputs, file_summaries, .. } = &self.left_out;
        if task_outputs.is_empty() && file_summaries.is_empty() && likely_fits(&self, budget) {
            return self;
        }
        let bare = self.clone().keep_within(0);
        self.keep_within(
            budget.saturating_sub(estimate_json(&bare) + estimate_json(&bare.left_out)),
        )
    }

    /// Keeps each piece of context that fits in `tokens`, most needed first.
    fn keep_within(mut self, tokens: usize) -> Self {
        let (mut room, mut out) = (Room { tokens, opening: 0 }, LeftOut::default());
        let last_answer = self.thread.answers.last().map(Answer::shortened);
        let own_notes_were_cut = [
            room.next_field().keep_newest(&mut self.thread.answers),
            room.next_field().keep_newest(&mut self.thread.comments),
            room.next_field().keep_newest(&mut self.thread.checkpoints),
            self.thread.question.take_if(|question| !room.next_field().take(question)).is_some(),
            self.earlier_output.take_if(|output| !room.next_field().take(output)).is_some(),
            room.next_field().keep_newest(&mut self.thread.from_user),
            room.next_field().keep_newest(&mut self.thread.withdrawn_questions),
        ];
        // An agent that was woken by an answer must see it, whatever the budget.
        if self.thread.answers.is_empty() {
            self.thread.answers.extend(last_answer);
        }
        if own_notes_were_cut.contains(&true) {
            out.task_outputs.push(self.task.id.to_string());
        }
        self.parent_task.take_if(|p| !room.next_field().take_or_name(p, p.id, &mut out.plan));
        room.next_field();
        self.dependency_outputs.retain(|o| room.take_or_name(o, o.id, &mut out.task_outputs));
        room.next_field();
        self.code_standards.retain(|name, rule| {
            room.take_or_name(&(name, rule), name, &mut out.standards_and_schemas)
        });
        // The task names each table, and one long outline could take the room of them all.
        room.next_field();
        self.db_schemas.retain(|table, schema| {
            room.take_or_name(&(table, schema), table, &mut out.standards_and_schemas)
        });
        room.next_field();
        for path in &self.files_by_need {
            let Some(file) = self.file_summaries.get(path) else { continue };
            if !room.take_or_name(&(path, file), path, &mut out.file_summaries) {
                self.file_summaries.remove(path);
            }
        }
        self.workflow_description
            .take_if(|text| !room.next_field().take_or_name(text, "description", &mut out.plan));

        out.task_outputs.append(&mut self.left_out.task_outputs);
        out.file_summaries.append(&mut self.left_out.file_summaries);
        [&mut out.task_outputs, &mut out.file_summaries, &mut out.standards_and_schemas]
            .into_iter()
            .for_each(shorten);
        Self { left_out: out, ..self }
    }
}

fn shorten(names: &mut Vec<String>) {
    let count = names.len();
    if count > NAMES_SHOWN {
        names.truncate(NAMES_SHOWN);
        names.push(format!("… ({count} in all)"));
    }
}
