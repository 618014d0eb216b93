use playcall::goals::{Chooser, Goal, GoalStyle};
use playcall::provider::Reply;
use playcall::{Brief, By, Decision, How, Prompt, Rules, SimulatedModel, Untyped, Usd, Why, json};

use crate::support::*;

#[test]
fn identical_asks_in_flight_share_one_call_and_keep_their_own_deadlines() {
    let cost = Usd::from_nanos(500);
    let model = SimulatedModel::scripted(move |_| {
        (ms(200), Ok(Reply::new(chances(0.0, 0.0, 1.0)).cost(cost)))
    });
    let mut game = Game::with(config("[asks]\nshuffle = true"), model);
    let hasty = game.engine.ask(lair(1).with(Rules::new().deadline(ms(100))));
    let patient = game.engine.ask(lair(1));
    game.play(200);

    assert_eq!(hasty.poll().unwrap().why, Some(Why::Slow));
    assert_eq!(pick(patient.poll().unwrap()), "c");
    assert_eq!((game.model.calls(), game.engine.totals().cost), (1, cost));
    let records = game.engine.history();
    assert!(records.iter().map(|r| (r.joined, r.cost)).eq([(false, cost), (true, Usd::ZERO)]));
}

#[test]
fn a_reply_is_reused_within_its_window_which_reuse_does_not_extend() {
    let mut game = Game::new(cave_lover(10));
    let ask = || lair(1).with(Rules::new().reuse_for_frames(100));
    assert_eq!(game.decide(ask()).how, How::Asked);
    game.play(990);
    assert_eq!(game.frame, 100);
    assert_eq!(path(&game.decide(ask())), "ai reused");
    assert_eq!(game.decide(ask()).how, How::Asked);
    assert_eq!(game.decide(lair(1)).how, How::Asked, "reuse is a stated choice");
    assert_eq!(game.decide(lair(2).with(Rules::new().reuse_for_frames(100))).how, How::Asked);
}

#[test]
fn a_reused_reply_is_drawn_afresh() {
    let mut game = Game::new(SimulatedModel::answering(chances(0.4, 0.3, 0.3), ms(10)));
    let ask = || lair(1).with(Rules::new().reuse_for_frames(1000).sample());
    let picks: String = (0..40).map(|_| pick(&game.decide(ask())).to_owned()).collect();
    assert!(['a', 'b', 'c'].iter().all(|option| picks.contains(*option)));
    assert_eq!(game.model.calls(), 1);
}

#[test]
fn reuse_ends_when_the_frame_count_goes_back() {
    let game = Game::new(cave_lover(10));
    let ask = || lair(1).with(Rules::new().reuse_for_frames(100));
    game.engine.tick(50, ms(0));
    game.engine.decide(ask());
    game.engine.tick(0, ms(10));
    game.engine.tick(51, ms(20));
    assert_eq!(game.engine.decide(ask()).how, How::Asked);
}

#[test]
fn scopes_share_neither_calls_nor_replies() {
    let game = Game::new(cave_lover(10));
    let ask = || lair(1).with(Rules::new().reuse_for_frames(100));
    let tickets = [game.engine.scope("match").ask(ask()), game.engine.scope("match").ask(ask())];
    assert_eq!(tickets.map(|ticket| ticket.wait().how), [How::Asked; 2]);
    assert_eq!(game.engine.decide(ask()).how, How::Asked);
    assert_eq!(game.model.calls(), 3);
}

#[test]
fn an_ask_that_joins_a_call_under_way_has_the_whole_of_its_own_deadline() {
    let mut game = Game::new(cave_lover(5500));
    let first = game.engine.ask(lair(1).with(Rules::new().deadline(ms(3800))));
    game.play(3100);
    let second = game.decide(lair(1).with(Rules::new().deadline(ms(5000))));
    assert_eq!((first.poll().unwrap().why, second.by, second.ms), (Some(Why::Slow), By::Ai, 2400));
    assert_eq!(game.model.calls(), 1);
}

#[test]
fn asks_that_a_model_could_tell_apart_share_no_call_and_no_reply() {
    let prompt = |system, schema| Prompt::new(system, json!(schema), |_| Ok(()));
    let plain = || lair(1).request();
    let requests = [
        plain(),
        plain().prompt(prompt("Be bold", "object")),
        plain().prompt(prompt("Be shy", "object")),
        plain().prompt(prompt("Be shy", "list")),
        plain().brief("lair", Brief::new().state("calm")),
        plain().brief("lair", Brief::new().state("stormy")),
    ];
    let game = Game::new(cave_lover(10));
    let ask =
        |request| game.engine.ask(Untyped::from(request).with(Rules::new().reuse_for_frames(99)));
    let together = requests.clone().map(ask);
    assert_eq!(
        (together.map(|ticket| ticket.wait().how), game.model.calls()),
        ([How::Asked; 6], 6)
    );
    assert_eq!(requests.map(|request| ask(request).wait().how), [How::Reused; 6]);
}

fn choose(engine: &playcall::Engine, question: &str) -> How {
    let goals = [Goal::new("tin", 4, "Dig tin"), Goal::new("gold", 9, "Dig gold")];
    Chooser::new(engine, GoalStyle::new(question)).choose("a mine", goals).how
}

fn goal_lover() -> SimulatedModel {
    SimulatedModel::answering(json!({"next": {"probabilities": {"B": 1}}}), ms(10))
}

#[test]
fn the_same_goals_under_another_question_are_asked_afresh() {
    let game = Game::new(goal_lover());
    let hows = ["Who pays?", "Who pays?", "What is safe?"].map(|asked| choose(&game.engine, asked));
    assert_eq!(hows, [How::Asked, How::Reused, How::Asked]);
}

#[test]
fn in_a_scope_that_counts_no_frames_reuse_ends_by_the_clock() {
    let game = Game::new(goal_lover());
    let never_ticked = game.engine.scope("headless");
    let at = |millis| {
        game.engine.tick(0, ms(millis));
        choose(&never_ticked, "What next?")
    };
    assert_eq!([at(0), at(30_000), at(30_001)], [How::Asked, How::Reused, How::Asked]);
}
