use glam::Vec2;
use serde::Serialize;

use super::bay::{BOAT_REACH, SIZE};
use super::{BOAT, Bay, STEP, Splash, count_down};

const FULL_TANK: f32 = 100.0;
const AIR_A_SECOND: f32 = 4.5;
const MOST_CHESTS: usize = 5;
const SECONDS_A_CHEST: f32 = 0.7;
const DASH_AIR: f32 = 6.0;
const BITE_AIR: f32 = 16.0;

/// What the player, or the autopilot, is pressing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    pub steer: Vec2,
    pub dash: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diver {
    pub at: Vec2,
    pub air: f32,
    /// The worth of each chest that is carried.
    pub cargo: Vec<u32>,
    /// Seconds since the last bite.
    pub unbitten_for: f32,
    pub(super) velocity: Vec2,
    /// How far the next chest has been prised loose, from 0 to 1.
    prising: f32,
    dash_in: f32,
    out_for: f32,
}

impl Default for Diver {
    fn default() -> Self {
        Self {
            at: BOAT + Vec2::Y * 50.0,
            air: FULL_TANK,
            cargo: Vec::new(),
            unbitten_for: 60.0,
            velocity: Vec2::ZERO,
            prising: 0.0,
            dash_in: 0.0,
            out_for: 0.0,
        }
    }
}

impl Diver {
    pub fn is_at_boat(&self) -> bool {
        self.at.distance(BOAT) < BOAT_REACH
    }

    pub fn is_full(&self) -> bool {
        self.cargo.len() == MOST_CHESTS
    }

    /// The air that swimming so far would take.
    pub fn air_for(&self, distance: f32) -> f32 {
        distance / self.speed() * AIR_A_SECOND
    }

    fn speed(&self) -> f32 {
        150.0 - 9.0 * self.cargo.len() as f32
    }

    pub(super) fn step(&mut self, controls: Controls, bay: &mut Bay, splashes: &mut Vec<Splash>) {
        self.unbitten_for += STEP;
        if !count_down(&mut self.out_for) {
            self.at = self.at.move_towards(BOAT, 220.0 * STEP);
            return;
        }
        self.swim(controls);
        self.salvage(bay, splashes);
        if self.is_at_boat() {
            self.breathe(70.0 * STEP);
            let points = self.cargo.drain(..).sum();
            splashes.extend((points > 0).then_some(Splash::Banked { at: self.at, points }));
        } else {
            self.air -= AIR_A_SECOND * STEP;
        }
        if self.air <= 0.0 {
            splashes.push(Splash::Fainted { at: self.at });
            *self = Self { at: self.at, air: 0.0, out_for: 3.5, ..Self::default() };
        }
    }

    fn swim(&mut self, Controls { steer, dash }: Controls) {
        let steer = steer.clamp_length_max(1.0);
        self.velocity = self.velocity.lerp(steer * self.speed(), 0.16);
        if count_down(&mut self.dash_in) && dash && steer != Vec2::ZERO && self.air > DASH_AIR {
            (self.velocity, self.dash_in) = (steer.normalize_or_zero() * 620.0, 1.0);
            self.air -= DASH_AIR;
        }
        self.at = (self.at + self.velocity * STEP).clamp(Vec2::splat(14.0), SIZE - 14.0);
    }

    fn salvage(&mut self, bay: &mut Bay, splashes: &mut Vec<Splash>) {
        let wreck =
            bay.wrecks.iter_mut().find(|wreck| wreck.chests > 0 && wreck.is_in_reach(self.at));
        let Some(wreck) = wreck.filter(|_| !self.is_full()) else {
            self.prising = 0.0;
            return;
        };
        self.prising += STEP / SECONDS_A_CHEST;
        if self.prising >= 1.0 {
            self.prising = 0.0;
            self.cargo.extend(wreck.take());
            splashes.push(Splash::Salvaged { at: self.at });
        }
    }

    pub(super) fn breathe(&mut self, air: f32) {
        self.air = (self.air + air).min(FULL_TANK);
    }

    pub(super) fn can_be_bitten(&self) -> bool {
        self.unbitten_for > 1.4 && self.out_for == 0.0 && !self.is_at_boat()
    }

    pub(super) fn bite(&mut self, from: Vec2) {
        self.velocity = (self.at - from).normalize_or_zero() * 300.0;
        (self.air, self.unbitten_for) = (self.air - BITE_AIR, 0.0);
        self.cargo.pop();
    }
}
