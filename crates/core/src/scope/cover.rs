//! An understudy's part in one ask: answering before the model, or in the floor's place.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::answer::{By, CallReport, How, Refusal, Why};
use crate::draw::{Draws, Purpose};
use crate::message::{Opinion, Origin, Outcome, Verdict};
use crate::provider::{Guess, Provider, Status};
use crate::request::Request;

/// An understudy, and where it stands among a use's providers.
pub struct Cover {
    pub(crate) name: Arc<str>,
    pub(crate) provider: Arc<dyn Provider>,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Alone,
    InFront,
    Behind,
}

/// What an ask that went to a model keeps of its understudy.
#[derive(Debug)]
pub(super) enum Reserve {
    /// Most asks never need the guess, so it is not made yet.
    Unasked(Cover, Box<Request>),
    Unsure(Opinion),
    Audited(Opinion),
}

pub(super) enum Opening {
    Answered(Box<Outcome>),
    PassedOn(Option<Reserve>),
}

impl Cover {
    pub(super) fn open(self, request: &Request, origin: &Origin) -> Opening {
        if self.role == Role::Behind {
            return Opening::PassedOn(Some(Reserve::Unasked(self, request.clone().into())));
        }
        let Some(Guess { model, beliefs, is_sure, abstention }) = self.guess(request) else {
            return Opening::PassedOn(None);
        };
        let opinion = (!beliefs.is_empty()).then(|| opinion(beliefs));
        let verdict = match (opinion, self.role) {
            (opinion, Role::InFront) if !is_sure => {
                return Opening::PassedOn(opinion.map(Reserve::Unsure));
            }
            (opinion, Role::InFront) if self.is_audited(origin) => {
                return Opening::PassedOn(opinion.map(Reserve::Audited));
            }
            (Some(opinion), _) => {
                Verdict::Believed { how: How::Asked, opinion: opinion.into(), note: abstention }
            }
            (None, _) => {
                let why =
                    if self.provider.status() == Status::Ready { Why::Unsure } else { Why::NoAi };
                Verdict::Refused(Refusal::new(why, abstention.unwrap_or_default()))
            }
        };
        let call = CallReport {
            provider: self.name.to_string(),
            model: model.to_string(),
            usage: None,
            cost: Default::default(),
        };
        let (number, removals) = (origin.number, Default::default());
        Opening::Answered(
            Outcome { number, verdict, removals, took: Duration::ZERO, call: Some(call) }.into(),
        )
    }

    /// `None` for a request that the worker will refuse, or that has nothing to ask.
    fn guess(&self, request: &Request) -> Option<Guess> {
        let has_a_question =
            request.questions.iter().any(|(_, question)| question.lone_option().is_none());
        let fits = request.extras.state_limit.is_none_or(|limit| request.size() <= limit);
        if !has_a_question || !fits || request.extras.refusal.is_some() {
            return None;
        }
        Some(self.provider.at_once()?.guess(&request.questions, &request.checked_state().ok()?))
    }

    fn is_audited(&self, origin: &Origin) -> bool {
        let share = self.provider.at_once().map_or(0.0, |understudy| understudy.audited_share());
        share > 0.0 && Draws::new(&origin.scope, origin.number, "", Purpose::Audit).unit() < share
    }
}

impl Reserve {
    /// The understudy's opinion, for when the model has given none.
    pub(super) fn into_opinion(self) -> Option<Opinion> {
        match self {
            Self::Unasked(cover, request) => {
                cover.guess(&request).map(|guess| opinion(guess.beliefs))
            }
            Self::Unsure(opinion) | Self::Audited(opinion) => Some(opinion),
        }
    }
}

fn opinion(beliefs: crate::answer::Beliefs) -> Opinion {
    Opinion { by: By::Understudy, from_small_model: false, beliefs, object: None }
}

impl fmt::Debug for Cover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cover").field(&self.name).field(&self.role).finish()
    }
}
