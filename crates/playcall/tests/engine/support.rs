use std::time::Duration;

use playcall::{
    Config, Decided, Decision, Engine, Picks, Question, Questions, Record, SimulatedModel, Ticket,
    Untyped, Value, json,
};

pub fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// A game whose frames are 10 ms long.
pub struct Game {
    pub engine: Engine,
    pub model: SimulatedModel,
    pub frame: u64,
}

impl Game {
    pub fn new(model: SimulatedModel) -> Self {
        Self::with(Config::shipped(), model)
    }

    pub fn with(config: Config, model: SimulatedModel) -> Self {
        let builder = Engine::builder(config).provider("simulated", model.clone());
        let engine = builder.without_threads().build().unwrap();
        engine.tick(0, Duration::ZERO);
        Self { engine, model, frame: 0 }
    }

    pub fn play(&mut self, millis: u64) {
        for _ in 0..millis / 10 {
            self.frame += 1;
            self.engine.tick(self.frame, ms(self.frame * 10));
        }
    }

    pub fn land<A: Clone>(&mut self, ticket: &Ticket<A>) -> Decided<A> {
        for _ in 0..10_000 {
            match ticket.poll() {
                Some(decided) => return decided.clone(),
                None => self.play(10),
            }
        }
        panic!("the ticket never landed");
    }

    pub fn decide<D: Decision>(&mut self, decision: D) -> Decided<D::Answer> {
        let ticket = self.engine.ask(decision);
        self.land(&ticket)
    }

    pub fn last_record(&self) -> Record {
        self.engine.history().pop().unwrap()
    }
}

/// The shipped preset, so that no test reads the environment, plus these keys.
pub fn config(keys: &str) -> Config {
    Config::from_toml(&format!("preset = \"shipped\"\n{keys}")).unwrap()
}

/// A choice of `a`, `b` or `c`, whose floor is `b`.
pub fn lair(state: impl Into<Value>) -> Untyped {
    let lair = Question::choice("Where?", [("a", "The arch"), ("b", "The bow"), ("c", "The cave")]);
    Untyped::new(&state.into(), &Questions::new().with("lair", lair))
        .or(Picks::new().with("lair", "b"))
}

pub fn chances(a: f64, b: f64, c: f64) -> Value {
    json!({ "lair": { "probabilities": { "a": a, "b": b, "c": c } } })
}

/// Picks `c`, and `a` after it.
pub fn cave_lover(delay_ms: u64) -> SimulatedModel {
    SimulatedModel::answering(chances(0.15, 0.05, 0.8), ms(delay_ms))
}

pub fn pick<A>(decided: &Decided<A>) -> &str {
    decided.picks.choice("lair").unwrap()
}

/// `by how why`, as history writes them.
pub fn path<A>(decided: &Decided<A>) -> String {
    let why = decided.why.map_or(String::new(), |why| format!(" {why}"));
    format!("{} {}{why}", decided.by, decided.how)
}
