//! One short game, written alike in each language. Usage: `scenario record|replay FILE AGENTS_JSON`

use std::error::Error;
use std::time::Duration;
use std::{env, fs, thread};

use playcall::goals::{Chooser, Goal, GoalStyle};
use playcall::guides::{Ask, Guides, Vocabulary};
use playcall::{
    Config, Decision, Engine, Picks, Question, Questions, Replay, Rules, Seat, Untyped, json,
};

fn main() -> Result<(), Box<dyn Error>> {
    let [mode, file, agents] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage".into());
    };
    let builder = Engine::builder(Config::load()?);
    let engine =
        if mode == "record" { builder.record(file) } else { builder.replay(file) }.build()?;
    let questions = Questions::new()
        .with(
            "lair",
            Question::choice(
                "Where?",
                [("ridge", "Up high"), ("pass", "Down low"), ("café", "Indoors")],
            ),
        )
        .with("howl", Question::yes_no("Howl?"))
        .with("snow", Question::score("How hard?", ["Clear", "Whiteout"]));
    let chooser = Chooser::new(&engine, GoalStyle::new("What next?"));
    let vocabulary =
        Vocabulary::from_json(&fs::read_to_string(agents)?).map_err(|_| "agents.json")?;
    let (mut guides, tess) = (Guides::new(&engine, vocabulary), Seat::new(7).ok_or("seat")?);
    guides.add_player(Seat::FIRST, Some("Zoë"));
    guides.add_guide(tess);

    let (mut tickets, mut goal) = (Vec::new(), None);
    for frame in 0..200 {
        engine.tick(frame, Duration::from_secs_f64(frame as f64 / 60.0));
        if frame % 10 == 0 && frame < 120 {
            let ask = Untyped::new(&json!({"frame": frame, "wind": 1.5}), &questions);
            let rules = Rules::new().sample().deadline_frames(25);
            let ticket = engine.ask(ask.or(Picks::new().with("lair", "pass")).with(rules));
            match frame {
                20 => ticket.cancel(),
                30 => _ = ticket.withdraw("lair", "ridge"),
                _ => {}
            }
            tickets.push(ticket);
        }
        if frame == 125 {
            let goals =
                [Goal::new("tin", 4, "Dig tin"), Goal::new("gold", 9, "Dig gold").lore("It pays")];
            goal = Some(chooser.ask("poor", goals));
            guides.see(tess, &json!({"routes": ["north-face", "ice-cave"]}))?;
            guides.ask(tess, Ask::new("climb", Seat::FIRST).with("route", "ice-cave"))?;
        }
        for ticket in tickets.extract_if(.., |ticket| ticket.poll().is_some()) {
            let decided = ticket.wait();
            let picks = &decided.picks;
            let (lair, howl) =
                (picks.choice("lair").ok_or("lair")?, picks.yes("howl").ok_or("howl")?);
            println!(
                "{frame} {} {lair} {} {:.2}",
                decided.by,
                u8::from(howl),
                picks.score("snow").ok_or("snow")?
            );
        }
        if let Some(decided) = goal.take_if(|goal| goal.poll().is_some()).map(|goal| goal.wait()) {
            println!("{frame} {} {}", decided.by, decided.answer.ok_or("goal")?);
        }
        for order in guides.poll().into_iter().chain(guides.wait()) {
            println!("{frame} {}", order.text.ok_or("line")?);
        }
        thread::sleep(Duration::from_millis(5));
    }
    match engine.replay() {
        None | Some(Replay::Finished) => Ok(engine.save_recording()?),
        Some(other) => Err(format!("{other:?}").into()),
    }
}
