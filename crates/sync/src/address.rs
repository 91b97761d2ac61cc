//! Where a remote keeps a log. It must be read and written in one place, and that is where the
//! remote fetches from, since teammates look there too. A person's own pushes may go to a fork.

pub(crate) struct Addresses {
    pub fetch: String,
    pub pushes: Vec<String>,
}

impl Addresses {
    /// From what `git remote -v` prints, since git alone knows how it rewrites them.
    pub(crate) fn listed(listing: &str, remote: &str) -> Self {
        let of_kind = |kind: &'static str| {
            listing.lines().filter_map(move |line| {
                let rest = line.strip_prefix(remote)?.strip_prefix('\t')?;
                Some(rest.rsplit_once(kind)?.0.to_owned())
            })
        };
        let fetch = of_kind(" (fetch)").next().unwrap_or_default();
        Self { fetch, pushes: of_kind(" (push)").collect() }
    }

    /// Many fetch over HTTPS and push to the same repository over ssh.
    pub(crate) fn for_log(&self) -> &str {
        let is_same = |push: &&String| repository_at(push) == repository_at(&self.fetch);
        self.pushes.iter().find(is_same).unwrap_or(&self.fetch)
    }
}

/// A host and a path, however they are reached.
fn repository_at(address: &str) -> (String, &str) {
    let (host, path) = match (address.split_once("://"), address.split_once(':')) {
        (Some((_, rest)), _) => rest.split_once('/').unwrap_or((rest, "")),
        (None, Some((host, path))) if !host.contains('/') => (host, path),
        _ => ("", address),
    };
    let host = host.rsplit('@').next().unwrap_or(host).split(':').next().unwrap_or(host);
    let path = path.trim_matches('/');
    (host.trim_start_matches("ssh.").to_lowercase(), path.strip_suffix(".git").unwrap_or(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_push_address_serves_only_if_it_is_of_the_same_repository() {
        let fetch = "https://example.com/team/shop.git";
        let serves = |push: &str| {
            Addresses { fetch: fetch.into(), pushes: vec![push.into()] }.for_log() == push
        };
        assert!(serves("git@example.com:team/shop"));
        assert!(serves("ssh://git@ssh.example.com:443/team/shop.git/"));
        assert!(!serves("git@example.com:ann/shop.git"));
        assert!(!serves("git@example.org:team/shop.git"));
        assert!(!serves("DISABLED"));
    }
}
