use std::fs;
use std::time::{Duration, SystemTime};

use playcall::provider::{Failure, Price, Profile, Reply, Usage};
use playcall::{
    By, Config, Decided, Decision, Engine, Picks, Questions, Request, Rules, ScopeSettings,
    SimulatedModel, Untyped, Usd, Use, Why,
};

use crate::support::*;

const HOUR: u64 = 3600;
/// Half past nine in the evening, UTC.
const EVENING: u64 = 20_000 * 24 * HOUR + 21 * HOUR + 1800;
/// The 400 tokens of overhead and the bytes of `lair(n)` for a one-digit `n`.
const BOUND: u64 = 531;

/// A millionth of a dollar and a neuron for each token. The state is the ask's number.
fn charging(
    script: impl Fn(u64) -> (u64, Result<u64, Failure>) + Send + 'static,
) -> SimulatedModel {
    let price = Price::per_million(Usd::from_nanos(1_000_000_000), Usd::ZERO)
        .neurons_per_million(1_000_000, 0);
    let model = SimulatedModel::scripted(move |call| {
        let (delay, tokens) = script(call.request().state().as_u64().unwrap());
        let usage = |input_tokens| Usage::new(input_tokens, 0);
        (ms(delay), tokens.map(|tokens| Reply::new(chances(1.0, 0.0, 0.0)).usage(usage(tokens))))
    });
    model.with_profile(Profile::hosted("paid").price(price))
}

fn five_hundred_a_call() -> SimulatedModel {
    charging(|_| (10, Ok(500)))
}

fn engine_at(seconds: u64, config: Config, model: SimulatedModel) -> Engine {
    let date = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
    let engine =
        Engine::builder(config).provider("paid", model).without_threads_from(date).build().unwrap();
    engine.tick(0, Duration::ZERO);
    engine
}

fn guarded(keys: &str, model: SimulatedModel) -> Engine {
    engine_at(EVENING, config(&format!("[guards]\n{keys}")), model)
}

/// How many asks a model answers, and the refusal that follows.
fn exhaust<D: Decision<Answer = ()>>(engine: &Engine, ask: fn(Untyped) -> D) -> (usize, Decided) {
    let results = (0..100).map(|n| engine.decide(ask(lair(n % 10))));
    results.enumerate().find(|(_, decided)| decided.by == By::Floor).unwrap()
}

fn spent(engine: &Engine) -> u64 {
    engine.totals().cost.nanos() / 1000
}

#[test]
fn each_guard_names_itself_says_when_it_clears_and_does() {
    let cases = [
        ("asks_per_minute = 3", Why::Pace, 61),
        ("usd_per_hour = 0.002", Why::Budget, 61 * 60),
        ("usd_per_day = 0.002", Why::Budget, 2 * HOUR + 1800),
        ("neurons_per_day = 2000", Why::Budget, 2 * HOUR + 1800),
    ];
    for (key, why, clears) in cases {
        let engine = guarded(key, five_hundred_a_call());
        let (answered, refusal) = exhaust(&engine, |ask| ask);
        assert_eq!(
            (answered, refusal.why, refusal.how.to_string()),
            (3, Some(why), "throttled".into()),
            "{key}"
        );
        let message = refusal.message.unwrap();
        assert!(
            message.contains(key.split(' ').next().unwrap()) && message.contains("clears in"),
            "{message}"
        );

        let wait = refusal.retry_ms.unwrap();
        assert_eq!(wait, clears * 1000 - 30, "{key}");
        engine.tick(1, ms(wait - 1));
        assert_eq!(engine.decide(lair(0)).why, Some(why));
        engine.tick(2, ms(wait));
        assert_eq!(engine.decide(lair(0)).by, By::Ai);
    }
}

#[test]
fn the_run_limit_never_clears_and_reuse_works_past_it() {
    let engine = guarded("usd_per_run = 0.0012", five_hundred_a_call());
    let reusing = || lair(77).with(Rules::new().reuse_for_frames(9));
    engine.decide(reusing());
    let (answered, refusal) = exhaust(&engine, |ask| ask);
    assert_eq!(
        (answered, path(&refusal).as_str(), refusal.retry_ms),
        (1, "floor default budget", None)
    );
    assert_eq!(path(&engine.decide(reusing())), "ai reused");
}

#[test]
fn an_ask_that_could_never_fit_is_told_so() {
    let refusal = guarded("usd_per_day = 0", five_hundred_a_call()).decide(lair(1));
    assert_eq!((path(&refusal).as_str(), refusal.retry_ms), ("floor default budget", None));
    assert!(refusal.message.unwrap().contains("may take $0.000531, and the whole limit is $0.00"));
}

#[test]
fn calls_in_flight_hold_their_bound_and_give_back_what_they_did_not_use() {
    let engine = guarded("usd_per_day = 0.0016", charging(|_| (100, Ok(10))));
    let tickets = [0, 1, 2, 3].map(|n| engine.ask(lair(n)));
    assert_eq!(tickets.map(|ticket| ticket.wait().why), [None, None, None, Some(Why::Budget)]);
    assert_eq!((engine.decide(lair(4)).by, spent(&engine)), (By::Ai, 40));
}

#[test]
fn a_call_of_unknown_fate_stays_charged_and_each_retry_is_admitted_anew() {
    let cases = [
        ((60_000, Ok(1)), BOUND),
        ((10, Ok(0)), BOUND),
        ((10, Err(Failure::lost("reset"))), 2 * BOUND),
        ((10, Err(Failure::transient("overloaded"))), 0),
        ((10, Err(Failure::denied("wrong key"))), 0),
    ];
    for (ending, charged) in cases {
        let engine = guarded("asks_per_minute = 2", charging(move |_| ending.clone()));
        engine.decide(lair(1));
        engine.tick(1, ms(5000));
        assert_eq!(spent(&engine), charged);
        assert_eq!(engine.history()[0].cost, Usd::from_nanos(charged * 1000));
    }
}

#[test]
fn usage_above_the_bound_is_recorded_and_raises_it() {
    let engine = guarded("usd_per_day = 0.005", charging(|_| (10, Ok(2000))));
    assert_eq!((exhaust(&engine, |ask| ask).0, spent(&engine)), (2, 4000));
}

struct As<const CHAT: bool>(Untyped);

impl<const CHAT: bool> Decision for As<CHAT> {
    type Answer = ();
    const KIND: &'static str = "other";
    const USE: Use = if CHAT { Use::Chat } else { Use::Guides };

    fn request(&self) -> Request {
        self.0.request()
    }

    fn floor(&self, _: &Questions) -> Picks {
        Picks::new()
    }

    fn answer(&self, _: &Decided) {}
}

#[test]
fn chat_has_its_own_day_and_its_own_rate() {
    let engine = guarded(
        "usd_per_day = 0.002\nasks_per_minute = 3\n[guards.chat]\nusd_per_day = 0.0012",
        five_hundred_a_call(),
    );
    assert_eq!(exhaust(&engine, |ask| ask).0, 3);
    let (answered, refusal) = exhaust(&engine, As::<true>);
    assert_eq!(answered, 2);
    assert!(refusal.message.unwrap().contains("chat.usd_per_day"));
}

#[test]
fn a_share_keeps_one_use_or_game_from_starving_the_rest() {
    let engine =
        guarded("usd_per_day = 0.0042\n[guards.shares]\ndecide = 0.5", five_hundred_a_call());
    let (answered, refusal) = exhaust(&engine, |ask| ask);
    assert!(refusal.message.unwrap().contains("usd_per_day (share of decide)"));
    assert_eq!((answered, exhaust(&engine, As::<false>).0), (4, 4));

    let engine =
        guarded("asks_per_minute = 8\n[games.greedy]\nshare = 0.25", five_hundred_a_call());
    let greedy = engine.scope(ScopeSettings::new("room").game("greedy"));
    assert_eq!((exhaust(&greedy, |ask| ask).0, exhaust(&engine, |ask| ask).0), (2, 6));
}

#[test]
fn spending_outlives_a_restart_and_a_clock_that_jumps_back_frees_none() {
    let home = tempfile::tempdir().unwrap();
    let start = |seconds| {
        engine_at(
            seconds,
            config("[guards]\nusd_per_day = 0.002").home(home.path()),
            five_hundred_a_call(),
        )
    };
    start(EVENING).decide(lair(0));
    assert_eq!(exhaust(&start(EVENING - 400 * 24 * HOUR), |ask| ask).0, 2);
    assert_eq!(exhaust(&start(EVENING - HOUR), |ask| ask).0, 0);
    assert_eq!(exhaust(&start(EVENING), |ask| ask).0, 0);
    assert_eq!(exhaust(&start(EVENING + 3 * HOUR), |ask| ask).0, 3);
}

#[test]
fn a_corrupt_ledger_means_no_spending_and_is_left_as_it_is() {
    let home = tempfile::tempdir().unwrap();
    let (ledger, rubbish) = (home.path().join("ledger.sqlite"), "not a database ".repeat(100));
    fs::write(&ledger, &rubbish).unwrap();
    let model = five_hundred_a_call();
    let engine = engine_at(EVENING, Config::shipped().home(home.path()), model.clone());

    let refusal = engine.decide(lair(1));
    assert_eq!((refusal.why, pick(&refusal), model.calls()), (Some(Why::Budget), "b", 0));
    assert!(refusal.message.unwrap().contains("ledger.sqlite: file is not a database"));
    assert_eq!(fs::read_to_string(&ledger).unwrap(), rubbish);
    fs::remove_file(ledger).unwrap();
    assert_eq!(engine.decide(lair(1)).by, By::Ai);
}

#[test]
fn a_provider_taken_to_be_free_passes_the_guards_once_it_states_a_cost() {
    let cost = Usd::from_nanos(100_000_000);
    let model = SimulatedModel::scripted(move |_| {
        (ms(10), Ok(Reply::new(chances(1.0, 0.0, 0.0)).cost(cost)))
    });
    assert_eq!(exhaust(&guarded("", model), |ask| ask).0, 2);
}

#[test]
fn a_free_provider_passes_no_guards() {
    assert_eq!(guarded("asks_per_minute = 0", cave_lover(10)).decide(lair(1)).by, By::Ai);
}

#[test]
#[ignore = "needs redis-server"]
fn nothing_is_spent_while_redis_is_lost_and_its_count_goes_on_once_it_is_back() {
    let folder = tempfile::tempdir().unwrap();
    let settings = ["--appendonly", "yes", "--dir", folder.path().to_str().unwrap()];
    let (redis, model) =
        (crate::redis_server::RedisServer::start(&settings), five_hundred_a_call());
    let guards = format!("[guards]\nusd_per_day = 0.002\nledger = '{}'", redis.url);
    let config = Config::from_toml(&guards).unwrap();
    let engine = engine_at(EVENING, config.home(folder.path()), model.clone());
    assert_eq!(engine.decide(lair(1)).by, By::Ai);

    let _redis = redis.restart(&settings, || {
        for refusal in [2, 3].map(|n| engine.decide(lair(n))) {
            assert_eq!((refusal.why, pick(&refusal)), (Some(Why::Budget), "b"));
            assert!(refusal.message.unwrap().contains("Redis"));
        }
    });
    // It listens a moment before it has read its log.
    while engine.spending().is_err() {}
    let (answered, refusal) = exhaust(&engine, |ask| ask);
    assert_eq!((answered, model.calls()), (2, 3));
    assert!(refusal.message.unwrap().contains("usd_per_day"));
}
