//! Tells the runner of one episode's decisions.

use std::collections::HashSet;

use playcall_core::episode::{Decision, Event};
use playcall_core::request::{Question, Questions};
use playcall_core::understudy::{Advice, Situation};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::host::Connection;

/// A game that makes up new ids without end takes these in turn.
const SLOTS: usize = 64;

#[derive(Default)]
pub(super) struct Report {
    /// The question that each slot was last sent with, and its id.
    slots: Vec<(String, Question)>,
    questions_sent: usize,
    unpractised: HashSet<String>,
    draws: u64,
}

impl Report {
    /// A learner's draw, from 0 to 1. It does not go by the scope's seed, which a game may have
    /// fixed. The first has the state in it, since a game may start a process for each ask.
    pub(super) fn draw(&mut self, seed: u64, situation: &Situation) -> f64 {
        self.draws += 1;
        let is_first = self.draws == 1;
        let state = if is_first { json(&situation.reading.state) } else { String::new() };
        let hash = xxh3_64_with_seed(state.as_bytes(), self.draws << 32 ^ seed);
        (hash >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub(super) fn decision(
        &mut self,
        connection: &mut Connection,
        situation: &Situation,
        advice: Option<&Advice>,
        picked: usize,
    ) {
        let probabilities = advice.iter().flat_map(|advice| &advice.probabilities);
        let decision = Decision {
            slot: self.slot(connection, situation) as u16,
            agent: situation.agent.map(str::to_owned),
            frame: situation.frame,
            state: json(&situation.reading.state),
            facts: json(&situation.reading.facts),
            script: situation.script as u8,
            leans_to: advice.map_or(situation.script, |advice| advice.leans_to) as u8,
            picked: picked as u8,
            probabilities: probabilities.map(|p| *p as f32).collect(),
        };
        connection.send(&Event::Decision(Box::new(decision)));
    }

    /// Sends the question, unless it is the one that was last sent under its id.
    fn slot(&mut self, connection: &mut Connection, situation: &Situation) -> usize {
        let Situation { kind, id, question, .. } = *situation;
        let known = self.slots.iter().position(|(known, _)| known == id);
        if let Some(slot) = known.filter(|slot| self.slots[*slot].1 == *question) {
            return slot;
        }
        let entry = (id.to_owned(), question.clone());
        let slot = match known {
            None if self.slots.len() < SLOTS => {
                self.slots.push(entry);
                self.slots.len() - 1
            }
            _ => {
                let slot = known.unwrap_or(self.questions_sent % SLOTS);
                self.slots[slot] = entry;
                slot
            }
        };
        self.questions_sent += 1;
        let json = json(&Questions::new().with(id, question.clone()));
        connection.send(&Event::Question { slot: slot as u16, kind: kind.to_owned(), json });
        slot
    }

    pub(super) fn unpractised(&mut self, connection: &mut Connection, situation: &Situation) {
        let Situation { kind, id, agent, .. } = *situation;
        if self.unpractised.len() < SLOTS && self.unpractised.insert(format!("{kind} {id}")) {
            let (kind, id, agent) = (kind.to_owned(), id.to_owned(), agent.map(str::to_owned));
            connection.send(&Event::Unpractised { kind, id, agent });
        }
    }
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
