use playcall::provider::{Profile, Reply};
use playcall::{Decision, Engine, Rules, SimulatedModel, Usd, Why};

use crate::support::*;

#[test]
fn an_answer_lands_only_in_a_tick() {
    let mut game = Game::new(cave_lover(0));
    let ticket = game.engine.ask(lair(1));
    game.engine.flush();
    assert!(ticket.poll().is_none());
    game.play(10);
    assert_eq!(path(ticket.poll().unwrap()), "ai asked");
}

#[test]
fn the_floor_answers_on_the_deadline_and_not_before() {
    for (delay, wanted) in [(190, "ai asked"), (200, "ai asked"), (201, "floor default slow")] {
        let mut game = Game::new(cave_lover(delay));
        let ticket = game.engine.ask(lair(1).with(Rules::new().deadline(ms(200))));
        game.play(180);
        assert!(ticket.poll().is_none());
        game.play(20);
        assert_eq!(path(ticket.poll().unwrap()), wanted, "a reply after {delay} ms");
    }
}

#[test]
fn a_forgotten_ticket_expires_at_the_deadline_that_suits_its_provider() {
    let cases = [
        ("", Profile::hosted("m"), 2500),
        ("", Profile::local("m"), 5000),
        ("[asks]\ndeadline_ms = 700", Profile::local("m"), 700),
    ];
    for (keys, profile, deadline) in cases {
        let mut game = Game::with(config(keys), cave_lover(60_000).with_profile(profile));
        std::mem::forget(game.engine.ask(lair(1)));
        game.play(10_000);
        let record = game.last_record();
        assert_eq!((record.decided.why, record.decided.ms), (Some(Why::Slow), deadline));
    }
}

#[test]
fn a_reply_for_a_board_that_has_moved_on_is_charged_and_not_applied() {
    let cost = Usd::from_nanos(21_000);
    let model = SimulatedModel::scripted(move |_| {
        (ms(303), Ok(Reply::new(chances(0.0, 0.0, 1.0)).cost(cost)))
    });
    let engine = Engine::simulated(model).unwrap();
    engine.tick(0, ms(0));
    let ticket = engine.ask(lair(1).with(Rules::new().deadline_frames(1)));
    engine.tick(1, ms(250));
    assert_eq!(path(ticket.poll().unwrap()), "floor default slow");

    engine.tick(2, ms(500));
    assert_eq!(pick(ticket.poll().unwrap()), "b");
    assert_eq!(engine.totals().cost, cost);
    let record = engine.history().pop().unwrap();
    assert_eq!((record.cost, record.asked_frame, record.frame), (cost, 0, 1));
    assert_eq!(record.answers, Some(chances(0.0, 0.0, 1.0)));
}

#[test]
fn a_reply_is_stale_if_its_frame_was_skipped_or_the_count_went_back() {
    for (frame, delay) in [(103, 10), (0, 10), (0, 900)] {
        let engine = Engine::simulated(cave_lover(delay)).unwrap();
        engine.tick(100, ms(0));
        let ticket = engine.ask(lair(1).with(Rules::new().deadline_frames(2)));
        engine.tick(frame, ms(50));
        assert_eq!(ticket.poll().unwrap().why, Some(Why::Stale), "frame {frame}");
    }
}

#[test]
fn time_that_jumps_back_counts_as_none() {
    let engine = Engine::simulated(cave_lover(60_000)).unwrap();
    engine.tick(0, ms(9000));
    let ticket = engine.ask(lair(1).with(Rules::new().deadline(ms(100))));
    engine.tick(1, ms(0));
    engine.tick(2, ms(99));
    assert!(ticket.poll().is_none());
    engine.tick(3, ms(100));
    assert_eq!(ticket.poll().unwrap().why, Some(Why::Slow));
}

#[test]
fn extreme_times_and_frames_do_not_panic() {
    use std::time::Duration;
    let engine = Engine::simulated(cave_lover(10)).unwrap();
    for (frame, now) in
        [(u64::MAX, Duration::ZERO), (0, Duration::MAX), (1, ms(0)), (u64::MAX, Duration::MAX)]
    {
        engine.tick(frame, now);
        let rules = Rules::new()
            .deadline(Duration::MAX)
            .deadline_frames(u64::MAX)
            .reuse_for_frames(u64::MAX);
        assert_eq!(pick(&engine.decide(lair(frame).with(rules))), "c");
    }
}

#[test]
fn waiting_needs_no_ticks_and_keeps_the_deadline() {
    let engine = Engine::simulated(cave_lover(300)).unwrap();
    let answered = engine.decide(lair(1).with(Rules::new().deadline_frames(1)));
    assert_eq!((path(&answered).as_str(), answered.ms), ("ai asked", 300));

    let engine = Engine::simulated(cave_lover(300)).unwrap();
    let late = engine.decide(lair(1).with(Rules::new().deadline(ms(100))));
    assert_eq!((path(&late).as_str(), late.ms), ("floor default slow", 100));
}

#[test]
fn answers_of_one_tick_land_in_the_order_asked() {
    let mut delays = [9, 5, 1].into_iter();
    let model = SimulatedModel::scripted(move |_| {
        (ms(delays.next().unwrap()), Ok(Reply::new(chances(1.0, 0.0, 0.0))))
    });
    let mut game = Game::new(model);
    let _tickets: Vec<_> = (0..3).map(|n| game.engine.ask(lair(n))).collect();
    game.play(10);
    assert_eq!(game.engine.history().iter().map(|record| record.n).collect::<Vec<_>>(), [1, 2, 3]);
}
