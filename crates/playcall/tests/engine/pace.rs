use playcall::{By, Config, Decision, Pace, Rules, Untyped, Why};

use crate::support::*;

#[test]
fn asks_keep_their_gap_and_a_refused_one_uses_no_slot() {
    let mut game = Game::with(config("[pace]"), cave_lover(10));
    game.decide(lair(1));
    game.play(1590);
    let early = game.decide(lair(2));
    assert_eq!((path(&early).as_str(), early.retry_ms), ("floor throttled pace", Some(1400)));
    game.play(1380);
    assert_eq!(game.decide(lair(3)).retry_ms, Some(10));
    assert_eq!(game.decide(lair(4)).by, By::Ai);
    assert_eq!((game.model.calls(), game.engine.history().len()), (2, 4));
}

#[test]
fn the_minute_rolls_and_the_longer_wait_is_given() {
    let pace = Pace::new().gap(ms(1000)).per_minute(3);
    let mut game = Game::with(Config::shipped().pace(pace), cave_lover(10));
    for n in 0..3 {
        assert_eq!(game.decide(lair(n)).by, By::Ai);
        game.play(990);
    }
    assert_eq!(game.decide(lair(3)).retry_ms, Some(57_000));
    game.play(56_990);
    assert_eq!(game.decide(lair(4)).by, By::Ai);
}

#[test]
fn a_third_ask_in_flight_is_busy_and_a_bad_one_gives_its_slot_back() {
    let mut game = Game::with(config("[pace]\ngap_ms = 0\nper_minute = 3"), cave_lover(1000));
    assert_eq!(game.decide(Untyped::from_json("{}")).why, Some(Why::Bad));
    let patient = |n| lair(n).with(Rules::new().deadline(ms(5000)));
    let tickets = [0, 1, 2].map(|n| game.engine.ask(patient(n)));
    assert_eq!(tickets.map(|ticket| game.land(&ticket).why), [None, None, Some(Why::Busy)]);
    assert_eq!(game.decide(patient(3)).why, None);
}
