//! A work tree, and how git is asked about it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use workflow_base::private;

/// A larger file is never read.
pub const LARGEST_FILE: u64 = 2 * 1024 * 1024;

/// Against a user's settings that would write to the repository, run a program or change a format.
const SETTINGS: [(&str, &str); 9] = [
    ("core.splitIndex", "false"),
    ("core.ignoreStat", "false"),
    ("core.safecrlf", "false"),
    ("core.quotePath", "false"),
    ("core.looseCompression", "1"),
    ("diff.suppressBlankEmpty", "false"),
    ("log.showSignature", "false"),
    ("log.follow", "false"),
    ("color.ui", "false"),
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Git(#[from] workflow_git::Error),
    #[error("too many files are uncommitted")]
    TooManyFiles,
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone)]
pub struct Checkout {
    pub(crate) root: PathBuf,
    /// Our own object folder.
    pub(crate) objects: PathBuf,
    /// A folder whose files are not the project's, such as a store's.
    pub(crate) skipped: PathBuf,
    their_objects: OnceLock<String>,
    filters: OnceLock<Vec<String>>,
}

type Variables = Vec<(OsString, OsString)>;

impl Checkout {
    /// `root` is the top of the work tree.
    pub fn new(root: &Path, objects: &Path, skipped: &Path) -> Self {
        let [root, objects, skipped] = [root, objects, skipped].map(Path::to_owned);
        Self { root, objects, skipped, their_objects: OnceLock::new(), filters: OnceLock::new() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// For a question about commits.
    pub(crate) fn ask(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        Ok(workflow_git::local(&self.root, &variables(&[]), arguments, input)?)
    }

    pub(crate) fn ask_text(&self, arguments: &[&str], input: &[u8]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.ask(arguments, input)?).into_owned())
    }

    /// For a command that reads the work tree's files.
    pub(crate) fn ask_of_files(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        Ok(workflow_git::local(&self.root, &variables(self.filters()), arguments, &[])?)
    }

    /// For a command that reads or writes our objects, with an `index` of ours if it needs one.
    pub(crate) fn with_objects(
        &self,
        index: Option<&Path>,
        arguments: &[&str],
        input: &[u8],
    ) -> Result<Vec<u8>> {
        private::create_folder(&self.objects)?;
        let mut variables = variables(if index.is_some() { self.filters() } else { &[] });
        variables.extend([
            ("GIT_OBJECT_DIRECTORY".into(), self.objects.clone().into()),
            ("GIT_ALTERNATE_OBJECT_DIRECTORIES".into(), self.their_objects()?.into()),
        ]);
        variables.extend(index.map(|index| ("GIT_INDEX_FILE".into(), index.into())));
        Ok(workflow_git::local(&self.root, &variables, arguments, input)?)
    }

    /// In quotes, since it goes into a list of paths.
    fn their_objects(&self) -> Result<&str> {
        if let Some(known) = self.their_objects.get() {
            return Ok(known);
        }
        let folder = match self.root.join(".git/objects").is_dir() {
            true => ".git/objects".to_owned(),
            false => self.ask_text(&["rev-parse", "--git-path", "objects"], &[])?,
        };
        let folder = self.root.join(folder.trim_end_matches('\n')).display().to_string();
        Ok(self.their_objects.get_or_init(|| c_quoted(&folder)))
    }

    /// A filter is a program, and that of LFS writes to the repository. Git has no switch for all.
    pub(crate) fn filters(&self) -> &[String] {
        self.filters.get_or_init(|| {
            let arguments = ["config", "-z", "--name-only", "--get-regexp", r"^filter\."];
            // It fails where there is none.
            let keys = self.ask_text(&arguments, &[]).unwrap_or_default();
            let name =
                |key: &str| Some(key.strip_prefix("filter.")?.rsplit_once('.')?.0.to_owned());
            let mut names: Vec<String> = keys.split('\0').filter_map(name).collect();
            names.dedup();
            names
        })
    }
}

pub(crate) fn c_quoted(path: &str) -> String {
    format!("\"{}\"", path.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

fn variables(filters: &[String]) -> Variables {
    let off = filters.iter().flat_map(|name| {
        [("clean", ""), ("smudge", ""), ("process", ""), ("required", "false")]
            .map(|(key, value)| (format!("filter.{name}.{key}"), value))
    });
    // After any that the user's environment sets in the same way.
    let own = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok());
    let (mut count, mut variables): (usize, Variables) = (own.unwrap_or(0), Vec::new());
    for (key, value) in SETTINGS.map(|(key, value)| (key.to_owned(), value)).into_iter().chain(off)
    {
        variables.push((format!("GIT_CONFIG_KEY_{count}").into(), key.into()));
        variables.push((format!("GIT_CONFIG_VALUE_{count}").into(), value.into()));
        count += 1;
    }
    variables.push(("GIT_CONFIG_COUNT".into(), count.to_string().into()));
    variables.push(("GIT_OPTIONAL_LOCKS".into(), "0".into()));
    variables
}

/// What a command printed with `-z`.
pub(crate) fn fields(printed: &[u8]) -> impl Iterator<Item = String> {
    let fields = printed.split(|byte| *byte == 0).filter(|field| !field.is_empty());
    fields.map(|field| String::from_utf8_lossy(field).into_owned())
}
