//! Why git failed. It runs in the C locale, so its words are known.

use std::io;

/// Each text is git's own, without credentials.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    CannotStart(io::Error),
    #[error("the folder is missing")]
    NoFolder,
    #[error("no answer in {seconds} s")]
    TimedOut { seconds: u64 },
    #[error("{0}")]
    Unreachable(String),
    /// The remote wants credentials that git did not have without asking.
    #[error("{0}")]
    SignIn(String),
    /// The remote answered, and would not take a push.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    /// For a command that failed to read from a remote.
    pub fn of_fetch(message: String) -> Self {
        let signs = [
            "could not read Username",
            "could not read Password",
            "Authentication failed",
            "Permission denied (",
            "Host key verification failed",
        ];
        match signs.iter().any(|sign| message.contains(sign)) {
            true => Self::SignIn(message),
            false => Self::Unreachable(message),
        }
    }

    /// For a push that failed with no verdict on its ref.
    pub fn of_push(message: String) -> Self {
        let signs = ["returned error: 403", "denied to", "not allowed", "read-only", "read only"];
        match signs.iter().any(|sign| message.contains(sign)) {
            true => Self::Refused(message),
            false => Self::of_fetch(message),
        }
    }
}

/// What git wrote to standard error, without its advice.
pub(crate) fn message_of(stderr: &str) -> String {
    let lines = stderr.lines().map(str::trim).filter(|line| {
        let is_advice =
            ["hint:", "Please make sure", "and the repository exists", "error: failed to push"];
        !line.is_empty() && !is_advice.iter().any(|start| line.starts_with(start))
    });
    let bare = lines.map(|line| line.trim_start_matches("fatal: ").trim_start_matches("error: "));
    let sentences: Vec<&str> = bare.map(|line| line.trim_end_matches('.')).collect();
    without_credentials(&sentences.join(". "))
}

/// An address may hold a password or a token before its `@`.
pub fn without_credentials(text: &str) -> String {
    let mut parts = text.split("://");
    let mut shown = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let authority = part.split(['/', ' ']).next().unwrap_or_default();
        // For ssh, a name alone is part of the address.
        let is_secret = |at: &usize| !shown.ends_with("ssh") || authority[..*at].contains(':');
        let rest = authority.rfind('@').filter(is_secret).map_or(part, |at| &part[at + 1..]);
        shown = format!("{shown}://{rest}");
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_credential_is_shown() {
        let said = "unable to access 'https://ann:p@ss@example.com/a@b.git/': 403 ssh://git@host/x";
        let shown = "unable to access 'https://example.com/a@b.git/': 403 ssh://git@host/x";
        assert_eq!(without_credentials(said), shown);
    }

    #[test]
    fn digits_in_an_address_are_no_refusal() {
        let error = |why: &str| {
            let stderr = format!("fatal: unable to access 'http://host:8403/cs403.git/': {why}");
            Error::of_push(message_of(&stderr))
        };
        assert!(matches!(error("Failed to connect to host port 8403"), Error::Unreachable(_)));
        assert!(matches!(error("The requested URL returned error: 403"), Error::Refused(_)));
    }
}
