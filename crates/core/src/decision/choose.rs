use serde::Serialize;
use serde_json::Value;

use super::Decision;
use crate::answer::{Decided, Picks};
use crate::request::{Options, Question, Questions, Request, State};

/// One choice among the variants of an enum.
#[derive(Clone, Debug)]
pub struct Choose<E> {
    state: State,
    instructions: Value,
    offered: Vec<E>,
    floor: E,
}

impl<E: Options> Choose<E> {
    /// The id of the one question, under which its pick and probabilities are found.
    pub const QUESTION: &'static str = "choice";

    /// Asks `instructions` about `state`. `floor` is what the game would do with no model.
    pub fn new(
        state: &(impl Serialize + ?Sized),
        instructions: impl Into<Value>,
        floor: E,
    ) -> Self {
        let (state, instructions) = (State::of(state), instructions.into());
        Self { state, instructions, offered: E::ALL.to_vec(), floor }
    }

    /// Offers only these variants. If the floor is not among them, the first one takes its place.
    #[must_use]
    pub fn among(self, offered: impl IntoIterator<Item = E>) -> Self {
        Self { offered: offered.into_iter().collect(), ..self }
    }
}

impl<E: Options> Decision for Choose<E> {
    type Answer = E;

    const KIND: &'static str = "choose";

    fn request(&self) -> Request {
        let options = self.offered.iter().map(|option| (option.id(), option.description()));
        let question = Question::choice(self.instructions.clone(), options);
        Request::new(self.state.clone(), Questions::new().with(Self::QUESTION, question))
    }

    fn floor(&self, _legal: &Questions) -> Picks {
        Picks::new().with(Self::QUESTION, self.floor)
    }

    fn answer(&self, decided: &Decided) -> E {
        decided.picks.variant(Self::QUESTION).unwrap_or(self.floor)
    }
}
