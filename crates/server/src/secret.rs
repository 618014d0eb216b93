use rand::distr::{Alphanumeric, SampleString};
use sha2::{Digest, Sha256};

/// What is kept of a token, a key or a pass. Comparing two reveals nothing of the secret.
#[derive(Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Fingerprint(String);

impl Fingerprint {
    pub(crate) fn of(secret: &str) -> Self {
        Self(const_hex::encode(Sha256::digest(secret)))
    }
}

pub(crate) fn make(characters: usize) -> String {
    Alphanumeric.sample_string(&mut rand::rng(), characters)
}
