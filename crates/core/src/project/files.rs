//! The only code that looks at a project's files: regular files inside its root.

use std::cell::{Cell, OnceCell};
use std::fs::{File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

use sha2::{Digest, Sha256};
use workflow_base::home::STORE_FILE;
use workflow_base::platform;

use super::disk::Disk;
use super::folder::{ProjectFolder, starts_with_drive};
use super::globs::is_glob;
use super::listing::Tree;
use super::worktrees::worktrees_of;
use crate::model::{FileStamp, FileState, limits};

/// The coarsest step of any file system's times.
const TIME_STEP: Duration = Duration::from_secs(2);

/// Enough to tell two versions of a file apart, and too few to confirm a guess at a secret in it.
const FINGERPRINT_DIGITS: usize = 6;

/// Of a file that is too large to outline, this much stands for the whole.
const SAMPLE_BYTES: u64 = 64 * 1024;

/// The default has no project, and so no files.
#[derive(Default)]
pub(crate) struct ProjectFiles {
    root: Option<PathBuf>,
    /// The project's folder in the main checkout, from which its worktrees can be found.
    main: Option<PathBuf>,
    every_root: OnceCell<Vec<PathBuf>>,
    bytes_read: Cell<u64>,
    disk: Option<Disk>,
}

impl ProjectFiles {
    /// A project in its main checkout.
    pub(crate) fn at(disk: &Disk, root: Option<PathBuf>) -> Self {
        Self { main: root.clone(), root, disk: Some(disk.clone()), ..Self::default() }
    }

    pub(crate) fn of(disk: &Disk, folder: &ProjectFolder) -> Self {
        Self { disk: Some(disk.clone()), ..Self::unlisted(folder) }
    }

    fn unlisted(folder: &ProjectFolder) -> Self {
        let (root, main) = (Some(folder.root().to_owned()), Some(folder.identity().into()));
        Self { root, main, ..Self::default() }
    }

    /// Subagents in worktrees of their own share one sidecar, and name their own copies.
    fn every_root(&self) -> &[PathBuf] {
        self.every_root.get_or_init(|| {
            let worktrees = self.main.iter().flat_map(|main| worktrees_of(main));
            worktrees.chain(self.main.clone()).chain(self.root.clone()).collect()
        })
    }

    /// The same project in the worktree that the first absolute one of `paths` lies in.
    pub(crate) fn in_worktree_of<'a>(self, paths: impl IntoIterator<Item = &'a str>) -> Self {
        let root = paths.into_iter().find_map(|path| Some(self.split(&tidy(path))?.0.clone()));
        Self { root: root.or(self.root.clone()), ..self }
    }

    /// On any system, since a path may come from another one.
    pub(crate) fn is_absolute(path: &str) -> bool {
        path.starts_with('/') || starts_with_drive(path)
    }

    /// The stored form of a path: with `/`, and relative when it is inside the project.
    pub(crate) fn normalise(&self, written: &str) -> String {
        let path = tidy(written);
        self.split(&path).map_or(path, |(_, relative)| relative)
    }

    /// A stored form, as the file system spells as much of it as is there.
    pub(crate) fn in_real_case(&self, path: String) -> String {
        let real = || {
            let real = through_links(&self.inside(&path)?.join("*"))?;
            let real = below(real.strip_suffix("/*")?, self.root.as_ref()?)?;
            (real.to_lowercase() == path.to_lowercase()).then(|| real.to_owned())
        };
        (platform::IGNORES_CASE && !is_glob(&path)).then(real).flatten().unwrap_or(path)
    }

    /// An absolute path's worktree, and the rest of it.
    fn split(&self, path: &str) -> Option<(&PathBuf, String)> {
        if self.root.is_none() || !Self::is_absolute(path) {
            return None;
        }
        // A worktree can lie inside the main checkout, so the deepest root wins.
        let split = |path: &str| {
            let roots = self.every_root().iter();
            let fitting = roots.filter_map(|root| Some((root, below(path, root)?.to_owned())));
            fitting.min_by_key(|(_, rest)| rest.len())
        };
        // Resolving a network path would contact its server.
        let on_drive = platform::from_git_bash(path);
        let local = Some(Path::new(on_drive.as_deref().unwrap_or(path)))
            .filter(|_| !path.starts_with("//"));
        split(path).or_else(|| split(&through_links(local?)?))
    }

    /// The worktree that a path lies in by its spelling, and the whole path. `None` outside.
    pub(crate) fn locate(folder: &ProjectFolder, written: &str) -> Option<(PathBuf, PathBuf)> {
        let files = Self::unlisted(folder).in_worktree_of([format!("{written}/*").as_str()]);
        let path = files.inside(&files.normalise_folder(written))?;
        Some((files.root?, path))
    }

    /// Like [`Self::normalise`], where the root itself is the empty path.
    pub(crate) fn normalise_folder(&self, written: &str) -> String {
        let mut inside = self.normalise(&format!("{written}/*"));
        inside.pop();
        inside.trim_end_matches('/').to_owned()
    }

    /// A path to keep for [`Self::resolve`]. An exact one starts with `./` while nothing is there,
    /// or it would later pass for the ending of another.
    pub(crate) fn to_keep(&self, written: &str) -> String {
        match self.normalise(written) {
            path if is_exact(written) && !is_glob(&path) && self.lacks(&path) => {
                format!("./{path}")
            }
            path => path,
        }
    }

    /// Whether a path that is not yet there may turn out to be the ending of a longer one.
    pub(crate) fn is_loose(&self, written: &str) -> bool {
        let path = self.normalise(written);
        !is_exact(written) && !is_glob(&path) && (!self.has_root() || self.lacks(&path))
    }

    /// The files that `written` means, for summaries, briefings and overlap alike.
    ///
    /// A path is itself if it is absolute, starts with `./`, or exists. Any other is the ending,
    /// in whole names, of the real files that have it; failing those, of the `known` paths, which
    /// are of files that may be planned or gone; and failing those too, it is itself.
    pub(crate) fn resolve(&self, written: &str, known: &[String]) -> Vec<String> {
        let path = self.normalise(written);
        if !self.is_loose(written) {
            return vec![self.in_real_case(path)];
        }
        let (name, lowercase) = (Self::name_of(&path), path.to_lowercase());
        let known = known.iter().filter(|other| Self::name_of(other).eq_ignore_ascii_case(name));
        let mut known: Vec<String> =
            known.filter(|other| ends_with(&other.to_lowercase(), &lowercase)).cloned().collect();
        let mut real = self.named(name);
        // The walk passes over ignored and hidden folders.
        real.extend(known.iter().filter(|other| self.has(other)).cloned());
        real.retain(|other| ends_with(other, &path));
        for found in [&mut real, &mut known] {
            found.sort();
            found.dedup();
        }
        [real, known]
            .into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_else(|| vec![self.in_real_case(path)])
    }

    pub(crate) fn name_of(path: &str) -> &str {
        path.rsplit('/').next().unwrap_or(path)
    }

    /// Whether `path` belongs in the project and nothing is there.
    pub(crate) fn lacks(&self, path: &str) -> bool {
        let is_absent = |file: PathBuf| file.symlink_metadata().is_err();
        self.inside(path).is_some_and(is_absent)
            && self.every_root().iter().all(|root| is_absent(root.join(path)))
    }

    pub(crate) fn has_root(&self) -> bool {
        self.root.is_some()
    }

    pub(super) fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    pub(super) fn tree(&self) -> Option<(&Path, Rc<Tree>)> {
        let root = self.root()?;
        Some((root, self.disk.as_ref()?.tree_at(root)))
    }

    pub(crate) fn has_folder(&self, path: &str) -> bool {
        self.resolved(path).is_some_and(|folder| folder.is_dir())
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.regular_file(path).is_some()
    }

    pub(crate) fn stamp(&self, path: &str) -> Option<FileStamp> {
        if self.lacks(path) {
            return Some(FileStamp { size: self.namesakes(path), ..FileStamp::default() });
        }
        let (file, metadata) = self.regular_file(path)?;
        Some(stamp_and_content(&file, &metadata)?.0)
    }

    /// A file's stamp and, unless it is too large to outline, the very content that it is of.
    pub(crate) fn read(&self, path: &str) -> Option<(FileStamp, Option<Vec<u8>>)> {
        let (file, metadata) = self.regular_file(path)?;
        let (stamp, content) = stamp_and_content(&file, &metadata)?;
        self.bytes_read.update(|bytes| bytes + content.as_ref().map_or(0, |it| it.len() as u64));
        Some((stamp, content))
    }

    /// `None` also for a file that is too large to outline.
    pub(crate) fn content(&self, path: &str) -> Option<Vec<u8>> {
        let (file, metadata) = self.regular_file(path)?;
        (metadata.len() <= limits::OUTLINED_BYTES).then(|| start_of(&file, metadata.len()))?
    }

    /// What another machine can know a file's content by, whatever line ends its checkout has.
    /// It is empty for a file that is not there.
    pub(crate) fn fingerprint(&self, path: &str) -> Option<String> {
        let mut hash = match self.content(path) {
            Some(mut content) => {
                content.retain(|byte| *byte != b'\r');
                format!("{:x}", Sha256::digest(content))
            }
            None => self.stamp(path)?.sha256,
        };
        hash.truncate(FINGERPRINT_DIGITS);
        Some(hash)
    }

    /// Whether the call has read as much as one may outline unasked.
    pub(crate) fn has_read_enough(&self) -> bool {
        self.bytes_read.get() > limits::OUTLINED_BYTES_PER_CALL
    }

    pub(crate) fn state(&self, path: &str, then: &FileStamp) -> FileState {
        let is_untouched = |now: Metadata| {
            then.modified_ns > 0 && (now.len(), modified_ns(&now)) == (then.size, then.modified_ns)
        };
        if self.inside(path).and_then(|file| file.metadata().ok()).is_some_and(is_untouched) {
            return FileState::Unchanged;
        }
        let Some((file, metadata)) = self.regular_file(path) else {
            return match then.sha256.is_empty() {
                true if self.namesakes(path) > then.size => FileState::Stale,
                true => FileState::Unchanged,
                false => FileState::Missing,
            };
        };
        let is_same = metadata.len() == then.size
            && then.size <= limits::OUTLINED_BYTES
            && stamp_and_content(&file, &metadata).is_some_and(|now| now.0.sha256 == then.sha256);
        if is_same { FileState::Unchanged } else { FileState::Stale }
    }

    fn namesakes(&self, path: &str) -> u64 {
        self.resolve(path, &[]).iter().filter(|other| *other != path).count() as u64
    }

    fn inside(&self, path: &str) -> Option<PathBuf> {
        let leaves = Self::is_absolute(path) || path.split('/').next() == Some("..");
        let can_open = !leaves && path.len() <= limits::PATH_BYTES;
        self.root.as_ref().filter(|_| can_open).map(|root| root.join(path))
    }

    /// Where `path` leads, unless a link takes it out of the project.
    fn resolved(&self, path: &str) -> Option<PathBuf> {
        let root = self.root.as_ref()?;
        dunce::canonicalize(self.inside(path)?).ok().filter(|real| real.starts_with(root))
    }

    fn regular_file(&self, path: &str) -> Option<(PathBuf, Metadata)> {
        let file = self.resolved(path)?;
        let metadata = file.metadata().ok()?;
        // A store can lie in its project, and closing a handle on it would drop SQLite's locks.
        let is_store = file.file_name()?.to_string_lossy().starts_with(STORE_FILE);
        (metadata.is_file() && !is_store).then_some((file, metadata))
    }
}

pub(crate) fn is_exact(written: &str) -> bool {
    let path = written.trim().replace('\\', "/");
    path.starts_with("./") || ProjectFiles::is_absolute(&path)
}

pub(crate) fn ends_with(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|before| before.is_empty() || before.ends_with('/'))
}

fn start_of(file: &Path, bytes: u64) -> Option<Vec<u8>> {
    let mut content = Vec::with_capacity(bytes as usize);
    File::open(file).ok()?.take(bytes).read_to_end(&mut content).ok()?;
    Some(content)
}

/// A file too large to outline is never read whole: here its size and time tell whether it has
/// changed, and on another machine its size and start.
fn stamp_and_content(file: &Path, metadata: &Metadata) -> Option<(FileStamp, Option<Vec<u8>>)> {
    let size = metadata.len();
    let (modified_ns, hash, content) = if size > limits::OUTLINED_BYTES {
        let hash = Sha256::new_with_prefix(size.to_le_bytes());
        (modified_ns(metadata), hash.chain_update(start_of(file, SAMPLE_BYTES)?).finalize(), None)
    } else {
        let content = start_of(file, size)?;
        (settled_time(metadata), Sha256::digest(&content), Some(content))
    };
    Some((FileStamp { size, modified_ns, sha256: format!("{hash:x}") }, content))
}

fn modified_ns(metadata: &Metadata) -> u64 {
    let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    modified.map_or(0, |age| age.as_nanos() as u64)
}

/// When it was modified, or 0 if so lately that it could change again and keep that time.
pub(super) fn settled_time(metadata: &Metadata) -> u64 {
    let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
    if age.is_some_and(|age| age > TIME_STEP) { modified_ns(metadata) } else { 0 }
}

/// The rest of a tidy path that lies in `root`.
fn below<'a>(path: &'a str, root: &Path) -> Option<&'a str> {
    let root = tidy(&root.to_string_lossy()) + "/";
    let (start, rest) = path.split_at_checked(root.len())?;
    let is_share = root.starts_with("//");
    (start == root || (is_share && start.eq_ignore_ascii_case(&root))).then_some(rest)
}

/// The root is stored with its links resolved, and callers' paths may not be.
fn through_links(path: &Path) -> Option<String> {
    (path.as_os_str().len() <= limits::PATH_BYTES).then_some(())?;
    path.ancestors().skip(1).find_map(|folder| {
        let real = dunce::canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?);
        Some(tidy(&real.to_string_lossy()))
    })
}

/// One spelling for a path, without asking the file system.
fn tidy(written: &str) -> String {
    let mut path = written.trim().replace('\\', "/");
    // Windows resolves a share or a long path to the first two.
    for (long, short) in [("//?/UNC/", "//"), ("//?/", ""), ("//wsl$/", "//wsl.localhost/")] {
        if path.starts_with(long) {
            path.replace_range(..long.len(), short);
        }
    }
    if starts_with_drive(&path) {
        path[..1].make_ascii_uppercase();
    }
    let leading = &path[..path.len() - path.trim_start_matches('/').len()];
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    let tidied = format!("{leading}{}", parts.join("/"));
    if tidied.is_empty() { path } else { tidied }
}

/// For a path that is relative to the project wherever it can be.
pub(crate) fn leads_outside(path: &str) -> bool {
    let path = path.replace('\\', "/");
    ProjectFiles::is_absolute(&path)
        || ["~", "$HOME/", "%USERPROFILE%/", "file:/"].iter().any(|it| path.starts_with(it))
        || path.split('/').any(|part| part == "..")
}

#[cfg(test)]
mod tests {
    use super::ProjectFiles;

    #[test]
    fn a_path_on_a_share_is_found_in_a_root_as_windows_resolves_it() {
        let cases = [
            (r"\\?\UNC\files\team\shop", r"\\FILES\team\shop\src\a.ts"),
            (r"\\?\UNC\wsl.localhost\Ubuntu\shop", r"\\wsl.localhost\Ubuntu\shop\src\a.ts"),
            (r"\\?\UNC\wsl.localhost\Ubuntu\shop", r"\\wsl$\Ubuntu\shop\src\a.ts"),
            (r"\\?\UNC\wsl$\Ubuntu\shop", "//wsl.localhost/Ubuntu/shop/src/a.ts"),
            (r"\\?\C:\long\shop", r"c:\long\shop\src\a.ts"),
        ];
        for (root, written) in cases {
            let split = ProjectFiles { root: Some(root.into()), ..Default::default() }
                .split(&super::tidy(written))
                .map(|it| it.1);
            assert_eq!(split.as_deref(), Some("src/a.ts"), "{written}");
        }
    }
}
