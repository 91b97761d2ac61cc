//! A project's repository and one of its remotes, as a place for logs. Only objects and refs of our
//! own are written.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use uuid::Uuid;
use workflow_core::Timestamp;
use workflow_core::model::{Trouble, TroubleKind, limits};
use workflow_core::sharing::{Commit, Outgoing};
use workflow_git::{Error, Git, GitOptions, Output, remote_key, without_credentials};

use crate::address::Addresses;

const OWN_REFS: &str = "refs/workflow-manager";
const BRANCHES: &str = "refs/heads/workflow-manager";
/// Hosts refuse a file of 100 MB, so a commit's content is cut into files of this size.
const FILE_BYTES: usize = 32 * 1024 * 1024;
/// A remote that is set up for one command, to stand for an address.
const OWN_REMOTE: &str = "workflow-manager-log";

fn file_name(index: usize) -> String {
    if index == 0 { "changes.jsonl".to_owned() } else { format!("changes.{}.jsonl", index + 1) }
}

pub(crate) fn remote_ref(workflow: Uuid, is_branch: bool) -> String {
    format!("{}/{workflow}", if is_branch { BRANCHES } else { OWN_REFS })
}

/// The tip of each log on a remote, by its workflow and whether it is a branch.
pub(crate) type Tips = HashMap<(Uuid, bool), String>;

/// A commit's id, and its parent's.
pub(crate) type CommitIds = (String, Option<String>);

pub(crate) struct Repository {
    git: Git,
    remote: String,
    /// Refs that only this store uses, for this remote.
    private: String,
    git_folder: PathBuf,
    config: HashMap<String, String>,
    /// Whether git is set up to push anywhere but where it fetches from.
    may_push_elsewhere: bool,
}

impl Repository {
    pub(crate) fn open(
        folder: &Path,
        remote: &str,
        data_folder: &Path,
        options: &GitOptions,
    ) -> Result<Self, Trouble> {
        let mut git = Git::for_remote(folder, remote, options);
        let found = git.run(&["rev-parse", "--git-common-dir"], &[]).map_err(trouble)?;
        if !found.succeeded {
            // Any other failure is not git's own: macOS has a stub of that name until git is installed.
            let kind = if found.is_fatal { TroubleKind::NoRepository } else { TroubleKind::NoGit };
            return Err(Trouble::new(kind, found.message));
        }
        let git_folder = folder.join(found.text().map_err(trouble)?.trim_end_matches(['\r', '\n']));
        let wanted = r"^(user\.(name|email)|core\.sshcommand|remote\..*\.(push)?url|url\..*\.pushinsteadof)$";
        let listed = git
            .run(&["config", "-z", "--get-regexp", wanted], &[])
            .and_then(Output::text)
            .map_err(trouble)?;
        let pairs = listed.split('\0').filter_map(|pair| pair.split_once('\n'));
        let url = format!("remote.{remote}.url");
        let may_push_elsewhere = pairs.clone().filter(|(key, _)| *key == url).count() > 1
            || pairs.clone().any(|(key, _)| key.ends_with(".pushurl") || key.starts_with("url."));
        let config: HashMap<_, _> = pairs.map(|(k, v)| (k.to_owned(), v.to_owned())).collect();
        git.ssh_command = config.get("core.sshcommand").cloned();
        let private = format!("refs/workflow-manager-local/{}", remote_key(data_folder, remote));
        Ok(Self { git, remote: remote.to_owned(), private, git_folder, config, may_push_elsewhere })
    }

    /// The git name, or else the account's.
    pub(crate) fn person(&self) -> String {
        let variable = |name| std::env::var(name).ok();
        let names = [
            self.config.get("user.name").cloned(),
            variable("GIT_AUTHOR_NAME"),
            variable("USER"),
            variable("USERNAME"),
        ];
        let name = names.iter().flatten().map(|name| for_signature(name)).find(|n| !n.is_empty());
        name.unwrap_or_else(|| "Someone".to_owned())
    }

    pub(crate) fn email(&self) -> Option<String> {
        self.config.get("user.email").map(|email| for_signature(email))
    }

    fn is_named(&self) -> bool {
        self.remote_names().contains(&&*self.remote)
    }

    /// Whether the remote is one of the repository's, or else an address.
    pub(crate) fn has_remote(&self) -> bool {
        self.is_named() || (!self.remote.starts_with('-') && self.remote.contains([':', '/', '\\']))
    }

    fn addresses(&self) -> Result<Addresses, Trouble> {
        let setting = format!("remote.{OWN_REMOTE}.url={}", self.remote);
        let listing = self.read(&["-c", &setting, "remote", "-v"])?;
        Ok(Addresses::listed(&listing, if self.is_named() { &self.remote } else { OWN_REMOTE }))
    }

    /// Where logs are kept, fit to be shown.
    pub(crate) fn address(&self) -> Result<String, Trouble> {
        Ok(without_credentials(&self.addresses()?.fetch))
    }

    pub(crate) fn remote_names(&self) -> Vec<&str> {
        let names =
            self.config.keys().filter_map(|k| k.strip_prefix("remote.")?.strip_suffix(".url"));
        let mut names: Vec<&str> = names.collect();
        names.sort_unstable();
        names
    }

    pub(crate) fn fetch(&self) -> Result<Tips, Trouble> {
        let private = &self.private;
        let (own, branches) =
            (format!("+{OWN_REFS}/*:{private}/ref/*"), format!("+{BRANCHES}/*:{private}/branch/*"));
        let fetched = self.unlocking(|| {
            let options = "fetch --quiet --prune --no-prune-tags --no-tags --no-write-fetch-head \
                           --no-recurse-submodules --no-filter --refmap= --";
            let words = options.split_whitespace().chain([&*self.remote, &own, &branches]);
            self.git.run_remote(&words.collect::<Vec<_>>())
        })?;
        if !fetched.succeeded {
            return Err(trouble(Error::of_fetch(fetched.message)));
        }
        let listed = self.read(&[
            "for-each-ref",
            "--format=%(objecttype) %(objectname) %(refname)",
            private,
        ])?;
        let tip = |line: &str| {
            let (id, name) = line.strip_prefix("commit ")?.split_once(' ')?;
            let (kind, name) =
                name.strip_prefix(private)?.trim_start_matches('/').split_once('/')?;
            let workflow: Uuid = name.parse().ok()?;
            let is_log = ["ref", "branch"].contains(&kind) && workflow.to_string() == name;
            is_log.then(|| ((workflow, kind == "branch"), id.to_owned()))
        };
        Ok(listed.lines().filter_map(tip).collect())
    }

    /// It writes nothing, and so needs no lock.
    pub(crate) fn try_reading(&self) -> Result<(), Trouble> {
        let listed = self
            .git
            .run_remote(&["ls-remote", "--heads", "--", &self.remote, "HEAD"])
            .map_err(trouble)?;
        if listed.succeeded { Ok(()) } else { Err(trouble(Error::of_fetch(listed.message))) }
    }

    /// It signs in as for a push, and sends nothing.
    pub(crate) fn try_pushing(&self) -> Result<(), Trouble> {
        self.send("--dry-run", &format!(":{OWN_REFS}/none"))?
    }

    /// A git that was killed leaves lock files on our refs. Under the store's lock they are nobody's.
    fn unlocking(&self, run: impl Fn() -> Result<Output, Error>) -> Result<Output, Trouble> {
        let output = run().map_err(trouble)?;
        if output.succeeded || !output.message.contains(&self.private) {
            return Ok(output);
        }
        let kinds = std::fs::read_dir(self.git_folder.join(&self.private)).into_iter().flatten();
        let files =
            kinds.flatten().filter_map(|kind| std::fs::read_dir(kind.path()).ok()).flatten();
        for file in files.flatten().filter(|file| file.path().extension() == Some("lock".as_ref()))
        {
            let _ = std::fs::remove_file(file.path());
        }
        run().map_err(trouble)
    }

    fn run(&self, arguments: &[&str], input: &[&[u8]]) -> Result<Output, Trouble> {
        self.git.run(arguments, input).map_err(trouble)
    }

    fn read(&self, arguments: &[&str]) -> Result<String, Trouble> {
        text_of(self.run(arguments, &[])?)
    }

    pub(crate) fn has_commit(&self, commit: &str) -> Result<bool, Trouble> {
        Ok(self.run(&["cat-file", "-e", &format!("{commit}^{{commit}}")], &[])?.succeeded)
    }

    /// Oldest first, the commits that lead from `start` to `end`. `None` if none do.
    pub(crate) fn between(
        &self,
        start: Option<&str>,
        end: &str,
    ) -> Result<Option<Vec<CommitIds>>, Trouble> {
        let range = start.map_or(end.to_owned(), |start| format!("{start}..{end}"));
        let listed =
            self.run(&["rev-list", "--first-parent", "--parents", "--reverse", &range, "--"], &[])?;
        if !listed.succeeded && start.map_or(Ok(true), |start| self.has_commit(start))? {
            return Err(trouble(Error::Failed(listed.message)));
        }
        let commit = |line: &str| {
            let mut ids = line.split(' ').map(str::to_owned);
            Some((ids.next()?, ids.next()))
        };
        let commits: Vec<CommitIds> =
            listed.text().map_err(trouble)?.lines().filter_map(commit).collect();
        let is_joined = commits.first().is_some_and(|(_, parent)| parent.as_deref() == start);
        Ok(is_joined.then_some(commits))
    }

    /// As many from the start of `listed` as one batch may hold, and at least one.
    pub(crate) fn load(&self, listed: &[CommitIds]) -> Result<Vec<Commit>, Trouble> {
        let first_files: Vec<_> =
            listed.iter().map(|(id, _)| format!("{id}:{}", file_name(0))).collect();
        let (mut files, mut commits, mut total) = (String::new(), Vec::new(), 0_u64);
        for ((id, parent), size) in listed.iter().zip(self.sizes(&first_files)?) {
            let mut sizes = vec![size];
            while sizes.last() == Some(&FILE_BYTES)
                && (sizes.len() * FILE_BYTES) as u64 <= limits::COMMIT_BYTES
            {
                let next = self.sizes(&[format!("{id}:{}", file_name(sizes.len()))])?;
                let [size] = next[..] else { break };
                sizes.push(size);
            }
            total = sizes.iter().fold(total, |total, size| total.saturating_add(*size as u64));
            if total > limits::COMMIT_BYTES {
                break;
            }
            files.extend((0..sizes.len()).map(|index| format!("{id}:{}\n", file_name(index))));
            commits.push((id.clone(), parent.clone(), sizes));
        }
        if commits.is_empty() {
            let (first, file) = (&listed[0].0[..12], file_name(0));
            let detail = format!("Commit {first}: it has no {file} of up to 256 MiB.");
            return Err(Trouble::new(TroubleKind::Invalid, detail));
        }
        let contents = self.run(&["cat-file", "--batch"], &[files.as_bytes()])?;
        let mut contents = BufReader::new(contents.checked().map_err(trouble)?.stdout);
        let commit = |(id, parent, sizes): (_, _, Vec<usize>)| {
            let mut content = Vec::with_capacity(sizes.iter().sum());
            for size in sizes {
                contents.skip_until(b'\n')?;
                contents.by_ref().take(size as u64).read_to_end(&mut content)?;
                contents.skip_until(b'\n')?;
            }
            Ok(Commit { id, parent, content })
        };
        commits.into_iter().map(commit).collect::<Result<_, Error>>().map_err(trouble)
    }

    /// Of `files`, up to the first that is missing.
    fn sizes(&self, files: &[String]) -> Result<Vec<usize>, Trouble> {
        let asked = self.run(
            &["cat-file", "--batch-check=%(objecttype) %(objectsize)"],
            &[files.join("\n").as_bytes(), b"\n"],
        )?;
        let size = |line: &str| line.strip_prefix("blob ")?.parse().ok();
        Ok(text_of(asked)?.lines().map_while(size).collect())
    }

    /// Returns its id.
    pub(crate) fn commit(&self, outgoing: &Outgoing) -> Result<String, Trouble> {
        let Outgoing { workflow, parent, content, person, .. } = outgoing;
        let message = "Update a shared workflow [skip ci]\n";
        let start = format!(
            "commit {}/out/{workflow}\nmark :1\ncommitter {} <{}> {} +0000\ndata {}\n{message}{}\
             deleteall\n",
            self.private,
            for_signature(person),
            self.email().unwrap_or_default(),
            (Timestamp::now().0 / 1000).max(0),
            message.len(),
            parent.as_ref().map(|parent| format!("from {parent}\n")).unwrap_or_default(),
        );
        let files = content.chunks(FILE_BYTES).enumerate().map(|(index, part)| {
            (format!("M 100644 inline {}\ndata {}\n", file_name(index), part.len()), part)
        });
        let (files, mut stream) = (Vec::from_iter(files), vec![start.as_bytes()]);
        stream.extend(files.iter().flat_map(|(heading, part)| [heading.as_bytes(), part, b"\n"]));
        stream.push(b"\nget-mark :1\ndone\n");
        let made = self
            .unlocking(|| self.git.run(&["fast-import", "--quiet", "--force", "--done"], &stream));
        Ok(text_of(made?)?.trim().to_owned())
    }

    /// Moves `target` on the remote to `commit`, provided that it is at `expected`. The inner
    /// trouble is the remote's answer, which a lost race gives too.
    pub(crate) fn push(
        &self,
        commit: &str,
        target: &str,
        expected: Option<&str>,
    ) -> Result<Result<(), Trouble>, Trouble> {
        let lease = format!("--force-with-lease={target}:{}", expected.unwrap_or_default());
        self.send(&lease, &format!("{commit}:{target}"))
    }

    fn send(&self, option: &str, refspec: &str) -> Result<Result<(), Trouble>, Trouble> {
        let name = if self.is_named() { &self.remote } else { "origin" };
        let (mut remote, mut settings) =
            (&*self.remote, vec![format!("remote.{name}.mirror=false")]);
        if let Some(addresses) = self.may_push_elsewhere.then(|| self.addresses()).transpose()?
            && addresses.pushes != [addresses.for_log()]
        {
            let set = |key| format!("remote.{OWN_REMOTE}.{key}={}", addresses.for_log());
            (remote, settings) = (OWN_REMOTE, ["url", "pushurl"].map(set).into());
        }
        let options =
            "push --porcelain --no-verify --no-follow-tags --no-signed --recurse-submodules=no";
        let words = settings.iter().flat_map(|setting| ["-c", setting]).chain(options.split(' '));
        let pushed = self
            .git
            .run_remote(&Vec::from_iter(words.chain([option, "--", remote, refspec])))
            .map_err(trouble)?;
        if pushed.succeeded {
            return Ok(Ok(()));
        }
        let (message, report) = (pushed.message.clone(), pushed.text().map_err(trouble)?);
        let verdict = report.lines().find_map(|line| line.strip_prefix("!\t")?.split('\t').nth(1));
        // A "[remote failure]" is a connection that ended before the verdict.
        Ok(Err(match verdict.filter(|verdict| verdict.contains("rejected]")) {
            Some(refusal) => {
                self.git.options.heard_from_remote();
                Trouble::new(TroubleKind::Refused, format!("{refusal} {message}").trim())
            }
            None => trouble(Error::of_push(message)),
        }))
    }

    /// For commits that a repair takes off the remote.
    pub(crate) fn keep(&self, commit: &str) -> Result<(), Trouble> {
        self.read(&["update-ref", &format!("{}/dropped/{commit}", self.private), commit]).map(drop)
    }
}

fn text_of(output: Output) -> Result<String, Trouble> {
    output.checked().and_then(Output::text).map_err(trouble)
}

fn trouble(error: Error) -> Trouble {
    let kind = match error {
        Error::NoFolder => return Trouble::new(TroubleKind::NoRepository, ""),
        Error::CannotStart(_) => TroubleKind::NoGit,
        Error::TimedOut { .. } | Error::Unreachable(_) => TroubleKind::Unreachable,
        Error::SignIn(_) => TroubleKind::SignIn,
        Error::Refused(_) => TroubleKind::Refused,
        Error::Failed(_) | Error::Io(_) => TroubleKind::Other,
    };
    Trouble::new(kind, error.to_string())
}

fn for_signature(text: &str) -> String {
    let allowed = text.chars().filter(|c| !c.is_control() && !['<', '>'].contains(c));
    allowed.take(200).collect::<String>().trim().to_owned()
}
