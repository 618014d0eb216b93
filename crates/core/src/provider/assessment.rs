use std::time::Duration;

use crate::cost::Usage;
use crate::request::{ModelRequest, json};
use crate::rules::Rules;

/// What a provider expects of a request before it is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Assessment {
    pub(crate) time: Option<Duration>,
    most_tokens: Option<Usage>,
}

impl Assessment {
    /// The tokens that a vendor may add to a request of its own accord.
    pub const OVERHEAD_TOKENS: u64 = 400;

    /// No expectations. The engine then goes by recent calls for the time, and reserves a token for
    /// each byte of the request, plus the overhead.
    pub fn new() -> Self {
        Self::default()
    }

    /// How long the answer would take.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time.min(Rules::LONGEST_DEADLINE)), ..self }
    }

    /// The most tokens that the call can use, which is what a paid provider reserves.
    pub fn at_most(self, tokens: Usage) -> Self {
        Self { most_tokens: Some(tokens), ..self }
    }

    /// The tokens that a paid provider reserves for this request.
    pub fn most_tokens(&self, request: &ModelRequest) -> Usage {
        // Each digit and comma of a list of numbers is a token, so nothing less is a bound.
        let by_bytes = || json::compact_len(request) as u64 + Self::OVERHEAD_TOKENS;
        self.most_tokens.unwrap_or_else(|| Usage::new(by_bytes(), 0))
    }
}
