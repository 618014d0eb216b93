//! The seabed: the boat, the wrecks and the kelp.

use std::fmt;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::{Dice, count_down};

pub(super) const SIZE: Vec2 = vec2(900.0, 640.0);
pub const BOAT: Vec2 = vec2(450.0, 84.0);
pub(super) const BOAT_REACH: f32 = 70.0;
const WRECK_REACH: f32 = 52.0;
const KELP_REACH: f32 = 46.0;
const FULL_HOLD: u8 = 4;
const RESTOCK_SECONDS: f32 = 11.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wreck {
    Trawler,
    Plane,
    Submarine,
    Galleon,
}

impl fmt::Display for Wreck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Serialize)]
pub struct BayWreck {
    pub name: Wreck,
    pub at: Vec2,
    pub chests: u8,
    /// The points for each chest.
    pub worth: u32,
    #[serde(skip)]
    restock_in: f32,
}

#[derive(Serialize)]
pub struct Bay {
    pub wrecks: [BayWreck; 4],
    kelp: [Vec2; 6],
}

impl BayWreck {
    pub fn is_in_reach(&self, at: Vec2) -> bool {
        self.at.distance(at) < WRECK_REACH
    }

    /// Takes a chest, and returns its worth.
    pub(super) fn take(&mut self) -> Option<u32> {
        self.chests = self.chests.checked_sub(1)?;
        Some(self.worth)
    }
}

impl Bay {
    pub(super) fn new(dice: &mut Dice) -> Self {
        let wrecks = [
            (Wreck::Trawler, vec2(170.0, 215.0), 10),
            (Wreck::Plane, vec2(735.0, 250.0), 10),
            (Wreck::Submarine, vec2(235.0, 505.0), 20),
            (Wreck::Galleon, vec2(690.0, 525.0), 30),
        ];
        let kelp = [
            (330.0, 290.0),
            (570.0, 330.0),
            (75.0, 390.0),
            (455.0, 480.0),
            (835.0, 400.0),
            (670.0, 110.0),
        ];
        Self {
            wrecks: wrecks.map(|(name, at, worth)| BayWreck {
                name,
                at: dice.around(at, 30.0),
                chests: FULL_HOLD,
                worth,
                restock_in: RESTOCK_SECONDS,
            }),
            kelp: kelp.map(|at| dice.around(at.into(), 20.0)),
        }
    }

    pub(super) fn step(&mut self) {
        for wreck in self.wrecks.iter_mut().filter(|wreck| wreck.chests < FULL_HOLD) {
            if count_down(&mut wreck.restock_in) {
                (wreck.chests, wreck.restock_in) = (wreck.chests + 1, RESTOCK_SECONDS);
            }
        }
    }

    pub fn wreck(&self, name: Wreck) -> &BayWreck {
        &self.wrecks[name as usize]
    }

    pub fn is_in_kelp(&self, at: Vec2) -> bool {
        self.kelp.iter().any(|kelp| kelp.distance(at) < KELP_REACH)
    }
}
