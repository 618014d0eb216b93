//! An episode outside practice. The small games test those within it.

use playcall::{Decision, Engine, How, Rules, SimulatedModel, Why};

use crate::support::*;

fn undecided(seed: u64) -> Engine {
    let model = SimulatedModel::answering(chances(0.33, 0.33, 0.34), ms(5));
    let builder = Engine::builder(config("").seed(seed)).provider("model", model);
    builder.without_threads().build().unwrap()
}

#[test]
fn there_is_one_with_the_engines_seed() {
    let engine = undecided(9);
    let episodes = Vec::from_iter(engine.episodes());
    assert_eq!((episodes.len(), episodes[0].seed()), (1, 9));
    episodes[0].reward(f64::NAN);
    episodes[0].end(f64::INFINITY);
    assert!(engine.next_episode().is_none());
}

#[test]
fn its_end_starts_every_scope_afresh() {
    let engine = undecided(1);
    let (episode, room) = (engine.next_episode().unwrap(), engine.scope("room"));
    let draws = || {
        let draw = |n| pick(&room.decide(lair(n).with(Rules::new().sample()))).to_owned();
        String::from_iter((0..20).map(draw))
    };
    let reusable = || room.decide(lair("same").with(Rules::new().reuse_for_frames(1000))).how;
    let first = draws();
    assert_eq!([reusable(), reusable()], [How::Asked, How::Reused]);
    room.tick(0, ms(0));
    room.tick(50, ms(800));
    let mut agent = room.agent("eel");
    agent.ask(lair(0).bias("lair", "a", 2.0));
    assert_eq!(pick(&agent.wait().unwrap()), "a");
    agent.ask(lair(1));
    let open = room.ask(lair(2));

    episode.end(0.0);
    assert_eq!(open.poll().unwrap().why, Some(Why::Stale));
    assert!(agent.poll().is_none());
    assert_eq!((draws(), reusable()), (first, How::Asked));
    agent.ask(lair(3).with(Rules::new().sticky(0.5)));
    assert_eq!(pick(&agent.wait().unwrap()), "c");
    assert_eq!(room.history().last().unwrap().asked_frame, 0);
}
