//! Snake. A search teaches: the shortest way to the food, among the moves that leave room to live.
//!
//! The pupil sees the body and the food, and how far each way is clear. Moves that kill at once are
//! not offered.

use std::collections::{HashMap, VecDeque};

use playcall::{Engine, Question, Questions, Untyped, Value, json};
use rand::prelude::*;

const SIDE: i32 = 12;
const STARVES_AFTER: u32 = 150;
const MOVES: [(&str, Cell); 4] =
    [("up", [0, -1]), ("down", [0, 1]), ("left", [-1, 0]), ("right", [1, 0])];
/// Neighbouring moves are much alike, so a game gives one row in this many.
const ROW_EVERY: usize = 5;
const GAMES_SCORED: u64 = 100;

type Cell = [i32; 2];

struct Game {
    body: VecDeque<Cell>,
    food: Cell,
    hunger: u32,
    dice: StdRng,
}

fn plus([x, y]: Cell, [dx, dy]: Cell) -> Cell {
    [x + dx, y + dy]
}

impl Game {
    fn new(seed: u64) -> Self {
        let mut game = Self {
            body: [[5, 5], [4, 5], [3, 5]].into(),
            food: [0, 0],
            hunger: 0,
            dice: StdRng::seed_from_u64(seed),
        };
        game.drop_food();
        game
    }

    fn drop_food(&mut self) {
        let free = (0..SIDE * SIDE)
            .map(|at| [at % SIDE, at / SIDE])
            .filter(|cell| !self.body.contains(cell));
        self.food = free.choose(&mut self.dice).unwrap_or_default();
    }

    fn is_free(&self, cell: Cell) -> bool {
        cell.iter().all(|at| (0..SIDE).contains(at))
            && !self.body.iter().rev().skip(1).any(|part| *part == cell)
    }

    fn moves(&self) -> Vec<(&'static str, Cell)> {
        let ahead = MOVES.map(|(name, step)| (name, plus(self.body[0], step)));
        ahead
            .into_iter()
            .filter(|(_, cell)| self.is_free(*cell) && self.hunger < STARVES_AFTER)
            .collect()
    }

    fn go(&mut self, way: &str) {
        self.body.extend(self.moves().iter().find(|(name, _)| *name == way).map(|(_, cell)| *cell));
        self.body.rotate_right(1);
        if self.body[0] == self.food {
            self.hunger = 0;
            self.drop_food();
        } else {
            self.hunger += 1;
            self.body.pop_back();
        }
    }

    fn distances_from(&self, start: Cell) -> HashMap<Cell, usize> {
        let (mut distances, mut frontier) =
            (HashMap::from([(start, 0)]), VecDeque::from([(start, 0)]));
        while let Some((cell, steps)) = frontier.pop_front() {
            for next in MOVES.map(|(_, step)| plus(cell, step)) {
                if self.is_free(next) && !distances.contains_key(&next) {
                    distances.insert(next, steps + 1);
                    frontier.push_back((next, steps + 1));
                }
            }
        }
        distances
    }

    /// Every move that is as good as the best.
    fn search(&self) -> Vec<&'static str> {
        let rank = |(name, cell)| {
            let reach = self.distances_from(cell);
            (
                (
                    self.body.len().saturating_sub(reach.len()),
                    reach.get(&self.food).copied().unwrap_or(usize::MAX),
                ),
                name,
            )
        };
        let ranked: Vec<_> = self.moves().into_iter().map(rank).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, name)| name).collect()
    }

    fn state(&self) -> Value {
        let clear = |(name, step)| {
            let ray =
                std::iter::successors(Some(self.body[0]), move |cell| Some(plus(*cell, step)))
                    .skip(1);
            (name, ray.take_while(|cell| self.is_free(*cell)).count())
        };
        json!({"body": self.body, "food": self.food, "clear": Value::from_iter(MOVES.map(clear))})
    }

    fn questions(&self) -> Questions {
        Questions::new().with(
            "move",
            Question::choice(
                "Which way?",
                self.moves().into_iter().map(|(name, _)| (name, Value::Null)),
            ),
        )
    }

    /// Returns the food eaten.
    fn play(mut self, mut player: impl FnMut(&Self) -> String) -> usize {
        while !self.moves().is_empty() {
            let way = player(&self);
            self.go(&way);
        }
        self.body.len() - 3
    }
}

pub fn rows() -> impl Iterator<Item = Value> {
    (0..).flat_map(|run| {
        let mut rows = Vec::new();
        Game::new(run).play(|game| {
            let best = game.search();
            if game.moves().len() > 1 {
                rows.push(json!({
                    "run": run,
                    "state": game.state(),
                    "questions": game.questions(),
                    "expect": {"move": best},
                }));
            }
            best[0].to_owned()
        });
        rows.into_iter().step_by(ROW_EVERY)
    })
}

/// The mean food eaten over games that taught nothing.
pub fn scores(understudy: &Engine) -> Value {
    let mean = |player: &dyn Fn(&Game) -> String| {
        (0..GAMES_SCORED).map(|game| Game::new(1_000_000 + game).play(player)).sum::<usize>() as f64
            / GAMES_SCORED as f64
    };
    let greedy = |game: &Game| {
        let nearest = game
            .moves()
            .into_iter()
            .min_by_key(|(_, [x, y])| (x - game.food[0]).abs() + (y - game.food[1]).abs());
        nearest.map(|(name, _)| name.to_owned()).unwrap_or_default()
    };
    let pupil = |game: &Game| {
        understudy
            .decide(Untyped::new(&game.state(), &game.questions()))
            .picks
            .choice("move")
            .unwrap_or_default()
            .to_owned()
    };
    json!({
        "task": "snake",
        "food": {
            "search": mean(&|game| game.search()[0].to_owned()),
            "understudy": mean(&pupil),
            "greedy": mean(&greedy),
        },
    })
}
