//! This crate, as the core asks for it.

use workflow_core::context::{self, FileSummary, Migrations, Schema, Script};

use crate::ddl::{Scripts, is_script};
use crate::{Outline, can_outline, outline, read_ddl};

/// For [`workflow_core::Store::with_parsers`].
pub struct Parsers;

impl context::Parsers for Parsers {
    fn can_outline(&self, path: &str) -> bool {
        can_outline(path)
    }

    fn outline(&self, path: &str, content: &[u8]) -> FileSummary {
        let Outline { description, fields, methods, imports, .. } = outline(path, content);
        let mut summary = FileSummary::default();
        (summary.description, summary.dependencies) = (description, imports);
        (summary.fields, summary.methods) = (fields, methods);
        summary
    }

    fn read_ddl(&self, ddl: &str, saved: &[(String, Schema)]) -> context::Ddl {
        read_ddl(ddl, saved)
    }

    fn is_script(&self, path: &str) -> bool {
        is_script(path)
    }

    fn read_scripts(&self, scripts: Vec<Script>) -> Box<dyn Migrations> {
        Box::new(Scripts::read(scripts))
    }
}
