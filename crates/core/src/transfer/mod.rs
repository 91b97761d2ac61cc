//! Whole plans on their way in and out. Readers of any format make a [`Plan`]; the rules by
//! which one is repaired, recognised and stored are all here.

mod cycles;
mod export;
mod files;
mod fit;
mod import;
mod links;
mod parts;
mod plan;
mod prepare;
mod project;
mod recognise;
mod report;
mod write;

pub use self::{export::*, files::*, import::*, parts::*, plan::*, project::*, report::*};
