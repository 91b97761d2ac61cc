//! All the templates of one data folder. A saved one hides the built-in one of its name.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use workflow_base::wording::{excerpt, nearest, quote};

use super::built_in;
use super::capture::SavedTemplate;
use super::files::{self, FolderEntry, TemplateFile};
use super::format::{Template, Variable};
use super::names::{EXTENSION, fold, stem_for};
use crate::db::Store;
use crate::model::{At, Code, Error, Invalid, Language, NotFound, Remark, Result, cannot_write};
use crate::rules::name_taken;

#[derive(Debug, Clone)]
pub struct Library {
    folder: PathBuf,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct TemplateList {
    /// The built-in ones, then the saved ones by name.
    pub templates: Vec<TemplateSummary>,
    pub broken: Vec<BrokenTemplate>,
    /// Where saved templates are kept. It is made with the first.
    pub folder: String,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct TemplateSummary {
    pub name: String,
    pub title: String,
    pub description: String,
    /// Those beside `feature_name`, which every template has.
    pub variables: Vec<Variable>,
    /// With their `{{variables}}` still in them.
    pub task_names: Vec<String>,
    pub is_built_in: bool,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct BrokenTemplate {
    /// By which it can be deleted. Empty if the folder itself cannot be read.
    pub name: String,
    pub file: String,
    /// In English, with the line or the field where there is one.
    pub problem: String,
}

impl TemplateSummary {
    fn of(name: &str, template: Template, is_built_in: bool) -> Self {
        Self {
            name: name.to_owned(),
            title: template.title,
            description: template.description,
            variables: template.variables,
            task_names: template.tasks.into_iter().map(|task| task.name).collect(),
            is_built_in,
        }
    }
}

impl BrokenTemplate {
    fn of(name: &str, path: &Path, error: &Error) -> Self {
        let (file, problem) = (path.display().to_string(), excerpt(&error.to_string()));
        Self { name: name.to_owned(), file, problem }
    }
}

impl Library {
    pub fn of(store: &Store) -> Self {
        Self::in_data_folder(store.folder())
    }

    /// Needs no store, and makes nothing.
    pub fn in_data_folder(folder: &Path) -> Self {
        Self { folder: folder.join("templates") }
    }

    /// `language` is that of the built-in ones.
    pub fn list(&self, language: Language) -> Result<TemplateList> {
        let (mut templates, mut broken) = (Vec::new(), Vec::new());
        let saved = files::all_in(&self.folder).unwrap_or_else(|error| {
            broken.push(BrokenTemplate::of("", &self.folder, &error));
            Vec::new()
        });
        for known in built_in::ALL.iter().filter(|b| files::named(&saved, b.name).is_none()) {
            templates.push(TemplateSummary::of(known.name, known.template(language)?, true));
        }
        for file in &saved {
            match file.template() {
                Ok(template) => templates.push(TemplateSummary::of(&file.name, template, false)),
                Err(error) => broken.push(BrokenTemplate::of(&file.name, &file.path, &error)),
            }
        }
        Ok(TemplateList { templates, broken, folder: self.folder.display().to_string() })
    }

    /// A template as the JSON of a file, which is a start for one's own.
    pub fn source(&self, name: &str, language: Language) -> Result<String> {
        self.find(name, language).at("template")?.0.to_json()
    }

    /// Deletes a saved template, broken or not. [`Library::restore`] puts it back.
    pub fn delete(&self, name: &str) -> Result<TemplateFile> {
        let saved = self.saved();
        let Some(file) = files::named(&saved, name) else {
            let (name, saved) =
                (name.to_owned(), saved.iter().map(|file| quote(&file.name)).collect());
            return match built_in::find(&name) {
                Some(_) => Err(NotFound::BuiltInTemplate { name }).at("name"),
                None => Err(NotFound::SavedTemplate { name, saved }).at("name"),
            };
        };
        let copy = file.copy()?;
        fs::remove_file(&file.path).map_err(cannot_write(&file.path))?;
        Ok(copy)
    }

    /// Undoes a deletion, or with `replace` a save that replaced this file.
    pub fn restore(&self, file: &TemplateFile, replace: bool) -> Result<()> {
        file.write(&self.folder, replace)
    }

    pub(super) fn save(&self, template: &Template, replace: bool) -> Result<SavedTemplate> {
        let (stem, saved) = (stem_for(&template.title).at("name")?, self.saved());
        let earlier = files::named(&saved, &stem);
        let is_built_in = built_in::ALL.iter().any(|known| known.name == fold(&stem));
        if !replace && (earlier.is_some() || is_built_in) {
            return Err(name_taken(&template.title).followed_by(Remark::OrReplace).at("name"));
        }
        let replaced = earlier.map(FolderEntry::copy).transpose()?;
        let (name, file_name) = match earlier {
            Some(earlier) => (earlier.name.clone(), earlier.file_name.clone()),
            None => (stem.clone(), format!("{stem}.{EXTENSION}")),
        };
        let file = self.folder.join(&file_name).display().to_string();
        TemplateFile { file_name, bytes: template.to_json()?.into() }
            .write(&self.folder, replace)?;
        Ok(SavedTemplate { name, file, replaced })
    }

    /// A template, and its file unless it is built in.
    pub(super) fn find(
        &self,
        written: &str,
        language: Language,
    ) -> Result<(Template, Option<PathBuf>)> {
        let (saved, known) = (self.saved(), built_in::find(written));
        let by_name = files::named(&saved, written).or_else(|| files::named(&saved, known?.name));
        if let Some(file) = by_name {
            let broken = |error| broken_at(&file.path, &error, Code::InvalidArgument);
            return Ok((file.template().map_err(broken)?, Some(file.path.clone())));
        }
        if let Some(known) = known {
            return Ok((known.template(language)?, None));
        }
        let by_title = saved.iter().find_map(|file| {
            let template = file.template().ok().filter(|t| fold(&t.title) == fold(written))?;
            Some((template, Some(file.path.clone())))
        });
        by_title.ok_or_else(|| unknown(written, &saved))
    }

    /// A folder that cannot be read must not take the built-in ones away. The list reports it.
    fn saved(&self) -> Vec<FolderEntry> {
        files::all_in(&self.folder).unwrap_or_default()
    }
}

pub(super) fn broken_at(path: &Path, error: &Error, code: Code) -> Error {
    Invalid::BrokenTemplate { file: path.display().to_string(), problem: error.clone(), code }
        .into()
}

fn unknown(written: &str, saved: &[FolderEntry]) -> Error {
    // A long list is shortened, so the likeliest come first.
    let near = nearest(written, saved, |file| &file.name);
    let others = saved.iter().filter(|file| near.iter().all(|near| near.path != file.path));
    let saved = near.iter().copied().chain(others).map(|file| quote(&file.name)).collect();
    let built_in = built_in::ALL.iter().map(|known| known.name).collect();
    NotFound::NoSuchTemplate { name: written.to_owned(), built_in, saved }.into()
}
