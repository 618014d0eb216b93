//! A game that does all that a game may, at random.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use playcall::host::Host;
use playcall::provider::Profile;
use playcall::{
    Agent, Decided, Decision, Engine, Pace, Picks, Priority, Questions, Request, Rules,
    ScopeSettings, Ticket, Untyped, Use, WithRules,
};
use rand::prelude::*;

use super::vendors::{Now, Vendors};
use crate::own_parts::*;
use crate::routes::LAIRS;
use crate::support::*;

pub const LONGEST_DEADLINE: Duration = Duration::from_secs(10);
const OPTIONS: [&str; 3] = ["a", "b", "c"];

/// Counts how often its ticket ends.
struct Counted(Untyped, Arc<AtomicU32>);

impl Decision for Counted {
    type Answer = ();
    const KIND: &'static str = "counted";

    fn request(&self) -> Request {
        self.0.request()
    }

    fn floor(&self, legal: &Questions) -> Picks {
        self.0.floor(legal)
    }

    fn answer(&self, decided: &Decided) {
        assert!(OPTIONS.contains(&pick(decided)));
        self.1.fetch_add(1, Relaxed);
    }
}

struct OpenTicket {
    ticket: Ticket,
    legal: Vec<&'static str>,
    /// In true time.
    asked_at: Duration,
}

pub struct World {
    dice: StdRng,
    pub vendors: Vendors,
    ledger: SharedLedger,
    endings: Vec<Arc<AtomicU32>>,
    records: Arc<Mutex<Vec<(String, String, u64)>>>,
    /// Each `by`, `how` and `why` that was seen.
    pub paths: BTreeSet<String>,
}

/// One run of the game, from its start until it quits or crashes.
struct Run {
    scopes: Vec<Engine>,
    agents: Vec<Agent>,
    open: Vec<OpenTicket>,
    ledger: SharedLedger,
    frame: u64,
    game_clock: Duration,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut dice = StdRng::seed_from_u64(seed);
        let wall_clock = noon() + Duration::from_secs(dice.random_range(0..12 * 3600));
        let now = Now {
            true_time: Duration::ZERO,
            wall_clock,
            run: 0,
            simulated_since: None,
            is_calm: true,
        };
        Self {
            dice,
            vendors: Vendors::new(seed, now),
            ledger: SharedLedger::default(),
            endings: Vec::new(),
            records: Arc::default(),
            paths: BTreeSet::new(),
        }
    }

    pub fn play(&mut self, decisions: u64) {
        while (self.endings.len() as u64) < decisions {
            let mut run = self.start();
            let last_ask =
                decisions.min(self.endings.len() as u64 + self.dice.random_range(50..3000));
            while (self.endings.len() as u64) < last_ask {
                self.play_a_frame(&mut run);
            }
            // After a crash the ledger hears nothing more.
            let has_crashed = self.dice.random();
            run.ledger.set(if has_crashed { LedgerMood::Down } else { LedgerMood::Prompt });
            drop(run);
            self.set_the_wall_clock_back();
        }
    }

    fn start(&mut self) -> Run {
        let (is_pumped, shared) = (self.dice.random(), self.vendors.now.clone());
        let wall_clock = {
            let mut now = shared.lock();
            now.simulated_since = if is_pumped { None } else { Some(now.true_time) };
            (now.run, now.is_calm) = (now.run + 1, true);
            now.wall_clock
        };
        let host = match is_pumped {
            true => Host::pumped(move || shared.lock().wall_clock),
            false => Host::simulated(wall_clock),
        };
        let (ledger, records) = (self.ledger.reconnect(), self.records.clone());
        let engine = Engine::builder(config(&super::guards()))
            .host(host.async_ledger(ledger.clone()))
            .register("pupil", LAIRS.clone())
            .register("dear", self.vendors.vendor(0, priced("dear").deadline(ms(2500))))
            .register("spare", self.vendors.vendor(1, priced("spare").concurrency(2)))
            .register("unpriced", self.vendors.vendor(2, Profile::local("unpriced")))
            .route(["pupil", "dear", "spare", "pupil"])
            .watch(move |record| {
                records.lock().push((record.run.clone(), record.scope.clone(), record.n))
            })
            .build()
            .unwrap();

        let paced = ScopeSettings::new("paced").pace(Pace::new().gap(ms(500)));
        let scopes =
            vec![engine.scope("unpriced"), engine.scope("plain"), engine.scope(paced), engine];
        scopes[0].set_provider(Use::Decide, Some("unpriced")).unwrap();
        scopes[1].set_provider(Use::Decide, Some("dear")).unwrap();
        let agents = scopes.iter().map(|scope| scope.agent("eel")).collect();
        let game_clock = Duration::from_secs(self.dice.random_range(0..100_000));
        let mut run = Run { scopes, agents, open: Vec::new(), ledger, frame: 0, game_clock };

        // A provider with no price counts as free while the ledger cannot be read, so its first
        // call of each run is made while the ledger can.
        self.pass(&mut run, Duration::ZERO);
        let first = run.scopes[0].ask(self.decision(Rules::new()));
        while first.poll().is_none() {
            self.pass(&mut run, ms(100));
        }
        self.pass(&mut run, ms(100));
        self.vendors.now.lock().is_calm = false;
        run
    }

    fn decision(&mut self, rules: Rules) -> WithRules<Counted> {
        let endings = Arc::<AtomicU32>::default();
        self.endings.push(endings.clone());
        Counted(lair(self.dice.random_range(35..65)), endings).with(rules)
    }

    fn any_rules(&mut self) -> Rules {
        let deadline = ms(self.dice.random_range(0..6000));
        match self.dice.random_range(0..6) {
            0 => Rules::new().deadline_frames(self.dice.random_range(0..4)).deadline(deadline),
            1 => Rules::new().deadline(deadline).priority(Priority::Urgent),
            2 => Rules::new().sample().shuffle(true).reuse_for_frames(200),
            3 => Rules::new().least_probability(0.5),
            4 => Rules::new().sticky(0.2).priority(Priority::Low),
            _ => Rules::new(),
        }
    }

    fn play_a_frame(&mut self, run: &mut Run) {
        for _ in 0..[0, 0, 0, 0, 0, 1, 1, 3][self.dice.random_range(0..8)] {
            let (rules, scope) = (self.any_rules(), self.dice.random_range(0..run.scopes.len()));
            let decision = self.decision(rules);
            if self.dice.random_ratio(1, 4) {
                run.agents[scope].ask(decision);
            } else {
                let (ticket, asked_at) = (run.scopes[scope].ask(decision), self.true_time());
                run.open.push(OpenTicket { ticket, legal: OPTIONS.to_vec(), asked_at });
            }
        }
        match self.dice.random_range(0..1000) {
            0 => (run.frame, run.game_clock) = (0, run.game_clock / 2),
            1..4 => run.ledger.set(LedgerMood::Down),
            4..30 => run.ledger.set(LedgerMood::Silent),
            30..300 => run.ledger.set(LedgerMood::Prompt),
            // A simulated host has no clock but its ticks.
            300 if self.vendors.now.lock().simulated_since.is_none() => {
                self.set_the_wall_clock_back()
            }
            _ => {}
        }
        // So that a jump back is a tick of its own, and loses no time.
        self.pass(run, Duration::ZERO);
        let step = match self.dice.random_range(0..1000) {
            0 => self.dice.random_range(10_000..1_000_000),
            1..500 => self.dice.random_range(1..100),
            _ => self.dice.random_range(100..5000),
        };
        self.pass(run, ms(step));
        self.look_at_tickets(run);
    }

    fn look_at_tickets(&mut self, run: &mut Run) {
        for agent in &mut run.agents {
            agent.poll();
        }
        let now = self.true_time();
        run.open.retain_mut(|OpenTicket { ticket, legal, asked_at }| {
            let option = OPTIONS[self.dice.random_range(0..3)];
            match self.dice.random_range(0..30) {
                0 => ticket.cancel(),
                1 => return false,
                2..6 if ticket.withdraw("lair", option) => legal.retain(|other| *other != option),
                _ => {}
            }
            let Some(decided) = ticket.poll() else {
                assert!(now - *asked_at < LONGEST_DEADLINE, "a ticket has outlived its deadline");
                return true;
            };
            assert!(legal.contains(&pick(decided)), "{decided:?} with only {legal:?} left");
            self.paths.extend(path(decided).split(' ').map(str::to_owned));
            false
        });
    }

    fn true_time(&self) -> Duration {
        self.vendors.now.lock().true_time
    }

    fn pass(&mut self, run: &mut Run, time: Duration) {
        let mut now = self.vendors.now.lock();
        (now.true_time, now.wall_clock) = (now.true_time + time, now.wall_clock + time);
        drop(now);
        (run.frame, run.game_clock) =
            (run.frame + u64::from(!time.is_zero()), run.game_clock + time);
        for scope in &run.scopes {
            scope.tick(run.frame, run.game_clock);
        }
    }

    /// Never past midnight, so that a bill's day is plain.
    fn set_the_wall_clock_back(&mut self) {
        let wall_clock = &mut self.vendors.now.lock().wall_clock;
        let since_1970 = wall_clock.duration_since(SystemTime::UNIX_EPOCH).unwrap();
        let into_the_day = since_1970.as_secs() % (24 * 3600);
        *wall_clock -= Duration::from_secs(self.dice.random_range(0..=into_the_day.min(900)));
    }

    pub fn assert_each_ask_ended_once_and_was_recorded(&self) {
        assert!(self.endings.iter().all(|endings| endings.load(Relaxed) == 1));
        let (records, asks) = (self.records.lock(), self.endings.len());
        assert_eq!((records.len(), BTreeSet::from_iter(&*records).len()), (asks, asks));
    }
}
