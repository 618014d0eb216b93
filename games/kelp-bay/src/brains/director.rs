//! What the director is asked about the eels.

use playcall::director::DirectorPlan;
use playcall::{Value, json};

use crate::sim::{Tactic, World};

pub fn plan(kids: bool) -> DirectorPlan<Tactic> {
    DirectorPlan::new(Tactic::Chase)
        .harsh(Tactic::Ambush)
        .kids(kids)
        .tactic_question(
            "Which tactic of the eels would be the most fun now? Let a hurt diver recover.",
        )
        .wave_when("No eels are near", "Eels are near, or the diver is hurt")
        .pressure_levels([
            "The diver is almost out of air",
            "The diver is hurt",
            "The diver has enough air",
            "The diver has plenty of air",
            "The diver is winning easily",
        ])
}

pub fn state(World { diver, bay, eels, .. }: &World) -> Value {
    let place = if diver.is_at_boat() {
        "on the boat"
    } else if bay.wrecks.iter().any(|wreck| wreck.is_in_reach(diver.at)) {
        "at a wreck"
    } else {
        "in open water"
    };
    json!({
        "diver": {
            "is": place,
            "health": if diver.unbitten_for < 6.0 { "hurt" } else { "unhurt" },
            "air": super::air(diver),
            "carries": super::treasure(diver),
        },
        "eelsNear": playcall::words::count(eels.count_near(diver.at, 200.0)),
    })
}
