use std::fmt;
use std::sync::Arc;

use playcall_core::answer::likeliest;
use playcall_core::episode::Only;
use playcall_core::provider::{Call, Failure, Profile, Provider};
use playcall_core::request::{Question, Questions, Reading};
use playcall_core::understudy::{Correction, Guess, Guesser, Picking, Situation};
use xxhash_rust::xxh3::xxh3_64;

use crate::features::Subject;
use crate::file::{self, BadFile, Contents, Plays};
use crate::practised::{Practised, unpractised};
use crate::taught::Answer;
use crate::wording;

/// A trained or practised understudy. Clones share it.
///
/// A config can name its file. To compile it into the game, give it to the engine's builder.
#[derive(Clone)]
pub struct Understudy {
    pub(crate) contents: Arc<Contents>,
    name: Arc<str>,
}

impl Understudy {
    pub(crate) fn new(contents: Contents) -> Self {
        Self::named(&file::write(&contents), contents)
    }

    fn named(bytes: &[u8], contents: Contents) -> Self {
        Self {
            contents: contents.into(),
            name: format!("understudy-{:08x}", xxh3_64(bytes) >> 32).into(),
        }
    }

    /// Reads the contents of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BadFile> {
        file::read(bytes).map(|contents| Self::named(bytes, contents))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::write(&self.contents)
    }

    fn taught(&self, id: &str, question: &Question, reading: &Reading) -> Result<Answer, String> {
        let wording = wording::of_question(id, question);
        let Some(taught) = self.contents.taught.iter().find(|taught| taught.wording == wording)
        else {
            return Err(self.why_unknown(id, wording));
        };
        let unknown = |option| {
            format!(
                "{id}: the option {option:?} is new to the understudy, or its wording has changed"
            )
        };
        taught.answer(question, reading).map_err(unknown)
    }

    fn why_unknown(&self, id: &str, wording: u64) -> String {
        let Contents { taught, practised, .. } = &*self.contents;
        if practised.iter().any(|known| known.wording == wording) {
            format!("{id}: the understudy practised this only for other agents or another kind")
        } else if taught.iter().any(|known| known.id == id)
            || practised.iter().any(|known| known.id == id)
        {
            format!("{id}: its wording has changed since the understudy learned it")
        } else {
            format!("{id}: the understudy never learned this question")
        }
    }

    fn practised(&self, situation: &Situation) -> Option<&Practised> {
        let wording = wording::of_question(situation.id, situation.question);
        let fits = |practised: &&Practised| {
            practised.wording == wording && Only::any_holds(&practised.only, situation)
        };
        self.contents.practised.iter().find(fits)
    }

    /// What a teacher taught it takes the script's place, as the pick to start from.
    fn start(&self, &Situation { id, question, reading, script, .. }: &Situation) -> usize {
        if self.contents.taught.is_empty() {
            return script;
        }
        let taught = self.taught(id, question, reading);
        taught.map_or(script, |answer| likeliest(&answer.probabilities))
    }

    fn correction(
        &self,
        situation: &Situation,
        practised: Option<&Practised>,
        leans_to: usize,
        picking: Picking,
    ) -> Correction {
        let subject = Subject::new(situation.reading, situation.question).beside_script(leans_to);
        let probabilities = match practised {
            Some(practised) => practised.probabilities(&subject),
            None => unpractised(&subject),
        };
        let (model, skill) = (self.name.clone(), self.contents.skill);
        Correction { model, probabilities, leans_to, picking, skill }
    }
}

/// The probabilities that a learner draws from. A question that is new to it starts as the script.
pub fn while_learning(learner: &Understudy, situation: &Situation) -> Correction {
    let practised = learner.practised(situation);
    learner.correction(situation, practised, learner.start(situation), Picking::Drawn)
}

impl Guesser for Understudy {
    fn guess(&self, questions: &Questions, reading: &Reading) -> Guess {
        let mut guess = Guess::new(self.name.clone());
        for (id, question) in questions.iter().filter(|(_, question)| question.options().len() != 1)
        {
            let is_it = |known: &Practised| known.wording == wording::of_question(id, question);
            if self.contents.practised.iter().any(is_it) {
                continue;
            }
            match self.taught(id, question, reading) {
                Ok(Answer { probabilities, is_sure }) => guess.answer(id, probabilities, is_sure),
                Err(cause) => guess.abstain(cause),
            }
        }
        guess
    }

    fn is_practised(&self) -> bool {
        self.contents.plays.is_some()
    }

    fn correct(&self, situation: &Situation) -> Result<Correction, String> {
        let Situation { id, question, reading, script, .. } = *situation;
        let practised = self.practised(situation);
        let picking = match (self.contents.plays, practised) {
            (Some(Plays::Script), Some(_)) => {
                return Ok(self.correction(situation, None, script, Picking::Script));
            }
            (Some(Plays::Script), None) => {
                return Err(self.why_unknown(id, wording::of_question(id, question)));
            }
            (Some(Plays::Highest), Some(_)) => Picking::Highest,
            (Some(Plays::Drawn), Some(_)) => Picking::Drawn,
            _ => {
                let Answer { probabilities, .. } = self.taught(id, question, reading)?;
                let (model, picking) = (self.name.clone(), Picking::AsAModel);
                let leans_to = script;
                return Ok(Correction { model, probabilities, leans_to, picking, skill: None });
            }
        };
        Ok(self.correction(situation, practised, self.start(situation), picking))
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
