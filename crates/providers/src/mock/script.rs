//! What the mock does with each call.

use std::num::NonZeroU64;

use serde::Deserialize;
use serde_json::Value;

/// Steps taken in order. The last repeats for good.
#[derive(Clone, Debug, Default)]
pub struct Script(Vec<Step>);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Step {
    times: Option<NonZeroU64>,
    pub(super) delay_ms: u64,
    pub(super) status: Option<ErrorStatus>,
    pub(super) retry_after: Option<u64>,
    pub(super) fault: Option<Fault>,
    pub(super) answers: Option<Value>,
    pub(super) input_tokens: Option<u64>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "u16")]
pub(super) struct ErrorStatus(pub(super) u16);

impl TryFrom<u16> for ErrorStatus {
    type Error = &'static str;

    fn try_from(status: u16) -> Result<Self, Self::Error> {
        (400..600).contains(&status).then_some(Self(status)).ok_or("a status is from 400 to 599")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Fault {
    /// Never replies.
    Hang,
    /// Hangs up partway through the reply.
    CutOff,
    /// Replies with something that is not JSON.
    Garbage,
    /// Replies with answers that mean nothing.
    Nonsense,
}

impl Script {
    /// Reads one step, or a list of them.
    pub fn from_value(steps: &Value) -> Result<Self, String> {
        let steps = steps.as_array().map_or(std::slice::from_ref(steps), Vec::as_slice);
        let read = |(step, number): (&Value, u64)| {
            let read = if step.is_object() {
                Step::deserialize(step)
            } else {
                Err(serde::de::Error::custom("must be an object"))
            };
            read.map_err(|problem| format!("step {number}: {problem}"))
        };
        steps.iter().zip(1..).map(read).collect::<Result<_, _>>().map(Self)
    }

    /// The step for the call after `calls` others.
    pub(super) fn step(&self, mut calls: u64) -> Step {
        let reached = self.0.iter().find(|step| {
            let left = calls.checked_sub(step.times.map_or(1, u64::from));
            left.map(|left| calls = left).is_none()
        });
        reached.or(self.0.last()).cloned().unwrap_or_default()
    }
}
