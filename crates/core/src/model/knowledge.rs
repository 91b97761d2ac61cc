//! What an agent has written or been sent, so that it does not pay for it twice.

use serde::Serialize;
use sha2::{Digest, Sha256};

/// Older context has likely left the model's window, so sending it again is right.
const REMEMBERED: usize = 256;

const DIGEST_BYTES: usize = 6;

/// Digests of pieces of context, oldest first. A piece that has changed is a new one.
#[derive(Debug, Clone, Default)]
pub(crate) struct Knowledge(pub Vec<u8>);

impl Knowledge {
    pub(crate) fn has(&self, piece: &impl Serialize) -> bool {
        self.holds(&digest(piece))
    }

    pub(crate) fn learn(&mut self, piece: &impl Serialize) {
        let digest = digest(piece);
        if !self.holds(&digest) {
            self.0.extend(digest);
            self.0.drain(..self.0.len().saturating_sub(REMEMBERED * DIGEST_BYTES));
        }
    }

    fn holds(&self, digest: &[u8; DIGEST_BYTES]) -> bool {
        self.0.chunks(DIGEST_BYTES).any(|known| known == digest)
    }
}

fn digest(piece: &impl Serialize) -> [u8; DIGEST_BYTES] {
    let hash = Sha256::digest(serde_json::to_vec(piece).unwrap_or_default());
    std::array::from_fn(|at| hash[at])
}
