//! What Pip is shown, and Pip's brain in a run that has no room to provide one.

use playcall::guides::{ButtonPress, Guides, Order, Vocabulary};
use playcall::{Engine, Seat, Value, json};

use crate::sim::{Errand, World};

pub fn view(World { diver, eels, seal, .. }: &World, pilot: Seat) -> Value {
    let mut goal = json!(seal.errand);
    goal["state"] = if seal.is_done { "done" } else { "active" }.into();
    json!({
        "party": [{"seat": pilot}],
        "air": super::air(diver),
        "eels": if eels.count_near(diver.at, 160.0) > 0 { "close" } else { "far, so the diver is safe" },
        "goal": goal,
    })
}

/// The guide of a headless run, whose diver asks for air when it runs low.
pub struct OwnGuide {
    guides: Guides,
    seat: Seat,
}

impl OwnGuide {
    pub fn new(engine: &Engine) -> Option<Self> {
        let mut guides = Guides::new(engine, Vocabulary::from_json(crate::AGENTS_JSON).ok()?);
        let seat = Seat::new(7)?;
        guides.add_player(Seat::FIRST, None);
        guides.add_guide(seat);
        Some(Self { guides, seat })
    }

    pub fn see(&mut self, world: &World) {
        // The view is always small, and a repeated ask is meant to be ignored.
        _ = self.guides.see(self.seat, &view(world, Seat::FIRST));
        if world.diver.air < 40.0 && !world.diver.is_at_boat() {
            _ = self.guides.ask(self.seat, ButtonPress::new("air", Seat::FIRST));
        }
    }

    /// Blocks for whatever it decides on this frame.
    pub fn errand(&mut self) -> Option<Errand> {
        let errand = |order: Order| serde_json::from_value(json!(order.act)).ok();
        self.guides.poll().into_iter().chain(self.guides.wait()).filter_map(errand).next_back()
    }
}
