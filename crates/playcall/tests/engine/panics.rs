//! The game's own code may panic, on its thread or on the worker. Nothing else is lost by that.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use playcall::host::{HistorySink, Host};
use playcall::provider::Reply;
use playcall::{
    By, Config, Decided, Decision, Engine, Picks, Prompt, Questions, Request, SimulatedModel,
    Untyped, Why, json,
};

use crate::support::*;

enum Faulty {
    Floor,
    Answer,
}

impl Decision for Faulty {
    type Answer = ();
    const KIND: &'static str = "faulty";

    fn request(&self) -> Request {
        lair("faulty").request()
    }

    fn floor(&self, _: &Questions) -> Picks {
        assert!(!matches!(self, Self::Floor), "a bug in the floor");
        Picks::new()
    }

    fn answer(&self, _: &Decided) {
        assert!(!matches!(self, Self::Answer), "a bug in the answer");
    }
}

fn patient() -> Config {
    config("[asks]\ndeadline_ms = 60000")
}

#[test]
fn a_panic_in_one_kind_reaches_the_game_after_every_answer_of_the_tick_has_landed() {
    for (faulty, has_an_answer) in [(Faulty::Floor, true), (Faulty::Answer, false)] {
        let game = Game::new(cave_lover(10));
        let (first, others) = (game.engine.ask(faulty), [1, 2].map(|n| game.engine.ask(lair(n))));
        assert!(catch_unwind(AssertUnwindSafe(|| game.engine.tick(1, ms(10)))).is_err());
        assert_eq!(others.map(|ticket| ticket.poll().map(|decided| decided.by)), [Some(By::Ai); 2]);
        assert_eq!(game.engine.history().len(), 3);
        assert_eq!(catch_unwind(AssertUnwindSafe(|| first.wait())).is_ok(), has_an_answer);
    }
}

#[test]
fn a_provider_that_panics_fails_that_call_alone() {
    let model = SimulatedModel::scripted(|call| {
        assert_ne!(call.request().state(), "poison");
        (ms(0), Ok(Reply::new(chances(0.0, 0.0, 1.0))))
    });
    let engine = Engine::builder(patient()).provider("model", model.clone()).build().unwrap();
    let poisoned = engine.decide(lair("poison"));
    assert_eq!((poisoned.why, model.calls()), (Some(Why::Error), 1));
    assert_eq!(engine.decide(lair("plain")).by, By::Ai);
}

#[test]
fn a_prompts_check_that_panics_voids_that_reply() {
    let model = SimulatedModel::scripted(|_| (ms(0), Ok(Reply::object(json!({})))));
    let prompt = Prompt::new("", json!({}), |_| panic!("a bug in the check"));
    let decided = Game::new(model).decide(Untyped::from(lair(1).request().prompt(prompt)));
    assert!(decided.why == Some(Why::Error) && decided.message.unwrap().contains("panicked"));
}

#[test]
fn a_watcher_or_a_sink_that_panics_stops_no_other_record() {
    struct PanicsOnce(Arc<AtomicUsize>);

    impl HistorySink for PanicsOnce {
        fn append(&mut self, lines: &[&str]) -> io::Result<()> {
            assert!(self.0.fetch_add(lines.len(), Relaxed) > 0, "a bug in the sink");
            Ok(())
        }
    }

    let [offered, faulty, sound] = [(); 3].map(|()| Arc::new(AtomicUsize::new(0)));
    let (in_faulty, in_sound) = (faulty.clone(), sound.clone());
    let engine = Engine::builder(patient())
        .host(Host::native().history(PanicsOnce(offered.clone())))
        .watch(move |_| panic!("a bug in watcher call {}", in_faulty.fetch_add(1, Relaxed)))
        .watch(move |_| _ = in_sound.fetch_add(1, Relaxed))
        .build()
        .unwrap();
    for n in 0..3 {
        assert_eq!(engine.decide(lair(n)).why, Some(Why::NoAi));
        engine.flush();
    }
    assert_eq!([offered, faulty, sound].map(|count| count.load(Relaxed)), [3, 1, 3]);
    assert_eq!((engine.history().len(), engine.unrecorded()), (3, 1));
}
