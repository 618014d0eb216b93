//! Who answers each question in a practice.

use playcall_core::answer::drawn;
use playcall_core::episode::{Lineup, Only, Player};
use playcall_core::understudy::{Advice, Guesser, Picking, Situation};
use playcall_understudy::{BadFile, Understudy, while_learning};

/// A [`Lineup`], with its understudies read.
#[derive(Default)]
pub(super) struct Players {
    only: Vec<Only>,
    /// `None` for the script.
    own: Option<Understudy>,
    is_learning: bool,
    against: Option<Understudy>,
    pub(super) reports_decisions: bool,
}

impl Players {
    pub(super) fn load(lineup: Lineup) -> Result<Self, BadFile> {
        let Lineup { only, player, against, reports_decisions } = lineup;
        let own = match &player {
            Player::Script => None,
            Player::Learning(file) | Player::Shipped(file) => Some(Understudy::from_bytes(file)?),
        };
        let against = against.as_deref().map(Understudy::from_bytes).transpose()?;
        let is_learning = matches!(player, Player::Learning(_));
        Ok(Self { only, own, is_learning, against, reports_decisions })
    }

    pub(super) fn is_practised(&self, situation: &Situation) -> bool {
        Only::any_holds(&self.only, situation)
    }

    pub(super) fn advise(
        &self,
        situation: &Situation,
        draw: impl FnOnce() -> f64,
    ) -> Result<Advice, String> {
        let answer = |understudy: &Option<Understudy>| match understudy {
            Some(understudy) => understudy.advise(situation),
            None => Err(format!("{}: the script plays this in the practice", situation.id)),
        };
        if !self.is_practised(situation) {
            return answer(&self.own).or_else(|_| answer(&self.against));
        }
        match &self.own {
            Some(learner) if self.is_learning => {
                let advice = while_learning(learner, situation);
                let picking = Picking::Chosen(drawn(&advice.probabilities, draw()));
                Ok(Advice { picking, ..advice })
            }
            own => answer(own),
        }
    }
}
