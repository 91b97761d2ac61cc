//! Reads what git says when it fails. It runs in the C locale, so its words are known.

use workflow_core::model::{Trouble, TroubleKind};

/// Git's complaint, without its advice.
pub(crate) fn gist(message: &str) -> String {
    let lines = message.lines().map(str::trim).filter(|line| {
        let is_advice =
            ["hint:", "Please make sure", "and the repository exists", "error: failed to push"];
        !line.is_empty() && !is_advice.iter().any(|start| line.starts_with(start))
    });
    let bare = lines.map(|line| line.trim_start_matches("fatal: ").trim_start_matches("error: "));
    let sentences: Vec<&str> = bare.map(|line| line.trim_end_matches('.')).collect();
    without_credentials(&sentences.join(". "))
}

/// An address may hold a password or a token before its `@`.
pub(crate) fn without_credentials(text: &str) -> String {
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

pub(crate) fn unreachable(message: &str) -> Trouble {
    let wants_credentials = [
        "could not read Username",
        "could not read Password",
        "Authentication failed",
        "Permission denied (",
        "Host key verification failed",
    ];
    let is_sign_in = wants_credentials.iter().any(|sign| message.contains(sign));
    Trouble::new(if is_sign_in { TroubleKind::SignIn } else { TroubleKind::Unreachable }, message)
}

/// For a push that failed with no verdict on its ref.
pub(crate) fn of_push(message: &str) -> Trouble {
    let is_forbidden =
        ["returned error: 403", "denied to", "not allowed", "read-only", "read only"];
    match is_forbidden.iter().any(|sign| message.contains(sign)) {
        true => Trouble::new(TroubleKind::Refused, message),
        false => unreachable(message),
    }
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
        let kind = |why: &str| {
            of_push(&gist(&format!("fatal: unable to access 'http://host:8403/cs403.git/': {why}")))
                .kind
        };
        assert_eq!(kind("Failed to connect to host port 8403"), TroubleKind::Unreachable);
        assert_eq!(kind("The requested URL returned error: 403"), TroubleKind::Refused);
    }
}
