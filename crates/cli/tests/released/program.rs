//! A game that uses every kind, a provider of its own and the server, by their released names.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use playcall::chat::{Chat, ChatRules, Message};
use playcall::director::{Director, DirectorPlan};
use playcall::goals::{Chooser, Goal, GoalStyle};
use playcall::guides::{Ask, Guides, Vocabulary};
use playcall::provider::{Assessment, Call, ModelRequest, Price, Profile, Provider, Reply, Usage};
use playcall::understudy::Understudy;
use playcall::{
    BadRequest, Builder, By, Choose, Config, Decided, Decision, Engine, Picks, Priority, Question,
    Questions, Request, Rules, ScopeSettings, Seat, State, Status, Usd, Use, Why, dynamic, json,
};
use playcall_server::{BuiltInGame, Server, Settings};

playcall::options! {
    pub enum Tactic {
        Chase = "Run at the hero",
        Regroup = "Fall back",
    }
}

const AGENTS_JSON: &str = r#"{"v": 1, "names": ["Tess"],
    "goals": {"rest": {"about": "rest"},
              "climb": {"about": "climb a route", "args": {"route": "view.routes"}}},
    "lines": {"go": {"text": "Up the {route}!", "args": {"route": "view.routes"}}},
    "asks": {"climb": {"text": "Climb the {route}", "args": {"route": "view.routes"},
                       "goal": "climb", "say": "go"}}}"#;

/// Favours each question's last option and calls all chat harmless. A call costs $0.0005.
pub struct Contrarian;

impl Provider for Contrarian {
    fn profile(&self) -> Profile {
        let price = Price::per_million(Usd::from_nanos(1_000_000_000), Usd::ZERO);
        Profile::hosted("contrarian").price(price.neurons_per_million(1_000_000, 0)).may_learn(true)
    }

    fn open(&self) {}

    fn status(&self) -> Status {
        Status::Ready
    }

    fn assess(&self, _: &ModelRequest) -> Result<Assessment, BadRequest> {
        Ok(Assessment::new().at_most(Usage::new(600, 0)))
    }

    fn start(&self, call: Call) {
        let answers = call.request().questions().iter().map(|(id, question)| {
            let last = question.options().last().map_or("1", |(option, _)| option);
            let favourite = if id == "verdict" { "ok" } else { last };
            (id, json!({"noul": 0.9, "probabilities": { favourite: 1.0 }}))
        });
        let reply = Reply::new(answers.collect()).usage(Usage::new(500, 0));
        call.finish(Ok(reply));
    }

    fn advance(&self, _: Duration) -> Option<Duration> {
        None
    }
}

/// A kind of the game's own.
pub struct Alarm(pub u64);

impl Decision for Alarm {
    type Answer = bool;

    const KIND: &'static str = "alarm";
    const USE: Use = Use::Decide;

    fn request(&self) -> Request {
        let questions = Questions::new().with("ring", Question::yes_no("Ring the bell?"));
        Request::new(State::of(&json!({ "noise": self.0 })), questions)
    }

    fn floor(&self, _: &Questions) -> Picks {
        Picks::new().with("ring", false)
    }

    fn answer(&self, decided: &Decided) -> bool {
        decided.picks.yes("ring") == Some(true)
    }
}

/// Ten minutes into the UTC day on which the files were written.
pub fn the_day() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(20_000 * 24 * 3600 + 600)
}

pub fn simulated(config: Config, provider: impl Provider) -> Builder {
    Engine::builder(config).provider("own", provider).without_threads_from(the_day())
}

/// Plays four seconds, and returns all that the game was told.
pub fn play(engine: &Engine) -> Vec<String> {
    let mut told = Vec::new();
    let mut director = Director::new(engine, DirectorPlan::new(Tactic::Chase));
    let chooser = Chooser::new(engine, GoalStyle::new("What should Ada dig?"));
    let mut chat = Chat::new(engine, ChatRules::new());
    let mut guides = Guides::new(engine, Vocabulary::from_json(AGENTS_JSON).unwrap());
    let (player, tess) = (Seat::FIRST, Seat::new(7).unwrap());
    guides.add_player(player, Some("Zelda"));
    guides.add_guide(tess);
    let mut wolf = engine.agent("wolf");

    engine.tick(0, Duration::ZERO);
    guides.see(tess, &json!({"party": [{"seat": 0}], "routes": ["ridge", "cave"]})).unwrap();
    let ask: Ask = Ask::new("climb", player).with("route", "cave");
    guides.ask(tess, ask).unwrap();
    chat.say(player, Message::Text("meet at the cave")).unwrap();
    let goals = [Goal::new("tin", 4, "Dig tin"), Goal::new("gold", 11, "Dig gold").lore("It pays")];
    let goal = chooser.ask(&json!({"cart": "empty"}), goals);
    // In the recording the second is refused at once, and the first is cancelled all the same.
    wolf.ask(Choose::new(&json!({"hero": "far"}), "What now?", Tactic::Chase));
    wolf.ask(Choose::new(&json!({"hero": "near"}), "What now?", Tactic::Chase));

    for frame in 1..=40 {
        engine.tick(frame, Duration::from_millis(frame * 100));
        if let Some(orders) = director.update(|| json!({"hero": "hurt"})) {
            told.push(format!("{frame}: director {:?} {}", orders.tactic, orders.pressure));
        }
        if let Some(decided) = wolf.poll() {
            told.push(format!("{frame}: wolf {:?} by {}", decided.answer, decided.by));
        }
        told.extend(chat.poll().iter().map(|said| format!("{frame}: chat {:?}", said.outcome)));
        told.extend(guides.poll().iter().map(|order| format!("{frame}: guide {:?}", order.text)));
    }
    told.push(format!("goal {:?}", goal.poll().unwrap().answer));
    let urgent = Rules::new().priority(Priority::Urgent).deadline(Duration::from_secs(1));
    let alarm = engine.scope(ScopeSettings::new("tower").game("castle").unpaced());
    told.push(format!("alarm {}", alarm.decide(Alarm(3).with(urgent)).answer));
    told
}

#[test]
fn the_last_provider_given_answers_and_a_scope_can_switch_it_off() {
    let home = tempfile::tempdir().unwrap();
    let (records, silent) = (
        Arc::new(AtomicUsize::new(0)),
        playcall::SimulatedModel::answering(json!({}), Duration::MAX),
    );
    let counter = records.clone();
    let engine = Engine::builder(Config::shipped().home(home.path()))
        .provider("silent", silent)
        .provider("own", Contrarian)
        .watch(move |_| _ = counter.fetch_add(1, Ordering::Relaxed))
        .lazily()
        .build()
        .unwrap();
    let patient = Rules::new().deadline(Duration::from_secs(60));
    let decided = engine.decide(Alarm(1).with(patient));
    assert_eq!((decided.answer, decided.by), (true, By::Ai));
    assert_eq!(decided.call.unwrap().provider, "own");

    engine.set_provider(Use::Decide, Some("none")).unwrap();
    assert_eq!(engine.decide(Alarm(2).with(patient)).why, Some(Why::NoAi));
    engine.flush();
    assert_eq!((records.load(Ordering::Relaxed), engine.totals().cost.nanos()), (2, 500_000));
}

#[test]
fn an_understudy_goes_wherever_a_provider_does() {
    let understudy = Understudy::from_bytes(include_bytes!("files/alarm.understudy")).unwrap();
    assert_eq!(understudy.status(), Status::Ready);
    let engine = simulated(Config::shipped(), understudy).build().unwrap();
    let decided = engine.decide(Alarm(90));
    assert_eq!((decided.answer, decided.by), (true, By::Understudy));
}

#[test]
fn the_json_entry_takes_the_same_requests() {
    let engine = dynamic::Engine::start(r#"{"config_text": "preset = 'shipped'"}"#).unwrap();
    let request = r#"{"questions": {"ring": {"type": "noul", "instructions": "Ring?"}},
                      "floor": {"ring": true}, "rules": {"deadline_ms": 60000}}"#;
    let result = engine.decide("{}", request, || false).unwrap();
    assert_eq!(json!([result["picks"]["ring"], result["why"]]), json!([true, "no-ai"]));
    engine.close();
}

#[tokio::test]
async fn a_server_inside_a_program_answers_a_room() {
    let home = tempfile::tempdir().unwrap();
    let builder = Engine::builder(Config::shipped().home(home.path())).provider("own", Contrarian);
    let settings = Settings::new().game(BuiltInGame::new("castle", r#"{"decide": true}"#));
    let server = Server::new(builder, settings).unwrap();
    let mut host = server.connect("castle", "keep", [127, 0, 0, 1].into()).unwrap();
    host.send(&json!({"t": "hello", "v": 1, "canHost": true}));
    assert_eq!(host.receive().await.unwrap()["role"], "host");

    let questions = json!({"ring": {"type": "noul", "instructions": "Ring?"}});
    host.send(&json!({"t": "decide", "n": "1", "ms": 5000, "state": {}, "questions": questions}));
    let decided = host.receive().await.unwrap();
    assert_eq!(json!([decided["by"], decided["picks"]]), json!(["ai", {"ring": true}]));
}
