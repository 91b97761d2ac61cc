//! What is done around the work of every tool.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use workflow_base::wording::list;
use workflow_core::{Code, Error, Result, Store, views};
use workflow_replies::workflows::Guess;

use super::{AGENT, CLEAR, CURSOR, Call, Draft, Effect, Read, Run, Tool, WORKFLOW, Write};

impl Tool {
    pub(crate) fn call(&self, store: &mut Store, call: &Call) -> Result<Draft> {
        match self.attempt(store, call) {
            Err(error) if error.code() == Code::NotFound && error.argument() == WORKFLOW.name => {
                let offer = call.import_offer(store)?;
                Err(offer.map_or(error, |offer| Error::new(Code::NotFound, offer)))
            }
            Err(error) if error.code() == Code::InvalidArgument => Err(self
                .blank_warning(call)
                .into_iter()
                .fold(call.arguments.with_unknown_names(error), Error::followed_by)),
            reply => reply,
        }
    }

    fn attempt(&self, store: &mut Store, call: &Call) -> Result<Draft> {
        match self.run {
            Run::ReadUnless { flag, write, .. } if call.arguments.get(flag)? => {
                self.write(write, store, call)
            }
            Run::Write(_, write) => self.write(write, store, call),
            Run::Read(_, read) | Run::ReadUnless { read, .. } => self.read(read, store, call),
        }
    }

    /// One that names no workflow says which it took, if there are others.
    fn read(&self, read: Read, store: &Store, call: &Call) -> Result<Draft> {
        let meant = || views::workflow_and_others(store, &call.caller, call.workflow()).ok();
        // The read itself says why it means no workflow.
        let (workflow, others) = self.takes(WORKFLOW).then(meant).flatten().unzip();
        let guess = workflow.zip(others).and_then(|(it, others)| Guess::among(it, others));
        let asked = call.arguments.without(&[WORKFLOW.name, CURSOR.name, AGENT.name]);
        let request =
            BuildHasherDefault::<DefaultHasher>::new().hash_one((self.name, workflow, asked));
        let call =
            &Call { guess: guess.filter(|_| !self.reads_project()), request, ..call.clone() };
        let draft = call.next_page(store).unwrap_or_else(|| read(store, call))?;
        Ok(Draft { workflow, ..draft })
    }

    fn write(&self, write: Write, store: &mut Store, call: &Call) -> Result<Draft> {
        let mut draft = write(store, call)?;
        let first = call.arguments.warnings.iter().cloned().chain(self.blank_warning(call));
        draft.reply.warnings.splice(..0, first);
        Ok(draft)
    }

    /// Some clients send every unused argument as an empty text, so that must never erase one.
    fn blank_warning(&self, call: &Call) -> Option<String> {
        let blanks = &call.arguments.blank_texts;
        (matches!(self.run, Run::Write(Effect::Edits, _)) && !blanks.is_empty()).then(|| {
            let fix = match self.takes(CLEAR) {
                true => "To empty a field, name it in clear.",
                false => "The user can empty it in the window.",
            };
            format!("{}: an empty text changes nothing. {fix}", list(blanks))
        })
    }
}
