use std::fmt;
use std::sync::Arc;

use playcall_core::provider::{Call, Failure, Profile, Provider};
use playcall_core::request::{Question, Questions};
use playcall_core::understudy::{Guess, Guesser};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::file::{self, BadFile};
use crate::skill::{Answer, Skill};
use crate::wording;

/// A trained understudy. Clones share it.
///
/// A config can name its file. To compile it into the game, give it to the engine's builder.
#[derive(Clone)]
pub struct Understudy {
    skills: Arc<[Skill]>,
    name: Arc<str>,
}

impl Understudy {
    pub(crate) fn new(skills: Vec<Skill>) -> Self {
        Self::named(&file::write(&skills), skills)
    }

    fn named(bytes: &[u8], skills: Vec<Skill>) -> Self {
        Self {
            skills: skills.into(),
            name: format!("understudy-{:08x}", xxh3_64(bytes) >> 32).into(),
        }
    }

    /// Reads the contents of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BadFile> {
        file::read(bytes).map(|skills| Self::named(bytes, skills))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::write(&self.skills)
    }

    fn answer(&self, id: &str, question: &Question, state: &Value) -> Result<Answer, String> {
        let wording = wording::of_question(id, question);
        let Some(skill) = self.skills.iter().find(|skill| skill.wording == wording) else {
            return Err(match self.skills.iter().any(|skill| skill.id == id) {
                true => format!("{id}: its wording has changed since the understudy learned it"),
                false => format!("{id}: the understudy never learned this question"),
            });
        };
        let unknown = |option| {
            format!(
                "{id}: the option {option:?} is new to the understudy, or its wording has changed"
            )
        };
        skill.answer(question, state).map_err(unknown)
    }
}

impl Guesser for Understudy {
    fn guess(&self, questions: &Questions, state: &Value) -> Guess {
        let mut guess = Guess::new(self.name.clone());
        for (id, question) in questions.iter().filter(|(_, question)| question.options().len() != 1)
        {
            match self.answer(id, question, state) {
                Ok(Answer { probabilities, is_sure }) => guess.answer(id, probabilities, is_sure),
                Err(cause) => guess.abstain(cause),
            }
        }
        guess
    }
}

/// So that programs can go on giving one to `Builder::provider` or `Engine::simulated`. The builder
/// knows it by its type, and makes it a stage of the route, so it never gets a call.
impl Provider for Understudy {
    fn profile(&self) -> Profile {
        Profile::local(&*self.name)
    }

    fn start(&self, call: Call) {
        call.finish(Err(Failure::refused("an understudy answers at once, and takes no calls")));
    }
}

impl fmt::Debug for Understudy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Understudy").field(&self.name).finish()
    }
}
