//! A bot that plays the diver. Its script swims and dodges; goal choice says where to.

use glam::Vec2;
use playcall::goals::{Chooser, Goal, GoalStyle};
use playcall::{Decision, Engine, Rules, Ticket, Value, json};
use serde::Serialize;

use crate::sim::{BOAT, BayWreck, Controls, FRAMES_A_SECOND, World, Wreck};

const STROKE: f32 = 20.0;
/// Kept back for a bite on the way home.
const SPARE_AIR: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Target {
    Boat,
    #[serde(untagged)]
    Wreck(Wreck),
}

pub struct Autopilot {
    engine: Engine,
    chooser: Chooser,
    target: Target,
    asking: Option<Ticket<Option<Target>>>,
}

impl Autopilot {
    pub fn new(engine: &Engine, rules: Rules) -> Self {
        let style = GoalStyle::new(
            "A diver wants to bring as much treasure as possible to the boat. What is the best \
             next move?",
        );
        // The same wrecks are another question once the air and the cargo have changed. And any
        // wreck will do, so the embedded model may steer on less than its usual 70%.
        let chooser = Chooser::new(engine, style.travel("stroke swim"))
            .rules(rules.reuse_for_frames(0).least_from_small_model(0.4).likeliest());
        Self { engine: engine.clone(), chooser, target: Target::Boat, asking: None }
    }

    /// Asks where to go, if the target has been used up. Until the answer lands it heads for the
    /// nearest.
    pub fn plan(&mut self, world: &World) {
        if let Some(decided) = self.asking.as_ref().and_then(Ticket::poll) {
            self.target = decided.answer.unwrap_or(self.target);
            self.asking = None;
        }
        let diver = &world.diver;
        let is_used_up = match self.target {
            Target::Boat => diver.is_at_boat() && diver.air > 95.0,
            Target::Wreck(name) => !is_worth_a_visit(world.bay.wreck(name), world),
        };
        if !is_used_up {
            return;
        }
        let mut targets: Vec<_> = world
            .bay
            .wrecks
            .iter()
            .filter(|wreck| is_worth_a_visit(wreck, world))
            .map(|wreck| Target::Wreck(wreck.name))
            .collect();
        if !diver.is_at_boat() && (targets.is_empty() || !diver.cargo.is_empty()) {
            targets.push(Target::Boat);
        }
        let distance = |target: &Target| place(*target, world).distance(diver.at);
        if let Some(nearest) = targets.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            let state =
                json!({"diver": {"air": super::air(diver), "carries": super::treasure(diver)}});
            let goals = targets.iter().map(|target| {
                Goal::new(*target, distance(target) / STROKE, words(*target, world))
                    .facts(&target_facts(*target, world))
            });
            let choice = self.chooser.choice(&state, goals).facts(&diver_facts(world));
            (self.target, self.asking) = (*nearest, Some(self.engine.ask(choice)));
        }
    }

    /// Blocks for the ask in flight, if there is one.
    pub fn wait(&mut self) {
        self.target =
            self.asking.take().and_then(|ticket| ticket.wait().answer).unwrap_or(self.target);
    }

    pub fn controls(&self, world: &World) -> Controls {
        let at = world.diver.at;
        let toward = ((place(self.target, world) - at) / 30.0).clamp_length_max(1.0);
        let dodge = |from_eel: Vec2| {
            let (away, urgency) =
                (from_eel.normalize_or_zero(), (1.0 - from_eel.length() / 95.0).max(0.0));
            (away + away.perp() * away.perp().dot(toward).signum()) * urgency * 1.5
        };
        let dodging: Vec2 = world
            .eels
            .all()
            .filter(|eel| eel.scared_for == 0.0)
            .map(|eel| dodge(at - eel.at))
            .sum();
        Controls { steer: toward + dodging, dash: world.eels.count_near(at, 32.0) > 0 }
    }
}

fn place(target: Target, world: &World) -> Vec2 {
    match target {
        Target::Boat => BOAT,
        Target::Wreck(name) => world.bay.wreck(name).at,
    }
}

fn is_worth_a_visit(wreck: &BayWreck, World { diver, frames_left, .. }: &World) -> bool {
    let round_trip = diver.at.distance(wreck.at) + wreck.at.distance(BOAT);
    let has_time = round_trip / 100.0 + 1.0 < (frames_left / FRAMES_A_SECOND) as f32;
    wreck.chests > 0
        && !diver.is_full()
        && has_time
        && diver.air > diver.air_for(round_trip) + SPARE_AIR
}

/// The numbers behind the words. Only an understudy reads them.
fn diver_facts(World { diver, frames_left, .. }: &World) -> Value {
    json!({
        "air": diver.air.round(),
        "chests": diver.cargo.len(),
        "treasure": diver.cargo.iter().sum::<u32>(),
        "secondsLeft": frames_left / FRAMES_A_SECOND,
    })
}

fn target_facts(target: Target, world: &World) -> Value {
    let at = place(target, world);
    let (chests, worth) = match target {
        Target::Boat => (0, 0),
        Target::Wreck(name) => (world.bay.wreck(name).chests, world.bay.wreck(name).worth),
    };
    json!({
        "chests": chests,
        "worth": worth,
        "haul": worth * u32::from(chests),
        "strokesHome": (at.distance(BOAT) / STROKE).round(),
        "eels": world.eels.count_near(at, 130.0),
    })
}

fn words(target: Target, world: &World) -> String {
    let Target::Wreck(name) = target else {
        return "Go back to the boat, since the diver carries a lot of treasure or is low on air"
            .to_owned();
    };
    let wreck = world.bay.wreck(name);
    let haul = playcall::words::scale(
        wreck.worth * u32::from(wreck.chests),
        0..=90,
        ["poor", "fair", "rich"],
    );
    let eels = if world.eels.count_near(wreck.at, 130.0) > 0 { "eels" } else { "no eels" };
    format!("Salvage the {name}, a {haul} haul with {eels}")
}
