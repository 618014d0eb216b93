//! One hand of twenty-one: a decision or two, and mostly luck. Its script plays as the dealer does.

use playcall::{Engine, Episode, Picks, Question, Questions, Untyped, json};
use rand::RngExt;

use crate::Dice;

const DEALER_STANDS_AT: u8 = 17;

#[derive(Default)]
struct Hand {
    pips: u8,
    has_an_ace: bool,
}

impl Hand {
    fn draw(&mut self, dice: &mut Dice) {
        let card = dice.random_range(1..=13).min(10);
        (self.pips, self.has_an_ace) = (self.pips + card, self.has_an_ace || card == 1);
    }

    fn is_soft(&self) -> bool {
        self.has_an_ace && self.pips <= 11
    }

    fn total(&self) -> u8 {
        self.pips + if self.is_soft() { 10 } else { 0 }
    }
}

pub fn play(engine: &Engine, episode: &Episode) -> f64 {
    let (mut dice, mut player, mut dealer) =
        (crate::dice(episode), Hand::default(), Hand::default());
    dealer.draw(&mut dice);
    let shown = dealer.total();
    // The dealer's cards come first, so that they are the same whatever the player does.
    while dealer.total() < DEALER_STANDS_AT {
        dealer.draw(&mut dice);
    }
    let questions = Questions::new().with("hit", Question::yes_no("Take another card?"));
    let hits = |player: &Hand| {
        let state = json!({"total": player.total(), "soft": player.is_soft(), "dealer": shown});
        let floor = Picks::new().with("hit", player.total() < DEALER_STANDS_AT);
        engine.decide(Untyped::new(&state, &questions).or(floor)).picks.yes("hit") == Some(true)
    };
    while player.total() < 12 || player.total() < 21 && hits(&player) {
        player.draw(&mut dice);
    }
    match (player.total(), dealer.total()) {
        (22.., _) => -1.0,
        (_, 22..) => 1.0,
        (own, dealers) => (f64::from(own) - f64::from(dealers)).clamp(-1.0, 1.0),
    }
}
